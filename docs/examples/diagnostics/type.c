#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, MENDED ? PTO_F32 : PTO_BF16, 16, 64);
    TADD(tile, tile, tile, TEXPANDS(tile, 1.0f));
}
