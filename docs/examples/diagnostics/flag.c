#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    if (MENDED)
        wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
}
