/* out = base ** exponent, element by element. TPOW takes several passes on a2a3, so its result and
 * its scratch tile may share no bytes with its sources. */
#include "../common.h"

#ifndef TILE_BYTES
#define TILE_BYTES 16384
#endif

/* One of two sets of tiles. A piece passes through them in order, and then they are free. */
struct tiles {
    pto_tile base, exponent, result, scratch;
};

PTO_KERNEL(power, PTO_VECTOR, (pto_tensor, out), (pto_tensor, base), (pto_tensor, exponent))
{
    out = flattened(out);
    int64_t width = share_of(out, TILE_BYTES);
    struct tiles sets[2];
    for (int i = 0; i < 2; i++)
        sets[i] = (struct tiles){
            PTO_TILE(PTO_VEC, base.dtype, 1, width), PTO_TILE(PTO_VEC, exponent.dtype, 1, width),
            PTO_TILE(PTO_VEC, out.dtype, 1, width), PTO_TILE(PTO_VEC, out.dtype, 1, width)};

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t at = get_block_idx() * width; at < pto_cols(out); at += get_block_num() * width) {
        struct tiles set = sets[turn];
        pto_tensor piece = piece_of(out, 0, at, set.result);

        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        TLOAD(fitted(set.base, piece), piece_of(flattened(base), 0, at, set.base));
        TLOAD(fitted(set.exponent, piece), piece_of(flattened(exponent), 0, at, set.exponent));
        hand_over(PIPE_MTE2, PIPE_V, turn);
        TPOW(fitted(set.result, piece), fitted(set.base, piece), fitted(set.exponent, piece),
             fitted(set.scratch, piece));
        hand_over(PIPE_V, PIPE_MTE3, turn);
        TSTORE(piece, fitted(set.result, piece));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}
