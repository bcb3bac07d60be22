#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    int rows = MENDED ? 8 : 16;
    TLOAD(pto_valid(tile, rows, 64), pto_window(x, 8, 0, rows, 64));
}
