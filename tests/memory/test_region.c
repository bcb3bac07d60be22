#include "memory/region.h"
#include "tests/support/test.h"

enum { SPACE_BYTES = 400 };

/* Also marks its bytes, from the numbers that it was asked for. */
static struct region any_region(bool bytes[SPACE_BYTES], int pitch)
{
    int start = random_between(0, 80), run_bytes = random_between(0, 14),
        runs = random_between(0, 9);
    for (int run = 0; run < runs; run++)
        for (int at = 0; at < run_bytes; at++)
            bytes[start + run * pitch + at] = true;
    return region_make((uint64_t)start, (uint64_t)run_bytes, (uint64_t)runs, (uint64_t)pitch);
}

TEST(regions_meet_overlap_and_cover_as_their_bytes_do)
{
    for (int run = 0; run < 100000; run++) {
        bool in_a[SPACE_BYTES] = {0}, in_b[SPACE_BYTES] = {0};
        int pitch = random_between(0, 24);
        struct region a = any_region(in_a, pitch);
        struct region b = any_region(in_b, run % 2 ? pitch : random_between(0, 24));
        struct overlap both = {0};
        uint64_t b_bytes = 0, b_end = b.start;
        for (uint64_t at = 0; at < SPACE_BYTES; at++) {
            b_bytes += in_b[at];
            b_end = in_b[at] ? at + 1 : b_end;
            if (in_a[at] && in_b[at])
                both = (struct overlap){both.bytes ? both.first : at, at, both.bytes + 1};
        }

        struct overlap found = regions_overlap(&a, &b);
        assert_memory_equal(&found, &both, sizeof both);
        assert_int_equal(regions_meet(&a, &b), both.bytes != 0);
        assert_int_equal(region_covers(&a, &b), both.bytes == b_bytes);
        assert_int_equal(region_bytes(&b), b_bytes);
        assert_int_equal(region_end(&b), b_end);
        if (region_is_empty(&a) || region_is_empty(&b))
            continue;
        struct region room = region_span(0, MAX(region_end(&a), b_end));
        struct region around = region_around(&a, &b, &room);
        assert_true(region_covers(&around, &a) && region_covers(&around, &b));
        assert_true(region_covers(&room, &around));
    }
}

TEST(windows_of_one_matrix_have_a_window_around_them)
{
    struct region room = region_span(1000, 1000), upper = region_make(1030, 10, 2, 100);
    struct region lower = region_make(1420, 5, 3, 100), both = region_make(1020, 20, 7, 100);
    struct region around = region_around(&upper, &lower, &room);
    assert_true(region_equal(&around, &both));
}
