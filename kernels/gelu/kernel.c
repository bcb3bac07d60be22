/* GELU in its tanh form, in f32. Since 1 + tanh(u) = 2 / (1 + exp(-2u)), it is
 *     x / (1 + exp(x * (LINEAR + CUBIC * x * x))).
 * The vector pipe of a2a3 starts an instruction before the last has ended, so a barrier stands
 * between any two where one uses the other's result. */
#include "../common.h"

#ifndef TILE_BYTES
#define TILE_BYTES 16384
#endif

static const double LINEAR = -1.5957691216057308; /* -2 sqrt(2 / pi) */
static const double CUBIC = -0.0713548162726002;  /* 0.044715 of that */

static void apply_gelu(pto_tile y, pto_tile x)
{
    TMUL(y, x, x);
    pipe_barrier(PIPE_V);
    TMULS(y, y, CUBIC);
    pipe_barrier(PIPE_V);
    TADDS(y, y, LINEAR);
    pipe_barrier(PIPE_V);
    TMUL(y, y, x);
    pipe_barrier(PIPE_V);
    TEXP(y, y);
    pipe_barrier(PIPE_V);
    TADDS(y, y, 1);
    pipe_barrier(PIPE_V);
    TDIV(y, x, y);
}

PTO_KERNEL(gelu, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    out = flattened(out);
    x = flattened(x);
    int64_t width = share_of(x, TILE_BYTES);
    pto_tile input[2] = {PTO_TILE(PTO_VEC, PTO_F32, 1, width),
                         PTO_TILE(PTO_VEC, PTO_F32, 1, width)};
    pto_tile result[2] = {PTO_TILE(PTO_VEC, PTO_F32, 1, width),
                          PTO_TILE(PTO_VEC, PTO_F32, 1, width)};

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t at = get_block_idx() * width; at < pto_cols(x); at += get_block_num() * width) {
        pto_tensor piece = piece_of(x, 0, at, input[turn]);
        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        TLOAD(fitted(input[turn], piece), piece);
        hand_over(PIPE_MTE2, PIPE_V, turn);
        apply_gelu(fitted(result[turn], piece), fitted(input[turn], piece));
        hand_over(PIPE_V, PIPE_MTE3, turn);
        TSTORE(piece_of(out, 0, at, result[turn]), fitted(result[turn], piece));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}
