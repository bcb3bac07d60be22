/* Writes a trace with each fact on a line of its own, so that a change shows well in a diff. */
#include "memory/dtype.h"
#include "sim/files/output.h"
#include "sim/trace/trace.h"

#include <inttypes.h>

static void append_text(GString *text, const char *before, const char *value)
{
    yaml_append_string(g_string_append(text, before), value);
}

static void append_number(GString *text, const char *before, int64_t value)
{
    g_string_append_printf(text, "%s%" PRId64, before, value);
}

static void append_pipes(GString *text, const struct trace *trace)
{
    const char *heading = "\npipes:";
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        int64_t busy = trace->busy_permille[pipe];
        if (busy < 0)
            continue;
        g_string_append_printf(text, "%s\n  %s: {busy: %" PRId64 ".%03" PRId64 "}", heading,
                               pipe_name(pipe), busy / 1000, busy % 1000);
        heading = "";
    }
}

static void append_output(GString *text, const struct trace_output *output)
{
    append_text(text, "\n  ", output->name);
    append_text(text, ": {dtype: ", dtype_name(output->shape.dtype));
    shape_append_extents(g_string_append(text, ", shape: "), &output->shape);
    g_string_append_printf(text, ", digest: \"%016" PRIx64 "\"}", output->digest);
}

static void append_task(GString *text, const struct trace_task *task)
{
    append_text(text, task->is_launch ? "\n  - {launch: " : "\n  - {copy: ", task->name);
    if (task->stream == HOST_STREAM)
        g_string_append(text, ", stream: host");
    else
        append_number(text, ", stream: ", task->stream);
    append_number(text, task->is_launch ? ", blocks: " : ", bytes: ", task->amount);
    append_number(text, ", start: ", task->start_cycle);
    append_number(text, ", end: ", task->end_cycle);
    g_string_append_c(text, '}');
}

static void append_line(GString *text, const struct trace_line *line)
{
    append_text(text, "\n  - {file: ", line->file);
    append_number(text, ", line: ", line->line);
    append_text(text, ", instruction: ", line->instruction);
    append_number(text, ", count: ", line->count);
    append_number(text, ", cycles: ", line->cycles);
    append_number(text, ", stall_cycles: ", line->stall_cycles);
    g_string_append_c(text, '}');
}

void trace_format(GString *text, const struct trace *trace)
{
    append_number(text, "# A ptosim trace. `ptosim diff` compares two.\nversion: ", TRACE_VERSION);
    append_text(text, "\ndevice: ", trace->device);
    for (guint i = 0; i < trace->settings->len; i++)
        append_text(text, i ? "\n  - " : "\nsettings:\n  - ", trace->settings->pdata[i]);
    append_text(text, "\nkernel: ", trace->kernel);
    append_number(text, "\ncycles: ", trace->cycles);
    append_number(text, "\ninstructions: ", trace->instructions);
    append_pipes(text, trace);
    for (guint i = 0; i < trace->outputs->len; i++)
        append_output(g_string_append(text, i ? "" : "\noutputs:"),
                      &g_array_index(trace->outputs, struct trace_output, i));
    for (guint i = 0; i < trace->tasks->len; i++)
        append_task(g_string_append(text, i ? "" : "\ntasks:"),
                    &g_array_index(trace->tasks, struct trace_task, i));
    if (trace->unlisted_tasks)
        append_number(text, "\nunlisted_tasks: ", trace->unlisted_tasks);
    for (guint i = 0; i < trace->lines->len; i++)
        append_line(g_string_append(text, i ? "" : "\nlines:"),
                    &g_array_index(trace->lines, struct trace_line, i));
    g_string_append_c(text, '\n');
}

bool trace_commit(const struct trace *trace, struct output *output, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    trace_format(text, trace);
    fputs(text->str, output_stream(output));
    return output_commit(output, error);
}

bool trace_save(const struct trace *trace, const char *path, GError **error)
{
    struct output *output = output_open(path, error);
    return output && trace_commit(trace, output, error);
}
