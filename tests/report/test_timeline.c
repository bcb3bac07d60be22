#include "tests/report/cases.h"

#include <acl/acl.h>
#include <math.h>
#include <ptosim/kernel.h>

static bool has(const json_t *event, const char *key, const char *text)
{
    return g_str_equal(json_text_at(event, key), text);
}

static const json_t *event_at(const json_t *timeline, size_t index)
{
    return json_array_get(json_object_get(timeline, "traceEvents"), index);
}

#define FOR_EACH_EVENT(event, timeline) \
    for (size_t index_ = 0; (event = event_at(timeline, index_)); index_++)

static int count_events(const json_t *timeline, const char *phase, const char *name_start)
{
    const json_t *event;
    int count = 0;
    FOR_EACH_EVENT (event, timeline) {
        count +=
            has(event, "ph", phase) && g_str_has_prefix(json_text_at(event, "name"), name_start);
    }
    return count;
}

static int64_t ns_at(const json_t *event, const char *key)
{
    return llround(1000 * json_number_at(event, key));
}

static void assert_line_is_drawn(const json_t *timeline, const json_t *line)
{
    g_autofree char *name =
        g_strdup_printf("%s %s:%.0f", json_text_at(line, "instruction"), json_text_at(line, "file"),
                        json_number_at(line, "line"));
    double count = 0, cycles = 0, stall_cycles = 0;
    const json_t *event;
    FOR_EACH_EVENT (event, timeline) {
        if (!has(event, "cat", "instruction") || !has(event, "name", name))
            continue;
        const json_t *args = json_object_get(event, "args");
        assert_true(has(event, "ph", "X") && *json_text_at(args, "operands"));
        assert_int_equal(json_number_at(args, "line"), json_number_at(line, "line"));
        count++;
        cycles += json_number_at(args, "cycles");
        stall_cycles += json_number_at(args, "stall_cycles");
    }
    assert_int_equal(count, json_number_at(line, "count"));
    assert_true(fabs(cycles - json_number_at(line, "cycles")) < 1);
    assert_true(fabs(stall_cycles - json_number_at(line, "stall_cycles")) < 1);
}

static void assert_slices_do_not_overlap(const json_t *timeline)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    const json_t *event;
    FOR_EACH_EVENT (event, timeline) {
        if (!has(event, "ph", "X") || ns_at(event, "dur") == 0)
            continue;
        void *track = GSIZE_TO_POINTER(json_number_at(event, "tid"));
        assert_true(ns_at(event, "ts") >=
                    (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(ends, track)));
        g_hash_table_insert(ends, track,
                            GSIZE_TO_POINTER(ns_at(event, "ts") + ns_at(event, "dur")));
    }
}

static char *end_of(const json_t *event)
{
    return g_strdup_printf("%.0f %" G_GINT64_FORMAT, json_number_at(event, "tid"),
                           ns_at(event, "ts") + ns_at(event, "dur"));
}

/* Each goes forward, from the end of one slice to the end of another. */
static void assert_arrows_join_slices(const json_t *timeline)
{
    g_autoptr(GHashTable) ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const json_t *event, *start = NULL;
    FOR_EACH_EVENT (event, timeline) {
        if (has(event, "ph", "X"))
            g_hash_table_add(ends, end_of(event));
        if (!has(event, "ph", "s") && !has(event, "ph", "f"))
            continue;
        g_autofree char *end = end_of(event);
        assert_true(g_hash_table_contains(ends, end));
        start = has(event, "ph", "s") ? event : start;
        assert_int_equal(json_number_at(start, "id"), json_number_at(event, "id"));
        assert_true(ns_at(start, "ts") <= ns_at(event, "ts"));
    }
}

static json_t *checked_timeline(const char *case_path, const char *device)
{
    const struct outcome *outcome = assert_status(
        ptosim("run", case_path, "--json", "--device", device, "--timeline", "t.json"), 0);
    g_autoptr(json_t) result = json_loads(outcome->out, 0, NULL);
    json_t *timeline = read_json("t.json"), *lines = json_object_get(result, "lines");
    assert_true(json_array_size(lines) > 0);
    for (size_t i = 0; i < json_array_size(lines); i++)
        assert_line_is_drawn(timeline, json_array_get(lines, i));
    assert_slices_do_not_overlap(timeline);
    assert_arrows_join_slices(timeline);
    return timeline;
}

TEST(a_timeline_agrees_with_the_profile)
{
    write_pipeline_case();
    g_autoptr(json_t) timeline = checked_timeline("case.yaml", "a2a3");
    assert_int_equal(count_events(timeline, "X", "TEXP"), 4 * 2);
    assert_int_equal(count_events(timeline, "X", "block "), 4);
    assert_int_equal(count_events(timeline, "X", "pipeline"), 1);
    assert_int_equal(count_events(timeline, "X", "set_flag"), 4 * 2);
    assert_int_equal(count_events(timeline, "s", ""), count_events(timeline, "X", "wait_"));
    assert_true(count_events(timeline, "C", "HBM") >= 2);
    const char *text = read_text("t.json");
    assert_contains(text, "\"dst: UB 0x400 f32 3x64; src: UB 0x0 f32 3x64; s: 1.5\"");
    assert_contains(text, "\"dst: UB 0x0 f32 3x64; gm: x+0x900 f32 3x64\"");
    assert_contains(text, "\"MTE2 to V, id 0\"");
    assert_contains(text, "\"Vector core 3\"");
}

TEST(each_set_of_a_mixed_kernel_has_its_arrow)
{
    enter_new_folder();
    g_autoptr(json_t) timeline =
        checked_timeline(SOURCE_DIR "/kernels/attention/case.yaml", "a2a3");
    /* Nothing waits when the last two slots of its three rings are freed, for either vector core.
     */
    int unawaited = count_events(timeline, "X", "block ") / 3 * (3 * 2 * 2);
    assert_int_equal(count_events(timeline, "s", "") - count_events(timeline, "X", "wait_event"),
                     count_events(timeline, "X", "set_flag") - unawaited);
}

TEST(a_kernel_with_scalar_work_and_meetings_is_drawn_too)
{
    enter_new_folder();
    json_decref(checked_timeline(SOURCE_DIR "/kernels/topk/rows.yaml", "a5"));
}

TEST(views_are_the_same_for_any_thread_count)
{
    write_pipeline_case();
    assert_status(
        shell("for n in 1 3; do ptosim run case.yaml --blocks 100 -D ROUNDS=9 --threads $n "
              "--timeline $n.json --report $n.html --text-timeline >$n.txt || exit; done; "
              "cmp 1.json 3.json && cmp 1.html 3.html && cmp 1.txt 3.txt"),
        0);
}

TEST(views_change_no_result)
{
    write_pipeline_case();
    g_autofree char *plain = g_strdup(ptosim("run", "case.yaml", "--json")->out);
    assert_string_equal(plain, ptosim("run", "case.yaml", "--json", "--timeline", "t.json",
                                      "--report", "r.html", "--text-timeline")
                                   ->out);
}

/* A race between blocks makes a case run again, on one thread. */
TEST(a_run_that_is_repeated_is_drawn_once_even_into_a_pipe)
{
    write_pipeline_case();
    assert_status(
        shell("run='ptosim run case.yaml -D CLASH=1 -D ROUNDS=99 --threads 2 --timeline'; "
              "$run t.json; $run /dev/fd/3 3>&1 >/dev/null | cmp - t.json"),
        0);
    g_autoptr(json_t) timeline = read_json("t.json");
    assert_int_equal(count_events(timeline, "X", "TEXP"), 4 * 99);
}

TEST(a_failed_run_leaves_earlier_files_alone)
{
    write_pipeline_case();
    write_text("t.json", "earlier");
    write_text("r.html", "earlier");
    assert_status(
        ptosim("run", "case.yaml", "-D", "ROUNDS=}", "--timeline", "t.json", "--report", "r.html"),
        2);
    assert_string_equal(read_text("t.json"), "earlier");
    assert_string_equal(read_text("r.html"), "earlier");
}

TEST(bad_options_are_refused)
{
    write_pipeline_case();
    static const char *const cases[][3] = {{"--timeline=no/t.json", "--json", "no/t.json"},
                                           {"--report=no/r.html", "--json", "no/r.html"},
                                           {"--timeline=/dev/full", "--json", "No space"},
                                           {"--report=case.yaml", "--json", "case.yaml"},
                                           {"--report=same", "--timeline=./same", "two options"},
                                           {"--focus=4", "--text-timeline", "blocks 0 to 3"},
                                           {"--focus=-1", "--text-timeline", "--focus"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(assert_status(ptosim("run", "case.yaml", cases[i][0], cases[i][1]), 2)->err,
                        cases[i][2]);
}

TEST(a_text_timeline_shows_the_block_in_focus)
{
    write_pipeline_case();
    const char *out =
        assert_status(
            ptosim("run", "case.yaml", "--text-timeline", "--focus", "3", "-D", "ROUNDS=1"), 0)
            ->out;
    assert_contains(out, "Vector core 3, block 3\n");
    assert_null(strstr(out, "Vector core 0"));
    assert_true(g_regex_match_simple("MTE2 \\|\\+?#+\\+? +\\|\n"
                                     "  V    \\| ?\\.+[#+]+ +\\|\n"
                                     "  MTE3 \\| *\\.+\\+?#+\\|\n",
                                     out, 0, 0));
}

PTO_KERNEL(fill, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    TSTORE(out, tile, TEXPANDS(tile, -1));
}

TEST(a_host_program_shows_copies_and_kernels_on_their_streams)
{
    enter_new_folder();
    g_setenv("PTOSIM_TIMELINE", "host.json", true);
    assert_int_equal(aclInit(NULL), ACL_SUCCESS);
    g_unsetenv("PTOSIM_TIMELINE");
    enum { BYTES = 1 << 20 };
    aclrtStream first, second;
    void *input, *device, *result;
    aclrtSetDevice(0);
    aclrtCreateStream(&first);
    aclrtCreateStream(&second);
    aclrtMallocHost(&input, BYTES);
    aclrtMalloc(&device, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&result, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpyAsync(device, BYTES, input, BYTES, ACL_MEMCPY_HOST_TO_DEVICE, first);
    PTO_LAUNCH(fill, 1, second, PTO_TENSOR(result, PTO_F32, 1, 64));
    aclrtSynchronizeDevice();
    aclrtFreeHost(input);
    aclrtFree(device);
    aclrtFree(result);
    assert_false(file_exists("host.json"));
    assert_int_equal(aclFinalize(), ACL_SUCCESS);

    g_autoptr(json_t) timeline = read_json("host.json");
    const json_t *event, *copy = NULL, *launch = NULL;
    FOR_EACH_EVENT (event, timeline) {
        copy = has(event, "cat", "copy") ? event : copy;
        launch = has(event, "cat", "launch") ? event : launch;
    }
    assert_int_equal(json_number_at(json_object_get(copy, "args"), "bytes"), BYTES);
    assert_int_not_equal(json_number_at(copy, "tid"), json_number_at(launch, "tid"));
    assert_true(ns_at(launch, "ts") < ns_at(copy, "ts") + ns_at(copy, "dur"));
    assert_int_equal(count_events(timeline, "X", "TEXPANDS"), 1);
    assert_true(count_events(timeline, "C", "Link to device") >= 2);
    assert_contains(read_text("host.json"), "s: -1\"");
}

TEST(a_host_program_hears_of_a_bad_path_at_the_start)
{
    enter_new_folder();
    g_setenv("PTOSIM_TIMELINE", "no/host.json", true);
    assert_int_equal(aclInit(NULL), ACL_ERROR_INVALID_FILE);
    g_unsetenv("PTOSIM_TIMELINE");
    assert_contains(aclGetRecentErrMsg(), "PTOSIM_TIMELINE");
}
