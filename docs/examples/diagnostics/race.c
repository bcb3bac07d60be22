#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TLOAD(tile, x);
    set_flag(PIPE_MTE2, MENDED ? PIPE_V : PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_MTE2, MENDED ? PIPE_V : PIPE_MTE3, EVENT_ID0);
    TMULS(tile, tile, 2.0f);
}
