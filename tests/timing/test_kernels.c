/* Whole kernels on the toy device, with timelines worked out by hand from configs/toy.yaml. */
#include "tests/support/kernels.h"
#include "tests/timing/rig.h"

static const struct line_profile *line_named(const struct launch_result *result, const char *name)
{
    assert_clean(result);
    const GArray *lines = result->profile->lines;
    for (guint i = 0; i < lines->len; i++)
        if (strcmp(g_array_index(lines, struct line_profile, i).site->name, name) == 0)
            return &g_array_index(lines, struct line_profile, i);
    fail_msg("no %s", name);
    return NULL;
}

static void start_toy(const char *setting)
{
    start_machine_with("toy", (const char *const[]){setting, NULL},
                       (struct machine_options){.timing_only = true, .no_check = true});
}

PTO_KERNEL(doubling, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 32, 64);
    pto_event loaded = TLOAD(tile, x);
    pto_event doubled = TMULS(tile, tile, 2.0f, loaded);
    TSTORE(out, tile, doubled);
}

TEST(the_timeline_in_the_manual)
{
    start_machine("toy");
    const struct launch_result *result =
        RUN_KERNEL(doubling, 1, new_tensor(PTO_F32, 32, 64), new_tensor(PTO_F32, 32, 64));
    assert_cycles(line_named(result, "TLOAD")->cycles, 128 + 100 + 100);
    assert_cycles(line_named(result, "TMULS")->cycles, 32 + 10);
    assert_cycles(line_named(result, "TSTORE")->cycles, 128 + 100);
    assert_cycles(result->profile->cycles, 1 + 328 + 5 + 42 + 5 + 228);
    assert_cycles(result->profile->end_cycle - result->profile->start_cycle, 1000 + 609);
}

PTO_KERNEL(product, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b))
{
    int64_t m = pto_rows(a), k = pto_cols(a), n = pto_cols(b);
    pto_tile staged_a = PTO_TILE(PTO_MAT, PTO_F16, 64, 64, .valid = {m, k});
    pto_tile staged_b = PTO_TILE(PTO_MAT, PTO_F16, 64, 64, .valid = {k, n});
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F16, 64, 64, .valid = {m, k});
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F16, 64, 64, .valid = {k, n});
    pto_tile sum = PTO_TILE(PTO_ACC, PTO_F32, 64, 64, .valid = {m, n});
    pto_event has_a = TLOAD(staged_a, a), has_b = TLOAD(staged_b, b);
    TMOV(left, staged_a, has_a);
    pto_event moved = TMOV(right, staged_b, has_b);
    pto_event multiplied = TMATMUL(sum, left, right, moved);
    TSTORE(c, sum, multiplied);
}

static const struct launch_result *run_product(int m, int k, int n)
{
    start_toy(NULL);
    return RUN_KERNEL(product, 1, new_tensor(PTO_F32, m, n), new_tensor(PTO_F16, m, k),
                      new_tensor(PTO_F16, k, n));
}

TEST(a_matmul_by_hand)
{
    const struct launch_result *result = run_product(64, 64, 64);
    assert_int_equal(line_named(result, "TMATMUL")->macs, 64 * 64 * 64);
    double loads = 2 * 128 + 200, move = 32 + 20, matmul = 64 + 20, store = 256 + 100;
    assert_cycles(result->profile->cycles, 1 + loads + 5 + move + 5 + matmul + 5 + store);
}

TEST(the_cube_multiplies_whole_boxes)
{
    assert_cycles(line_named(run_product(32, 32, 32), "TMATMUL")->cycles, 8 + 20);
    assert_cycles(line_named(run_product(33, 32, 32), "TMATMUL")->cycles, 12 + 20);
    assert_cycles(line_named(run_product(32, 33, 32), "TMATMUL")->cycles, 12 + 20);
}

struct placement {
    int rows, cols, valid_cols;
    int dst, a, b;
};

PTO_KERNEL(placed_add, PTO_VECTOR, (const struct placement *, at))
{
    pto_tile dst =
        PTO_TILE(PTO_VEC, PTO_F32, at->rows, at->cols, .valid = {at->rows, at->valid_cols});
    pto_tile a = dst, b = dst;
    TASSIGN(dst, at->dst);
    TASSIGN(a, at->a);
    TASSIGN(b, at->b);
    TADD(dst, a, b);
}

static void check_add(struct placement at, double busy_cycles, double conflict_cycles)
{
    const struct line_profile *add = line_named(RUN_KERNEL(placed_add, 1, &at), "TADD");
    assert_cycles(add->cycles, busy_cycles + 10);
    assert_cycles(add->conflict_cycles, conflict_cycles);
}

TEST(bank_conflicts_follow_from_the_addresses)
{
    start_toy(NULL);
    check_add((struct placement){1, 4096, 4096, 0x4000, 0, 0x10100}, 64, 0);
    /* Two reads in the same groups, or in some of them. */
    check_add((struct placement){1, 4096, 4096, 0x4000, 0, 0x10000}, 128, 64);
    check_add((struct placement){1, 4096, 4096, 0x4000, 0, 0x100e0}, 128, 64);
    /* One tile read twice. */
    check_add((struct placement){1, 4096, 4096, 0x4000, 0, 0}, 64, 0);
    /* A write that is one block out of line with a read in its bank. */
    check_add((struct placement){1, 4096, 4096, 0x4020, 0, 0x10100}, 128, 64);
}

TEST(a_row_takes_whole_repeats_unless_the_next_follows_it)
{
    start_toy(NULL);
    check_add((struct placement){16, 96, 96, 0x4000, 0, 0}, 24, 0);
    check_add((struct placement){16, 128, 96, 0x4000, 0, 0}, 32, 0);
    check_add((struct placement){16, 128, 64, 0x4000, 0, 0}, 16, 0);
    check_add((struct placement){16, 128, 65, 0x4000, 0, 0}, 32, 0);
}

PTO_KERNEL(row_sums, PTO_VECTOR, (int, cols))
{
    TROWSUM(PTO_TILE(PTO_VEC, PTO_F32, 8, 1), PTO_TILE(PTO_VEC, PTO_F32, 8, cols),
            PTO_TILE(PTO_VEC, PTO_F32, 8, cols));
}

TEST(each_pass_of_a_composite_waits_for_the_one_before)
{
    start_toy(NULL);
    assert_cycles(line_named(RUN_KERNEL(row_sums, 1, 64), "TROWSUM")->cycles, 8 * 4 + 10);
    assert_cycles(line_named(RUN_KERNEL(row_sums, 1, 256), "TROWSUM")->cycles,
                  3 * (8 + 10) + 8 * 4 + 10);
}

PTO_KERNEL(one_load, PTO_VECTOR, (pto_tensor, x), (int, prefetches))
{
    if (prefetches)
        TPREFETCH_ASYNC(x);
    TLOAD(PTO_TILE(PTO_VEC, PTO_F32, pto_rows(x), pto_cols(x)), x);
}

TEST(short_rows_with_gaps_cost_by_the_row)
{
    for (int stride = 8; stride <= 16; stride += 8) {
        start_toy(NULL);
        pto_tensor x = pto_window(new_tensor(PTO_F32, 64, stride), 0, 0, 64, 8);
        assert_cycles(line_named(RUN_KERNEL(one_load, 1, x, false), "TLOAD")->cycles,
                      (stride == 8 ? 32 : 64) + 200);
    }
}

TEST(a_background_prefetch_does_not_hold_its_pipe)
{
    start_toy("hbm.vector_bytes_per_cycle=16");
    const struct launch_result *result = RUN_KERNEL(one_load, 1, new_tensor(PTO_F32, 64, 64), true);
    assert_cycles(line_named(result, "TPREFETCH_ASYNC")->cycles, 10);
    assert_cycles(line_named(result, "TLOAD")->cycles, 256 + 100);
    assert_int_equal(result->profile->traffic.hbm_bytes, 16384);
}
