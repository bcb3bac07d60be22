#include "memory/managed.h"
#include "tests/support/test.h"

enum { PAGE = 64, PAGES = 20, BYTES = PAGES * PAGE - 10 };

static struct allocation *new_managed(struct global_memory *memory)
{
    struct allocation *allocation = global_allocate_mirrored(memory, BYTES);
    managed_track(allocation, PAGE);
    return allocation;
}

TEST(a_touch_migrates_exactly_the_pages_of_its_runs)
{
    struct global_memory *memory = global_create(0);
    struct allocation *allocation = new_managed(memory);
    struct region whole = region_span(allocation->address, BYTES);
    for (int round = 0; round < 300; round++) {
        int start = random_between(0, 200), run = random_between(1, 100);
        int pitch = run + random_between(0, 200), runs = 1 + (BYTES - start - run) / pitch;
        bool reached[PAGES] = {0};
        for (int byte = 0; byte < runs * run; byte++)
            reached[(start + byte / run * pitch + byte % run) / PAGE] = true;
        uint64_t pages = 0, bytes = 0;
        for (int page = 0; page < PAGES; page++) {
            pages += reached[page];
            bytes += reached[page] * MIN(PAGE, BYTES - page * PAGE);
        }

        managed_prefetch(allocation, &whole, SIDE_HOST);
        struct region region = region_make(allocation->address + start, run, runs, pitch);
        struct migration migration = managed_touch(allocation, &region, false);
        assert_int_equal(migration.pages, pages);
        assert_int_equal(migration.bytes, bytes);
        assert_int_equal(managed_bytes_away(allocation, &whole, SIDE_DEVICE), BYTES - bytes);
    }
    global_destroy(memory);
}

TEST(later_touches_wait_for_pages_on_their_way_and_untouched_pages_carry_nothing)
{
    struct global_memory *memory = global_create(0);
    struct allocation *allocation = new_managed(memory);
    struct region first = region_span(allocation->address, PAGE);
    struct region both = region_span(allocation->address, PAGE + 1);
    managed_host_touch(allocation, allocation->address);
    assert_int_equal(managed_touch(allocation, &first, false).bytes, PAGE);
    managed_arrive(allocation, &first, 100);

    struct migration second = managed_touch(allocation, &both, true);
    assert_true(second.pages == 1 && second.bytes == 0 && second.arrival_cycle == 100);
    managed_arrive(allocation, &both, 150);
    assert_true(managed_touch(allocation, &first, false).arrival_cycle == 100);
    assert_int_equal(managed_copy(allocation, &both, true), SIDE_DEVICE);
    global_destroy(memory);
}
