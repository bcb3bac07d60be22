#include "sim/cli/command.h"
#include "sim/cli/run_options.h"
#include "sim/cli/summary.h"
#include "sim/cli/terminal.h"
#include "sim/cli/views.h"
#include "sim/files/output.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static struct case_overrides overrides;
static char *trace_path;
static struct view_options view_options;
static gboolean as_json, explains, timing_only, wants_gdb, under_gdb;

/* The innermost frames at a fault are ptosim's own. This goes up to the user's first. */
static const char find_kernel_frame[] =
    "python "
    "f = gdb.newest_frame() if gdb.selected_thread() else None\n"
    "while f and '/compiled/' not in (gdb.solib_name(f.pc()) or ''): f = f.older()\n"
    "if f: f.select(); gdb.execute('frame')";

/* Returns only if it fails. */
static enum exit_status become_gdb(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return STATUS_BAD_INPUT;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "gdb", "-q", "-ex", "run", "-ex", find_kernel_frame, "--args",
                            program, "run", "--under-gdb", NULL);
    g_strv_builder_addv(builder, (const char **)command_arguments() + 2);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    execvp(words[0], words);
    return usage_error(error, "cannot start gdb: %s", g_strerror(errno));
}

static struct case_result *load_and_run(const struct case_file *spec,
                                        const struct run_options *options,
                                        const struct views *views, GError **error)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(program_code) program = program_load(spec, !timing_only, warnings, error);
    fputs(warnings->str, stderr);
    return program && views_fit(views, program, error) ? case_run(spec, program, options, error)
                                                       : NULL;
}

/* What a kernel prints must not land in the JSON. */
static struct case_result *run_aside(const struct case_file *spec,
                                     const struct run_options *options, const struct views *views,
                                     GError **error)
{
    int real_output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct case_result *result = load_and_run(spec, options, views, error);
    fflush(stdout);
    dup2(real_output, STDOUT_FILENO);
    close(real_output);
    return result;
}

static bool write_trace(const struct case_result *result, struct output *output, GError **error)
{
    if (result->log.stopped) {
        fprintf(stderr, "note: the run stopped early, so %s is not written\n", trace_path);
        output_abandon(output);
        return true;
    }
    g_autoptr(run_trace) trace = result_trace(result);
    return trace_commit(trace, output, error);
}

static void show(const struct case_result *result)
{
    if (result->needed_values)
        fputs("note: this kernel's path depends on its data, so its values were computed\n",
              stderr);
    if (as_json) {
        g_autoptr(json_t) object = result_json(result);
        json_dumpf(object, stdout, JSON_REAL_PRECISION(15));
        putchar('\n');
        return;
    }
    g_autoptr(GString) problems = g_string_new(NULL);
    result_describe_problems(problems, result, terminal_has_colour(stderr));
    fflush(stdout);
    fprintf(stderr, "%s%s", problems->str, problems->len ? "\n" : "");
    print_summary(result, explains);
}

static enum exit_status run(char **operands, GError **error)
{
    struct run_options options = {
        .machine.timing_only = timing_only, .save = true, .explain = true};
    if (!read_machine_options(&options.machine, error) ||
        !outputs_differ(trace_path, view_options.timeline_path, view_options.report_path, error))
        return STATUS_BAD_INPUT;
    if (under_gdb) {
        options.machine.threads = 1;
        options.machine.trap_on_fault = true;
        /* Time spent at a breakpoint would count. */
        options.machine.limit_seconds = options.machine.limit_seconds ?: INFINITY;
    }
    g_autoptr(case_file) spec = case_load(operands[0], &overrides, error);
    if (!spec)
        return STATUS_BAD_INPUT;
    if (wants_gdb && !under_gdb)
        return become_gdb(error);

    g_autoptr(run_views) views = views_open(&view_options, spec, &options.machine, error);
    if (!views)
        return STATUS_BAD_INPUT;
    struct output *trace = NULL;
    if (trace_path &&
        (!case_may_write(spec, trace_path, error) || !(trace = output_open(trace_path, error))))
        return STATUS_BAD_INPUT;
    g_autoptr(case_result) result =
        (as_json ? run_aside : load_and_run)(spec, &options, views, error);
    if (!result)
        output_abandon(trace);
    if (!result || (trace && !write_trace(result, trace, error)) ||
        !views_write_files(views, result, error))
        return STATUS_BAD_INPUT;
    show(result);
    views_print(views, as_json ? stderr : stdout);
    return exit_status_of(result->status);
}

static const GOptionEntry options[] = {
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &overrides.device,
     "Run on a built-in device, or the one in a file", "DEVICE"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &overrides.settings, "Change a key of the device",
     "KEY=VALUE"},
    {"blocks", 0, 0, G_OPTION_ARG_FILENAME, &overrides.blocks,
     "Launch this many blocks; `all` is one for each core", "N"},
    {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &overrides.defines, "Define a macro",
     "NAME=VALUE"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the result as one JSON object", NULL},
    {"explain", 0, 0, G_OPTION_ARG_NONE, &explains,
     "Show all the advice, the critical path, stalls and more", NULL},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &trace_path, "Write a trace, for `ptosim diff`", "FILE"},
    {"timeline", 0, 0, G_OPTION_ARG_FILENAME, &view_options.timeline_path,
     "Write a timeline, for Perfetto", "FILE"},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &view_options.report_path,
     "Write a report, for a browser", "FILE"},
    {"text-timeline", 0, 0, G_OPTION_ARG_NONE, &view_options.text_timeline,
     "Draw one block's pipes over time", NULL},
    {"focus", 0, 0, G_OPTION_ARG_FILENAME, &view_options.focus,
     "The block that the report and the text timeline follow", "BLOCK"},
    {"timing-only", 0, 0, G_OPTION_ARG_NONE, &timing_only,
     "Give the same cycles sooner, without values", NULL},
    {"gdb", 0, 0, G_OPTION_ARG_NONE, &wants_gdb, "Run in gdb, and stop at the first fault", NULL},
    {"under-gdb", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &under_gdb, NULL, NULL},
    {0}};

COMMAND(run, .operands = "CASE.yaml", .least_operands = 1, .most_operands = 1,
        .summary = "Compile a case's kernel, run it, check it and time it",
        .details = "A kernel is native code, and runs with your rights.\n\n"
                   "Examples:\n"
                   "  ptosim run scale/case.yaml\n"
                   "  ptosim run scale/case.yaml --device a5 -D TILE_ROWS=32 --json",
        .options = options, .shared_options = machine_option_entries, .run = run);
