/* Each mistake, beside the nearest program that is right. */
#include "tests/host/runtime.h"

#include <stdio.h>

static void assert_only_error(const char *code, const char *text)
{
    assert_int_equal(aclrtSynchronizeDevice(), ACL_ERROR_RT_FAILURE);
    assert_contains(diagnostics_text(), text);
    assert_int_equal(pto_error_count(code), 1);
    assert_int_equal(pto_error_count(NULL), 1);
    assert_ok(aclrtSynchronizeDevice());
}

static void assert_right(void)
{
    assert_ok(aclrtSynchronizeDevice());
    assert_no_diagnostics();
}

/* Lets queued work finish on the simulated clock, and tells the host nothing about it. */
static void let_time_pass(void)
{
    for (int i = 0; i < 8; i++)
        assert_ok(aclrtFree(new_device_memory(MIB)));
}

static void copy_async(void *to, const void *from, size_t bytes)
{
    assert_ok(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT, NULL));
}

TEST(a_copy_of_a_result_needs_a_synchronise_however_late_it_is)
{
    for (int late = 0; late < 2; late++) {
        start_runtime();
        float *data = new_device_memory(2 * ROW_BYTES), *input = new_device_memory(ROW_BYTES);
        assert_ok(launch_add(NULL, data, input, 1, 1));
        read_float(data + ROW);
        read_float(input);
        assert_right();

        assert_ok(launch_add(NULL, data, input, 1, 1));
        if (late)
            let_time_pass();
        read_float(data + ROW - 1);
        assert_only_error("host", "aclrtMemcpy: reads bytes 1020 to 1023 of the 2048-byte");
        assert_contains(diagnostics_text(), "add writes (TSTORE at ");
    }
}

TEST(a_kernels_fault_names_the_line_that_allocated)
{
    for (int rows = 1; rows <= 2; rows++) {
        start_runtime();
        float *data = new_device_memory(ROW_BYTES), *unwritten;
        assert_ok(aclrtMalloc((void **)&unwritten, ROW_BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
        assert_ok(launch_add(NULL, data, unwritten, rows, 1));
        assert_int_not_equal(aclrtSynchronizeDevice(), ACL_SUCCESS);
        assert_int_equal(pto_error_count(rows == 1 ? "undefined" : "bounds"), 1);
        assert_contains(diagnostics_text(), "the 1024-byte allocation from " __FILE__ ":");
    }
}

TEST(a_set_of_an_input_needs_a_synchronise)
{
    start_runtime();
    float *data = new_device_memory(ROW_BYTES), *input = new_device_memory(ROW_BYTES);
    assert_ok(launch_add(NULL, data, input, 1, 1));
    assert_ok(aclrtMemset(input, 4, 0, 4));
    assert_only_error("host", "aclrtMemset: writes bytes 0 to 3");
}

TEST(a_race_is_found_among_many_tasks_in_columns_of_their_own)
{
    enum { COLUMNS = ROW / 8 };
    for (int clash = -1; clash < COLUMNS; clash += 7) {
        start_runtime_for_races();
        aclrtStream first = new_stream(), second = new_stream();
        pto_tensor matrix = rows_of(new_device_memory(4 * ROW_BYTES), 4);
        for (int i = 0; i < COLUMNS; i++)
            assert_ok(launch_fill(first, pto_window(matrix, 0, 8 * i, 4, 4), 1));
        for (int i = 0; i < 2 * COLUMNS; i++)
            assert_ok(launch_fill(
                second,
                pto_window(matrix, 0,
                           i % COLUMNS * 8 + (i - COLUMNS == clash && clash >= 0 ? 3 : 4), 4, 4),
                2));
        if (clash < 0)
            assert_right();
        else
            assert_only_error("race", "nothing orders it");
    }
}

TEST(freeing_what_queued_work_uses)
{
    for (int late = 0; late < 2; late++) {
        start_runtime();
        float *data = new_device_memory(ROW_BYTES), *unused = new_device_memory(ROW_BYTES);
        assert_ok(launch_add(NULL, data, data, 1, 1));
        assert_ok(aclrtFree(unused));
        assert_right();

        assert_ok(launch_add(NULL, data, data, 1, 1));
        if (late)
            let_time_pass();
        assert_ok(aclrtFree(data));
        assert_only_error("host", "aclrtFree: frees the 1024-byte allocation from ");
    }
    start_runtime();
    float *pinned = new_pinned_memory(64);
    copy_async(new_device_memory(64), pinned, 64);
    assert_ok(aclrtFreeHost(pinned));
    assert_only_error("host", "before stream 0 has finished with it");
}

TEST(a_launch_after_a_free_is_reported_even_while_the_free_waits)
{
    for (int own_stream = 0; own_stream < 2; own_stream++) {
        start_runtime();
        float *busy = new_device_memory(ROW_BYTES), *freed = new_device_memory(ROW_BYTES);
        assert_ok(launch_add(NULL, busy, busy, 1, 1));
        assert_ok(aclrtFree(freed));
        assert_ok(launch_add(own_stream ? new_stream() : NULL, freed, freed, 1, 1));
        assert_int_not_equal(aclrtSynchronizeDevice(), ACL_SUCCESS);
        assert_int_equal(pto_error_count("host"), 1);
    }
}

TEST(wrong_frees)
{
    start_runtime();
    float *data = new_device_memory(64);
    assert_ok(aclrtFree(data));
    assert_int_equal(aclrtFree(data), 107000);
    assert_only_error("host", "which is already freed");
    assert_contains(diagnostics_text(), "note: it was freed here");

    start_runtime();
    assert_int_equal(aclrtFree(new_device_memory(64) + 1), 107000);
    assert_only_error("host", "not the start of");
    start_runtime();
    assert_int_equal(aclrtFree(new_pinned_memory(64)), 107000);
    assert_only_error("host", "needs aclrtFreeHost");
    start_runtime();
    assert_int_equal(aclrtFreeHost(&data), 107000);
    assert_only_error("host", "not from aclrtMallocHost");
}

TEST(a_copy_stays_inside_live_allocations)
{
    char bytes[128] = "";
    float *(*const allocators[])(size_t) = {new_device_memory, new_pinned_memory,
                                            new_managed_memory};
    for (size_t kind = 0; kind < G_N_ELEMENTS(allocators); kind++) {
        start_runtime();
        char *data = (char *)allocators[kind](100);
        assert_ok(aclrtMemcpy(data + 4, 128, bytes, 96, ACL_MEMCPY_DEFAULT));
        assert_ok(aclrtMemcpy2d(bytes, 10, data, 30, 10, 4, ACL_MEMCPY_DEFAULT));
        assert_right();
        assert_int_equal(aclrtMemcpy(data + 4, 128, bytes, 97, ACL_MEMCPY_DEFAULT), 107000);
        assert_only_error("host", "97 bytes at offset 4, does not fit in the 100-byte allocation");
        assert_int_equal(aclrtMemcpy2d(bytes, 11, data, 30, 11, 4, ACL_MEMCPY_DEFAULT), 107000);
        assert_int_equal(aclrtMemset(data + 100, 1, 0, 1), 107000);

        assert_ok(allocators[kind] == new_pinned_memory ? aclrtFreeHost(data) : aclrtFree(data));
        assert_int_equal(aclrtMemcpy(bytes, 128, data, 4, ACL_MEMCPY_DEFAULT), 107000);
        assert_contains(aclGetRecentErrMsg(), "already freed");
    }
}

/* ---- The host's own accesses ---- */

static float peek(const volatile float *data)
{
    return *data;
}

static void write_to_a_file(const void *data, size_t bytes)
{
    FILE *file = tmpfile();
    setbuf(file, NULL);
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    fclose(file);
}

static void read_from_a_file(void *data, size_t bytes)
{
    FILE *file = fopen("/dev/zero", "rb");
    setbuf(file, NULL);
    assert_int_equal(fread(data, 1, bytes, file), bytes);
    fclose(file);
}

TEST(reading_pinned_memory_that_a_queued_copy_writes)
{
    for (int system_call = 0; system_call < 2; system_call++) {
        start_runtime();
        float *data = new_device_memory(400), *pinned = new_pinned_memory(400);
        pinned[0] = 1;
        copy_async(pinned, data, 400);
        assert_right();
        assert_true(pinned[0] == 0);

        copy_async(pinned, data, 400);
        if (system_call)
            write_to_a_file(pinned, 400);
        else
            peek(pinned + 99);
        assert_only_error("host", "which the host touched, between bytes 0 and 399");
    }
}

TEST(the_rest_of_a_pinned_buffer_stays_the_hosts)
{
    enum { FLOATS = 1 << 17 };
    start_runtime();
    float *data = new_device_memory(MIB), *pinned = new_pinned_memory(FLOATS * sizeof(float));
    memset(pinned, 1, FLOATS * sizeof(float));
    for (int round = 0; round < 100; round++) {
        int step = round % 2 ? 1024 : 1;
        int first = random_between(1, FLOATS / 2) / step * step + step;
        int count = random_between(1, FLOATS / 4) / step * step + step;
        copy_async(pinned + first, data, count * sizeof(float));
        peek(pinned + first - 1);
        pinned[first + count] = 2;
        write_to_a_file(pinned, first * sizeof(float));
        read_from_a_file(pinned + first + count, (FLOATS - first - count) * sizeof(float));
        assert_right();
        peek(pinned + first);
    }
}

TEST(changing_the_source_of_a_queued_copy)
{
    start_runtime();
    float *data = new_device_memory(64), *pinned = new_pinned_memory(64);
    copy_async(data, pinned, 32);
    write_to_a_file(pinned, 64);
    pinned[8] = 1;
    assert_right();
    assert_ok(aclrtMemsetAsync(data, 64, 1, 64, NULL));
    copy_async(pinned, data, 32);
    copy_async(data, pinned, 32);
    assert_right();

    copy_async(data, pinned, 32);
    pinned[7] = 1;
    assert_only_error("host", "which the host changed before stream 0 was synchronised");
}

TEST(reading_managed_memory_that_a_queued_kernel_writes)
{
    enum { ROWS = 256, HALF = ROWS * ROW };
    start_runtime();
    float *data = new_managed_memory(3 * HALF * sizeof(float)), *result = data + HALF;
    memset(data, 0, 3 * HALF * sizeof(float));
    assert_ok(launch_add(NULL, result, data, ROWS, 1));
    write_to_a_file(data, HALF * sizeof(float));
    read_from_a_file(result + HALF, HALF * sizeof(float));
    assert_right();
    write_to_a_file(result, HALF * sizeof(float));

    assert_ok(launch_fill(NULL, PTO_TENSOR(result, PTO_F32, ROWS, ROW / 2, .ld = ROW), 2));
    assert_true(peek(result + ROW / 2) == 1);
    assert_right();

    assert_ok(launch_add(NULL, result, data, ROWS, 1));
    peek(result + HALF / 2);
    assert_only_error("host", "add: writes the 786432-byte allocation");
}

/* ---- Races between streams ---- */

TEST(unordered_streams_race_even_if_they_never_overlap_in_time)
{
    start_runtime();
    float *data = new_device_memory(ROW_BYTES), *copy = new_device_memory(ROW_BYTES);
    assert_ok(launch_fill(new_stream(), rows_of(data, 1), 1));
    let_time_pass();
    assert_ok(launch_add(new_stream(), copy, data, 1, 1));
    assert_only_error("race", "on stream 2, and nothing orders it with stream 1");
    assert_contains(diagnostics_text(), "fill writes (TSTORE at ");
    assert_contains(diagnostics_text(), "aclrtStreamWaitEvent");
}

TEST(streams_may_share_rows_but_no_byte)
{
    for (int shared = 0; shared < 2; shared++) {
        start_runtime_for_races();
        pto_tensor all = rows_of(new_device_memory(64 * ROW_BYTES), 64);
        assert_ok(launch_fill(new_stream(), pto_window(all, 0, 0, 64, 128 + shared), 1));
        assert_ok(launch_fill(new_stream(), pto_window(all, 0, 128, 64, 128), 2));
        if (shared)
            assert_only_error("race", "fill: writes");
        else
            assert_right();
    }
}

enum { STREAMS = 4, CELLS = 12, STEPS = 24 };

/* What is known to be over, as one bit for each step. */
struct model {
    uint32_t by_stream[STREAMS], by_event[STREAMS], by_host;
    uint32_t readers[CELLS], writers[CELLS];
    bool races;
};

static void model_access(struct model *model, int step, int stream, int to, int from)
{
    uint32_t known = model->by_stream[stream] |= model->by_host;
    model->races |= (model->readers[to] | model->writers[to] | model->writers[from]) & ~known;
    model->writers[to] |= 1u << step;
    model->readers[from] |= 1u << step;
    model->by_stream[stream] |= 1u << step;
}

static bool run_random_program(void)
{
    struct model model = {0};
    aclrtStream streams[STREAMS];
    aclrtEvent events[STREAMS];
    float *cells = new_device_memory(CELLS * ROW_BYTES);
    for (int s = 0; s < STREAMS; s++)
        events[s] = recorded_event(streams[s] = new_stream());

    for (int step = 0; step < STEPS && !model.races; step++) {
        int s = random_between(0, STREAMS - 1), e = random_between(0, STREAMS - 1);
        int to = random_between(0, CELLS - 1), from = (to + random_between(1, CELLS - 1)) % CELLS;
        int action = random_between(0, 9);
        if (action < 2) {
            if (action)
                launch_add(streams[s], cells + to * ROW, cells + from * ROW, 1, 1);
            else
                aclrtMemcpyAsync(cells + to * ROW, 4, cells + from * ROW, 4, 3, streams[s]);
            model_access(&model, step, s, to, from);
        } else if (action < 5) {
            aclrtRecordEvent(events[e], streams[s]);
            model.by_event[e] = model.by_stream[s];
        } else if (action < 8) {
            aclrtStreamWaitEvent(streams[s], events[e]);
            model.by_stream[s] |= model.by_event[e];
        } else {
            assert_ok(action == 8 ? aclrtSynchronizeEvent(events[e])
                                  : aclrtSynchronizeStream(streams[s]));
            model.by_host |= action == 8 ? model.by_event[e] : model.by_stream[s];
        }
    }
    assert_int_equal(aclrtSynchronizeDevice(), model.races ? ACL_ERROR_RT_FAILURE : ACL_SUCCESS);
    return model.races;
}

TEST(races_are_exactly_the_unordered_clashes_of_random_programs)
{
    enum { PROGRAMS = 400 };
    int racing = 0;
    for (int program = 0; program < PROGRAMS; program++) {
        if (program % 50 == 0)
            start_runtime_for_races();
        racing += run_random_program();
        assert_int_equal(pto_error_count(NULL), pto_error_count("race"));
        assert_ok(aclrtResetDevice(0));
        assert_ok(aclrtSetDevice(0));
    }
    assert_in_range(racing, PROGRAMS / 5, PROGRAMS * 4 / 5);
}
