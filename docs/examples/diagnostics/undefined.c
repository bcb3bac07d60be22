#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    pto_event loaded = TLOAD(pto_valid(tile, 16, 40), pto_window(x, 0, 0, 16, 40));
    pto_event scaled = TMULS(tile, tile, 2.0f, loaded);
    int cols = MENDED ? 40 : 64;
    TSTORE(pto_window(x, 0, 0, 16, cols), pto_valid(tile, 16, cols), scaled);
}
