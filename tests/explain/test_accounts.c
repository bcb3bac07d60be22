/* The figures beside the advice: they add up, and do not depend on the host. */
#include "sim/explain/tape.h"
#include "tests/explain/explained.h"

static const struct machine_options timing_only = {.timing_only = true};

static double path_cycles_of(const struct explanation *explanation, const char *name)
{
    double cycles = 0;
    for (guint i = 0; i < explanation->critical_path->len; i++) {
        const struct path_line *line =
            &g_array_index(explanation->critical_path, struct path_line, i);
        cycles += !name || (line->site && g_str_equal(line->site->name, name)) ? line->cycles : 0;
    }
    return cycles;
}

static double line_cycles_of(const struct profile *profile, const char *name)
{
    double cycles = 0;
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct line_profile *line = &g_array_index(profile->lines, struct line_profile, i);
        cycles += g_str_equal(line->site->name, name) ? line->cycles : 0;
    }
    return cycles;
}

TEST(between_barriers_every_instruction_is_on_the_critical_path)
{
    start_explained("toy", NULL, timing_only);
    const struct launch_result *result = run_add(
        (struct add_sample){.blocks = 1, .rows = 9, .tile_cols = 512, .ordering = BY_BARRIERS});
    const struct explanation *explanation = explain(result);
    static const char *const names[] = {"TLOAD", "TADD", "TSTORE"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_near(path_cycles_of(explanation, names[i]),
                    line_cycles_of(result->profile, names[i]), 0.1);
    assert_near(path_cycles_of(explanation, NULL), result->profile->cycles, 1e-3);

    const GArray *steps = explanation->path_steps;
    assert_int_equal(steps->len, result->profile->instructions);
    for (guint i = 1; i < steps->len; i++)
        assert_true(g_array_index(steps, struct path_step, i - 1).span.end_cycle <=
                    g_array_index(steps, struct path_step, i).span.start_cycle);
}

TEST(work_that_is_hidden_is_off_the_critical_path)
{
    start_explained("a2a3", NULL, timing_only);
    const struct explanation *explanation =
        explain(run_add((struct add_sample){.blocks = 1, .rows = 64, .adds = 14}));
    assert_string_equal(bound_name(&explanation->bound), "V");
    assert_true(explanation->bound.share > 0.9);
    assert_near(path_cycles_of(explanation, "TADD"), explanation->cycles, 0.1);
    assert_true(path_cycles_of(explanation, "TSTORE") < 0.01 * explanation->cycles);
    assert_near(explanation->roofline.operations, 64 * 4096 * 14, 1e-6);
    assert_near(explanation->roofline.bytes, 3 * 64 * 4096 * 4, 0);
}

TEST(stalls_name_what_they_waited_on_and_add_up)
{
    start_explained("a2a3", NULL, timing_only);
    const struct launch_result *result = run_add((struct add_sample){.rows = 480, .buffers = 1});
    const struct explanation *explanation = explain(result);
    double cycles = 0, expected = 0;
    for (guint i = 0; i < result->profile->lines->len; i++)
        expected += g_array_index(result->profile->lines, struct line_profile, i).stall_cycles;
    for (guint i = 0; i < explanation->stalls->len; i++)
        cycles += g_array_index(explanation->stalls, struct stall, i).cycles;
    assert_near(cycles, expected, 1e-6);

    const struct stall *stalls = (const struct stall *)explanation->stalls->data;
    for (const struct stall *stall = stalls; stall < stalls + 3; stall++) {
        assert_string_equal(stall->through->name, "wait_flag");
        assert_string_equal(stall->on->name,
                            g_str_equal(stall->site->name, "TADD") ? "TLOAD" : "TADD");
    }
}

TEST(a_block_that_is_not_studied_is_not_spoken_for)
{
    start_explained("a2a3", NULL, timing_only);
    const struct explanation *explanation = explain(run_add(
        (struct add_sample){.rows = 960, .buffers = 1, .favours_one_block = true, .favourite = 7}));
    assert_false(explanation->sample.is_typical);
    assert_int_equal(explanation->advice->len, 1);
    assert_near(path_cycles_of(explanation, NULL), explanation->cycles, 1e-3);
    assert_true(explanation->balance.most_cycles > 3 * explanation->balance.mean_cycles);
}

TEST(a_tape_is_whole_up_to_its_size_and_never_grows_past_it)
{
    enum { RECORDS_PER_TILE = 8, ROOM = MAX_STRETCHES * STRETCH_RECORDS };
    static const int64_t tiles[] = {ROOM / RECORDS_PER_TILE, ROOM / RECORDS_PER_TILE + 1,
                                    10 * ROOM / RECORDS_PER_TILE};
    start_explained("toy", NULL, timing_only);
    for (size_t i = 0; i < G_N_ELEMENTS(tiles); i++) {
        const struct explanation *explanation = explain(run_add((struct add_sample){
            .blocks = 1, .rows = tiles[i], .tile_cols = 64, .ordering = BY_BARRIERS}));
        const struct sample *sample = &explanation->sample;
        assert_int_equal(sample->records, tiles[i] * RECORDS_PER_TILE);
        assert_in_range(sample->studied_records, i ? ROOM / 2 : ROOM, ROOM);
        assert_near(path_cycles_of(explanation, NULL), explanation->cycles, 1e-3);
    }
}

static char *describe_with_threads(int threads)
{
    start_explained("a2a3", NULL,
                    (struct machine_options){.threads = threads, .timing_only = true});
    const struct explanation *explanation = explain(run_add((struct add_sample){
        .blocks = 5, .rows = 5000, .tile_cols = 256, .buffers = 1, .shares_banks = true}));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%a %u", explanation->perfect_sync_cycles, explanation->path_steps->len);
    for (guint i = 0; advice_at(explanation, i); i++)
        g_string_append_printf(text, " %s %a", advice_at(explanation, i)->cause,
                               advice_at(explanation, i)->gain_cycles);
    for (guint i = 0; i < explanation->stalls->len; i++)
        g_string_append_printf(text, " %a",
                               g_array_index(explanation->stalls, struct stall, i).cycles);
    g_string_append_printf(text, " %a", path_cycles_of(explanation, "TLOAD"));
    return g_string_free(text, false);
}

TEST(threads_change_nothing)
{
    g_autofree char *one = describe_with_threads(1), *three = describe_with_threads(3);
    assert_string_equal(one, three);
}

TEST(launches_of_one_kernel_add_their_gains)
{
    start_explained("a2a3", (const char *[]){"vector_cores=8", NULL}, timing_only);
    struct add_sample add = {.rows = 256, .buffers = 1};
    double gain_cycles = advice_at(explain(run_add(add)), 0)->gain_cycles;
    struct profile *total = profile_create();
    for (int i = 0; i < 3; i++)
        profile_add(total, run_add(add)->profile);
    const struct explanation *explanation = explain_profile(total);
    assert_int_equal(explanation->advice->len, 1);
    assert_near(advice_at(explanation, 0)->gain_cycles, 3 * gain_cycles, 0.01);
    assert_near(path_cycles_of(explanation, NULL), total->cycles, 1e-3);
    profile_destroy(total);
}

enum misdeed { DOES_NOTHING, RACES, HANGS };

PTO_KERNEL(misbehave, PTO_VECTOR, (pto_tensor, x), (int, misdeed))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    for (int64_t row = 0; misdeed != DOES_NOTHING && row < pto_rows(x); row++) {
        TLOAD(tile, pto_window(x, row, 0, 1, 64));
        TMULS(tile, tile, 2);
        pipe_barrier(PIPE_ALL);
    }
    if (misdeed == HANGS)
        wait_flag(PIPE_V, PIPE_MTE2, 0);
}

TEST(a_kernel_that_is_empty_or_wrong_gets_no_advice)
{
    start_explained("a2a3", NULL, (struct machine_options){0});
    for (int misdeed = DOES_NOTHING; misdeed <= HANGS; misdeed++) {
        const struct launch_result *result =
            RUN_KERNEL(misbehave, 2, new_tensor(PTO_F32, 99, 64), misdeed);
        assert_int_equal(diagnostics_count(&result->diagnostics) > 0, misdeed != DOES_NOTHING);
        const struct explanation *explanation = explain_profile(result->profile);
        assert_null(advice_at(explanation, 0));
        assert_int_equal(explanation->needless->len, 0);
    }
}
