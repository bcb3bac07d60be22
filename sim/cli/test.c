#include "sim/case/suite.h"
#include "sim/case/workers.h"
#include "sim/cli/run_options.h"
#include "sim/cli/terminal.h"
#include "sim/files/output.h"

static struct suite_options suite;
static gboolean update;
static char *junit_path;

struct testing {
    GPtrArray *cases;
    json_t **answers; /* NULL until a case has ended */
    size_t ended, shown;
    size_t counts[VERDICT_FAULT + 1];
};

static json_t *make_answer(enum verdict verdict, const char *summary, const char *details,
                           double seconds)
{
    return json_pack("{si so so sf}", "verdict", verdict, "summary", json_text(summary), "details",
                     json_text(details), "seconds", seconds);
}

static enum verdict verdict_of(const json_t *answer)
{
    return (enum verdict)json_number_at(answer, "verdict");
}

static json_t *check(size_t index, int threads, void *context)
{
    const struct testing *testing = context;
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    suite.machine.threads = threads;
    enum verdict verdict = suite_check(testing->cases->pdata[index], &suite, summary, details);
    return make_answer(verdict, summary->str, details->str, g_timer_elapsed(timer, NULL));
}

static void print_answer(const char *path, const json_t *answer)
{
    enum verdict verdict = verdict_of(answer);
    if (verdict == VERDICT_SKIPPED)
        terminal_paint(stdout, COLOUR_YELLOW, "SKIP");
    else if (verdict == VERDICT_PASSED)
        terminal_paint(stdout, COLOUR_GREEN, "PASS");
    else
        terminal_paint(stdout, COLOUR_RED, "FAIL");
    printf("  %s: %s\n", path, json_text_at(answer, "summary"));
    g_auto(GStrv) lines = g_strsplit(json_text_at(answer, "details"), "\n", -1);
    for (char **line = lines; *line && line[1]; line++)
        printf("      %s\n", *line);
}

/* Cases are shown in their order, whichever ends first. */
static void take_answer(size_t index, const json_t *answer, const char *death, void *context)
{
    struct testing *testing = context;
    testing->answers[index] =
        answer ? json_deep_copy(answer) : make_answer(VERDICT_FAULT, death, "", 0);
    testing->counts[verdict_of(testing->answers[index])]++;
    progress_clear();
    for (; testing->answers[testing->shown]; testing->shown++)
        print_answer(testing->cases->pdata[testing->shown], testing->answers[testing->shown]);
    fflush(stdout);
    progress_show(++testing->ended, testing->cases->len);
}

/* XML has no way to write most control characters, nor the last two of 16 bits. */
static void print_xml(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        bool barred = (letter < ' ' && letter != '\n' && letter != '\t') || (letter | 1) == 0xffff;
        g_string_append_unichar(plain, barred ? '?' : letter);
    }
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    fputs(escaped, stream);
}

static void print_junit_case(FILE *stream, const char *path, const json_t *answer)
{
    static const char *const tags[] = {[VERDICT_SKIPPED] = "skipped",
                                       [VERDICT_DIFFERS] = "failure",
                                       [VERDICT_BROKEN] = "error",
                                       [VERDICT_FAULT] = "failure"};
    const char *tag = tags[verdict_of(answer)];
    fputs("  <testcase classname=\"ptosim\" name=\"", stream);
    print_xml(stream, path);
    fprintf(stream, "\" time=\"%.3f\">", json_number_at(answer, "seconds"));
    if (tag) {
        fprintf(stream, "<%s message=\"", tag);
        print_xml(stream, json_text_at(answer, "summary"));
        fputs("\">", stream);
        print_xml(stream, json_text_at(answer, "details"));
        fprintf(stream, "</%s>", tag);
    }
    fputs("</testcase>\n", stream);
}

static void print_junit(FILE *stream, const struct testing *testing)
{
    const size_t *counts = testing->counts;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"ptosim\" tests=\"%u\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            testing->cases->len, counts[VERDICT_DIFFERS] + counts[VERDICT_FAULT],
            counts[VERDICT_BROKEN], counts[VERDICT_SKIPPED]);
    for (guint i = 0; i < testing->cases->len; i++)
        print_junit_case(stream, testing->cases->pdata[i], testing->answers[i]);
    fputs("</testsuite>\n", stream);
}

static enum exit_status print_totals(const struct testing *testing)
{
    const size_t *counts = testing->counts;
    printf("\n%zu passed, %zu failed", counts[VERDICT_PASSED],
           testing->ended - counts[VERDICT_PASSED] - counts[VERDICT_SKIPPED]);
    printf(counts[VERDICT_SKIPPED] ? ", %zu skipped\n" : "\n", counts[VERDICT_SKIPPED]);
    return counts[VERDICT_FAULT]     ? STATUS_FAULT
           : counts[VERDICT_BROKEN]  ? STATUS_BAD_INPUT
           : counts[VERDICT_DIFFERS] ? STATUS_DIFFERENT
                                     : STATUS_RIGHT;
}

static enum exit_status check_all(GPtrArray *cases, FILE *junit, GError **error)
{
    g_autofree json_t **answers = g_new0(json_t *, cases->len + 1);
    struct testing testing = {cases, answers};
    progress_show(0, cases->len);
    bool ran = workers_run(&(struct jobs){cases->len, check, take_answer, &testing},
                           suite.machine.threads, error);
    progress_clear();
    if (ran && junit)
        print_junit(junit, &testing);
    for (guint i = 0; i < cases->len; i++)
        json_decref(answers[i]);
    return ran ? print_totals(&testing) : STATUS_BAD_INPUT;
}

static enum exit_status run(char **operands, GError **error)
{
    suite.update = update;
    if (!read_machine_options(&suite.machine, error))
        return STATUS_BAD_INPUT;
    if (suite.overrides.device) {
        struct device *device = device_load(suite.overrides.device, NULL, error);
        if (!device)
            return STATUS_BAD_INPUT;
        device_free(device);
    }
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    for (char **path = *operands ? operands : (char *[]){".", NULL}; *path; path++)
        if (!suite_find(*path, cases, error))
            return STATUS_BAD_INPUT;

    /* `ptosim test --junit case.yaml` is an easy slip. */
    if (junit_path &&
        g_regex_match_simple("\\.ya?ml$", junit_path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return usage_error(error, "--junit writes XML, so it does not overwrite %s", junit_path);
    struct output *junit = junit_path ? output_open(junit_path, error) : NULL;
    if (junit_path && !junit)
        return STATUS_BAD_INPUT;
    enum exit_status status = check_all(cases, junit ? output_stream(junit) : NULL, error);
    if (*error)
        output_abandon(junit);
    else if (junit)
        output_commit(junit, error);
    return status;
}

static const GOptionEntry options[] = {
    {"update", 0, 0, G_OPTION_ARG_NONE, &update, "Record the trace of each case that is right",
     NULL},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &junit_path, "Write the results as JUnit XML", "FILE"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &suite.overrides.device,
     "Run every case on this device", "DEVICE"},
    {0}};

COMMAND(test, .operands = "[DIR...]", .most_operands = INT_MAX,
        .summary = "Check every case below a folder against its golden data and its trace",
        .details = "A case's trace is traces/CASE.DEVICE.yaml beside it, unless its `trace` key "
                   "says otherwise.\n\n"
                   "Examples:\n"
                   "  ptosim test my_kernels --update\n"
                   "  ptosim test my_kernels --device a5 --junit results.xml",
        .options = options, .shared_options = machine_option_entries, .run = run);
