#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_set(x, 0, get_block_idx() * (MENDED ? 16 : 1), 7.0f);
}
