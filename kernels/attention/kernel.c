/* Flash attention: out = softmax(scale * q @ k^T) @ v for each head, without ever holding a whole
 * row of scores. q, k and v are f16 with at most 128 columns, and out is f32. With `causal`, a
 * query sees the keys up to its own, counted so that the last query sees them all.
 *
 * A block takes 128 queries at a time, and their keys in tiles. Its cores pass tiles through three
 * rings in `work`, which has a row of WORK_BYTES for each block. Each side starts on the next tile
 * before it finishes the last, so that neither waits for the other.
 *
 *     cube:    q @ k^T  -scores->  vector cores, 64 queries each: running peak, exp, running sum
 *     cube:    p @ v    <-weights-
 *                       -parts->   vector cores: rescale what they have, and add */
#include "../common.h"
#include "work.h"

#include <float.h>

/* 128 queries of one head, and the keys that they see. */
struct job {
    pto_tensor out, q, k, v;
    int64_t tiles;
    int64_t first_unseen; /* by the first query, if causal */
};

struct rings {
    pto_fifo scores, weights, parts;
};

static int64_t keys_in(const struct job *job, int64_t tile)
{
    return least(SIDE, pto_rows(job->k) - tile * SIDE);
}

/* A pushed tile is split in the middle of its valid rows. Ragged tiles go through tensors instead,
 * so that the second vector core's part always starts at row 64. */
static void push(pto_fifo ring, pto_tile tile)
{
    pto_tensor slot = PTO_TENSOR(NULL, ring.dtype, tile.rows, tile.cols);
    TALLOC(ring, slot, PTO_SPLIT_ROWS);
    TSTORE(pto_window(slot, 0, 0, pto_rows(tile), pto_cols(tile)), tile);
    TPUSH(ring, slot, PTO_SPLIT_ROWS);
}

static void pop(pto_fifo ring, pto_tile tile)
{
    pto_tensor slot = PTO_TENSOR(NULL, ring.dtype, tile.rows, tile.cols);
    TPOP(ring, slot, PTO_SPLIT_ROWS);
    TLOAD(tile, pto_window(slot, 0, 0, pto_rows(tile), pto_cols(tile)));
    TFREE(ring, slot, PTO_SPLIT_ROWS);
}

/* One of the cube's two products. Each has its own tiles, and flags of its own id. */
struct product {
    int id;
    pto_tile a, b, left, right, sum;
};

static struct product open_product(int id, pto_layout b_layout)
{
    set_flag(PIPE_MTE1, PIPE_MTE2, id);
    set_flag(PIPE_M, PIPE_MTE1, id);
    set_flag(PIPE_FIX, PIPE_M, id);
    return (struct product){id,
                            PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE),
                            PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE, .layout = b_layout),
                            PTO_TILE(PTO_LEFT, PTO_F16, SIDE, SIDE),
                            PTO_TILE(PTO_RIGHT, PTO_F16, SIDE, SIDE),
                            PTO_TILE(PTO_ACC, PTO_F32, SIDE, SIDE)};
}

static void close_product(const struct product *p)
{
    wait_flag(PIPE_MTE1, PIPE_MTE2, p->id);
    wait_flag(PIPE_M, PIPE_MTE1, p->id);
    wait_flag(PIPE_FIX, PIPE_M, p->id);
}

/* Multiplies what has just been loaded, and pushes the result. */
static void multiply(const struct product *p, pto_fifo ring, int64_t m, int64_t k, int64_t n)
{
    pto_tile left = pto_valid(p->left, m, k), right = pto_valid(p->right, k, n);
    hand_over(PIPE_MTE2, PIPE_MTE1, p->id);
    wait_flag(PIPE_M, PIPE_MTE1, p->id);
    TEXTRACT(left, pto_valid(p->a, m, k), 0, 0);
    TEXTRACT(right, pto_valid(p->b, k, n), 0, 0);
    set_flag(PIPE_MTE1, PIPE_MTE2, p->id);

    hand_over(PIPE_MTE1, PIPE_M, p->id);
    wait_flag(PIPE_FIX, PIPE_M, p->id);
    TMATMUL(pto_valid(p->sum, m, n), left, right);
    set_flag(PIPE_M, PIPE_MTE1, p->id);

    hand_over(PIPE_M, PIPE_FIX, p->id);
    push(ring, pto_valid(p->sum, m, n));
    set_flag(PIPE_FIX, PIPE_M, p->id);
}

static void run_cube(const struct product *qk, const struct product *pv, const struct rings *rings,
                     const struct job *job)
{
    int64_t queries = pto_rows(job->q), width = pto_cols(job->q);
    for (int64_t tile = 0; tile <= job->tiles; tile++) {
        if (tile < job->tiles) {
            pto_tensor keys = pto_transposed(piece_of(job->k, tile * SIDE, 0, qk->b));
            wait_flag(PIPE_MTE1, PIPE_MTE2, qk->id);
            if (tile == 0)
                TLOAD(fitted(qk->a, job->q), job->q);
            TLOAD(fitted(qk->b, keys), keys);
            multiply(qk, rings->scores, queries, width, pto_cols(keys));
        }
        if (tile > 0) {
            pto_tensor values = piece_of(job->v, (tile - 1) * SIDE, 0, pv->b);
            pto_tile weights = pto_valid(pv->a, queries, pto_rows(values));
            wait_flag(PIPE_MTE1, PIPE_MTE2, pv->id);
            TLOAD(fitted(pv->b, values), values);
            pop(rings->weights, weights);
            multiply(pv, rings->parts, queries, pto_rows(values), pto_cols(values));
        }
    }
}

/* A vector core's tiles. Flag 0 guards the scores and the weights, and flag 1 the other two. */
struct vector_side {
    pto_tile scores, weights, part, result, scratch;
    struct per_row peak, new_peak, total, new_total, shrink[2];
    float scale;
};

static void hide_unseen(const struct vector_side *s, pto_tile scores, int64_t first_unseen)
{
    if (first_unseen >= pto_cols(scores))
        return;
    pto_tile unseen = pto_valid(s->scratch, pto_rows(scores), pto_cols(scores));
    TTRI(unseen, first_unseen, PTO_UPPER);
    pipe_barrier(PIPE_V);
    TAXPY(scores, unseen, -FLT_MAX / 2);
    pipe_barrier(PIPE_V);
}

/* Turns a tile of scores into weights, and notes by how much the earlier ones must shrink. */
static void weigh(const struct vector_side *s, const struct rings *rings, const struct job *job,
                  int64_t tile)
{
    pto_tile scores = pto_valid(s->scores, pto_rows(job->out), keys_in(job, tile));
    pto_tile weights = pto_valid(s->weights, pto_rows(scores), pto_cols(scores));
    pto_tile shrink = s->shrink[tile % 2].row;
    wait_flag(PIPE_V, PIPE_MTE2, 0);
    pop(rings->scores, scores);
    hand_over(PIPE_MTE2, PIPE_V, 0);

    TMULS(scores, scores, s->scale);
    pipe_barrier(PIPE_V);
    hide_unseen(s, scores, job->first_unseen - tile * SIDE);
    TROWMAX(s->new_peak.column, scores, s->scratch);
    pipe_barrier(PIPE_V);
    TMAX(s->new_peak.row, s->new_peak.row, s->peak.row);
    pipe_barrier(PIPE_V);
    TSUB(shrink, s->peak.row, s->new_peak.row);
    TROWEXPANDSUB(scores, scores, s->new_peak.column);
    pipe_barrier(PIPE_V);
    TMOV(s->peak.row, s->new_peak.row);
    TEXP(shrink, shrink);
    TEXP(scores, scores);
    pipe_barrier(PIPE_V);

    wait_flag(PIPE_MTE3, PIPE_V, 0);
    TCVT(weights, scores, PTO_CAST_RINT);
    hand_over(PIPE_V, PIPE_MTE3, 0);
    push(rings->weights, weights);
    set_flag(PIPE_MTE3, PIPE_V, 0);

    TROWSUM(s->new_total.column, scores, s->scratch);
    set_flag(PIPE_V, PIPE_MTE2, 0);
    pipe_barrier(PIPE_V);
    TFUSEDMULADD(s->total.row, shrink, s->new_total.row);
}

static void add_part(const struct vector_side *s, const struct rings *rings, const struct job *job,
                     int64_t tile)
{
    pto_tile part = fitted(s->part, job->out), result = fitted(s->result, job->out);
    wait_flag(PIPE_V, PIPE_MTE2, 1);
    pop(rings->parts, part);
    hand_over(PIPE_MTE2, PIPE_V, 1);
    if (tile == 0) {
        wait_flag(PIPE_MTE3, PIPE_V, 1);
        TMOV(result, part);
    } else {
        TROWEXPANDMUL(result, result, s->shrink[tile % 2].column);
        pipe_barrier(PIPE_V);
        TADD(result, result, part);
    }
    set_flag(PIPE_V, PIPE_MTE2, 1);
    pipe_barrier(PIPE_V);
}

static void run_vector(struct vector_side s, const struct rings *rings, struct job job)
{
    int64_t skipped = least(get_subblockid() * HALF, pto_rows(job.out));
    job.out = piece_of(job.out, skipped, 0, s.result);
    job.first_unseen += skipped;
    struct per_row *sums[] = {&s.peak,      &s.new_peak,  &s.total,
                              &s.new_total, &s.shrink[0], &s.shrink[1]};
    for (int i = 0; i < 6; i++)
        *sums[i] = first_rows(*sums[i], pto_rows(job.out));

    TEXPANDS(s.peak.row, -FLT_MAX);
    TEXPANDS(s.total.row, 0);
    for (int64_t tile = 0; tile <= job.tiles; tile++) {
        if (tile < job.tiles)
            weigh(&s, rings, &job, tile);
        if (tile > 0)
            add_part(&s, rings, &job, tile - 1);
    }
    pto_tile result = fitted(s.result, job.out);
    TROWEXPANDDIV(result, result, s.total.column);
    pipe_barrier(PIPE_V);
    hand_over(PIPE_V, PIPE_MTE3, 1);
    TSTORE(job.out, result);
    set_flag(PIPE_MTE3, PIPE_V, 1);
}

static struct vector_side open_vector_side(float scale)
{
    free_both(PIPE_V, PIPE_MTE2);
    free_both(PIPE_MTE3, PIPE_V);
    return (struct vector_side){
        .scores = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
        .weights = PTO_TILE(PTO_VEC, PTO_F16, HALF, SIDE),
        .part = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
        .result = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
        .scratch = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
        .peak = make_per_row(PTO_F32, HALF),
        .new_peak = make_per_row(PTO_F32, HALF),
        .total = make_per_row(PTO_F32, HALF),
        .new_total = make_per_row(PTO_F32, HALF),
        .shrink = {make_per_row(PTO_F32, HALF), make_per_row(PTO_F32, HALF)},
        .scale = scale};
}

static struct rings rings_in(pto_tensor work)
{
    char *own = pto_window(work, get_block_idx(), 0, 1, 1).data;
    return (struct rings){
        {PTO_CUBE_TO_VECTOR, 0, SLOTS, SQUARE * 4, PTO_F32, own},
        {PTO_VECTOR_TO_CUBE, 2, SLOTS, SQUARE * 2, PTO_F16, own + (size_t)SLOTS * SQUARE * 4},
        {PTO_CUBE_TO_VECTOR, 4, SLOTS, SQUARE * 4, PTO_F32, own + (size_t)SLOTS * SQUARE * 6}};
}

/* `all` has whole tensors, with the heads one below another. */
static struct job job_at(struct job all, int64_t index, int64_t heads, bool causal)
{
    int64_t queries = pto_rows(all.q) / heads, keys = pto_rows(all.k) / heads;
    int64_t head = index % heads, first = index / heads * SIDE;
    int64_t rows = least(SIDE, queries - first);
    int64_t first_unseen = causal ? keys - queries + first + 1 : keys;
    int64_t seen = least(keys, first_unseen + rows - 1);
    return (struct job){pto_window(all.out, head * queries + first, 0, rows, pto_cols(all.out)),
                        pto_window(all.q, head * queries + first, 0, rows, pto_cols(all.q)),
                        pto_window(all.k, head * keys, 0, seen, pto_cols(all.k)),
                        pto_window(all.v, head * keys, 0, seen, pto_cols(all.v)),
                        divide_up(seen, SIDE),
                        first_unseen};
}

PTO_KERNEL(attention, PTO_MIXED, (pto_tensor, out), (pto_tensor, q), (pto_tensor, k),
           (pto_tensor, v), (pto_tensor, work), (int64_t, heads), (float, scale), (bool, causal))
{
    struct rings rings = rings_in(work);
    struct job all = {out, q, k, v};
    int64_t jobs = heads * divide_up(pto_rows(q) / heads, SIDE);
    if (pto_is_cube()) {
        struct product qk = open_product(0, PTO_ZN), pv = open_product(1, PTO_NZ);
        for (int64_t i = get_block_idx(); i < jobs; i += get_block_num()) {
            struct job job = job_at(all, i, heads, causal);
            run_cube(&qk, &pv, &rings, &job);
        }
        close_product(&qk);
        close_product(&pv);
    } else {
        struct vector_side side = open_vector_side(scale);
        for (int64_t i = get_block_idx(); i < jobs; i += get_block_num())
            run_vector(side, &rings, job_at(all, i, heads, causal));
        reclaim_both(PIPE_V, PIPE_MTE2);
        reclaim_both(PIPE_MTE3, PIPE_V);
    }
}
