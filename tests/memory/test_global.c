#include "memory/global.h"
#include "tests/support/test.h"

TEST(capacity_counts_padding_and_comes_back)
{
    struct global_memory *memory = global_create(100);
    assert_null(global_allocate(memory, 90, 11));
    assert_null(global_allocate(memory, UINT64_MAX, 2));
    struct allocation *allocation = global_allocate(memory, 90, 10);
    assert_int_equal(global_free_bytes(memory), 0);
    global_free(memory, global_allocate_mirrored(memory, 1000));
    global_free(memory, allocation);
    assert_int_equal(global_free_bytes(memory), 100);
    global_destroy(memory);
}

TEST(a_huge_allocation_costs_only_what_is_touched)
{
    const uint64_t bytes = UINT64_C(60) << 30;
    struct global_memory *memory = global_create(bytes);
    struct allocation *allocation = global_allocate(memory, bytes, 0);
    allocation->data[bytes - 1] = 7;
    assert_int_equal(*allocation_data(allocation, allocation->address + bytes - 1), 7);
    global_destroy(memory);
}

TEST(a_pointer_finds_its_allocation_or_the_nearest)
{
    struct global_memory *memory = global_create(1000);
    struct allocation *mirrored = global_allocate_mirrored(memory, 100);
    assert_null(global_find(memory, (void *)DEVICE_POINTER_BASE));
    struct allocation *a = global_allocate(memory, 100, 0), *b = global_allocate(memory, 100, 0);
    assert_ptr_equal(global_find(memory, (void *)(a->pointer - 1)), a);
    assert_ptr_equal(global_find(memory, (void *)(a->pointer + 100)), a);
    assert_ptr_equal(global_find(memory, (void *)(b->pointer - 1)), b);
    assert_ptr_equal(global_find(memory, (void *)(mirrored->pointer + 100)), mirrored);
    assert_null(global_find(memory, &a));
    assert_ptr_equal(global_at(memory, mirrored->address + 99), mirrored);
    assert_ptr_equal(global_at(memory, b->address), b);

    assert_true(allocation_holds(a, (void *)(a->pointer + 1), 99));
    assert_false(allocation_holds(a, (void *)(a->pointer + 1), 100));
    global_free(memory, a);
    assert_ptr_equal(global_find(memory, (void *)a->pointer), a);
    assert_false(allocation_holds(a, (void *)a->pointer, 1));
    g_autoptr(GPtrArray) live = global_list(memory);
    assert_int_equal(live->len, 2);
    assert_ptr_equal(live->pdata[1], b);
    global_destroy(memory);
}

TEST(old_frees_are_forgotten)
{
    struct global_memory *memory = global_create(1);
    for (int i = 0; i < 5000; i++)
        global_free(memory, global_allocate(memory, 1, 0));
    assert_null(global_at(memory, 2 << 20));
    global_destroy(memory);
}

TEST(addresses_never_run_out)
{
    const uint64_t bytes = UINT64_C(64) << 30;
    struct global_memory *memory = global_create(bytes + 1);
    struct allocation *kept = global_allocate(memory, 1, 0);
    for (uint64_t used = 0; used < 3 * DEVICE_ADDRESS_BYTES; used += bytes) {
        struct allocation *allocation = global_allocate(memory, bytes, 0);
        assert_non_null(allocation);
        assert_in_range(allocation->address, kept->address + 1, DEVICE_ADDRESS_BYTES - bytes);
        assert_ptr_equal(global_find(memory, (void *)(allocation->pointer + bytes - 1)),
                         allocation);
        global_free(memory, allocation);
    }
    global_destroy(memory);
}

static void note_window(uint64_t offset, void *windows)
{
    *(unsigned *)windows |= 1u << (offset / MIRROR_WINDOW_BYTES);
}

static unsigned touched_windows(struct mirror *mirror)
{
    unsigned windows = 0;
    assert_true(mirror_take_touches(mirror, 0, mirror->bytes, note_window, &windows));
    return windows;
}

TEST(a_mirror_shows_the_programs_touches_and_not_the_simulators)
{
    struct mirror *mirror = mirror_create(8 * MIRROR_WINDOW_BYTES);
    memset(mirror->own, 3, mirror->bytes);
    assert_int_equal(touched_windows(mirror), 0);

    uint64_t epoch = mirror_touch_epoch();
    assert_int_equal(mirror->program[2 * MIRROR_WINDOW_BYTES - 1], 3);
    mirror->program[5 * MIRROR_WINDOW_BYTES] = 4;
    assert_int_not_equal(mirror_touch_epoch(), epoch);
    assert_int_equal(touched_windows(mirror), 1 << 1 | 1 << 5);
    assert_int_equal(touched_windows(mirror), 0);
    assert_int_equal(mirror->own[5 * MIRROR_WINDOW_BYTES], 4);
    mirror_destroy(mirror);
}
