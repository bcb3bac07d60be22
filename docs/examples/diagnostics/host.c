#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    float first = MENDED ? pto_get_float(x, 0, 0) : *(float *)x.data;
    TEXPANDS(PTO_TILE(PTO_VEC, PTO_F32, 16, 64), first);
}
