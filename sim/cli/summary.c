#include "sim/cli/summary.h"

#include "sim/cli/explain.h"
#include "sim/cli/terminal.h"
#include "sim/record/phrases.h"

#include <inttypes.h>

enum { BAR_CELLS = 30, COSTLY_LINES = 5, LISTED_LAUNCHES = 10 };

static void print_verdict(const struct case_result *result)
{
    static const char *const words[] = {"PASS", "MISMATCH", "FAULT"};
    bool passed = result->status == RUN_PASS;
    terminal_paint(stdout, passed ? COLOUR_GREEN : COLOUR_RED,
                   passed && result->timing_only ? "TIMED" : words[result->status]);
    const struct case_file *spec = result->spec;
    if (spec->launches->len == 1)
        printf("  %s on %s, %" PRId64 " block%s\n", result->kernel, spec->device->name,
               result->blocks, plural(result->blocks));
    else
        printf("  %u launches on %s, %d stream%s\n", spec->launches->len, spec->device->name,
               spec->streams, plural(spec->streams));

    int64_t instructions = (int64_t)result->log.profile->instructions;
    if (result->log.stopped)
        printf("stopped after %" PRId64 " instruction%s\n", instructions, plural(instructions));
    else
        printf("%" PRId64 " cycles, %.2f us, %" PRId64 " instruction%s\n", result_cycles(result),
               result_time_us(result), instructions, plural(instructions));
}

static void print_output(const struct case_file *spec, const struct output_result *output)
{
    const struct case_argument *argument = output->argument;
    g_autofree char *shape = shape_describe(&argument->shape);
    printf("  %s: %s, ", argument->name, shape);
    if (output->mismatches)
        printf("%" PRId64 " of %" PRId64 " elements wrong", output->mismatches,
               shape_elements(&argument->shape));
    else if (output->comparison)
        printf("matches %s", argument->golden.path ? case_relative_path(spec, argument->golden.path)
                                                   : "the reference");
    else
        printf("not compared");
    if (output->unwritten)
        printf(", %" PRId64 " never written", output->unwritten);
    if (argument->save.path)
        printf(", saved to %s", argument->save.path);
    putchar('\n');
}

static void print_launches(const GArray *tasks)
{
    printf("\n  %6s %10s %10s  launch\n", "stream", "start", "end");
    for (guint i = 0; i < MIN(tasks->len, LISTED_LAUNCHES); i++) {
        const struct logged_task *task = &g_array_index(tasks, struct logged_task, i);
        printf("  %6d %10.0f %10.0f  %s\n", task->stream, task->start_cycle, task->end_cycle,
               task->site->name);
    }
    if (tasks->len > LISTED_LAUNCHES)
        printf("  and %u more\n", tasks->len - LISTED_LAUNCHES);
}

static void print_pipes(const struct profile *profile)
{
    /* In the order that data flows through them. */
    static const pto_pipe pipes[] = {PIPE_S,   PIPE_MTE2, PIPE_MTE1, PIPE_M,
                                     PIPE_FIX, PIPE_V,    PIPE_MTE3};
    putchar('\n');
    for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++) {
        if (!(profile->pipes >> pipes[i] & 1))
            continue;
        printf("  %-5s", pipe_name(pipes[i]));
        terminal_bar(stdout, profile->busy[pipes[i]], BAR_CELLS);
        printf(" %3.0f%% busy\n", 100 * profile->busy[pipes[i]]);
    }
}

static int costliest_first(const void *first, const void *second)
{
    const struct line_profile *a = first, *b = second;
    return (a->cycles < b->cycles) - (a->cycles > b->cycles);
}

static void print_line(const struct case_file *spec, const struct line_profile *line)
{
    printf("  %11.0f %11.0f %8" PRIu64 "  ", line->cycles, line->stall_cycles, line->count);
    print_quoted_site(spec, line->site);
}

static void print_lines(const struct case_result *result)
{
    g_autoptr(GArray) lines = g_array_copy(result->log.profile->lines);
    g_array_sort(lines, costliest_first);
    if (lines->len)
        printf("\n  %11s %11s %8s  line\n", "cycles", "stalled", "count");
    for (guint i = 0; i < MIN(lines->len, COSTLY_LINES); i++)
        print_line(result->spec, &g_array_index(lines, struct line_profile, i));
}

void print_time_spent(const struct case_result *result)
{
    if (result->log.tasks->len > 1)
        print_launches(result->log.tasks);
    print_pipes(result->log.profile);
    print_lines(result);
}

void print_summary(const struct case_result *result, bool in_full)
{
    print_verdict(result);
    for (guint i = 0; i < result->outputs->len; i++)
        print_output(result->spec, &g_array_index(result->outputs, struct output_result, i));
    /* The time of a kernel that is not right yet would only hide what is wrong with it. */
    if (result->status == RUN_FAULT)
        return;
    print_time_spent(result);
    if (in_full)
        print_explanation(result);
    print_bound_and_advice(result, in_full);
}
