#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile in = PTO_TILE(PTO_VEC, PTO_F32, 16, 64), out = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TRECIP(MENDED ? out : in, in, TLOAD(in, x));
}
