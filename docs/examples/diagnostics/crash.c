#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    static const float scales[] = {0.5f, 2.0f};
    const float *volatile scale = MENDED ? scales : NULL;
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    pto_event loaded = TLOAD(tile, x);
    TMULS(tile, tile, *scale, loaded);
}
