/* Each row of x is weighted column by column, and then scaled so that it sums to 1. */
#include <ptosim/kernel.h>

enum { ROWS = 16, COLS = 128 };

PTO_KERNEL(shares, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, weights))
{
    pto_auto_sync();
    pto_tile data = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    pto_tile weight_row = PTO_TILE(PTO_VEC, PTO_F32, 1, COLS);
    TLOAD(data, x);
    TLOAD(weight_row, weights);

#ifdef SOLVED
    pto_tile totals = PTO_TILE(PTO_VEC, PTO_F32, ROWS, 1);
    pto_tile scratch = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    TCOLEXPANDMUL(data, data, weight_row);
    TROWSUM(totals, data, scratch);
    TROWEXPANDDIV(data, data, totals);
#else
    /* YOUR TURN: multiply each row by the weights, sum it, and divide it by its sum. */
#endif

    TSTORE(out, data);
}
