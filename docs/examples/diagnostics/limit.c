#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    for (int64_t row = 0; row < pto_rows(x); row += MENDED ? 1 : 0)
        pto_get_float(x, row, 0);
}
