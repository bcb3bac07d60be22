#include "memory/l2.h"
#include "tests/support/test.h"

enum { LINE = 512, LINES = 1024, CAPACITY = LINES * LINE, SPAN_LINES = 3 * LINES };

static struct global_memory *memory;
static struct allocation *x;
static struct l2 *l2;

static void start(void)
{
    memory = global_create(1 << 30);
    x = global_allocate(memory, SPAN_LINES * LINE, 0);
    l2 = l2_create(CAPACITY, LINE);
}

static void finish(void)
{
    l2_destroy(l2);
    global_destroy(memory);
}

static struct l2_outcome touch(uint64_t first_line, uint64_t lines, unsigned use)
{
    struct region region = region_span(x->address + first_line * LINE, lines * LINE);
    return l2_touch(l2, x, &region, use);
}

TEST(a_cyclic_read_always_hits_if_it_fits_and_never_if_it_does_not)
{
    start();
    assert_int_equal(touch(0, LINES, L2_READS).misses, LINES);
    assert_int_equal(touch(0, LINES, L2_READS).misses, 0);
    touch(0, LINES + LINES / 8, L2_READS);
    assert_int_equal(touch(0, LINES + LINES / 8, L2_READS).misses, LINES + LINES / 8);
    finish();
}

TEST(runs_in_one_line_miss_once)
{
    start();
    struct region region = region_make(x->address, 32, 8, 128);
    struct l2_outcome outcome = l2_touch(l2, x, &region, L2_READS);
    assert_int_equal(outcome.lines, 8);
    assert_int_equal(outcome.misses, 2);
    finish();
}

TEST(a_bypass_hits_what_is_there_and_leaves_nothing)
{
    start();
    touch(0, 4, L2_READS);
    assert_int_equal(touch(0, SPAN_LINES, L2_READS | L2_BYPASSES).misses, SPAN_LINES - 4);
    assert_int_equal(touch(0, 8, L2_READS).misses, 4);
    finish();
}

TEST(each_dirty_line_is_written_back_about_once)
{
    start();
    assert_true(touch(0, LINES / 2, L2_WRITES).write_backs == 0);
    touch(0, LINES / 2, L2_READS);
    assert_float_equal(touch(LINES, 2 * LINES, L2_READS).write_backs, LINES / 2,
                       3 * LINES / L2_GENERATIONS);
    finish();
}

TEST(an_idle_line_outlasts_any_number_of_hits_elsewhere)
{
    start();
    touch(0, 1, L2_READS);
    for (int i = 0; i < 100; i++)
        touch(1, LINES / 2, L2_READS);
    assert_int_equal(touch(0, 1, L2_READS).misses, 0);
    assert_int_equal(touch(0, LINES, L2_READS).misses, LINES / 2 - 1);
    finish();
}

/* The reference is the exact count of other lines used since the line last was. */
TEST(it_is_lru_to_within_a_few_generations)
{
    enum { SLACK = 3 * LINES / L2_GENERATIONS };
    start();
    GQueue recent = G_QUEUE_INIT;
    for (int i = 0; i < 8000; i++) {
        int line = random_between(0, LINES + LINES / 2);
        int distance = g_queue_index(&recent, GINT_TO_POINTER(line));
        g_queue_remove(&recent, GINT_TO_POINTER(line));
        g_queue_push_head(&recent, GINT_TO_POINTER(line));
        uint64_t misses = touch((uint64_t)line, 1, i % 3 ? L2_READS : L2_WRITES).misses;
        if (distance < 0 || distance >= LINES)
            assert_int_equal(misses, 1);
        else if (distance < LINES - SLACK)
            assert_int_equal(misses, 0);
    }
    g_queue_clear(&recent);
    finish();
}
