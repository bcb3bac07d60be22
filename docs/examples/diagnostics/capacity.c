#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile first = PTO_TILE(PTO_VEC, PTO_F32, 128, 256);
    pto_tile second = PTO_TILE(PTO_VEC, PTO_F32, MENDED ? 64 : 128, 256);
    TEXPANDS(first, 0.0f);
    TEXPANDS(second, 0.0f);
}
