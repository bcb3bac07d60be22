#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile in = PTO_TILE(PTO_VEC, PTO_F32, 16, 64), out = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    pto_tile scratch = PTO_TILE(PTO_VEC, PTO_F32, MENDED ? 16 : 1, 64);
    TPOWS(out, in, 3.0f, scratch, TLOAD(in, x));
}
