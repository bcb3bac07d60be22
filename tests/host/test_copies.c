#include "tests/host/runtime.h"

#include "memory/defined.h"

TEST(allocation_follows_the_real_rules)
{
    void *data;
    size_t free_before, free_after, total;
    start_runtime_on("a2a3", "memory_bytes=1MiB");
    assert_int_equal(aclrtMalloc(&data, 0, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
    assert_int_equal(aclrtMallocHost(&data, 0), 100000);
    assert_int_equal(aclrtFree(NULL), 100000);
    assert_int_equal(aclrtMalloc(&data, MIB + 1, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
    assert_int_equal(aclrtMalloc(&data, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
    assert_int_equal(aclrtMallocHost(&data, SIZE_MAX), 207001);

    assert_ok(aclrtGetMemInfo(ACL_HBM_MEM, &free_before, &total));
    assert_ok(aclrtMallocAlign32(&data, 33, ACL_MEM_MALLOC_NORMAL_ONLY));
    assert_int_equal((uintptr_t)data % 64, 0);
    assert_ok(aclrtGetMemInfo(ACL_HBM_MEM, &free_after, &total));
    assert_int_equal(total, MIB);
    assert_int_equal(free_before - free_after, 64);
    assert_ok(aclrtFree(data));
    assert_ok(aclrtMallocWithCfg(&data, MIB, ACL_MEM_TYPE_HIGH_BAND_WIDTH, NULL));
    assert_ok(aclrtGetMemInfo(ACL_DDR_MEM, &free_after, &total));
    assert_int_equal(total, 0);
}

TEST(memory_that_is_freed_beside_queued_work_can_be_used_again)
{
    size_t free_bytes, total;
    start_runtime_on("a2a3", "memory_bytes=2MiB");
    float *used = new_device_memory(MIB), *unused = new_device_memory(MIB);
    assert_ok(launch_add(NULL, used, used, 64, 1));
    assert_ok(aclrtFree(unused));
    assert_ok(aclrtGetMemInfo(ACL_HBM_MEM, &free_bytes, &total));
    assert_int_equal(free_bytes, MIB);
    new_device_memory(MIB);
    assert_ok(aclrtSynchronizeDevice());
    assert_no_diagnostics();
}

TEST(copies_check_their_arguments)
{
    char bytes[8] = "";
    start_runtime();
    float *data = new_device_memory(8), *pinned = new_pinned_memory(8);
    assert_ok(aclrtMemcpy(NULL, 0, NULL, 0, ACL_MEMCPY_HOST_TO_DEVICE));
    assert_ok(aclrtMemcpy2d(NULL, 0, NULL, 0, 0, 4, ACL_MEMCPY_HOST_TO_DEVICE));
    assert_ok(aclrtMemset(NULL, 0, 0, 0));
    assert_ok(aclrtMemcpy(data, 8, data, 8, ACL_MEMCPY_DEVICE_TO_DEVICE));
    assert_int_equal(aclrtMemcpy(NULL, 8, bytes, 8, ACL_MEMCPY_HOST_TO_DEVICE), 100000);
    assert_int_equal(aclrtMemcpy(data, 8, bytes, 8, ACL_MEMCPY_INNER_DEVICE_TO_DEVICE), 100000);
    assert_int_equal(aclrtMemcpy2d(data, 3, bytes, 4, 4, 2, ACL_MEMCPY_DEFAULT), 100000);
    assert_int_equal(aclrtMemcpy2d(data, SIZE_MAX, bytes, 4, 4, 3, ACL_MEMCPY_DEFAULT), 100000);
    assert_int_equal(aclrtMemcpyAsync(pinned, 8, bytes, 8, ACL_MEMCPY_HOST_TO_HOST, NULL), 207000);
    assert_ok(aclrtSynchronizeDevice());
    assert_int_equal(aclrtMemcpy(data, 7, bytes, 8, ACL_MEMCPY_HOST_TO_DEVICE), 107000);
}

/* Random sets and 2-D copies among all kinds of memory, beside plain loops on plain arrays. */
TEST(copies_move_the_bytes_that_plain_loops_do)
{
    enum { BYTES = 4096, KINDS = 5 };
    static uint8_t plain[KINDS][BYTES], ordinary[BYTES], result[BYTES];
    start_runtime();
    uint8_t *memory[KINDS] = {(void *)new_device_memory(BYTES), (void *)new_device_memory(BYTES),
                              (void *)new_managed_memory(BYTES), (void *)new_pinned_memory(BYTES),
                              ordinary};
    random_bytes(ordinary, BYTES);
    memcpy(plain[KINDS - 1], ordinary, BYTES);

    for (int step = 0; step < 500; step++) {
        int to = random_between(0, KINDS - 1), from = (to + random_between(1, KINDS - 1)) % KINDS;
        int width = random_between(1, 40), rows = random_between(1, 30);
        int to_at = random_between(0, 999), to_pitch = width + random_between(0, 2) * 20;
        int from_at = random_between(0, 999), from_pitch = width + random_between(0, 2) * 20;
        if (step % 7 == 0) {
            assert_ok(aclrtMemsetAsync(memory[to] + to_at, width, step, width, NULL));
            memset(plain[to] + to_at, step, width);
            continue;
        }
        if (MIN(to, from) < 3) {
            assert_ok(aclrtMemcpy2dAsync(memory[to] + to_at, to_pitch, memory[from] + from_at,
                                         from_pitch, width, rows, ACL_MEMCPY_DEFAULT, NULL));
        } else {
            assert_ok(aclrtSynchronizeStream(NULL));
            assert_ok(aclrtMemcpy2d(memory[to] + to_at, to_pitch, memory[from] + from_at,
                                    from_pitch, width, rows, ACL_MEMCPY_DEFAULT));
        }
        for (int row = 0; row < rows; row++)
            memcpy(plain[to] + to_at + row * to_pitch, plain[from] + from_at + row * from_pitch,
                   width);
    }
    assert_ok(aclrtSynchronizeStream(NULL));
    for (int kind = 0; kind < KINDS; kind++) {
        assert_ok(aclrtMemcpy(result, BYTES, memory[kind], BYTES, ACL_MEMCPY_DEFAULT));
        assert_memory_equal(result, plain[kind], BYTES);
    }
    assert_no_diagnostics();
}

static bool is_defined(const uint8_t *pointer)
{
    const struct allocation *allocation = host_allocation(pointer);
    struct region byte =
        region_span(allocation->address + ((uintptr_t)pointer - allocation->pointer), 1);
    return defined_throughout(allocation, &byte);
}

TEST(copies_carry_which_bytes_are_defined)
{
    uint8_t *from, bytes[4] = "";
    start_runtime();
    uint8_t *to = (uint8_t *)new_device_memory(64);
    assert_ok(aclrtMalloc((void **)&from, 64, ACL_MEM_MALLOC_HUGE_FIRST));
    assert_ok(aclrtMemcpy(from, 4, bytes, 4, ACL_MEMCPY_HOST_TO_DEVICE));
    assert_ok(aclrtMemset(from + 8, 2, 0, 2));
    assert_ok(aclrtMemcpy2d(to, 16, from, 8, 8, 2, ACL_MEMCPY_DEVICE_TO_DEVICE));
    for (int i = 0; i < 64; i++) {
        assert_int_equal(is_defined(from + i), i < 4 || i == 8 || i == 9);
        assert_int_equal(is_defined(to + i), i < 4 || (i >= 8 && i < 18) || i >= 24);
    }
}

TEST(only_copies_of_pinned_memory_return_early)
{
    static float ordinary[ROW];
    start_runtime();
    float *data = new_device_memory(ROW_BYTES), *pinned = new_pinned_memory(ROW_BYTES);
    double start_us = pto_elapsed_us();
    assert_ok(launch_add(NULL, data, data, 1, 2));
    assert_ok(aclrtMemcpyAsync(pinned, ROW_BYTES, data, ROW_BYTES, ACL_MEMCPY_DEFAULT, NULL));
    assert_true(pto_elapsed_us() == start_us);
    assert_ok(aclrtMemcpyAsync(ordinary, ROW_BYTES, data, ROW_BYTES, ACL_MEMCPY_DEFAULT, NULL));
    assert_true(ordinary[ROW - 1] == 2 && pinned[ROW - 1] == 2);
    assert_ok(aclrtSynchronizeStream(NULL));
    assert_no_diagnostics();
}

TEST(a_prefetch_into_l2_speeds_up_the_next_kernel)
{
    enum { ROWS = 4096, BYTES = ROWS * ROW_BYTES };
    double us[2];
    for (int prefetch = 0; prefetch < 2; prefetch++) {
        void *from;
        start_runtime();
        float *to = new_device_memory(BYTES);
        assert_ok(aclrtMalloc(&from, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
        struct region whole = region_span(host_allocation(from)->address, BYTES);
        defined_mark(host_allocation(from), &whole);
        assert_ok(aclrtCmoAsync(from, BYTES,
                                prefetch ? ACL_RT_CMO_TYPE_PREFETCH : ACL_RT_CMO_TYPE_FLUSH, NULL));
        time_to_finish();
        assert_ok(launch_add(NULL, to, from, ROWS, 1));
        us[prefetch] = time_to_finish();
    }
    assert_true(us[1] < us[0]);
}
