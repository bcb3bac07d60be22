#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile data = PTO_TILE(PTO_VEC, PTO_F32, 16, 64), zeros = data;
    TASSIGN(data, 0);
    TASSIGN(zeros, MENDED ? 4096 : 4000);
    pto_event cleared = TEXPANDS(zeros, 0.0f, TLOAD(data, x));
    TSTORE(x, data, cleared);
}
