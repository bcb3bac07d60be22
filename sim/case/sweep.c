/* Each point that ends adds a line to a journal in the cache: its result, with a fingerprint of all
 * that the result depends on. A point whose fingerprint is in the journal need not run again. */
#include "sim/case/sweep.h"

#include "sim/case/cache.h"
#include "sim/case/compile.h"
#include "sim/case/inputs.h"
#include "sim/case/workers.h"

#include <unistd.h>

struct sweeping {
    struct sweep *sweep;
    json_t *earlier; /* answers by their fingerprints */
    FILE *journal;
    size_t ended;
    void (*progress)(size_t done, size_t total);
};

static char *journal_path(const struct sweep *sweep, GError **error)
{
    g_autofree char *folder = cache_folder(error);
    g_autofree char *whole = g_canonicalize_filename(sweep->path, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %d/%d", whole, sweep->shard, sweep->shards);
    for (guint i = 0; i < sweep->axes->len; i++) {
        const struct axis *axis = sweep_axis(sweep, i);
        g_autofree char *values = g_strjoinv(",", (char **)axis->values->pdata);
        g_string_append_printf(text, " %s=%s", axis->name, values);
    }
    g_autofree char *name = inputs_fingerprint(text->str, NULL);
    return folder ? g_strconcat(folder, "/", name, ".sweep", NULL) : NULL;
}

/* A line that was cut short is no JSON, and is passed over. */
static json_t *read_journal(const char *path)
{
    json_t *answers = json_object();
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        json_t *answer = json_loads(line, 0, NULL);
        json_object_set_new(answers, json_text_at(answer, "fingerprint"), answer);
    }
    return answers;
}

static struct case_file *load_point(const struct sweep *sweep, size_t number, GError **error)
{
    g_autoptr(GPtrArray) defines = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GPtrArray) settings = g_ptr_array_new_null_terminated(1, g_free, true);
    struct case_overrides overrides = {0};
    for (guint i = 0; i < sweep->axes->len; i++) {
        const struct axis *axis = sweep_axis(sweep, i);
        char *value = (char *)sweep_value(sweep, number, i);
        if (axis->kind == AXIS_DEVICE)
            overrides.device = value;
        else if (axis->kind == AXIS_BLOCKS)
            overrides.blocks = value;
        else
            g_ptr_array_add(axis->kind == AXIS_DEFINE ? defines : settings,
                            g_strconcat(axis->name, "=", value, NULL));
    }
    overrides.defines = (char **)defines->pdata;
    overrides.settings = (char **)settings->pdata;
    return case_load(sweep->path, &overrides, error);
}

bool sweep_may_write(const struct sweep *sweep, const char *path, GError **error)
{
    for (size_t number = 0; number < sweep_size(sweep); number++) {
        g_autoptr(case_file) spec = load_point(sweep, number, NULL);
        if (spec)
            return case_may_write(spec, path, error);
    }
    return true;
}

static char *fingerprint(const struct case_file *spec, const struct program *program,
                         const struct machine_options *machine)
{
    g_autoptr(GString) text = g_string_new(program->identity->str);
    device_describe(text, spec->device);
    g_string_append_printf(text, "%s %d %d %a", spec->device->name, machine->timing_only,
                           machine->no_check, machine->limit_seconds);
    for (guint i = 0; i < program->launch_count; i++)
        g_string_append_printf(text, " %" G_GINT64_FORMAT, program->launches[i].blocks);

    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, true);
    g_ptr_array_add(files, spec->path);
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(spec, i);
        if (argument->file.path)
            g_ptr_array_add(files, argument->file.path);
        if (argument->golden.path)
            g_ptr_array_add(files, argument->golden.path);
    }
    return inputs_fingerprint(text->str, (char **)files->pdata);
}

static json_t *failure(const char *status, const char *code, const char *message)
{
    return json_pack("{ss ss so}", "status", status, "code", code, "message", json_text(message));
}

static char *first_problem(const struct case_result *result)
{
    const struct diagnostic *first = diagnostics_first_error(&result->log.diagnostics);
    if (first && first->at.site)
        return g_strdup_printf("%s:%d: %s", case_relative_path(result->spec, first->at.site->file),
                               first->at.site->line, first->message);
    GString *text = g_string_new(NULL);
    if (result->status != RUN_PASS)
        result_describe_problems(text, result, false);
    return g_string_free(text, false);
}

static json_t *answer_of(const struct case_result *result, const char *print)
{
    g_autofree char *message = first_problem(result);
    json_t *answer = failure(result_status_name(result),
                             result->status == RUN_FAULT ? result_ending(result) : "", message);
    json_object_update_new(
        answer, json_pack("{ss sb sI sf sb}", "fingerprint", print, "timed", !result->log.stopped,
                          "cycles", (json_int_t)result_cycles(result), "time_us",
                          result_time_us(result), "needed_values", result->needed_values));
    return answer;
}

static json_t *try_point(const struct sweeping *sweeping, size_t number, int threads,
                         GError **error)
{
    struct run_options options = {.machine = sweeping->sweep->machine};
    options.machine.threads = threads;
    g_autoptr(GString) warnings = g_string_new(NULL);
    bool with_values = !options.machine.timing_only;
    g_autoptr(case_file) spec = load_point(sweeping->sweep, number, error);
    g_autoptr(program_code) program =
        spec ? program_load(spec, with_values, warnings, error) : NULL;
    /* Most are the same at every point. */
    if (number == (size_t)sweeping->sweep->shard)
        fputs(warnings->str, stderr);
    if (!program)
        return NULL;

    g_autofree char *print = fingerprint(spec, program, &options.machine);
    json_t *earlier = json_object_get(sweeping->earlier, print);
    if (earlier) {
        json_object_set_new(earlier, "resumed", json_true());
        return earlier;
    }
    g_autoptr(case_result) result = case_run(spec, program, &options, error);
    return result ? answer_of(result, print) : NULL;
}

static struct sweep_point *point_at(const struct sweep *sweep, size_t index)
{
    return &g_array_index(sweep->points, struct sweep_point, index);
}

static json_t *work(size_t index, int threads, void *context)
{
    const struct sweeping *sweeping = context;
    g_autoptr(GError) error = NULL;
    json_t *answer = try_point(sweeping, point_at(sweeping->sweep, index)->number, threads, &error);
    return answer ? answer
                  : failure("error", error->domain == COMPILE_ERROR ? "compile" : "input",
                            error->message);
}

static void done(size_t index, const json_t *answer, const char *death, void *context)
{
    struct sweeping *sweeping = context;
    g_autoptr(json_t) died = answer ? NULL : failure("fault", "crash", death);
    answer = answer ? answer : died;
    struct sweep_point *point = point_at(sweeping->sweep, index);
    *point = (struct sweep_point){.number = point->number,
                                  .status = g_strdup(json_text_at(answer, "status")),
                                  .code = g_strdup(json_text_at(answer, "code")),
                                  .message = g_strdup(json_text_at(answer, "message")),
                                  .timed = json_is_true(json_object_get(answer, "timed")),
                                  .cycles = json_integer_value(json_object_get(answer, "cycles")),
                                  .time_us = json_number_at(answer, "time_us"),
                                  .needed_values =
                                      json_is_true(json_object_get(answer, "needed_values")),
                                  .resumed = json_object_get(answer, "resumed")};
    /* The line's start ends one that was cut short. A failure here only costs a later
     * sweep time. */
    if (!point->resumed && *json_text_at(answer, "fingerprint")) {
        fputc('\n', sweeping->journal);
        json_dumpf(answer, sweeping->journal, JSON_COMPACT);
        fflush(sweeping->journal);
    }
    sweeping->progress(++sweeping->ended, sweeping->sweep->points->len);
}

bool sweep_run(struct sweep *sweep, void (*progress)(size_t done, size_t total), GError **error)
{
    g_autofree char *path = journal_path(sweep, error);
    if (!path)
        return false;
    g_autoptr(json_t) earlier = read_journal(path);
    struct sweeping sweeping = {sweep, earlier, fopen(path, "ae"), .progress = progress};
    if (!sweeping.journal)
        return file_fail_errno(error, path, "write");
    for (size_t number = (size_t)sweep->shard; number < sweep_size(sweep); number += sweep->shards)
        g_array_append_val(sweep->points, (struct sweep_point){number});

    progress(0, sweep->points->len);
    bool ran = workers_run(&(struct jobs){sweep->points->len, work, done, &sweeping},
                           sweep->machine.threads, error);
    fclose(sweeping.journal);
    return ran;
}

void sweep_forget(const struct sweep *sweep)
{
    g_autofree char *path = journal_path(sweep, NULL);
    if (path)
        unlink(path);
}

char *sweep_point_reason(const struct sweep_point *point)
{
    const char *start = strstr(point->message, "error: ") ?: point->message;
    while (start > point->message && start[-1] != '\n')
        start--;
    return g_strndup(start, strcspn(start, "\n"));
}
