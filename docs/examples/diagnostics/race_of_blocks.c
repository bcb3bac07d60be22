#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile ones = PTO_TILE(PTO_VEC, PTO_F32, 8, 64);
    pto_event filled = TEXPANDS(ones, 1.0f);
    TSTORE(pto_window(x, get_block_idx() * (MENDED ? 8 : 7), 0, 8, 64), ones, filled);
}
