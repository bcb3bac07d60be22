#ifdef SOLVED
/* out = (x - y)^2, 16 rows at a time. */
#else
/* out = (x - y)^2, 16 rows at a time.
 * YOUR TURN: this kernel has three mistakes. Let the reports lead you to them. */
#endif
#include <ptosim/kernel.h>

PTO_KERNEL(squared_error, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, y))
{
    pto_tile a = PTO_TILE(PTO_VEC, PTO_F32, 16, 64), b = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);

    for (int64_t row = 0; row < pto_rows(x); row += 16) {
        TLOAD(a, pto_window(x, row, 0, 16, 64));
#ifdef SOLVED
        TLOAD(b, pto_window(y, row, 0, 16, 64));
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
#else
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        TLOAD(b, pto_window(y, row, 0, 16, 64));
#endif
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);

        TSUB(a, a, b);
#ifdef SOLVED
        pipe_barrier(PIPE_V);
#endif
        TMUL(a, a, a);

        set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        TSTORE(pto_window(out, row, 0, 16, 64), a);
#ifdef SOLVED

        set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
        wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
#endif
    }
}
