/* out = x @ transposed(weights): one layer of a network. x is M x K, and weights is N x K. */
#include <ptosim/kernel.h>

enum { M = 64, N = 128, K = 512, STEP = 128 };

PTO_KERNEL(layer, PTO_CUBE, (pto_tensor, out), (pto_tensor, x), (pto_tensor, weights))
{
    pto_auto_sync();
    pto_tile a = PTO_TILE(PTO_MAT, PTO_F16, M, K);
#ifdef SOLVED
    pto_tile b = PTO_TILE(PTO_MAT, PTO_F16, K, N, .layout = PTO_ZN);
#else
    /* YOUR TURN: this tile has the wrong layout for what is loaded into it. */
    pto_tile b = PTO_TILE(PTO_MAT, PTO_F16, K, N, .layout = PTO_NZ);
#endif
    TLOAD(a, x);
    TLOAD(b, pto_transposed(weights));

    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F16, M, STEP);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F16, STEP, N);
    pto_tile sum = PTO_TILE(PTO_ACC, PTO_F32, M, N);
    TEXTRACT(left, a, 0, 0);
    TEXTRACT(right, b, 0, 0);
    TMATMUL(sum, left, right);

#ifdef SOLVED
    for (int k = STEP; k < K; k += STEP) {
        TEXTRACT(left, a, 0, k);
        TEXTRACT(right, b, k, 0);
        TMATMUL_ACC(sum, left, right);
    }
#else
    /* YOUR TURN: that was the first STEP of the K terms. Add the rest. */
#endif

    TSTORE(out, sum);
}
