#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile in = PTO_TILE(PTO_VEC, PTO_F32, 16, 64, .valid = {16, 32});
    pto_tile out = PTO_TILE(PTO_VEC, PTO_F32, 16, 64, .valid = {16, MENDED ? 32 : 64});
    TABS(out, in, TLOAD(in, pto_window(x, 0, 0, 16, 32)));
}
