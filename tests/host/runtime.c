#include "tests/host/runtime.h"

enum { TILE_ROWS = 32 };

static struct device *device;

void stop_runtime(void)
{
    aclFinalize();
    g_clear_pointer(&device, device_free);
}

FINAL_TEST(the_last_runtime_ends)
{
    stop_runtime();
    assert_null(host_machine());
}

static void start(const char *name, const char *setting, int threads)
{
    stop_runtime();
    device = device_load(name, (const char *const[]){setting, NULL}, NULL);
    assert_non_null(device);
    host_start(device, &(struct machine_options){.threads = threads});
}

void start_runtime_on(const char *name, const char *setting)
{
    start(name, setting, 0);
}

void start_runtime_for_races(void)
{
    start("a2a3", NULL, 1);
}

void start_runtime(void)
{
    start_runtime_on("a2a3", NULL);
}

aclrtStream new_stream(void)
{
    aclrtStream stream;
    assert_ok(aclrtCreateStream(&stream));
    return stream;
}

aclrtEvent recorded_event(aclrtStream stream)
{
    aclrtEvent event;
    assert_ok(aclrtCreateEvent(&event));
    assert_ok(aclrtRecordEvent(event, stream));
    return event;
}

float *new_device_memory(size_t bytes)
{
    void *data;
    assert_ok(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    assert_ok(aclrtMemset(data, bytes, 0, bytes));
    return data;
}

float *new_pinned_memory(size_t bytes)
{
    void *data;
    assert_ok(aclrtMallocHost(&data, bytes));
    return data;
}

float *new_managed_memory(size_t bytes)
{
    void *data;
    assert_ok(aclrtMemAllocManaged(&data, bytes, ACL_RT_MEM_ATTACH_GLOBAL));
    return data;
}

float read_float(const float *data)
{
    float value;
    assert_ok(aclrtMemcpy(&value, sizeof value, data, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST));
    return value;
}

static pto_tensor part_of_block(pto_tensor x)
{
    int64_t row = get_block_idx() * TILE_ROWS;
    return pto_window(x, row, 0, MIN(TILE_ROWS, pto_rows(x) - row), pto_cols(x));
}

static pto_tile tile_for(pto_tensor part)
{
    return PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, ROW, .valid = {pto_rows(part), pto_cols(part)});
}

PTO_KERNEL(add, PTO_VECTOR, (pto_tensor, to), (pto_tensor, from), (float, constant))
{
    pto_tile tile = tile_for(part_of_block(to));
    pto_event loaded = TLOAD(tile, part_of_block(from));
    TSTORE(part_of_block(to), tile, TADDS(tile, tile, constant, loaded));
}

PTO_KERNEL(fill, PTO_VECTOR, (pto_tensor, to), (float, constant))
{
    pto_tile tile = tile_for(part_of_block(to));
    TSTORE(part_of_block(to), tile, TEXPANDS(tile, constant));
}

pto_tensor rows_of(float *data, int64_t rows)
{
    return PTO_TENSOR(data, PTO_F32, rows, ROW);
}

static int64_t blocks_for(int64_t rows)
{
    return (rows + TILE_ROWS - 1) / TILE_ROWS;
}

aclError launch_add(aclrtStream stream, float *to, const float *from, int64_t rows, float constant)
{
    return PTO_LAUNCH(add, blocks_for(rows), stream, rows_of(to, rows),
                      rows_of((float *)from, rows), constant);
}

aclError launch_fill(aclrtStream stream, pto_tensor to, float constant)
{
    return PTO_LAUNCH(fill, blocks_for(pto_rows(to)), stream, to, constant);
}

double time_to_finish(void)
{
    double start_us = pto_elapsed_us();
    assert_ok(aclrtSynchronizeDevice());
    return pto_elapsed_us() - start_us;
}

const char *diagnostics_text(void)
{
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    for (size_t i = 0; i < diagnostics_count(&host_log()->diagnostics); i++)
        diagnostic_describe(text, diagnostics_at(&host_log()->diagnostics, i), false);
    return text->str;
}
