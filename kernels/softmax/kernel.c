/* Softmax along each row, in f32. Rows that fit a tile are loaded once. Longer ones are read twice:
 * first for their peak and their sum, which is rescaled whenever the peak rises, then for the
 * result. */
#include "../common.h"

#include <float.h>

#ifndef TILE_ELEMENTS
#define TILE_ELEMENTS 8192
#endif

struct state {
    pto_tile data[2], scratch;
    struct per_row peak, total, new_peak, new_total;
    int turn;
};

static void exponentiate(pto_tile data, struct per_row peak)
{
    TROWEXPANDSUB(data, data, peak.column);
    pipe_barrier(PIPE_V);
    TEXP(data, data);
    pipe_barrier(PIPE_V);
}

static void start_sums(const struct state *s, pto_tile data)
{
    TROWMAX(s->peak.column, data, s->scratch);
    pipe_barrier(PIPE_V);
    /* If a row begins with a whole tile of -inf, taking that from itself would give NaN. */
    TMAXS(s->peak.row, s->peak.row, -FLT_MAX);
    pipe_barrier(PIPE_V);
    exponentiate(data, s->peak);
    TROWSUM(s->total.column, data, s->scratch);
    pipe_barrier(PIPE_V);
}

static void extend_sums(const struct state *s, pto_tile data)
{
    TROWMAX(s->new_peak.column, data, s->scratch);
    pipe_barrier(PIPE_V);
    TMAX(s->new_peak.row, s->new_peak.row, s->peak.row);
    pipe_barrier(PIPE_V);
    TSUB(s->peak.row, s->peak.row, s->new_peak.row);
    exponentiate(data, s->new_peak);
    TEXP(s->peak.row, s->peak.row);
    TROWSUM(s->new_total.column, data, s->scratch);
    pipe_barrier(PIPE_V);
    TFUSEDMULADD(s->total.row, s->peak.row, s->new_total.row);
    pipe_barrier(PIPE_V);
    TMOV(s->peak.row, s->new_peak.row);
    pipe_barrier(PIPE_V);
}

/* Takes one piece through the pipes. It is summed, or written, or both if it holds whole rows. */
static void visit(struct state *s, pto_tensor out, pto_tensor x, int64_t row, int64_t col,
                  bool sums, bool writes)
{
    pto_tensor piece = piece_of(x, row, col, s->data[s->turn]);
    pto_tile data = fitted(s->data[s->turn], piece);
    wait_flag(PIPE_MTE3, PIPE_MTE2, s->turn);
    TLOAD(data, piece);
    hand_over(PIPE_MTE2, PIPE_V, s->turn);

    if (!sums)
        exponentiate(data, s->peak);
    else if (col == 0)
        start_sums(s, data);
    else
        extend_sums(s, data);
    if (writes) {
        TROWEXPANDDIV(data, data, s->total.column);
        pipe_barrier(PIPE_V);
    }

    hand_over(PIPE_V, PIPE_MTE3, s->turn);
    if (writes)
        TSTORE(piece_of(out, row, col, data), data);
    set_flag(PIPE_MTE3, PIPE_MTE2, s->turn);
    s->turn ^= 1;
}

PTO_KERNEL(softmax, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    struct strip strip = strip_of(x, TILE_ELEMENTS);
    struct state s = {.data = {PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols),
                               PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols)},
                      .scratch = PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols)};
    struct per_row *sums[] = {&s.peak, &s.total, &s.new_peak, &s.new_total};
    for (int i = 0; i < 4; i++)
        *sums[i] = make_per_row(PTO_F32, strip.rows);
    bool fits = pto_cols(x) <= strip.cols;

    free_both(PIPE_MTE3, PIPE_MTE2);
    for (int64_t row = get_block_idx() * strip.rows; row < pto_rows(x);
         row += get_block_num() * strip.rows) {
        for (int i = 0; i < 4; i++)
            *sums[i] = first_rows(*sums[i], least(strip.rows, pto_rows(x) - row));
        for (int64_t col = 0; col < pto_cols(x); col += strip.cols)
            visit(&s, out, x, row, col, true, fits);
        for (int64_t col = 0; !fits && col < pto_cols(x); col += strip.cols)
            visit(&s, out, x, row, col, false, true);
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}
