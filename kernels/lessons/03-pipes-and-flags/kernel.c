/* out = 2x + 1. Nothing orders these four instructions but what you write. */
#include <ptosim/kernel.h>

PTO_KERNEL(odd_numbers, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);

    TLOAD(tile, x);
#ifdef SOLVED
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
#else
    /* YOUR TURN: the multiply must wait for the load. */
#endif

    TMULS(tile, tile, 2);
#ifdef SOLVED
    pipe_barrier(PIPE_V);
#else
    /* YOUR TURN: the add must wait for the multiply. */
#endif

    TADDS(tile, tile, 1);
#ifdef SOLVED
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
#else
    /* YOUR TURN: the store must wait for the add. */
#endif

    TSTORE(out, tile);
}
