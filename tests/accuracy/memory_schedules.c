/* Kernels that memory bounds: an element-wise add, and loads alone. */
#include "tests/accuracy/schedules.h"

enum { ROW_ELEMENTS = 8192 };

static void add_by_elements(pto_tile z, pto_tile x, pto_tile y, int id)
{
    hand_over(PIPE_V, PIPE_S, id);
    for (int64_t i = 0; i < pto_cols(z); i++) {
        /* A timing-only run has no values to read, and a write takes as long. */
        pto_set(x, 0, i, 0);
        pto_set(y, 0, i, 0);
        pto_set(z, 0, i, 0);
    }
    hand_over(PIPE_S, PIPE_V, id);
}

PTO_KERNEL(published_addition, PTO_VECTOR, (pto_tensor, z), (pto_tensor, x), (pto_tensor, y),
           (const struct addition *, add))
{
    int64_t rows = pto_cols(x) / ROW_ELEMENTS;
    int64_t first = get_block_idx() * rows / get_block_num() * ROW_ELEMENTS;
    int64_t end = (get_block_idx() + 1) * rows / get_block_num() * ROW_ELEMENTS;
    int room_bytes = MAX(2 * add->tile, 0x8000);
    pto_option cache = add->bypasses_l2 ? PTO_L2_BYPASS : PTO_L2_KEEP;
    pto_tile whole = PTO_TILE(PTO_VEC, PTO_F16, 1, add->tile);

    raise_flags(PIPE_V, PIPE_MTE2, add->buffers);
    raise_flags(PIPE_MTE3, PIPE_V, add->buffers);
    for (int64_t at = first, turn = 0; at < end; at += add->tile, turn++) {
        int id = turn % add->buffers;
        int64_t count = MIN(add->tile, end - at);
        pto_tile a = pto_valid(whole, 1, count), b = a, c = a;
        TASSIGN(a, 3 * id * room_bytes);
        TASSIGN(b, 3 * id * room_bytes + (add->y_offset ? add->y_offset : room_bytes));
        TASSIGN(c, (3 * id + 2) * room_bytes);
        wait_flag(PIPE_V, PIPE_MTE2, id);
        TLOAD(a, pto_window(x, 0, at, 1, count), cache);
        TLOAD(b, pto_window(y, 0, at, 1, count), cache);
        hand_over(PIPE_MTE2, PIPE_V, id);
        wait_flag(PIPE_MTE3, PIPE_V, id);
        if (add->is_scalar)
            add_by_elements(c, a, b, id);
        else
            TADD(c, a, b);
        set_flag(PIPE_V, PIPE_MTE2, id);
        hand_over(PIPE_V, PIPE_MTE3, id);
        TSTORE(pto_window(z, 0, at, 1, count), c);
        set_flag(PIPE_MTE3, PIPE_V, id);
    }
    lower_flags(PIPE_V, PIPE_MTE2, add->buffers);
    lower_flags(PIPE_MTE3, PIPE_V, add->buffers);
}

const struct launch_result *run_addition(const union problem *problem, int cores)
{
    int64_t elements = (int64_t)problem->addition.rows * ROW_ELEMENTS;
    return RUN_KERNEL(published_addition, cores, new_tensor(PTO_F16, 1, elements),
                      new_tensor(PTO_F16, 1, elements), new_tensor(PTO_F16, 1, elements),
                      &problem->addition);
}

static void read_part(pto_tile tile, pto_tensor part, int64_t first_row)
{
    for (int64_t row = 0; row < pto_rows(part); row += tile.rows) {
        for (int64_t col = 0; col < pto_cols(part); col += tile.cols) {
            int64_t cols = MIN(tile.cols, pto_cols(part) - col);
            TLOAD(pto_valid(tile, tile.rows, cols),
                  pto_window(part, (first_row + row) % pto_rows(part), col, tile.rows, cols));
        }
    }
}

static void read_matrix(pto_tensor x, const struct reading *read)
{
    pto_tile tile = PTO_TILE(read->to, PTO_F16, read->tile_rows, read->tile_cols);
    int64_t share = read->rows / get_block_num(), own_row = get_block_idx() * share;
    int64_t slice_cols = read->cols / MAX(read->slices, 1);
    for (int64_t col = 0; col < read->cols; col += slice_cols) {
        for (int pass = 0; pass < MAX(read->passes, 1); pass++) {
            if (read->each_reads_all)
                read_part(tile, x, read->rotates ? own_row : 0);
            else
                read_part(tile, pto_window(x, own_row, col, share, slice_cols), 0);
        }
    }
}

PTO_KERNEL(published_vector_reading, PTO_VECTOR, (pto_tensor, x), (const struct reading *, read))
{
    read_matrix(x, read);
}

PTO_KERNEL(published_cube_reading, PTO_CUBE, (pto_tensor, x), (const struct reading *, read))
{
    read_matrix(x, read);
}

const struct launch_result *run_reading(const union problem *problem, int cores)
{
    const struct reading *read = &problem->reading;
    pto_tensor x = new_tensor(PTO_F16, read->rows, read->cols);
    return read->to == PTO_VEC ? RUN_KERNEL(published_vector_reading, cores, x, read)
                               : RUN_KERNEL(published_cube_reading, cores, x, read);
}
