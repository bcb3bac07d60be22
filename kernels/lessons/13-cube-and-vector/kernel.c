/* out = exp(x @ transposed(weights)), 64 rows at a time. */
#include <ptosim/kernel.h>

enum { ROWS = 64, HALF = ROWS / 2, K = 128, N = 128, SLOTS = 2 };

static void cube_side(pto_fifo fifo, pto_tensor x, pto_tensor weights)
{
    pto_tile a = PTO_TILE(PTO_MAT, PTO_F16, ROWS, K), left = PTO_TILE(PTO_LEFT, PTO_F16, ROWS, K);
    pto_tile b = PTO_TILE(PTO_MAT, PTO_F16, K, N, .layout = PTO_ZN);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F16, K, N), sum = PTO_TILE(PTO_ACC, PTO_F32, ROWS, N);
    TLOAD(b, pto_transposed(weights));
    TMOV(right, b);

    for (int64_t row = get_block_idx() * ROWS; row < pto_rows(x); row += get_block_num() * ROWS) {
        TLOAD(a, pto_window(x, row, 0, ROWS, K));
        TMOV(left, a);
        TMATMUL(sum, left, right);
        TPUSH(fifo, sum, PTO_SPLIT_ROWS);
    }
}

static void vector_side(pto_fifo fifo, pto_tensor out)
{
#ifdef SOLVED
    pto_tile half = PTO_TILE(PTO_VEC, PTO_F32, HALF, N);
    for (int64_t row = get_block_idx() * ROWS; row < pto_rows(out); row += get_block_num() * ROWS) {
        TPOP(fifo, half, PTO_SPLIT_ROWS);
        TEXP(half, half);
        TSTORE(pto_window(out, row + get_subblockid() * HALF, 0, HALF, N), half);
    }
#else
    /* YOUR TURN: for each tile that the cube pushes, pop this core's half, take its exp, and store
     * it in the right rows of `out`. */
#endif
}

PTO_KERNEL(fused, PTO_MIXED, (pto_tensor, out), (pto_tensor, x), (pto_tensor, weights),
           (pto_tensor, rings))
{
    pto_auto_sync();
    pto_fifo fifo = {.direction = PTO_CUBE_TO_VECTOR,
                     .slots = SLOTS,
                     .slot_bytes = ROWS * N * sizeof(float),
                     .dtype = PTO_F32,
                     .ring = pto_window(rings, get_block_idx(), 0, 1, 1).data};
    if (pto_is_cube())
        cube_side(fifo, x, weights);
    else
        vector_side(fifo, out);
}
