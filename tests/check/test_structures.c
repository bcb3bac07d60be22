/* The checker's containers, each against a plain table of bytes. */
#include "isa/op.h"
#include "memory/defined.h"
#include "memory/region_index.h"
#include "sim/check/footprint.h"
#include "tests/support/test.h"

static struct region random_region(uint64_t base, int most_start, int scale)
{
    static const int pitches[] = {16, 32, 48, 50};
    int pitch = pitches[random_between(0, 3)] * scale;
    return region_make(base + (uint64_t)random_between(0, most_start),
                       (uint64_t)random_between(1, pitch), (uint64_t)random_between(1, 6),
                       (uint64_t)pitch);
}

static uint64_t nth_byte(const struct region *region, uint64_t n)
{
    return region->start + n / region->run_bytes * region->pitch + n % region->run_bytes;
}

static bool share_a_byte(const struct region *a, const struct region *b)
{
    for (uint64_t n = 0; n < region_bytes(a); n++) {
        uint64_t offset = nth_byte(a, n) - b->start;
        if (offset < b->runs * b->pitch && offset % b->pitch < b->run_bytes)
            return true;
    }
    return false;
}

struct listed {
    struct region_node node;
    bool present;
    int visits;
};

static bool count_visit(struct region_node *node, void *unused)
{
    (void)unused;
    ((struct listed *)node)->visits++;
    return true;
}

TEST(the_index_finds_exactly_the_regions_that_meet)
{
    struct listed all[100] = {0};
    struct region_index index = {0};
    for (int turn = 0; turn < 1500; turn++) {
        struct listed *changed = &all[random_between(0, G_N_ELEMENTS(all) - 1)];
        if (changed->present) {
            assert_non_null(region_index_find(&index, &changed->node.region, 0));
            region_index_remove(&index, &changed->node);
        } else {
            changed->node.region = random_region(0, 1000, 1);
            region_index_add(&index, &changed->node);
        }
        changed->present ^= true;

        struct region sought = random_region(0, 1000, 1);
        region_index_search(&index, &sought, count_visit, NULL);
        for (struct listed *one = all; one < all + G_N_ELEMENTS(all); one->visits = 0, one++)
            assert_int_equal(one->visits, one->present && share_a_byte(&sought, &one->node.region));
    }
}

enum { ALLOCATION_BYTES = 50000, REACH_BYTES = 6 * 50 * 60 };

static void change_some_bytes(struct allocation *allocation, bool *defined)
{
    uint64_t base = allocation->address;
    struct region to = random_region(base, ALLOCATION_BYTES - REACH_BYTES, 60), from = to;
    from.start = base + (uint64_t)random_between(0, ALLOCATION_BYTES - REACH_BYTES);
    bool copies = random_between(0, 1);
    g_autofree bool *before = g_memdup2(defined, ALLOCATION_BYTES);
    for (uint64_t n = 0; n < region_bytes(&to); n++)
        defined[nth_byte(&to, n) - base] = !copies || before[nth_byte(&from, n) - base];
    bool all_new = true;
    for (uint64_t n = 0; n < region_bytes(&to); n++)
        all_new &= !before[nth_byte(&to, n) - base];
    if (copies)
        defined_copy(allocation, &to, allocation, &from);
    else
        assert_int_equal(defined_mark(allocation, &to), all_new);
}

TEST(defined_bytes_follow_marks_and_copies)
{
    struct global_memory *memory = global_create(1 << 30);
    for (int trial = 0; trial < 20; trial++) {
        struct allocation *allocation = global_allocate(memory, ALLOCATION_BYTES, 0);
        g_autofree bool *defined = g_new0(bool, ALLOCATION_BYTES);
        uint64_t base = allocation->address;
        defined_track(allocation);
        for (int turn = 0; turn < 30; turn++) {
            change_some_bytes(allocation, defined);
            struct region asked = random_region(base, ALLOCATION_BYTES - REACH_BYTES, 4);
            bool all = true;
            for (uint64_t n = 0; n < region_bytes(&asked); n++)
                all &= defined[nth_byte(&asked, n) - base];
            assert_int_equal(defined_throughout(allocation, &asked), all);
        }
        for (uint64_t start = 0, end; start < ALLOCATION_BYTES; start = end) {
            for (end = start; end < ALLOCATION_BYTES && defined[end] == defined[start];)
                end++;
            assert_int_equal(
                defined_find(allocation, base + start, base + ALLOCATION_BYTES, !defined[start]),
                base + end);
        }
    }
    global_destroy(memory);
}

TEST(a_copy_of_undefined_bytes_makes_a_hole_in_a_whole_allocation)
{
    struct global_memory *memory = global_create(1 << 30);
    struct allocation *full = global_allocate(memory, 9000, 0),
                      *empty = global_allocate(memory, 9, 0);
    defined_track(full);
    defined_track(empty);
    struct region all = region_span(full->address, 9000), hole = region_span(all.start + 4090, 9);
    struct region source = region_span(empty->address, 9);
    defined_mark(full, &all);
    defined_copy(full, &hole, empty, &source);
    assert_int_equal(defined_find(full, all.start, all.start + 9000, false), hole.start);
    assert_int_equal(defined_find(full, hole.start, all.start + 9000, true), hole.start + 9);
    assert_int_equal(defined_find(full, hole.start + 9, all.start + 9000, false), all.start + 9000);
    global_destroy(memory);
}

static bool touches_clash(const struct touch *a, const struct touch *b)
{
    return ((a->mode | b->mode) & ACCESS_WRITE) && !(a->mode & b->mode & ACCESS_ATOMIC) &&
           share_a_byte(&a->region, &b->region);
}

TEST(footprints_clash_where_two_of_their_touches_do)
{
    static const unsigned modes[] = {ACCESS_READ, ACCESS_READ, ACCESS_WRITE,
                                     ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC};
    for (int trial = 0; trial < 300; trial++) {
        struct footprint *footprints[] = {footprint_create(), footprint_create()};
        struct touch touches[2][5], found[2];
        for (int i = 0; i < 10; i++) {
            touches[i % 2][i / 2] =
                (struct touch){random_region(0, 4000, 1), modes[random_between(0, 3)]};
            footprint_add(footprints[i % 2], &touches[i % 2][i / 2]);
        }
        bool any = false;
        for (int i = 0; i < 5; i++) {
            bool clashes = false;
            for (int j = 0; j < 5; j++)
                clashes |= touches_clash(&touches[0][i], &touches[1][j]);
            assert_int_equal(footprint_clashes_with(footprints[1], &touches[0][i], found), clashes);
            any |= clashes;
        }
        assert_int_equal(footprints_clash(footprints[0], footprints[1], found, found + 1), any);
        assert_true(!any || touches_clash(&found[0], &found[1]));
        footprint_destroy(footprints[0]);
        footprint_destroy(footprints[1]);
    }
}
