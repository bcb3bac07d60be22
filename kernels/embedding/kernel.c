/* out[i] = table[ids[i]]. The scalar pipe reads each id and queues a load of that row into its
 * place in a tile; a full tile leaves in one store. No vector work is needed. */
#include "../common.h"

#ifndef TILE_ELEMENTS
#define TILE_ELEMENTS 8192
#endif

PTO_KERNEL(embedding, PTO_VECTOR, (pto_tensor, out), (pto_tensor, table), (pto_tensor, ids))
{
    struct strip strip = strip_of(out, TILE_ELEMENTS);
    pto_tile rows[2] = {PTO_TILE(PTO_VEC, table.dtype, strip.rows, strip.cols),
                        PTO_TILE(PTO_VEC, table.dtype, strip.rows, strip.cols)};
    int64_t across = divide_up(pto_cols(out), strip.cols);
    int64_t count = divide_up(pto_rows(out), strip.rows) * across;

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t job = get_block_idx(); job < count; job += get_block_num()) {
        int64_t first = job / across * strip.rows, col = job % across * strip.cols;
        pto_tensor piece = piece_of(out, first, col, rows[turn]);

        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        for (int64_t i = 0; i < pto_rows(piece); i++) {
            pto_tile row = pto_valid(rows[turn], 1, pto_cols(piece));
            TSUBVIEW(row, rows[turn], i, 0);
            int64_t id = pto_get_int(flattened(ids), 0, first + i);
            TLOAD(row, pto_window(table, id, col, 1, pto_cols(piece)));
        }
        hand_over(PIPE_MTE2, PIPE_MTE3, turn);
        TSTORE(piece, fitted(rows[turn], piece));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}
