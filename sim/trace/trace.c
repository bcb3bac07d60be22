#include "sim/trace/trace.h"

#include "sim/record/source.h"

#include <math.h>
#include <xxhash.h>

struct trace *trace_create_empty(void)
{
    struct trace *trace = g_new(struct trace, 1);
    *trace = (struct trace){.device = "",
                            .kernel = "",
                            .settings = g_ptr_array_new(),
                            .outputs = g_array_new(false, false, sizeof(struct trace_output)),
                            .tasks = g_array_new(false, false, sizeof(struct trace_task)),
                            .lines = g_array_new(false, false, sizeof(struct trace_line)),
                            .texts = g_string_chunk_new(1024)};
    for (int pipe = 0; pipe < PIPE_ALL; pipe++)
        trace->busy_permille[pipe] = -1;
    return trace;
}

/* YAML holds only Unicode, and a file's name need not be that. */
static char *keep(struct trace *trace, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(trace->texts, valid);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_tasks(const void *first, const void *second)
{
    const struct trace_task *a = first, *b = second;
    return compare_numbers(a->start_cycle, b->start_cycle) ?: compare_numbers(a->stream, b->stream);
}

static void add_tasks(struct trace *trace, const struct run_log *log)
{
    for (guint i = 0; log->tasks && i < log->tasks->len; i++) {
        const struct logged_task *logged = &g_array_index(log->tasks, struct logged_task, i);
        struct trace_task task = {.is_launch = logged->blocks,
                                  .name = keep(trace, logged->site->name),
                                  .stream = logged->stream,
                                  .amount = logged->blocks ?: (int64_t)logged->bytes,
                                  .start_cycle = llround(logged->start_cycle),
                                  .end_cycle = llround(logged->end_cycle)};
        g_array_append_val(trace->tasks, task);
    }
    g_array_sort(trace->tasks, compare_tasks);
    for (guint i = 0; i < trace->tasks->len && !*trace->kernel; i++)
        if (g_array_index(trace->tasks, struct trace_task, i).is_launch)
            trace->kernel = g_array_index(trace->tasks, struct trace_task, i).name;
    g_array_set_size(trace->tasks, MIN(trace->tasks->len, TRACE_MAX_TASKS));
    trace->unlisted_tasks = MAX((int64_t)(log->launches + log->copies) - trace->tasks->len, 0);
}

/* Files of one name in two folders are told apart by their figures, never by the folders. */
static int compare_lines(const void *first, const void *second)
{
    const struct trace_line *a = first, *b = second;
    int order = strcmp(a->file, b->file) ?: compare_numbers(a->line, b->line);
    order = order ?: strcmp(a->instruction, b->instruction);
    order = order ?: compare_numbers(a->count, b->count);
    order = order ?: compare_numbers(a->cycles, b->cycles);
    return order ?: compare_numbers(a->stall_cycles, b->stall_cycles);
}

static void add_profile(struct trace *trace, const struct profile *profile, const char *folder)
{
    trace->cycles = llround(profile->cycles);
    trace->instructions = (int64_t)profile->instructions;
    for (int pipe = 0; pipe < PIPE_ALL; pipe++)
        if (profile->pipes >> pipe & 1)
            trace->busy_permille[pipe] = llround(profile->busy[pipe] * 1000);

    for (guint i = 0; i < profile->lines->len; i++) {
        const struct line_profile *costs = &g_array_index(profile->lines, struct line_profile, i);
        g_autofree char *file = source_name(costs->site->file, folder);
        struct trace_line line = {.file = keep(trace, file),
                                  .instruction = keep(trace, costs->site->name),
                                  .line = costs->site->line,
                                  .count = (int64_t)costs->count,
                                  .cycles = llround(costs->cycles),
                                  .stall_cycles = llround(costs->stall_cycles)};
        g_array_append_val(trace->lines, line);
    }
    g_array_sort(trace->lines, compare_lines);
}

struct trace *trace_create(const struct device *device, const struct run_log *log,
                           const char *folder)
{
    struct trace *trace = trace_create_empty();
    trace->device = keep(trace, device->name);
    for (char **setting = device->settings; setting && *setting; setting++)
        g_ptr_array_add(trace->settings, keep(trace, *setting));
    add_tasks(trace, log);
    if (log->profile)
        add_profile(trace, log->profile, folder);
    return trace;
}

void trace_add_output(struct trace *trace, const char *name, const struct shape *shape,
                      uint64_t digest)
{
    struct trace_output output = {keep(trace, name), *shape, digest};
    g_array_append_val(trace->outputs, output);
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    g_ptr_array_unref(trace->settings);
    g_array_unref(trace->outputs);
    g_array_unref(trace->tasks);
    g_array_unref(trace->lines);
    g_string_chunk_free(trace->texts);
    g_free(trace);
}

uint64_t trace_digest(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}
