#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TEXPANDS(tile, 1.0f);
    if (MENDED)
        pipe_barrier(PIPE_V);
    TEXP(tile, tile);
}
