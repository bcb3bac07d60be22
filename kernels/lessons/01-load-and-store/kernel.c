/* out = x + y, for tensors of 16 rows and 64 columns. */
#include <ptosim/kernel.h>

PTO_KERNEL(add, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, y))
{
    pto_auto_sync();

    pto_tile a = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TLOAD(a, x);

#ifdef SOLVED
    pto_tile b = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TLOAD(b, y);
    TADD(a, a, b);
#else
    /* YOUR TURN: bring y into a tile of its own, and add that tile to `a`. */
#endif

    TSTORE(out, a);
}
