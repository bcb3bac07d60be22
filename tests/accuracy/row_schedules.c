/* Kernels that take rows through the vector unit: top-k, RMSNorm and softmax. */
#include "tests/accuracy/schedules.h"

static pto_tile row_of(pto_tile tile, int row, int64_t first_col, int64_t cols)
{
    pto_tile part = pto_valid(tile, 1, cols);
    TSUBVIEW(part, tile, row, first_col);
    return part;
}

/* ---- Top-k ---- */

enum { KEYS = 1024, KEY_STRIDE = 1280, RECORD_BYTES = 8, STEP_ROWS = 2, BUFFERS = 2 };

struct sorter {
    pto_tile keys, records, values, indices;
};

static void merge_row(pto_tile records, int row, pto_tile merged, pto_tile scratch, int k)
{
    int record_cols = RECORD_BYTES * 8 / pto_dtype_bits(records.dtype),
        half = KEYS / 2 * record_cols;
    pto_tile list = row_of(records, row, 0, 2 * half), best = pto_valid(merged, 1, k * record_cols);
    for (int run = 32; run < KEYS / 2; run *= 4) {
        IN_TURN(TMRGSORT(merged, list, run * record_cols));
        IN_TURN(TMOV(list, merged));
    }
    pto_merge_counts counts;
    IN_TURN(TMRGSORT(best, &counts, scratch, row_of(records, row, 0, half),
                     row_of(records, row, half, half)));
    IN_TURN(TMOV(row_of(records, row, 0, k * record_cols), best));
}

PTO_KERNEL(published_selection, PTO_VECTOR, (pto_tensor, values), (pto_tensor, indices),
           (pto_tensor, keys), (pto_tensor, positions))
{
    pto_dtype dtype = keys.dtype;
    int k = (int)pto_cols(values), cols = KEYS * RECORD_BYTES * 8 / pto_dtype_bits(dtype);
    pto_tile order = PTO_TILE(PTO_VEC, PTO_U32, 1, KEYS);
    pto_tile merged = PTO_TILE(PTO_VEC, dtype, 1, cols),
             scratch = PTO_TILE(PTO_VEC, dtype, 1, cols);
    struct sorter sorters[BUFFERS];
    for (int id = 0; id < BUFFERS; id++)
        sorters[id] = (struct sorter){
            PTO_TILE(PTO_VEC, dtype, STEP_ROWS, KEYS), PTO_TILE(PTO_VEC, dtype, STEP_ROWS, cols),
            PTO_TILE(PTO_VEC, dtype, STEP_ROWS, k), PTO_TILE(PTO_VEC, PTO_U32, STEP_ROWS, k)};
    TLOAD(order, positions);
    raise_flags(PIPE_V, PIPE_MTE2, BUFFERS);
    raise_flags(PIPE_MTE3, PIPE_V, BUFFERS);
    int64_t share = pto_rows(keys) / get_block_num();
    for (int64_t done = 0; done < share; done += STEP_ROWS) {
        int id = done / STEP_ROWS % BUFFERS;
        int64_t row = get_block_idx() * share + done;
        const struct sorter *s = &sorters[id];
        wait_flag(PIPE_V, PIPE_MTE2, id);
        TLOAD(s->keys, pto_window(keys, row, 0, STEP_ROWS, KEYS));
        hand_over(PIPE_MTE2, PIPE_V, id);
        IN_TURN(TSORT32(s->records, s->keys, order));
        set_flag(PIPE_V, PIPE_MTE2, id);
        for (int i = 0; i < STEP_ROWS; i++)
            merge_row(s->records, i, merged, scratch, k);

        pto_tile words =
            PTO_TILE(PTO_VEC, PTO_U32, STEP_ROWS, 2 * KEYS, .valid = {STEP_ROWS, 2 * k});
        TRESHAPE(words, s->records);
        wait_flag(PIPE_MTE3, PIPE_V, id);
        IN_TURN(TGATHER(s->values, pto_valid(s->records, STEP_ROWS, cols / KEYS * k),
                        dtype == PTO_F32 ? PTO_P0101 : PTO_P0001));
        TGATHER(s->indices, words, PTO_P1010);
        hand_over(PIPE_V, PIPE_MTE3, id);
        TSTORE(pto_window(values, row, 0, STEP_ROWS, k), s->values);
        TSTORE(pto_window(indices, row, 0, STEP_ROWS, k), s->indices);
        set_flag(PIPE_MTE3, PIPE_V, id);
    }
    lower_flags(PIPE_V, PIPE_MTE2, BUFFERS);
    lower_flags(PIPE_MTE3, PIPE_V, BUFFERS);
}

const struct launch_result *run_selection(const union problem *problem, int cores)
{
    const struct selection *top = &problem->selection;
    return RUN_KERNEL(published_selection, cores, new_tensor(top->dtype, top->rows, top->k),
                      new_tensor(PTO_U32, top->rows, top->k),
                      new_tensor(top->dtype, top->rows, KEY_STRIDE), new_tensor(PTO_U32, 1, KEYS));
}

/* ---- RMSNorm with quantisation, on a5 ---- */

static void normalise(pto_tile wide, pto_tile work, pto_tile sum, pto_tile gamma)
{
    TMUL(work, wide, wide);
    TROWSUM(sum, work, work);
    TROWEXPAND(work, sum);
    TMULS(work, work, 1.0f / (float)pto_cols(wide));
    TADDS(work, work, 1e-6f);
    TSQRT(work, work);
    TDIV(wide, wide, work);
    TMUL(wide, wide, gamma);
    TMULS(wide, wide, 2.0f);
    TADDS(wide, wide, 1.0f);
}

PTO_KERNEL(published_rmsnorm, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, gamma),
           (int, reloads_gamma))
{
    int64_t cols = pto_cols(x), share = pto_rows(x) / get_block_num();
    pto_tile in = PTO_TILE(PTO_VEC, PTO_F16, 1, cols),
             weights = PTO_TILE(PTO_VEC, PTO_F16, 1, cols);
    pto_tile wide = PTO_TILE(PTO_VEC, PTO_F32, 1, cols), work = PTO_TILE(PTO_VEC, PTO_F32, 1, cols);
    pto_tile factors = PTO_TILE(PTO_VEC, PTO_F32, 1, cols), sum = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    pto_tile bytes = PTO_TILE(PTO_VEC, PTO_I8, 1, cols);
    raise_flags(PIPE_MTE3, PIPE_V, 1);
    for (int64_t done = 0; done < share; done++) {
        int64_t row = get_block_idx() * share + done;
        bool loads_gamma = done == 0 || reloads_gamma;
        TLOAD(in, pto_window(x, row, 0, 1, cols));
        if (loads_gamma)
            TLOAD(weights, gamma);
        hand_over(PIPE_MTE2, PIPE_V, EVENT_ID0);
        if (loads_gamma)
            TCVT(factors, weights);
        TCVT(wide, in);
        normalise(wide, work, pto_valid(sum, 1, 1), factors);
        TCVT(in, wide);
        wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
        TCVT(bytes, in);
        hand_over(PIPE_V, PIPE_MTE2, EVENT_ID0);
        hand_over(PIPE_V, PIPE_MTE3, EVENT_ID0);
        TSTORE(pto_window(out, row, 0, 1, cols), bytes);
        set_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
    }
    lower_flags(PIPE_MTE3, PIPE_V, 1);
}

const struct launch_result *run_rmsnorm(const union problem *problem, int cores)
{
    enum { ROWS = 4096, COLS = 8192 };
    return RUN_KERNEL(published_rmsnorm, cores, new_tensor(PTO_I8, ROWS, COLS),
                      new_tensor(PTO_F16, ROWS, COLS), new_tensor(PTO_F16, 1, COLS),
                      problem->reloads_gamma);
}

/* ---- Softmax, with each row's maximum and sum read by the scalar unit ---- */

static float read_result(pto_tile result)
{
    hand_over(PIPE_V, PIPE_S, EVENT_ID0);
    /* A timing-only run has no value to read, and a write takes as long. */
    pto_set(result, 0, 0, 0);
    return 1;
}

PTO_KERNEL(published_softmax, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    int64_t cols = pto_cols(x), share = pto_rows(x) / get_block_num();
    pto_tile result = PTO_TILE(PTO_VEC, PTO_F32, 1, 64, .valid = {1, 1});
    pto_tile scratch = PTO_TILE(PTO_VEC, PTO_F32, 1, cols), from[BUFFERS], to[BUFFERS];
    for (int id = 0; id < BUFFERS; id++) {
        from[id] = PTO_TILE(PTO_VEC, PTO_F32, STEP_ROWS, cols);
        to[id] = PTO_TILE(PTO_VEC, PTO_F32, STEP_ROWS, cols);
    }
    raise_flags(PIPE_V, PIPE_MTE2, BUFFERS);
    raise_flags(PIPE_MTE3, PIPE_V, BUFFERS);
    for (int64_t done = 0; done < share; done += STEP_ROWS) {
        int id = done / STEP_ROWS % BUFFERS;
        int64_t row = get_block_idx() * share + done;
        wait_flag(PIPE_V, PIPE_MTE2, id);
        TLOAD(from[id], pto_window(x, row, 0, STEP_ROWS, cols));
        hand_over(PIPE_MTE2, PIPE_V, id);
        wait_flag(PIPE_MTE3, PIPE_V, id);
        for (int i = 0; i < STEP_ROWS; i++) {
            pto_tile in = row_of(from[id], i, 0, cols), y = row_of(to[id], i, 0, cols);
            TROWMAX(result, in, scratch);
            IN_TURN(TADDS(y, in, -read_result(result)));
            IN_TURN(TEXP(y, y));
            TROWSUM(result, y, scratch);
            IN_TURN(TMULS(y, y, 1 / read_result(result)));
        }
        set_flag(PIPE_V, PIPE_MTE2, id);
        hand_over(PIPE_V, PIPE_MTE3, id);
        TSTORE(pto_window(out, row, 0, STEP_ROWS, cols), to[id]);
        set_flag(PIPE_MTE3, PIPE_V, id);
    }
    lower_flags(PIPE_V, PIPE_MTE2, BUFFERS);
    lower_flags(PIPE_MTE3, PIPE_V, BUFFERS);
}

const struct launch_result *run_softmax(const union problem *problem, int cores)
{
    (void)problem;
    return RUN_KERNEL(published_softmax, cores, new_tensor(PTO_F32, 256, 2048),
                      new_tensor(PTO_F32, 256, 2048));
}
