#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, MENDED ? 64 : 60, .valid = {16, 60});
    TLOAD(tile, pto_window(x, 0, 0, 16, 60));
}
