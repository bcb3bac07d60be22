/* The three kernels of a gated layer. They are finished: this lesson's work is in case.yaml. */
#include <ptosim/kernel.h>

enum { ROWS = 64, COLS = 128 };

static pto_tensor rows_at(pto_tensor x, int64_t row)
{
    return pto_window(x, row, 0, ROWS, COLS);
}

/* values = x @ transposed(weights) */
PTO_KERNEL(project, PTO_CUBE, (pto_tensor, values), (pto_tensor, x), (pto_tensor, weights))
{
    pto_auto_sync();
    pto_tile a = PTO_TILE(PTO_MAT, PTO_F16, ROWS, COLS);
    pto_tile b = PTO_TILE(PTO_MAT, PTO_F16, COLS, COLS, .layout = PTO_ZN);
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F16, ROWS, COLS);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F16, COLS, COLS);
    pto_tile sum = PTO_TILE(PTO_ACC, PTO_F32, ROWS, COLS);
    TLOAD(b, pto_transposed(weights));
    TMOV(right, b);
    for (int64_t row = get_block_idx() * ROWS; row < pto_rows(x); row += get_block_num() * ROWS) {
        TLOAD(a, rows_at(x, row));
        TMOV(left, a);
        TMATMUL(sum, left, right);
        TSTORE(rows_at(values, row), sum);
    }
}

/* gates = 1 / (1 + exp(-scores)) */
PTO_KERNEL(gate, PTO_VECTOR, (pto_tensor, gates), (pto_tensor, scores))
{
    pto_auto_sync();
    pto_tile a = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS), b = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    for (int64_t row = get_block_idx() * ROWS; row < pto_rows(scores);
         row += get_block_num() * ROWS) {
        TLOAD(a, rows_at(scores, row));
        TMULS(a, a, -1);
        TEXP(a, a);
        TADDS(a, a, 1);
        TDIVS(b, 1, a);
        TSTORE(rows_at(gates, row), b);
    }
}

/* out = values * gates */
PTO_KERNEL(combine, PTO_VECTOR, (pto_tensor, out), (pto_tensor, values), (pto_tensor, gates))
{
    pto_auto_sync();
    pto_tile a = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS), b = PTO_TILE(PTO_VEC, PTO_F32, ROWS, COLS);
    for (int64_t row = get_block_idx() * ROWS; row < pto_rows(out); row += get_block_num() * ROWS) {
        TLOAD(a, rows_at(values, row));
        TLOAD(b, rows_at(gates, row));
        TMUL(a, a, b);
        TSTORE(rows_at(out, row), a);
    }
}
