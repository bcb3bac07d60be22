/* Each loss is run with its mended twin. The twin's cycles are what the advice is held to. */
#include "tests/explain/explained.h"

/* Few cores keep the tensors small, and leave HBM with bandwidth to spare. */
static const char *const small_chip[] = {"vector_cores=8", "cube_cores=4", NULL};

enum { SMALL_CORES = 8 };

struct promise {
    enum advice_kind kind;
    double cycles, gain_cycles;
};

static void start(const char *device, const char *const *settings)
{
    start_explained(device, settings, (struct machine_options){.timing_only = true});
}

/* `at` is the name of the instruction that the advice points to, or NULL. */
static struct promise first_advice(const struct launch_result *result, enum advice_kind kind,
                                   const char *at, const char *words)
{
    const struct explanation *explanation = explain(result);
    const struct advice *advice = advice_at(explanation, 0);
    assert_non_null(advice);
    assert_string_equal(advice_kind_name(advice->kind), advice_kind_name(kind));
    assert_string_equal(advice->site ? advice->site->name : "", at ? at : "");
    g_autofree char *text = g_strconcat(advice->cause, "; ", advice->mend, NULL);
    assert_contains(text, words);
    return (struct promise){kind, explanation->cycles, advice->gain_cycles};
}

/* The gain is within a tenth of the promise, and the advice is not given again. */
static const struct explanation *assert_kept(struct promise promise,
                                             const struct launch_result *mended)
{
    const struct explanation *explanation = explain(mended);
    assert_near(promise.cycles - explanation->cycles, promise.gain_cycles, 0.1);
    for (guint i = 0; advice_at(explanation, i); i++)
        assert_int_not_equal(advice_at(explanation, i)->kind, promise.kind);
    return explanation;
}

#define assert_no_advice(explanation) assert_null(advice_at(explanation, 0))

static int64_t vector_cores(void)
{
    return machine_device(test_machine())->vector_cores;
}

/* ---- Order ---- */

TEST(a_single_buffered_add_is_told_to_double_buffer)
{
    for (int chip = 0; chip < 4; chip++) {
        start(both_devices[chip % 2], chip < 2 ? NULL : small_chip);
        struct add_sample add = {
            .rows = 32 * vector_cores(), .tile_cols = chip < 2 ? 1024 : 4096, .buffers = 1};
        struct promise promise = first_advice(run_add(add), ADVICE_DOUBLE_BUFFER, "TLOAD", "TADD");
        add.buffers = 2;
        assert_no_advice(assert_kept(promise, run_add(add)));
    }
}

TEST(auto_sync_does_not_hide_a_single_buffer)
{
    start("a2a3", small_chip);
    struct add_sample add = {.rows = 256, .buffers = 1, .adds = 8, .ordering = BY_AUTO_SYNC};
    struct promise promise = first_advice(run_add(add), ADVICE_DOUBLE_BUFFER, "TLOAD", "two");
    add.buffers = 2;
    assert_no_advice(assert_kept(promise, run_add(add)));
}

TEST(a_single_buffer_between_barriers_is_told_of_both)
{
    start("a2a3", small_chip);
    struct add_sample add = {.rows = 256, .buffers = 1, .adds = 8, .ordering = BY_BARRIERS};
    struct promise promise =
        first_advice(run_add(add), ADVICE_DOUBLE_BUFFER, "TLOAD", "in place of barriers");
    add.buffers = 2;
    add.ordering = BY_FLAGS;
    assert_kept(promise, run_add(add));
}

TEST(tiles_that_fill_the_buffer_must_be_halved_for_twins)
{
    start("a2a3", small_chip);
    first_advice(
        run_add((struct add_sample){.rows = 128, .tile_cols = 12288, .buffers = 1, .adds = 8}),
        ADVICE_DOUBLE_BUFFER, "TLOAD", "half as large");
}

TEST(an_over_synchronised_gemm_is_told_of_its_barriers)
{
    static const struct {
        enum ordering ordering;
        enum advice_kind kind;
        const char *words;
    } cases[] = {{BY_BARRIERS, ADVICE_COARSE_SYNC, "replace such barriers with flags"},
                 {BY_FLAGS_AND_BARRIERS, ADVICE_NEEDLESS_SYNC, "orders nothing"}};
    for (int i = 0; i < 4; i++) {
        start(both_devices[i % 2], NULL);
        struct gemm_sample gemm = {
            .m = 64 * vector_cores(), .n = 1024, .k = 2048, .ordering = cases[i / 2].ordering};
        struct promise promise =
            first_advice(run_gemm(gemm), cases[i / 2].kind, "pipe_barrier", cases[i / 2].words);
        gemm.ordering = BY_FLAGS;
        assert_no_advice(assert_kept(promise, run_gemm(gemm)));
    }
}

TEST(a_long_gemm_is_judged_from_stretches)
{
    start("a2a3", small_chip);
    struct gemm_sample gemm = {.m = 1024, .n = 4096, .k = 4096, .ordering = BY_FLAGS_AND_BARRIERS};
    struct promise promise = first_advice(run_gemm(gemm), ADVICE_NEEDLESS_SYNC, "pipe_barrier", "");
    gemm.ordering = BY_FLAGS;
    const struct explanation *mended = assert_kept(promise, run_gemm(gemm));
    assert_true(mended->sample.records > 2 * mended->sample.studied_records);
    assert_no_advice(mended);
    assert_int_equal(mended->needless->len, 0);
}

/* Its flags are right, and pto_auto_sync would gain nothing. */
TEST(a_gemm_whose_steps_fill_a_queue_is_told_so_and_not_of_its_flags)
{
    for (int i = 0; i < 4; i++) {
        start(both_devices[i % 2], NULL);
        struct gemm_sample gemm = {.m = 64 * vector_cores(),
                                   .n = 1024,
                                   .k = 2048,
                                   .step_k = 16,
                                   .ordering = i < 2 ? BY_FLAGS : BY_AUTO_SYNC};
        struct promise promise = first_advice(run_gemm(gemm), ADVICE_FULL_QUEUE, "TLOAD", "MTE1");
        assert_null(advice_at(explain(run_gemm(gemm)), 1));
        gemm.step_k = 64;
        assert_no_advice(assert_kept(promise, run_gemm(gemm)));
    }
}

TEST(a_single_buffered_gemm_is_told_to_double_buffer)
{
    start("a2a3", small_chip);
    struct gemm_sample gemm = {.m = 512, .n = 1024, .k = 2048, .buffers = 1};
    struct promise promise = first_advice(run_gemm(gemm), ADVICE_DOUBLE_BUFFER, "TEXTRACT", "two");
    gemm.buffers = 2;
    assert_kept(promise, run_gemm(gemm));
}

TEST(perfect_synchronisation_is_what_auto_sync_takes)
{
    start("a2a3", small_chip);
    struct add_sample add = {.rows = 256, .adds = 8, .ordering = BY_BARRIERS};
    double perfect_cycles = explain(run_add(add))->perfect_sync_cycles;
    add.ordering = BY_AUTO_SYNC;
    assert_near(explain(run_add(add))->cycles, perfect_cycles, 0.03);
}

/* ---- Work ---- */

TEST(a_bank_conflicted_add_is_told_which_tile_to_move)
{
    for (int i = 0; i < 4; i++) {
        start("a2a3", i % 2 ? small_chip : NULL);
        struct add_sample add = {
            .rows = 32 * vector_cores(), .adds = i < 2 ? 16 : 32, .shares_banks = true};
        struct promise promise =
            first_advice(run_add(add), ADVICE_BANK_CONFLICTS, "TADD", "src1 256 bytes further");
        add.shares_banks = false;
        const struct explanation *mended = assert_kept(promise, run_add(add));
        assert_no_advice(mended);
        assert_true(mended->conflict_cycles == 0);
    }
}

TEST(conflicts_that_memory_hides_are_counted_but_get_no_advice)
{
    start("a2a3", NULL);
    struct add_sample add = {.rows = 1536, .shares_banks = true};
    const struct explanation *explanation = explain(run_add(add));
    double cycles = explanation->cycles;
    assert_no_advice(explanation);
    assert_true(explanation->conflict_cycles > 0);
    assert_string_equal(bound_name(&explanation->bound), "HBM");
    add.shares_banks = false;
    assert_near(explain(run_add(add))->cycles, cycles, 0.02);
}

TEST(tiny_tiles_are_told_to_grow)
{
    start("a2a3", small_chip);
    struct add_sample add = {.rows = 128, .cols = 4096, .tile_cols = 64};
    struct promise promise = first_advice(run_add(add), ADVICE_SMALL_TILES, "TLOAD", "256 bytes");
    add.tile_cols = 4096;
    assert_kept(promise, run_add(add));
}

TEST(a_tile_that_is_loaded_row_by_row_is_told_to_load_at_once)
{
    start("a5", NULL);
    struct add_sample add = {.rows = 65536, .tile_rows = 64, .tile_cols = 64, .loads_by_row = true};
    struct promise promise = first_advice(run_add(add), ADVICE_SMALL_TILES, "TLOAD", "not in 64");
    add.loads_by_row = false;
    assert_kept(promise, run_add(add));
}

TEST(a_scalar_loop_is_told_to_use_tile_instructions)
{
    start_explained("a2a3", small_chip, (struct machine_options){.no_check = true});
    for (int64_t cols = 512; cols <= 4096; cols *= 8) {
        struct add_sample add = {.rows = 32, .tile_cols = cols, .adds_by_element = true};
        struct promise promise =
            first_advice(run_add(add), ADVICE_SCALAR_LOOP, "pto_get_float", "one element");
        add.adds_by_element = false;
        assert_kept(promise, run_add(add));
    }
}

/* ---- Memory ---- */

TEST(narrow_tiles_are_told_to_widen)
{
    start("a2a3", NULL);
    struct add_sample add = {.rows = 12288, .cols = 256, .tile_rows = 256, .tile_cols = 16};
    struct promise promise = first_advice(run_add(add), ADVICE_SHORT_ROWS, "TLOAD", "64 bytes");
    add.tile_rows = 32;
    add.tile_cols = 128;
    assert_no_advice(assert_kept(promise, run_add(add)));
}

TEST(misaligned_rows_are_told_to_pad)
{
    start("a2a3", NULL);
    struct add_sample add = {
        .rows = 3072, .cols = 1024, .pitch = 1032, .tile_rows = 32, .tile_cols = 128};
    struct promise promise = first_advice(run_add(add), ADVICE_MISALIGNED_ROWS, "TLOAD", "512");
    add.pitch = 1024;
    assert_no_advice(assert_kept(promise, run_add(add)));
}

TEST(sweeps_that_overflow_l2_are_told_to_reuse)
{
    start("a2a3", (const char *[]){"l2.bytes=8MiB", NULL});
    struct add_sample add = {.rows = 768, .sweeps = 4};
    struct promise promise = first_advice(run_add(add), ADVICE_L2_REUSE, "TLOAD", "4.0 times");
    add.sweeps_by_tile = true;
    assert_near(assert_kept(promise, run_add(add))->l2_hit_rate, 0.75, 0.01);
}

/* ---- Cores ---- */

TEST(too_few_blocks_are_told_to_spread)
{
    start("a2a3", NULL);
    for (int64_t adds = 1; adds <= 40; adds += 39) {
        struct add_sample add = {.blocks = 4, .rows = 1536, .adds = adds};
        struct promise promise =
            first_advice(run_add(add), ADVICE_MORE_BLOCKS, NULL, "4 of the 48");
        add.blocks = 48;
        assert_kept(promise, run_add(add));
    }
}

TEST(a_kernel_too_short_to_repay_more_cores_is_left_alone)
{
    start("a2a3", NULL);
    assert_no_advice(
        explain(run_add((struct add_sample){.blocks = 1, .rows = 1, .tile_cols = 1024})));
}

TEST(imbalance_is_found_whichever_block_has_the_work)
{
    static const int64_t favourites[] = {0, 20, 47};
    for (size_t i = 0; i < G_N_ELEMENTS(favourites); i++) {
        start("a2a3", NULL);
        struct add_sample add = {
            .rows = 1536, .favours_one_block = true, .favourite = favourites[i]};
        struct promise promise = first_advice(run_add(add), ADVICE_IMBALANCE, NULL, "evenly");
        add.favours_one_block = false;
        assert_no_advice(assert_kept(promise, run_add(add)));
    }
}

TEST(one_block_too_many_is_told_the_right_number)
{
    start("a2a3", small_chip);
    struct add_sample add = {
        .blocks = SMALL_CORES + 1, .rows = 4 * SMALL_CORES * (SMALL_CORES + 1), .adds = 16};
    struct promise promise = first_advice(run_add(add), ADVICE_IMBALANCE, NULL, "multiple of 8");
    add.blocks = SMALL_CORES;
    assert_no_advice(assert_kept(promise, run_add(add)));
}
