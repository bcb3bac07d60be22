#include "tests/runtime/common.h"

#include <stdlib.h>

enum mishap { NONE, NULL_POINTER, DEVICE_POINTER, OVERFLOW, ABORT, EXIT, SPIN };

static __attribute__((noinline)) int recurse(volatile const int *above, int depth)
{
    volatile int frame[256] = {*above};
    return depth ? recurse(frame, depth - 1) + frame[1] : 0;
}

static __attribute__((no_sanitize("address", "undefined", "thread"))) void poke(volatile int *where)
{
    *where = 1;
}

PTO_KERNEL(mishaps, PTO_VECTOR, (pto_tensor, x), (int, mishap), (int *, nowhere))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TLOAD(tile, x);
    if (mishap == NULL_POINTER || mishap == DEVICE_POINTER)
        poke(mishap == NULL_POINTER ? nowhere : x.data);
    if (mishap == OVERFLOW)
        recurse(&mishap, INT32_MAX);
    if (mishap == ABORT)
        abort();
    if (mishap == EXIT)
        exit(0);
    for (volatile bool spinning = mishap == SPIN; spinning;)
        continue;
}

TEST(a_crash_is_reported_at_the_last_instruction_and_the_machine_goes_on)
{
    const struct {
        enum mishap mishap;
        enum fault_code code;
        const char *text;
    } cases[] = {{NULL_POINTER, FAULT_CRASH, "null pointer"},
                 {DEVICE_POINTER, FAULT_HOST, "dereferenced a device pointer"},
                 {OVERFLOW, FAULT_CRASH, "overflowed its stack"},
                 {ABORT, FAULT_CRASH, "aborted"},
                 {EXIT, FAULT_CRASH, "called exit"}};
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = 3});
    pto_tensor x = new_tensor(PTO_F32, 16, 64);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct launch_result *result = RUN_KERNEL(mishaps, 4, x, cases[i].mishap, NULL);
        const struct diagnostic *found = assert_reports(result, cases[i].code, cases[i].text);
        assert_true(result->stopped);
        assert_string_equal(found->at.site->name, "TLOAD");
        assert_clean(RUN_KERNEL(mishaps, 4, x, NONE, NULL));
    }
}

TEST(many_threads_may_call_exit_at_once)
{
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = 4});
    pto_tensor x = new_tensor(PTO_F32, 16, 64);
    for (int i = 0; i < 50; i++)
        assert_reports(RUN_KERNEL(mishaps, 16, x, EXIT, NULL), FAULT_CRASH, "called exit");
}

PTO_KERNEL(sweeps, PTO_VECTOR, (pto_tensor, x), (bool, for_ever))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 8);
    do /* NOLINT(bugprone-infinite-loop): that is the test */
        for (int64_t row = 0; row < pto_rows(x); row++) {
            TLOAD(tile, pto_window(x, row, 0, 1, 8));
            pipe_barrier(PIPE_MTE2);
            if (!for_ever)
                g_usleep(2000);
        }
    while (for_ever);
}

TEST(an_endless_kernel_is_stopped_and_a_slow_one_is_not)
{
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = 2, .limit_seconds = 0.2});
    pto_tensor rows = new_tensor(PTO_F32, 400, 8);
#ifndef __SANITIZE_THREAD__ /* which holds a signal back until its thread calls the C library */
    pto_tensor x = new_tensor(PTO_F32, 16, 64);
    assert_reports(RUN_KERNEL(mishaps, 4, x, SPIN, NULL), FAULT_LIMIT, "0.2 s");
#endif
    assert_reports(RUN_KERNEL(sweeps, 4, rows, true), FAULT_LIMIT, "had last reached this");
    assert_clean(RUN_KERNEL(sweeps, 1, rows, false));
}

static void keep_printed(const char *text)
{
    g_setenv("PRINTED", text, true);
}

TEST(a_kernel_call_outside_a_kernel_says_so)
{
    GPrintFunc usual = g_set_printerr_handler(keep_printed);
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    assert_contains(g_getenv("PRINTED"), "PTO_TILE is called outside a kernel");
    assert_int_equal(TEXPANDS(tile, 0).position, 0);
    assert_contains(g_getenv("PRINTED"), "TEXPANDS is called outside a kernel");
    pipe_barrier(PIPE_ALL);
    assert_contains(g_getenv("PRINTED"), "pipe_barrier is called outside a kernel");
    g_set_printerr_handler(usual);
}
