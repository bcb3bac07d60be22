/* Kernels in which a cube core and its two vector cores pass tiles through global memory. */
#include "tests/accuracy/schedules.h"

enum { SIDE = 128, HALF = SIDE / 2 };

#define signal_others(pipe, id) set_cross_flag(pipe, PTO_CROSS_BLOCK, id)
#define await_others(pipe, id) wait_cross_flag(pipe, PTO_CROSS_BLOCK, id)

/* ---- One slot, filled and emptied in turn ---- */

enum { FULL, FREE };

static void empty_slot(pto_tile tile, pto_tensor slot, int iterations)
{
    for (int i = 0; i < iterations; i++) {
        await_others(PIPE_MTE2, FULL);
        TLOAD(tile, slot);
        if (i + 1 < iterations)
            signal_others(PIPE_MTE2, FREE);
    }
}

static void fill_slot(pto_tensor slot, pto_tile tile, pto_pipe pipe, int iteration)
{
    if (iteration > 0)
        await_others(pipe, FREE);
    TSTORE(slot, tile);
    pipe_barrier(PIPE_ALL);
    signal_others(pipe, FULL);
}

static pto_tensor own_part(pto_tensor x, int64_t tile)
{
    return pto_is_cube()
               ? pto_window(x, tile * SIDE, 0, SIDE, pto_cols(x))
               : pto_window(x, tile * SIDE + get_subblockid() * HALF, 0, HALF, pto_cols(x));
}

PTO_KERNEL(published_cube_to_vector, PTO_MIXED, (pto_tensor, slots), (pto_tensor, x),
           (int, iterations))
{
    pto_tensor slot = own_part(slots, get_block_idx());
    if (!pto_is_cube()) {
        empty_slot(PTO_TILE(PTO_VEC, PTO_F16, HALF, SIDE), slot, iterations);
        return;
    }
    pto_tile staged = PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE),
             c = PTO_TILE(PTO_ACC, PTO_F32, SIDE, SIDE);
    pto_tile a = PTO_TILE(PTO_LEFT, PTO_F16, SIDE, SIDE),
             b = PTO_TILE(PTO_RIGHT, PTO_F16, SIDE, SIDE);
    pto_event loaded = TLOAD(staged, own_part(x, get_block_idx()));
    TMOV(a, staged, loaded);
    TMATMUL(c, a, b, TMOV(b, staged));
    hand_over(PIPE_M, PIPE_FIX, EVENT_ID0);
    for (int i = 0; i < iterations; i++)
        fill_slot(slot, c, PIPE_FIX, i);
}

PTO_KERNEL(published_vector_to_cube, PTO_MIXED, (pto_tensor, slots), (pto_tensor, x),
           (pto_tensor, y), (int, iterations))
{
    pto_tensor slot = own_part(slots, get_block_idx());
    if (pto_is_cube()) {
        empty_slot(PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE), slot, iterations);
        return;
    }
    pto_tile a = PTO_TILE(PTO_VEC, PTO_F16, HALF, SIDE), b = PTO_TILE(PTO_VEC, PTO_F16, HALF, SIDE);
    for (int i = 0; i < iterations; i++) {
        int64_t tile = i * get_block_num() + get_block_idx();
        TLOAD(a, own_part(x, tile));
        TADD(a, a, b, TLOAD(b, own_part(y, tile)));
        hand_over(PIPE_V, PIPE_MTE3, EVENT_ID0);
        fill_slot(slot, a, PIPE_MTE3, i);
    }
}

/* Both are timed over many launches, so L2 holds what the last one left there. */
const struct launch_result *run_cube_to_vector(const union problem *problem, int cores)
{
    pto_tensor slots = new_tensor(PTO_F16, cores * SIDE, SIDE),
               x = new_tensor(PTO_F16, cores * SIDE, SIDE);
    RUN_KERNEL(published_cube_to_vector, cores, slots, x, 1);
    return RUN_KERNEL(published_cube_to_vector, cores, slots, x, problem->iterations);
}

const struct launch_result *run_vector_to_cube(const union problem *problem, int cores)
{
    int64_t rows = (int64_t)problem->iterations * cores * SIDE;
    pto_tensor slots = new_tensor(PTO_F16, cores * SIDE, SIDE);
    pto_tensor x = new_tensor(PTO_F16, rows, SIDE), y = new_tensor(PTO_F16, rows, SIDE);
    RUN_KERNEL(published_vector_to_cube, cores, slots, x, y, problem->iterations);
    return RUN_KERNEL(published_vector_to_cube, cores, slots, x, y, problem->iterations);
}

/* ---- Flash attention: a head of 128, a block of 128 queries, and tiles of 256 keys ---- */

enum { KEYS = 256, RING_SLOTS = 8, LEAD = 4, STRIP = 32 };
/* A ring's flag says that a slot is full. The lead keeps producers from lapping their consumers. */
enum ring { SCORES, WEIGHTS, PRODUCTS, RINGS };

struct attention {
    pto_tensor out, queries, keys, values, ring[RINGS];
};

static pto_tensor ring_slot(const struct attention *head, enum ring ring, int tile)
{
    return own_part(head->ring[ring], get_block_idx() * RING_SLOTS + tile % RING_SLOTS);
}

/* Each of these has two slots, which matmuls of 128 cubed take in turn. */
struct cube {
    pto_tile left[2], right[2], sum[2];
    pto_tile queries, staged_left[2], staged_keys[2], staged_values[2];
    int matmuls, sums;
};

static void multiply(struct cube *cube, pto_tile left, pto_tile right, bool accumulates)
{
    int id = cube->matmuls++ % 2, sum = cube->sums % 2;
    hand_over(PIPE_MTE2, PIPE_MTE1, id);
    wait_flag(PIPE_M, PIPE_MTE1, id);
    TMOV(cube->left[id], left);
    TMOV(cube->right[id], right);
    set_flag(PIPE_MTE1, PIPE_MTE2, id);
    hand_over(PIPE_MTE1, PIPE_M, id);
    if (accumulates) {
        TMATMUL_ACC(cube->sum[sum], cube->left[id], cube->right[id]);
    } else {
        wait_flag(PIPE_FIX, PIPE_M, sum);
        TMATMUL(cube->sum[sum], cube->left[id], cube->right[id]);
    }
    set_flag(PIPE_M, PIPE_MTE1, id);
}

static void store_sum(struct cube *cube, pto_tensor to)
{
    int sum = cube->sums++ % 2;
    hand_over(PIPE_M, PIPE_FIX, sum);
    TSTORE(to, cube->sum[sum]);
    set_flag(PIPE_FIX, PIPE_M, sum);
}

static void score(struct cube *cube, const struct attention *head, int tile)
{
    for (int id = 0; id < 2; id++) {
        wait_flag(PIPE_MTE1, PIPE_MTE2, id);
        TLOAD(cube->staged_keys[id], pto_transposed(own_part(head->keys, 2 * tile + id)));
        multiply(cube, cube->queries, cube->staged_keys[id], false);
        store_sum(cube, pto_window(ring_slot(head, SCORES, tile), 0, id * SIDE, SIDE, SIDE));
    }
    signal_others(PIPE_FIX, SCORES);
}

static void weigh_values(struct cube *cube, const struct attention *head, int tile)
{
    await_others(PIPE_MTE2, WEIGHTS);
    for (int id = 0; id < 2; id++) {
        wait_flag(PIPE_MTE1, PIPE_MTE2, id);
        TLOAD(cube->staged_left[id],
              pto_window(ring_slot(head, WEIGHTS, tile), 0, id * SIDE, SIDE, SIDE));
        TLOAD(cube->staged_values[id], own_part(head->values, 2 * tile + id));
        multiply(cube, cube->staged_left[id], cube->staged_values[id], id > 0);
    }
    store_sum(cube, ring_slot(head, PRODUCTS, tile));
    signal_others(PIPE_FIX, PRODUCTS);
}

static void attend_on_cube(const struct attention *head, int tiles)
{
    struct cube cube = {.queries = PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE)};
    for (int id = 0; id < 2; id++) {
        cube.left[id] = PTO_TILE(PTO_LEFT, PTO_F16, SIDE, SIDE);
        cube.right[id] = PTO_TILE(PTO_RIGHT, PTO_F16, SIDE, SIDE);
        cube.sum[id] = PTO_TILE(PTO_ACC, PTO_F32, SIDE, SIDE);
        cube.staged_left[id] = PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE);
        cube.staged_keys[id] = PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE, .layout = PTO_ZN);
        cube.staged_values[id] = PTO_TILE(PTO_MAT, PTO_F16, SIDE, SIDE);
    }
    raise_flags(PIPE_MTE1, PIPE_MTE2, 2);
    raise_flags(PIPE_M, PIPE_MTE1, 2);
    raise_flags(PIPE_FIX, PIPE_M, 2);
    TLOAD(cube.queries, own_part(head->queries, get_block_idx()));
    for (int tile = -LEAD; tile < tiles; tile++) {
        if (tile + LEAD < tiles)
            score(&cube, head, tile + LEAD);
        if (tile >= 0)
            weigh_values(&cube, head, tile);
    }
    lower_flags(PIPE_MTE1, PIPE_MTE2, 2);
    lower_flags(PIPE_M, PIPE_MTE1, 2);
    lower_flags(PIPE_FIX, PIPE_M, 2);
}

/* The tile buffer holds the scores of half a vector core's rows, twice. */
struct vector {
    pto_tile scores[2], weights, scratch, product, output;
    pto_tile maximum, sum, peak, part, factor, factors;
};

static void soften_strip(const struct vector *v, pto_tile scores)
{
    IN_TURN(TROWMAX(v->peak, scores, v->scratch));
    IN_TURN(TMAX(v->peak, v->peak, v->maximum));
    IN_TURN(TSUB(v->factor, v->maximum, v->peak));
    TMOV(v->maximum, v->peak);
    IN_TURN(TROWEXPANDSUB(scores, scores, v->peak));
    TMULS(v->factor, v->factor, 0.1f);
    IN_TURN(TMULS(scores, scores, 0.1f));
    TEXP(v->factor, v->factor);
    IN_TURN(TEXP(scores, scores));
    wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
    TCVT(v->weights, scores);
    hand_over(PIPE_V, PIPE_MTE3, EVENT_ID0);
    TMUL(v->sum, v->sum, v->factor);
    IN_TURN(TROWSUM(v->part, scores, v->scratch));
    TADD(v->sum, v->sum, v->part);
}

static void soften(const struct vector *v, const struct attention *head, int tile)
{
    await_others(PIPE_MTE2, SCORES);
    for (int id = 0; id < HALF / STRIP; id++) {
        wait_flag(PIPE_V, PIPE_MTE2, id);
        TLOAD(v->scores[id], pto_window(ring_slot(head, SCORES, tile), id * STRIP, 0, STRIP, KEYS));
        hand_over(PIPE_MTE2, PIPE_V, id);
        soften_strip(v, v->scores[id]);
        set_flag(PIPE_V, PIPE_MTE2, id);
        TSTORE(pto_window(ring_slot(head, WEIGHTS, tile), id * STRIP, 0, STRIP, KEYS), v->weights);
        set_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
    }
    signal_others(PIPE_MTE3, WEIGHTS);
}

static void accumulate(const struct vector *v, const struct attention *head, int tile)
{
    await_others(PIPE_MTE2, PRODUCTS);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID2);
    TLOAD(v->product, ring_slot(head, PRODUCTS, tile));
    hand_over(PIPE_MTE2, PIPE_V, EVENT_ID2);
    IN_TURN(TROWEXPANDMUL(v->output, v->output, v->factors));
    IN_TURN(TADD(v->output, v->output, v->product));
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID2);
}

static void attend_on_vector(const struct attention *head, int tiles)
{
    struct vector v = {.scores = {PTO_TILE(PTO_VEC, PTO_F32, STRIP, KEYS),
                                  PTO_TILE(PTO_VEC, PTO_F32, STRIP, KEYS)},
                       .weights = PTO_TILE(PTO_VEC, PTO_F16, STRIP, KEYS),
                       .scratch = PTO_TILE(PTO_VEC, PTO_F32, STRIP, KEYS),
                       .product = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
                       .output = PTO_TILE(PTO_VEC, PTO_F32, HALF, SIDE),
                       .factors = PTO_TILE(PTO_VEC, PTO_F32, HALF, 1)};
    pto_tile *columns[] = {&v.maximum, &v.sum, &v.peak, &v.part, &v.factor};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        *columns[i] = PTO_TILE(PTO_VEC, PTO_F32, STRIP, 1);
    raise_flags(PIPE_V, PIPE_MTE2, 3);
    raise_flags(PIPE_MTE3, PIPE_V, 1);
    for (int tile = -LEAD; tile < tiles; tile++) {
        if (tile + LEAD < tiles)
            soften(&v, head, tile + LEAD);
        if (tile >= 0)
            accumulate(&v, head, tile);
    }
    TSTORE(own_part(head->out, get_block_idx()), v.output,
           TROWEXPANDDIV(v.output, v.output, v.factors));
    lower_flags(PIPE_V, PIPE_MTE2, 3);
    lower_flags(PIPE_MTE3, PIPE_V, 1);
}

PTO_KERNEL(published_attention, PTO_MIXED, (const struct attention *, head))
{
    int tiles = (int)pto_rows(head->keys) / KEYS;
    if (pto_is_cube())
        attend_on_cube(head, tiles);
    else
        attend_on_vector(head, tiles);
}

const struct launch_result *run_attention(const union problem *problem, int cores)
{
    (void)cores;
    int rows = problem->sequence, ring_rows = rows * RING_SLOTS;
    struct attention head = {new_tensor(PTO_F32, rows, SIDE),
                             new_tensor(PTO_F16, rows, SIDE),
                             new_tensor(PTO_F16, rows, SIDE),
                             new_tensor(PTO_F16, rows, SIDE),
                             {new_tensor(PTO_F32, ring_rows, KEYS),
                              new_tensor(PTO_F16, ring_rows, KEYS),
                              new_tensor(PTO_F32, ring_rows, SIDE)}};
    return RUN_KERNEL(published_attention, rows / SIDE, &head);
}
