/* out = exp(-x^2), the bell curve. */
#include "../common.h"

#ifndef TILE_ROWS
#define TILE_ROWS 16
#endif
enum { TILE_COLS = 256 };

static void bell_curve(pto_tile result, pto_tile input)
{
    TMUL(result, input, input);
    pipe_barrier(PIPE_V);
    TMULS(result, result, -1);
    pipe_barrier(PIPE_V);
    TEXP(result, result);
}

static pto_tile new_tile(void)
{
    return PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, TILE_COLS);
}

PTO_KERNEL(bell, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    int64_t first = get_block_idx() * TILE_ROWS, step = get_block_num() * TILE_ROWS;
#ifdef SOLVED
    pto_tile input[2] = {new_tile(), new_tile()}, result[2] = {new_tile(), new_tile()};
    free_both(PIPE_V, PIPE_MTE2);
    free_both(PIPE_MTE3, PIPE_V);

    int turn = 0;
    for (int64_t row = first; row < pto_rows(x); row += step) {
        wait_flag(PIPE_V, PIPE_MTE2, turn); /* input[turn] is free */
        TLOAD(input[turn], pto_window(x, row, 0, TILE_ROWS, TILE_COLS));
        hand_over(PIPE_MTE2, PIPE_V, turn);

        wait_flag(PIPE_MTE3, PIPE_V, turn); /* result[turn] is free */
        bell_curve(result[turn], input[turn]);
        set_flag(PIPE_V, PIPE_MTE2, turn);
        hand_over(PIPE_V, PIPE_MTE3, turn);

        TSTORE(pto_window(out, row, 0, TILE_ROWS, TILE_COLS), result[turn]);
        set_flag(PIPE_MTE3, PIPE_V, turn);
        turn ^= 1;
    }

    reclaim_both(PIPE_V, PIPE_MTE2);
    reclaim_both(PIPE_MTE3, PIPE_V);
#else
    /* YOUR TURN: one pipe works at a time. Keep all three busy. */
    pto_tile input = new_tile(), result = new_tile();

    for (int64_t row = first; row < pto_rows(x); row += step) {
        TLOAD(input, pto_window(x, row, 0, TILE_ROWS, TILE_COLS));
        hand_over(PIPE_MTE2, PIPE_V, 0);

        bell_curve(result, input);
        hand_over(PIPE_V, PIPE_MTE3, 0);

        TSTORE(pto_window(out, row, 0, TILE_ROWS, TILE_COLS), result);
        hand_over(PIPE_MTE3, PIPE_MTE2, 0);
    }
#endif
}
