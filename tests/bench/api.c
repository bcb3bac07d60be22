/* The section that times what a host program and a kernel call besides instructions. */
#include "sim/trace/trace.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <ptosim/compare.h>
#include <ptosim/kernel.h>

enum { COLS = 1024, LARGE_FLOATS = 1 << 24, LARGE_BYTES = 4 * LARGE_FLOATS };

static float *on_device, *on_host;

PTO_KERNEL(tiny, PTO_VECTOR, (float *, data))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 16);
    pto_tensor own = PTO_TENSOR(data + 16 * get_block_idx(), PTO_F32, 1, 16);
    TSTORE(own, tile, TADDS(tile, tile, 1, TLOAD(tile, own)));
}

PTO_KERNEL(flags, PTO_VECTOR, (int64_t, count))
{
    for (int64_t i = 0; i < count; i++) {
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    }
}

PTO_KERNEL(scalars, PTO_VECTOR, (float *, data), (int64_t, count), (bool, from_tile))
{
    pto_tensor tensor = PTO_TENSOR(data, PTO_F32, 1, COLS);
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, COLS);
    TSYNC(TLOAD(tile, tensor));
    for (int64_t i = 0; i < count; i++)
        from_tile ? pto_get_float(tile, 0, i % COLS) : pto_get_float(tensor, 0, i % COLS);
}

PTO_KERNEL(automatic, PTO_VECTOR, (int64_t, count))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    pto_auto_sync();
    TEXPANDS(tile, 0);
    for (int64_t i = 0; i < count; i++)
        TADDS(tile, tile, 1);
}

#define REPEATED(name, ...) \
    static void name(int64_t count) \
    { \
        for (int64_t i = 0; i < count; i++) \
            __VA_ARGS__; \
    }
#define COUNTED(name, ...) \
    static void name(int64_t count) \
    { \
        wait_for(__VA_ARGS__); \
    }
REPEATED(launch_queued, PTO_LAUNCH(tiny, 1, NULL, on_device))
REPEATED(launch_and_wait, wait_for(PTO_LAUNCH(tiny, 1, NULL, on_device)))
REPEATED(launch_on_all, wait_for(PTO_LAUNCH(tiny, 48, NULL, on_device)))
COUNTED(start_blocks, PTO_LAUNCH(tiny, count, NULL, on_device))
COUNTED(set_and_wait, PTO_LAUNCH(flags, 1, NULL, count))
COUNTED(read_tensor, PTO_LAUNCH(scalars, 1, NULL, on_device, count, false))
COUNTED(read_tile, PTO_LAUNCH(scalars, 1, NULL, on_device, count, true))
COUNTED(sync_itself, PTO_LAUNCH(automatic, 1, NULL, count))
REPEATED(copy_little, aclrtMemcpy(on_device, 64, on_host, 64, ACL_MEMCPY_HOST_TO_DEVICE))

static void allocate_and_free(int64_t count)
{
    void *pointer = NULL;
    for (int64_t i = 0; i < count; i++)
        wait_for(aclrtMalloc(&pointer, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST) || aclrtFree(pointer));
}

static const struct small_job {
    const char *name;
    void (*repeat)(int64_t count);
} small_jobs[] = {
    {"a tiny launch, queued", launch_queued},
    {"a tiny launch, waited for", launch_and_wait},
    {"a tiny launch of 48 blocks", launch_on_all},
    {"a block of three instructions", start_blocks},
    {"set_flag and wait_flag", set_and_wait},
    {"a scalar read of a tensor", read_tensor},
    {"a scalar read of a tile", read_tile},
    {"TADDS f32 1x64 with pto_auto_sync", sync_itself},
    {"aclrtMemcpy of 64 bytes", copy_little},
    {"aclrtMalloc and aclrtFree of 1 MiB", allocate_and_free},
};

static double time_small_job(const void *context, int64_t count)
{
    double start = now_seconds();
    ((const struct small_job *)context)->repeat(count);
    wait_for(ACL_SUCCESS);
    return now_seconds() - start;
}

static void copy_in(const void *unused G_GNUC_UNUSED)
{
    wait_for(aclrtMemcpy(on_device, LARGE_BYTES, on_host, LARGE_BYTES, ACL_MEMCPY_HOST_TO_DEVICE));
}

static void copy_out(const void *unused G_GNUC_UNUSED)
{
    wait_for(aclrtMemcpy(on_host, LARGE_BYTES, on_device, LARGE_BYTES, ACL_MEMCPY_DEVICE_TO_HOST));
}

static void digest(const void *unused G_GNUC_UNUSED)
{
    trace_digest(on_host, LARGE_BYTES);
}

static void compare_with(const void *actual)
{
    pto_array a = pto_matrix(on_host, PTO_F32, LARGE_FLOATS / COLS, COLS, 0), b = a;
    b.data = actual;
    pto_comparison comparison;
    pto_compare(&a, &b, NULL, &comparison);
}

static void start_and_end(const void *unused G_GNUC_UNUSED)
{
    if (aclInit(NULL) || aclrtSetDevice(0) || aclrtResetDevice(0) || aclFinalize())
        give_up("%s", aclGetRecentErrMsg());
}

static void print_large_job(const char *name, work_function *work, const void *context,
                            int64_t touched_bytes)
{
    if (is_wanted(name))
        print_figure(name, (struct figure){least_seconds(work, context), "memcpy",
                                           copy_seconds(touched_bytes)});
}

void bench_api(void)
{
    host_start(bench_device(options.device), &(struct machine_options){0});
    on_host = random_values(PTO_F32, LARGE_FLOATS, -1, 1, 1);
    on_device = copy_to_device(on_host, LARGE_BYTES);
    for (const struct small_job *job = small_jobs; job < small_jobs + G_N_ELEMENTS(small_jobs);
         job++)
        if (is_wanted(job->name))
            print_figure(job->name, (struct figure){seconds_per_repeat(time_small_job, job),
                                                    "plain add", plain_add_seconds()});

    print_large_job("aclrtMemcpy of 64 MiB to the device", copy_in, NULL, 2 * LARGE_BYTES);
    print_large_job("aclrtMemcpy of 64 MiB to the host", copy_out, NULL, 2 * LARGE_BYTES);
    aclFinalize();
    print_large_job("a digest of 64 MiB", digest, NULL, LARGE_BYTES);
    g_autofree float *same = g_memdup2(on_host, LARGE_BYTES);
    print_large_job("pto_compare of 64 MiB, equal", compare_with, same, 2 * LARGE_BYTES);
    g_autofree float *other = random_values(PTO_F32, LARGE_FLOATS, -1, 1, 2);
    print_large_job("pto_compare of 64 MiB, all wrong", compare_with, other, 2 * LARGE_BYTES);
    g_free(on_host);

    if (is_wanted("aclInit to aclFinalize"))
        print_figure("aclInit to aclFinalize", (struct figure){least_seconds(start_and_end, NULL),
                                                               "plain add", plain_add_seconds()});
}
