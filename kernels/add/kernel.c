/* out = x + y. Each operand has two tiles, so that one piece is loaded, another added and a third
 * stored at the same time. */
#include "../common.h"

#ifndef TILE_BYTES
#define TILE_BYTES 16384
#endif

PTO_KERNEL(add, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, y))
{
    out = flattened(out);
    x = flattened(x);
    y = flattened(y);
    int64_t width = share_of(out, TILE_BYTES);
    pto_tile a[2], b[2], sum[2];
    for (int i = 0; i < 2; i++) {
        /* Sources that are read in step from the same banks take twice as long. The spare 256
         * bytes of `a` put `b` in other banks. */
        a[i] = PTO_TILE(PTO_VEC, x.dtype, 1, width + 8 * block_elements(x.dtype));
        b[i] = PTO_TILE(PTO_VEC, y.dtype, 1, width);
        sum[i] = PTO_TILE(PTO_VEC, out.dtype, 1, width);
    }

    free_both(PIPE_V, PIPE_MTE2);
    free_both(PIPE_MTE3, PIPE_V);
    int turn = 0;
    for (int64_t at = get_block_idx() * width; at < pto_cols(out); at += get_block_num() * width) {
        pto_tensor piece = piece_of(out, 0, at, sum[turn]);
        int64_t count = pto_cols(piece);

        wait_flag(PIPE_V, PIPE_MTE2, turn);
        TLOAD(fitted(a[turn], piece), pto_window(x, 0, at, 1, count));
        TLOAD(fitted(b[turn], piece), pto_window(y, 0, at, 1, count));
        hand_over(PIPE_MTE2, PIPE_V, turn);

        wait_flag(PIPE_MTE3, PIPE_V, turn);
        TADD(fitted(sum[turn], piece), fitted(a[turn], piece), fitted(b[turn], piece));
        set_flag(PIPE_V, PIPE_MTE2, turn);
        hand_over(PIPE_V, PIPE_MTE3, turn);

        TSTORE(piece, fitted(sum[turn], piece));
        set_flag(PIPE_MTE3, PIPE_V, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_V, PIPE_MTE2);
    reclaim_both(PIPE_MTE3, PIPE_V);
}
