/* out = x transposed, for elements of 1, 2 or 4 bytes. The blocks take square tiles in turn. */
#include "../common.h"

#ifndef SIDE
#define SIDE 64
#endif

static pto_tile make_square(pto_dtype dtype)
{
    return PTO_TILE(PTO_VEC, dtype, SIDE, SIDE);
}

PTO_KERNEL(transpose, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile input[2], turned[2], scratch[2];
    for (int i = 0; i < 2; i++) {
        input[i] = make_square(x.dtype);
        turned[i] = make_square(x.dtype);
        scratch[i] = make_square(x.dtype);
    }
    int64_t across = divide_up(pto_cols(x), SIDE), count = divide_up(pto_rows(x), SIDE) * across;

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t square = get_block_idx(); square < count; square += get_block_num()) {
        int64_t down = square / across * SIDE, along = square % across * SIDE;
        pto_tensor from = piece_of(x, down, along, input[turn]);
        pto_tensor to = piece_of(out, along, down, turned[turn]);

        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        TLOAD(fitted(input[turn], from), from);
        hand_over(PIPE_MTE2, PIPE_V, turn);
        TTRANS(fitted(turned[turn], to), fitted(input[turn], from), scratch[turn]);
        hand_over(PIPE_V, PIPE_MTE3, turn);
        TSTORE(to, fitted(turned[turn], to));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}
