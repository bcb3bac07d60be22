/* RMSNorm and LayerNorm along each row, in f32:
 *     out = (x - mean) / sqrt(mean of (x - mean)^2 + epsilon) * gain + bias,
 * where RMSNorm has no mean and no bias. Rows that fit a tile go through all the stages in one
 * visit. Longer ones are read once for each stage. */
#include "../common.h"

#ifndef TILE_ELEMENTS
#define TILE_ELEMENTS 4096
#endif

enum stage { MEAN = 1, SPREAD = 2, WRITE = 4 };

struct state {
    pto_tensor out, x, gain, bias;
    float epsilon;
    bool centres;
    pto_tile data[2], gains[2], biases[2], squares, scratch;
    struct per_row mean, spread, part;
    int turn;
};

/* Adds a piece's share to the mean of each row. */
static void add_to_mean(const struct state *s, struct per_row mean, pto_tile data, int64_t col)
{
    TROWSUM(s->part.column, data, s->scratch);
    pipe_barrier(PIPE_V);
    if (col == 0)
        TMULS(mean.row, s->part.row, 1.0 / (double)pto_cols(s->x));
    else
        TAXPY(mean.row, s->part.row, 1.0 / (double)pto_cols(s->x));
    pipe_barrier(PIPE_V);
}

static void add_to_spread(const struct state *s, pto_tile data, int64_t col)
{
    pto_tile squares = pto_valid(s->squares, pto_rows(data), pto_cols(data));
    TMUL(squares, data, data);
    pipe_barrier(PIPE_V);
    add_to_mean(s, s->spread, squares, col);
    if (col + pto_cols(data) < pto_cols(s->x))
        return;
    TADDS(s->spread.row, s->spread.row, s->epsilon);
    pipe_barrier(PIPE_V);
    TSQRT(s->spread.row, s->spread.row);
    pipe_barrier(PIPE_V);
}

static void normalise(const struct state *s, pto_tile data, pto_tile gain, pto_tile bias)
{
    TROWEXPANDDIV(data, data, s->spread.column);
    pipe_barrier(PIPE_V);
    TCOLEXPANDMUL(data, data, gain);
    if (s->centres) {
        pipe_barrier(PIPE_V);
        TCOLEXPANDADD(data, data, bias);
    }
}

static void visit(struct state *s, int64_t row, int64_t col, unsigned stages)
{
    pto_tensor piece = piece_of(s->x, row, col, s->data[s->turn]);
    pto_tile data = fitted(s->data[s->turn], piece);
    pto_tile gain = pto_valid(s->gains[s->turn], 1, pto_cols(piece));
    pto_tile bias = pto_valid(s->biases[s->turn], 1, pto_cols(piece));
    wait_flag(PIPE_MTE3, PIPE_MTE2, s->turn);
    TLOAD(data, piece);
    if (stages & WRITE)
        TLOAD(gain, piece_of(s->gain, 0, col, gain));
    if ((stages & WRITE) && s->centres)
        TLOAD(bias, piece_of(s->bias, 0, col, bias));
    hand_over(PIPE_MTE2, PIPE_V, s->turn);

    if (stages & MEAN)
        add_to_mean(s, s->mean, data, col);
    if (stages != MEAN && s->centres) {
        TROWEXPANDSUB(data, data, s->mean.column);
        pipe_barrier(PIPE_V);
    }
    if (stages & SPREAD)
        add_to_spread(s, data, col);
    if (stages & WRITE)
        normalise(s, data, gain, bias);

    hand_over(PIPE_V, PIPE_MTE3, s->turn);
    if (stages & WRITE)
        TSTORE(piece_of(s->out, row, col, data), data);
    set_flag(PIPE_MTE3, PIPE_MTE2, s->turn);
    s->turn ^= 1;
}

static void normalise_rows(struct state s)
{
    struct strip strip = strip_of(s.x, TILE_ELEMENTS);
    for (int i = 0; i < 2; i++) {
        s.data[i] = PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols);
        s.gains[i] = PTO_TILE(PTO_VEC, PTO_F32, 1, strip.cols);
        s.biases[i] = PTO_TILE(PTO_VEC, PTO_F32, 1, strip.cols);
    }
    s.squares = PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols);
    s.scratch = PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols);
    struct per_row *sums[] = {&s.mean, &s.spread, &s.part};
    for (int i = 0; i < 3; i++)
        *sums[i] = make_per_row(PTO_F32, strip.rows);

    free_both(PIPE_MTE3, PIPE_MTE2);
    for (int64_t row = get_block_idx() * strip.rows; row < pto_rows(s.x);
         row += get_block_num() * strip.rows) {
        for (int i = 0; i < 3; i++)
            *sums[i] = first_rows(*sums[i], least(strip.rows, pto_rows(s.x) - row));
        if (pto_cols(s.x) <= strip.cols) {
            visit(&s, row, 0, (s.centres ? MEAN : 0) | SPREAD | WRITE);
            continue;
        }
        for (unsigned stage = s.centres ? MEAN : SPREAD; stage <= WRITE; stage *= 2)
            for (int64_t col = 0; col < pto_cols(s.x); col += strip.cols)
                visit(&s, row, col, stage);
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}

PTO_KERNEL(rms_norm, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, gain),
           (float, epsilon))
{
    normalise_rows((struct state){.out = out, .x = x, .gain = gain, .epsilon = epsilon});
}

PTO_KERNEL(layer_norm, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, gain),
           (pto_tensor, bias), (float, epsilon))
{
    normalise_rows((struct state){
        .out = out, .x = x, .gain = gain, .bias = bias, .epsilon = epsilon, .centres = true});
}
