#include <ptosim/kernel.h>

PTO_KERNEL(example, PTO_VECTOR, (pto_tensor, x))
{
    pipe_barrier(MENDED ? PIPE_MTE3 : PIPE_FIX);
}
