#include "tests/host/runtime.h"

#include <math.h>

enum { ROWS = 4096, FLOATS = ROWS * ROW, BYTES = ROWS * ROW_BYTES, PAGE_BYTES = 2 * MIB };

static const aclrtMemManagedLocation on_device = {ACL_MEM_LOCATIONTYPE_DEVICE, 0};
static const aclrtMemManagedLocation on_host = {ACL_MEM_LOCATIONTYPE_HOST, 0};

static float *input, *output;

static void start_with_input(const char *device)
{
    start_runtime_on(device, NULL);
    output = new_device_memory(BYTES);
    input = new_managed_memory(BYTES);
    for (int i = 0; i < FLOATS; i++)
        input[i] = (float)i;
}

static double kernel_us(void)
{
    assert_ok(launch_add(NULL, output, input, ROWS, 1));
    return time_to_finish();
}

static double prefetch_us(size_t bytes, aclrtMemManagedLocation location)
{
    assert_ok(aclrtMemManagedPrefetchAsync(input, bytes, location, 0, NULL));
    return time_to_finish();
}

static double link_us(size_t bytes)
{
    double start_us = pto_elapsed_us();
    assert_ok(aclrtMemcpy(output, bytes, new_pinned_memory(bytes), bytes, ACL_MEMCPY_DEFAULT));
    return pto_elapsed_us() - start_us;
}

static int32_t attribute(aclrtMemManagedRangeAttribute which, size_t bytes)
{
    int32_t answer;
    assert_ok(aclrtMemManagedGetAttr(which, input, bytes, &answer, sizeof answer));
    return answer;
}

TEST(host_and_kernels_share_managed_memory_on_both_devices)
{
    for (int chip = 0; chip < 2; chip++) {
        start_with_input(chip ? "a5" : "a2a3");
        assert_ok(launch_add(NULL, input, input, ROWS, 2));
        assert_ok(aclrtSynchronizeStream(NULL));
        for (int i = 0; i < FLOATS; i++)
            if (input[i] != (float)i + 2)
                fail_msg("element %d is %g", i, input[i]);
        assert_ok(aclrtFree(input));
        assert_no_diagnostics();
    }
}

TEST(pages_migrate_on_first_touch_and_back_when_the_host_touches_them)
{
    start_with_input("a2a3");
    double page_us = link_us(PAGE_BYTES), cold_us = kernel_us(), warm_us = kernel_us();
    assert_true(cold_us > warm_us + 1.5 * page_us);
    assert_true(input[0] == 0);
    double one_page_us = kernel_us();
    assert_true(one_page_us > warm_us + 0.7 * page_us && one_page_us < cold_us);
    assert_true(kernel_us() < warm_us + 0.1 * page_us);
}

TEST(a_prefetch_moves_what_is_away_at_link_speed)
{
    start_with_input("a2a3");
    double cold_us = kernel_us();
    start_with_input("a2a3");
    double copy_us = link_us(BYTES);
    assert_true(fabs(prefetch_us(BYTES, on_device) / copy_us - 1) < 0.05);
    assert_true(prefetch_us(BYTES, on_device) == 0);
    assert_true(kernel_us() < cold_us - 0.8 * copy_us);
    assert_true(prefetch_us(1, on_host) > 0.4 * copy_us);
    assert_true(kernel_us() > 0.4 * copy_us);
}

TEST(read_mostly_pages_stay_on_both_sides_until_written)
{
    start_with_input("a2a3");
    assert_ok(aclrtMemManagedAdvise(input, BYTES, ACL_MEM_ADVISE_SET_READ_MOSTLY, on_device));
    assert_true(prefetch_us(BYTES, on_device) > 0);
    assert_true(input[0] == 0 && input[FLOATS - 1] == FLOATS - 1);
    assert_true(prefetch_us(BYTES, on_device) == 0);
    assert_true(prefetch_us(BYTES, on_host) == 0);

    input[FLOATS - 1] = 5;
    assert_true(prefetch_us(PAGE_BYTES, on_device) == 0);
    assert_true(prefetch_us(BYTES, on_device) > 0);
    assert_ok(launch_fill(NULL, rows_of(input, 1), 1));
    assert_ok(aclrtSynchronizeDevice());
    assert_true(prefetch_us(PAGE_BYTES, on_host) > 0);
}

TEST(pages_that_prefer_the_host_can_be_read_from_afar)
{
    start_with_input("a2a3");
    assert_ok(aclrtMemManagedAdvise(input, BYTES, ACL_MEM_ADVISE_SET_PREFERRED_LOCATION, on_host));
    assert_ok(aclrtMemManagedAdvise(input, BYTES, ACL_MEM_ADVISE_SET_ACCESSED_BY, on_device));
    double copy_us = link_us(BYTES);
    assert_true(kernel_us() > 0.8 * copy_us);
    assert_true(kernel_us() > 0.8 * copy_us);
    assert_true(prefetch_us(BYTES, on_host) == 0);
}

TEST(attributes_give_what_all_pages_agree_on)
{
    start_with_input("a2a3");
    assert_ok(aclrtMemManagedAdvise(input, 1, ACL_MEM_ADVISE_SET_READ_MOSTLY, on_device));
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, PAGE_BYTES), 1);
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, PAGE_BYTES + 1), 0);
    assert_ok(aclrtMemManagedAdvise(input, 1, ACL_MEM_ADVISE_UNSET_READ_MOSTLY, on_device));
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 1), 0);

    assert_ok(aclrtMemManagedAdvise(input, 1, ACL_MEM_ADVISE_SET_PREFERRED_LOCATION, on_host));
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, 1), -1);
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, BYTES), -2);

    assert_ok(aclrtMemManagedPrefetchBatchAsync(
        (const void *[]){input, input + FLOATS / 2}, (size_t[]){1, 1}, 2,
        (aclrtMemManagedLocation[]){on_device, on_host}, (size_t[]){0, 1}, 2, 0, NULL));
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID, 1), 0);
    assert_int_equal(attribute(ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE, BYTES),
                     ACL_MEM_LOCATIONTYPE_INVALID);

    int32_t users[2], type;
    assert_ok(aclrtMemManagedAdvise(input, 1, ACL_MEM_ADVISE_SET_ACCESSED_BY, on_host));
    assert_ok(aclrtMemManagedGetAttrs(
        (aclrtMemManagedRangeAttribute[]){ACL_MEM_RANGE_ATTRIBUTE_ACCESSED_BY,
                                          ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE},
        2, input, 1, (void *[]){users, &type}, (size_t[]){sizeof users, sizeof type}));
    assert_memory_equal(users, ((int32_t[]){-1, -2}), sizeof users);
    assert_int_equal(type, ACL_MEM_LOCATIONTYPE_HOST);
}

TEST(managed_calls_check_their_arguments)
{
    void *data;
    int32_t answer;
    start_runtime();
    assert_int_equal(aclrtMemAllocManaged(&data, 64, 0), 100000);
    assert_int_equal(aclrtMemAllocManaged(&data, 0, ACL_RT_MEM_ATTACH_GLOBAL), 100000);
    data = new_managed_memory(100);
    assert_ok(aclrtMemManagedPrefetchAsync(data, PAGE_BYTES, on_device, 0, NULL));
    assert_int_equal(aclrtMemManagedPrefetchAsync(data, PAGE_BYTES + 1, on_device, 0, NULL),
                     107000);
    assert_int_equal(aclrtMemManagedPrefetchAsync(data, 1, on_device, 1, NULL), 100000);
    assert_int_equal(aclrtMemManagedPrefetchAsync(data, 1, (aclrtMemManagedLocation){0}, 0, NULL),
                     107000);
    assert_int_equal(aclrtMemManagedAdvise(new_device_memory(64), 64, 0, on_device), 107000);
    assert_int_equal(aclrtMemManagedGetAttr(9, data, 1, &answer, sizeof answer), 107000);
    assert_int_equal(aclrtMemManagedGetAttr(1, data, 1, &answer, 3), 107000);
}
