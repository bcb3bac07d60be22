/* The least or greatest f32 of each row, and the lowest column that holds it. A row longer than a
 * tile is searched piece by piece, and TPARTARG keeps the better of each piece and those before.
 * Its first source wins a tie, so the earlier pieces go there. A row's first NaN beats all else. */
#include "../common.h"

#ifndef TILE_ELEMENTS
#define TILE_ELEMENTS 8192
#endif

struct best {
    struct per_row value, index;
};

static struct best make_best(int64_t rows)
{
    return (struct best){make_per_row(PTO_F32, rows), make_per_row(PTO_I32, rows)};
}

static struct best first_rows_of(struct best best, int64_t rows)
{
    return (struct best){first_rows(best.value, rows), first_rows(best.index, rows)};
}

static void search_piece(struct best found, pto_tile data, pto_tile scratch, bool greatest)
{
    if (greatest)
        TROWARGMAX(found.value.column, found.index.column, data, scratch);
    else
        TROWARGMIN(found.value.column, found.index.column, data, scratch);
    pipe_barrier(PIPE_V);
}

static void copy_nans(struct best to, struct best from, pto_tile mask, pto_tile scratch)
{
    TCMP(mask, from.value.row, from.value.row, PTO_CMP_NE);
    pipe_barrier(PIPE_V);
    TSEL(to.value.row, mask, from.value.row, to.value.row, scratch);
    pipe_barrier(PIPE_V);
    TSEL(to.index.row, mask, from.index.row, to.index.row, scratch);
    pipe_barrier(PIPE_V);
}

static void keep_better(struct best best, struct best found, int64_t col, pto_tile mask,
                        pto_tile scratch, bool greatest)
{
    pto_tile value = best.value.row, index = best.index.row;
    TADDS(found.index.row, found.index.row, col);
    /* Beside a NaN, TPARTARG takes one source whatever it holds, so both get the first NaN. */
    copy_nans(found, best, mask, scratch);
    copy_nans(best, found, mask, scratch);
    if (greatest)
        TPARTARGMAX(value, value, found.value.row, index, index, found.index.row);
    else
        TPARTARGMIN(value, value, found.value.row, index, index, found.index.row);
    pipe_barrier(PIPE_V);
}

static void search_rows(pto_tensor values, pto_tensor indices, pto_tensor x, bool greatest)
{
    struct strip strip = strip_of(x, TILE_ELEMENTS);
    pto_tile data[2] = {PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols),
                        PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols)};
    pto_tile scratch = PTO_TILE(PTO_VEC, PTO_F32, strip.rows, strip.cols + 16);
    pto_tile mask = PTO_TILE(PTO_VEC, PTO_U8, 1, 32);
    struct best results[2] = {make_best(strip.rows), make_best(strip.rows)};
    struct best later = make_best(strip.rows);

    free_both(PIPE_V, PIPE_MTE2);
    free_both(PIPE_MTE3, PIPE_V);
    int load_turn = 0, store_turn = 0;
    for (int64_t row = get_block_idx() * strip.rows; row < pto_rows(x);
         row += get_block_num() * strip.rows) {
        int64_t rows = least(strip.rows, pto_rows(x) - row);
        struct best best = first_rows_of(results[store_turn], rows);
        struct best found = first_rows_of(later, rows);

        wait_flag(PIPE_MTE3, PIPE_V, store_turn);
        for (int64_t col = 0; col < pto_cols(x); col += strip.cols) {
            pto_tensor piece = piece_of(x, row, col, data[load_turn]);
            wait_flag(PIPE_V, PIPE_MTE2, load_turn);
            TLOAD(fitted(data[load_turn], piece), piece);
            hand_over(PIPE_MTE2, PIPE_V, load_turn);
            search_piece(col ? found : best, fitted(data[load_turn], piece), scratch, greatest);
            set_flag(PIPE_V, PIPE_MTE2, load_turn);
            if (col)
                keep_better(best, found, col, mask, scratch, greatest);
            load_turn ^= 1;
        }

        hand_over(PIPE_V, PIPE_MTE3, store_turn);
        TSTORE(pto_window(flattened(values), 0, row, 1, rows), best.value.row);
        TSTORE(pto_window(flattened(indices), 0, row, 1, rows), best.index.row);
        set_flag(PIPE_MTE3, PIPE_V, store_turn);
        store_turn ^= 1;
    }
    reclaim_both(PIPE_V, PIPE_MTE2);
    reclaim_both(PIPE_MTE3, PIPE_V);
}

PTO_KERNEL(row_argmin, PTO_VECTOR, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x))
{
    search_rows(values, indices, x, false);
}

PTO_KERNEL(row_argmax, PTO_VECTOR, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x))
{
    search_rows(values, indices, x, true);
}
