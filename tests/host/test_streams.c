#include "tests/host/runtime.h"

#include <math.h>

PTO_KERNEL(overrun, PTO_VECTOR, (float *, data))
{
    TLOAD(PTO_TILE(PTO_VEC, PTO_F32, 2, ROW), rows_of(data, 2));
}

PTO_KERNEL(hang_on_the_cube, PTO_CUBE, (int, id))
{
    wait_flag(PIPE_MTE2, PIPE_M, id);
}

PTO_KERNEL(call_the_host, PTO_VECTOR, (void *, data))
{
    aclrtFree(data);
}

/* About 2.5 ms on the link. */
static void queue_long_copies(aclrtStream stream)
{
    float *data = new_device_memory(MIB), *pinned = new_pinned_memory(MIB);
    double start_us = pto_elapsed_us();
    assert_ok(aclrtMemcpy(data, MIB, pinned, MIB, ACL_MEMCPY_DEFAULT));
    for (int i = (int)(2500 / (pto_elapsed_us() - start_us)); i > 0; i--)
        assert_ok(aclrtMemcpyAsync(data, MIB, pinned, MIB, ACL_MEMCPY_DEFAULT, stream));
}

TEST(a_stream_runs_its_tasks_in_order_and_logs_them)
{
    start_runtime();
    aclrtStream stream = new_stream();
    float *data = new_device_memory(ROW_BYTES);
    assert_ok(launch_fill(stream, rows_of(data, 1), 5));
    assert_ok(launch_add(stream, data, data, 1, 2));
    assert_ok(aclrtSynchronizeStream(stream));
    assert_true(read_float(data) == 7);

    const struct logged_task *tasks = (const void *)host_log()->tasks->data;
    assert_int_equal(host_log()->tasks->len, 4);
    assert_int_equal(host_log()->launches, 2);
    assert_int_equal(host_log()->profile->instructions, 5);
    assert_int_equal(tasks[0].stream, HOST_STREAM);
    assert_int_equal(tasks[0].bytes, ROW_BYTES);
    assert_string_equal(tasks[2].site->name, "add");
    assert_int_equal(tasks[2].stream, 1);
    for (int i = 1; i < 4; i++)
        assert_true(tasks[i].start_cycle == tasks[i - 1].end_cycle);
}

TEST(kernels_on_two_streams_overlap)
{
    start_runtime();
    float *a = new_device_memory(ROW_BYTES), *b = new_device_memory(ROW_BYTES);
    assert_ok(launch_add(NULL, a, a, 1, 1));
    assert_ok(launch_add(NULL, b, b, 1, 1));
    double in_turn_us = time_to_finish();
    assert_ok(launch_add(new_stream(), a, a, 1, 1));
    assert_ok(launch_add(new_stream(), b, b, 1, 1));
    assert_true(time_to_finish() < 0.6 * in_turn_us);
    assert_no_diagnostics();
}

TEST(events_measure_simulated_time)
{
    float ms;
    aclrtEvent unrecorded;
    start_runtime();
    float *data = new_device_memory(ROW_BYTES);
    aclrtEvent start = recorded_event(NULL);
    assert_ok(launch_add(NULL, data, data, 1, 1));
    aclrtEvent end = recorded_event(NULL);
    double start_us = pto_elapsed_us();
    assert_int_equal(aclrtEventElapsedTime(&ms, start, end), 107006);

    assert_ok(aclrtSynchronizeEvent(end));
    assert_ok(aclrtEventElapsedTime(&ms, start, end));
    assert_true(ms > 0 && fabs(ms * 1e3 - (pto_elapsed_us() - start_us)) < 1e-4);
    assert_ok(aclrtEventElapsedTime(&ms, end, start));
    assert_true(ms < 0);
    assert_ok(aclrtCreateEventWithFlag(&unrecorded, ACL_EVENT_TIME_LINE));
    assert_int_equal(aclrtEventElapsedTime(&ms, start, unrecorded), 507000);
    assert_int_equal(aclrtResetEvent(unrecorded, NULL), 207000);
    assert_ok(aclrtResetEvent(end, NULL));
    assert_int_equal(aclrtEventElapsedTime(&ms, start, end), 507000);
}

TEST(a_wait_holds_up_the_stream_until_the_latest_earlier_record)
{
    start_runtime();
    aclrtStream first = new_stream(), second = new_stream();
    float *data = new_device_memory(ROW_BYTES);
    queue_long_copies(first);
    assert_ok(launch_fill(first, rows_of(data, 1), 5));
    aclrtEvent event = recorded_event(first);
    assert_ok(aclrtStreamWaitEvent(second, event));
    assert_ok(aclrtRecordEvent(event, NULL));
    assert_ok(aclrtDestroyEvent(event));
    assert_ok(launch_add(second, data, data, 1, 2));
    assert_ok(aclrtSynchronizeStream(second));
    assert_true(read_float(data) == 7);
    assert_no_diagnostics();
}

TEST(a_wait_for_an_unrecorded_event_is_a_warning_unless_its_kind_allows_it)
{
    aclrtEvent plain, extended;
    aclrtEventStatus status;
    start_runtime();
    assert_ok(aclrtCreateEventExWithFlag(&extended, ACL_EVENT_SYNC));
    assert_ok(aclrtStreamWaitEvent(NULL, extended));
    assert_ok(aclrtQueryEvent(extended, &status));
    assert_int_equal(status, ACL_EVENT_STATUS_COMPLETE);
    assert_no_diagnostics();
    assert_ok(aclrtCreateEvent(&plain));
    assert_ok(aclrtStreamWaitEvent(NULL, plain));
    assert_ok(aclrtSynchronizeDevice());
    assert_int_equal(pto_warning_count("host"), 1);
}

TEST(polling_makes_progress_and_synchronises)
{
    aclrtStreamStatus status;
    aclrtEventRecordedStatus recorded;
    start_runtime();
    float *data = new_device_memory(ROW_BYTES);
    queue_long_copies(NULL);
    aclrtEvent event = recorded_event(NULL);
    assert_ok(launch_add(NULL, data, data, 1, 4));

    double start_us = pto_elapsed_us();
    assert_ok(aclrtStreamQuery(NULL, &status));
    assert_int_equal(status, ACL_STREAM_STATUS_NOT_READY);
    assert_true(pto_elapsed_us() - start_us < 2);
    int polls = 0;
    do
        assert_ok(aclrtQueryEventStatus(event, &recorded));
    while (recorded != ACL_EVENT_RECORDED_STATUS_COMPLETE && ++polls < 1000);
    while (status != ACL_STREAM_STATUS_COMPLETE && ++polls < 1000)
        assert_ok(aclrtStreamQuery(NULL, &status));
    assert_in_range(polls, 10, 200);
    assert_true(read_float(data) == 4);
    assert_no_diagnostics();
}

TEST(timeouts_count_simulated_time)
{
    start_runtime();
    queue_long_copies(NULL);
    queue_long_copies(NULL);
    aclrtEvent event = recorded_event(NULL);
    assert_int_equal(aclrtSynchronizeStreamWithTimeout(NULL, 0), 107000);
    assert_int_equal(aclrtSynchronizeStreamWithTimeout(NULL, -2), 107000);

    double start_us = pto_elapsed_us();
    assert_int_equal(aclrtSynchronizeStreamWithTimeout(NULL, 1), 507046);
    assert_int_equal(aclrtSynchronizeEventWithTimeout(event, 1), 507047);
    assert_int_equal(aclrtSynchronizeDeviceWithTimeout(1), 507046);
    assert_true(fabs(pto_elapsed_us() - start_us - 3000) < 1e-3);
    assert_ok(aclrtSynchronizeStreamWithTimeout(NULL, 1000));
    assert_true(pto_elapsed_us() - start_us < 6000);
}

TEST(a_kernel_fault_fails_one_synchronise_of_its_own_stream)
{
    start_runtime();
    aclrtStream stream = new_stream();
    float *data = new_device_memory(ROW_BYTES), *other = new_device_memory(ROW_BYTES);
    assert_ok(PTO_LAUNCH(overrun, 1, stream, data));
    assert_ok(launch_add(stream, data, data, 1, 1));
    queue_long_copies(NULL);
    assert_ok(launch_add(NULL, other, other, 1, 1));
    assert_ok(aclrtSynchronizeStream(NULL));
    assert_int_equal(aclrtSynchronizeStream(stream), 507035);
    assert_contains(aclGetRecentErrMsg(), "error[bounds]");
    assert_ok(aclrtSynchronizeStream(stream));
    assert_true(read_float(data) == 1);

    assert_ok(PTO_LAUNCH(hang_on_the_cube, 1, stream, EVENT_ID0));
    assert_int_equal(aclrtSynchronizeDevice(), 507014);
}

TEST(a_fault_reaches_whoever_waits_for_it)
{
    start_runtime();
    aclrtStream stream = new_stream();
    float *data = new_device_memory(ROW_BYTES);
    aclrtEvent before = recorded_event(stream);
    assert_ok(PTO_LAUNCH(overrun, 1, stream, data));
    assert_ok(aclrtStreamWaitEvent(NULL, recorded_event(stream)));
    assert_ok(aclrtSynchronizeEvent(before));
    assert_int_equal(aclrtSynchronizeStream(NULL), 507035);

    assert_ok(PTO_LAUNCH(overrun, 1, stream, data));
    assert_ok(aclrtDestroyStream(stream));
    assert_int_equal(aclrtSynchronizeDevice(), 507035);
}

TEST(stop_on_failure_halts_the_context)
{
    start_runtime();
    float *data = new_device_memory(ROW_BYTES);
    assert_int_equal(aclrtSetStreamFailureMode(NULL, 2), 107000);
    assert_ok(aclrtSetStreamFailureMode(NULL, ACL_STOP_ON_FAILURE));
    assert_ok(PTO_LAUNCH(overrun, 1, NULL, data));
    assert_ok(launch_add(NULL, data, data, 1, 1));
    assert_int_equal(aclrtSynchronizeStream(NULL), 507035);
    assert_int_equal(aclrtSynchronizeStream(new_stream()), 507035);
    assert_true(read_float(data) == 0);
}

TEST(bad_launches_are_reported)
{
    start_runtime();
    assert_int_equal(PTO_LAUNCH(overrun, 0, NULL, NULL), 107000);
    assert_int_equal(PTO_LAUNCH(overrun, MAX_BLOCKS + 1, NULL, NULL), 107000);
    assert_int_equal(aclrtSynchronizeDevice(), ACL_ERROR_RT_FAILURE);
    assert_ok(PTO_LAUNCH(call_the_host, 1, NULL, new_device_memory(64)));
    assert_int_equal(aclrtSynchronizeDevice(), 507035);
    assert_contains(diagnostics_text(), "aclrtFree: a kernel cannot call this");
}

TEST(a_full_stream_makes_the_host_wait)
{
    start_runtime_on("a2a3", "stream_depth=4");
    float *data = new_device_memory(ROW_BYTES);
    for (int i = 1; i <= 10; i++) {
        assert_ok(launch_add(NULL, data, data, 1, 1));
        assert_int_equal(host_log()->launches, MAX(i - 4, 0));
    }
}

TEST(the_log_stops_growing)
{
    start_runtime();
    float *data = new_device_memory(4);
    for (int i = 0; i < MAX_LOGGED_TASKS; i++)
        assert_ok(aclrtMemsetAsync(data, 4, 0, 4, NULL));
    assert_ok(aclrtSynchronizeDevice());
    assert_int_equal(host_log()->tasks->len, MAX_LOGGED_TASKS);
    assert_int_equal(host_log()->copies, MAX_LOGGED_TASKS + 1);
}

TEST(streams_have_a_limit)
{
    aclrtStream stream = NULL, extra;
    start_runtime();
    for (int i = 1; i < 1984; i++)
        stream = new_stream();
    assert_int_equal(aclrtCreateStream(&extra), 207008);
    assert_ok(aclrtDestroyStream(stream));
    assert_ok(aclrtCreateStreamWithConfig(&extra, 0, ACL_STREAM_FAST_LAUNCH));
}

/* cmocka's checks belong to the main thread, so this returns whether all went well. */
static void *count_on_a_stream(void *unused)
{
    enum { ROUNDS = 20 };
    aclrtStream stream;
    float *data, *pinned;
    (void)unused;
    bool well = aclrtSynchronizeDevice() == ACL_ERROR_RT_CONTEXT_NULL && aclGetRecentErrMsg();
    int failed = aclrtSetDevice(0) || aclrtCreateStream(&stream) ||
                 aclrtMalloc((void **)&data, ROW_BYTES, ACL_MEM_MALLOC_HUGE_FIRST) ||
                 aclrtMallocHost((void **)&pinned, ROW_BYTES) ||
                 aclrtMemsetAsync(data, ROW_BYTES, 0, ROW_BYTES, stream);
    for (int round = 1; !failed && round <= ROUNDS; round++) {
        failed = launch_add(stream, data, data, 1, 1) ||
                 aclrtMemcpyAsync(pinned, ROW_BYTES, data, ROW_BYTES, ACL_MEMCPY_DEFAULT, stream) ||
                 aclrtSynchronizeStream(stream);
        well = well && pinned[ROW - 1] == (float)round;
    }
    failed = failed || aclrtFree(data) || aclrtFreeHost(pinned) || aclrtDestroyStream(stream) ||
             aclrtResetDevice(0);
    return GINT_TO_POINTER(well && !failed && !aclGetRecentErrMsg());
}

TEST(several_threads_share_the_runtime)
{
    pthread_t threads[4];
    void *well[G_N_ELEMENTS(threads)];
    start_runtime();
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, count_on_a_stream, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], &well[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_non_null(well[i]);
    assert_int_equal(pto_error_count(NULL), 0);
}
