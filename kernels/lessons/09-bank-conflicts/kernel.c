/* Savings after 50 years: each year, balance = balance * growth + deposit. */
#include "../common.h"

enum { ROWS = 16, COLS = 256, TILE_BYTES = ROWS * COLS * 4, YEARS = 50 };

PTO_KERNEL(savings, PTO_VECTOR, (pto_tensor, out), (pto_tensor, growths), (pto_tensor, deposits))
{
    pto_tile balance = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    pto_tile growth = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    pto_tile deposit = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);

    TASSIGN(balance, 0);
#ifdef SOLVED
    TASSIGN(growth, TILE_BYTES + 256);
    TASSIGN(deposit, 2 * TILE_BYTES + 256);
#else
    /* YOUR TURN: find better places for these two. */
    TASSIGN(growth, TILE_BYTES);
    TASSIGN(deposit, 2 * TILE_BYTES);
#endif

    TLOAD(growth, growths);
    TLOAD(deposit, deposits);
    TEXPANDS(balance, 0);
    hand_over(PIPE_MTE2, PIPE_V, 0);
    for (int year = 0; year < YEARS; year++) {
        pipe_barrier(PIPE_V);
        TMUL(balance, balance, growth);
        pipe_barrier(PIPE_V);
        TADD(balance, balance, deposit);
    }
    hand_over(PIPE_V, PIPE_MTE3, 0);
    TSTORE(out, balance);
}
