#include "sim/trace/trace.h"
#include "tests/support/command.h"

/* Every later ptosim must read this file, so it never changes. */
#define VERSION_1 SOURCE_DIR "/tests/trace/version1.yaml"

static void add_line(struct profile *profile, const char *name, const char *file, int line,
                     double cycles, double stall_cycles)
{
    struct line_profile costs = {.site = site_intern(name, file, line),
                                 .count = 256,
                                 .cycles = cycles,
                                 .stall_cycles = stall_cycles};
    g_array_append_val(profile->lines, costs);
}

static struct trace *sample_trace(const char *folder, int launches)
{
    struct profile *profile = profile_create();
    profile->cycles = 5119.6;
    profile->instructions = 768;
    profile->pipes = 1 << PIPE_S | 1 << PIPE_V;
    profile->busy[PIPE_V] = 0.4099;
    add_line(profile, "TMULS", "/elsewhere/scale.c", 9, 10496.2, 880);
    add_line(profile, "TMULS", "/elsewhere/scale.c", 10, 10496, 20);
    add_line(profile, "TSTORE", "/elsewhere/scale.c", 11, 70000, 5);
    add_line(profile, "TLOAD", "/home/case/lib/é.h", 3, 90000, 0);

    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(struct logged_task));
    struct logged_task launch = {.site = site_intern("scale", "", 0),
                                 .stream = 1,
                                 .start_cycle = 900,
                                 .end_cycle = 6945,
                                 .blocks = 48};
    struct logged_task copy = {.site = site_intern("aclrtMemcpy", "", 0),
                               .stream = HOST_STREAM,
                               .end_cycle = 900,
                               .bytes = 1 << 20};
    for (int i = 0; i < launches; i++)
        g_array_append_val(tasks, launch);
    g_array_append_val(tasks, copy);

    struct device device = {.name = "a2a3", .settings = (char *[]){"clock_mhz=1000", NULL}};
    struct run_log log = {
        .profile = profile, .tasks = tasks, .launches = (uint64_t)launches, .copies = 4};
    struct trace *trace = trace_create(&device, &log, folder);
    trace_add_output(trace, "out", &(struct shape){PTO_F32, 2, {4096, 64}}, 0x0123456789e12345);
    profile_destroy(profile);
    return trace;
}

/* Frees the trace. */
static char *text_of(struct trace *trace)
{
    assert_non_null(trace);
    GString *text = g_string_new(NULL);
    trace_format(text, trace);
    trace_free(trace);
    return g_string_free(text, false);
}

TEST(a_run_is_written_as_version_1_and_reads_back)
{
    g_autofree char *written = text_of(sample_trace("/home/case/", 1));
    g_autofree char *read = text_of(trace_load(VERSION_1, NULL));
    assert_string_equal(written, read_text(VERSION_1));
    assert_string_equal(read, written);
}

TEST(a_trace_holds_no_folder_of_the_host)
{
    g_autofree char *bare = text_of(sample_trace(NULL, 1));
    g_autofree char *beside = text_of(sample_trace("/home/cas", 1));
    assert_null(strchr(bare, '/'));
    assert_string_equal(bare, beside);
}

TEST(tasks_past_the_limit_are_counted)
{
    struct trace *trace = sample_trace(NULL, TRACE_MAX_TASKS + 10);
    assert_int_equal(trace->tasks->len, TRACE_MAX_TASKS);
    assert_int_equal(trace->unlisted_tasks, 14);
    trace_free(trace);
}

TEST(a_run_that_did_nothing_has_a_trace)
{
    enter_new_folder();
    struct trace *trace = trace_create(&(struct device){.name = "toy"}, &(struct run_log){0}, NULL);
    assert_true(trace_save(trace, "t.yaml", NULL));
    trace_free(trace);
    assert_status(ptosim("diff", "t.yaml", "t.yaml"), 0);
}

TEST(the_digest_is_xxh3)
{
    assert_true(trace_digest("", 0) == 0x2d06800538d394c2);
}

/* Compares the stored trace with itself after a sed script. */
static const char *diff_after(const char *edit, int status)
{
    enter_new_folder();
    write_text("old.yaml", "%s", read_text(VERSION_1));
    write_text("edit.sed", "%s\n", edit);
    const struct outcome *outcome = assert_status(
        shell("sed -f edit.sed old.yaml > new.yaml && ptosim diff old.yaml new.yaml"), status);
    return status == 2 ? outcome->err : outcome->out;
}

TEST(bad_traces_are_refused)
{
    assert_contains(diff_after("s/version: 1/version: 2\\nnovelty: 1/", 2),
                    "new.yaml:2:10: this trace has version 2");
    assert_contains(diff_after("/^version/d", 2), "not a trace");
    assert_contains(diff_after("s/^cycles/cylces/", 2), "did you mean `cycles`?");
    assert_contains(diff_after("s/count: 256, //", 2), "missing key `count`");
    assert_contains(diff_after("s/e12345/e1234/", 2), "16 hexadecimal digits");
    assert_contains(diff_after("s/start: 900/start: -1/", 2), "at least 0");
}

TEST(each_fact_that_changes_is_named)
{
    static const char *const cases[][2] = {
        {"s/e12345/e12346/", "output out: the values differ"},
        {"s/f32/f16/", "output out: f32 [4096, 64] -> f16 [4096, 64]"},
        {"s/  out:/  y:/", "output y: none -> f32 [4096, 64]\noutput out: f32 [4096, 64] -> none"},
        {"s/5120/5632/", "outputs: the same\ncycles: 5120 -> 5632 (+512, +10.0%)"},
        {"s/=1000/=9/", "device: a2a3 with clock_mhz=1000 -> a2a3 with clock_mhz=9"},
        {"s/0.410/0.5/", "busy: V 41.0% -> 50.0%"},
        {"s/blocks: 48/blocks: 8/", "scale of 48 blocks on stream 1 -> scale of 8 blocks"},
        {"s/6945/6946/", "task 2, scale, cycles: 6045 -> 6046"},
        {"s/900, end: 6945/901, end: 6946/", "task 2, scale, start: 900 -> 901"},
        {"s/tasks: 3/tasks: 4/", "tasks: 5 -> 6"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(diff_after(cases[i][0], 1), cases[i][1]);
}

TEST(lines_that_only_moved_are_no_difference)
{
    assert_string_equal(diff_after("s/a2a3/A2A3/", 0), "the traces match\n");
    assert_string_equal(
        diff_after("s/line: 11/line: 12/; s/line: 10/line: 11/; s/line: 9/line: 10/", 0),
        "the traces match\n3 lines only moved in the source\n");
    assert_contains(diff_after("s/scale.c/renamed.c/", 0), "3 lines only moved");
}

TEST(changed_lines_are_ranked_with_causes_first)
{
    const char *edit =
        "s/line: 11/line: 21/; s/70000/70500/; s/stall_cycles: 0/stall_cycles: 99999/\n"
        "/line: 9/d\n"
        "$a\\  - {file: scale.c, line: 22, instruction: pipe_barrier, count: 1, "
        "cycles: 0, stall_cycles: 700}";
    assert_contains(diff_after(edit, 1),
                    "      -10496        -880        -256  scale.c:9 TMULS (removed)\n"
                    "           0        +700          +1  scale.c:22 pipe_barrier (added)\n"
                    "        +500           0           0  scale.c:21 TSTORE (was scale.c:11)\n"
                    "           0      +99999           0  lib/é.h:3 TLOAD\n");
}
