#include "sim/case/result.h"

#include <inttypes.h>
#include <math.h>

void result_free(struct case_result *result)
{
    for (guint i = 0; i < result->outputs->len; i++)
        g_free(g_array_index(result->outputs, struct output_result, i).comparison);
    g_array_unref(result->outputs);
    diagnostics_clear(&result->log.diagnostics);
    g_clear_pointer(&result->log.profile, profile_destroy);
    g_clear_pointer(&result->log.tasks, g_array_unref);
    explanation_free(result->explanation);
    g_free(result);
}

int64_t result_cycles(const struct case_result *result)
{
    return llround(result->log.profile->cycles);
}

double result_time_us(const struct case_result *result)
{
    const struct profile *profile = result->log.profile;
    return (profile->end_cycle - profile->start_cycle) / result->spec->device->clock_mhz;
}

const char *result_status_name(const struct case_result *result)
{
    static const char *const names[] = {"pass", "mismatch", "fault"};
    return names[result->status];
}

const char *result_ending(const struct case_result *result)
{
    const struct diagnostic *error = diagnostics_first_error(&result->log.diagnostics);
    return error ? fault_code_name(error->code) : result_status_name(result);
}

struct trace *result_trace(const struct case_result *result)
{
    struct trace *trace = trace_create(result->spec->device, &result->log, result->spec->folder);
    for (guint i = 0; i < result->outputs->len; i++) {
        const struct output_result *output =
            &g_array_index(result->outputs, struct output_result, i);
        trace_add_output(trace, output->argument->name, &output->argument->shape, output->digest);
    }
    return trace;
}

static void describe_mismatch(GString *text, const struct output_result *output)
{
    const struct case_argument *argument = output->argument;
    g_string_append_printf(text, "%s:%d: mismatch in `%s`: ", argument->key->file,
                           argument->key->line, argument->name);
    if (output->unwritten)
        g_string_append_printf(text, "%" PRId64 " of %" PRId64 " elements were never written\n",
                               output->unwritten, shape_elements(&argument->shape));
    if (output->comparison && output->comparison->mismatches)
        g_string_append_printf(text, "%s%s\n", output->unwritten ? "With those as zeros, " : "",
                               output->comparison->text);
}

void result_describe_problems(GString *text, const struct case_result *result, bool colour)
{
    diagnostics_describe(text, &result->log.diagnostics, 0, colour);
    for (guint i = 0; i < result->outputs->len; i++)
        if (g_array_index(result->outputs, struct output_result, i).mismatches)
            describe_mismatch(text, &g_array_index(result->outputs, struct output_result, i));
}
