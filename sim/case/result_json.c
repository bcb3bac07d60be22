#include "sim/case/explanation_json.h"
#include "sim/case/result.h"

#include <inttypes.h>
#include <math.h>

static json_t *pipes_json(const struct profile *profile)
{
    json_t *pipes = json_object();
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        if (profile->pipes >> pipe & 1)
            json_object_set_new(pipes, pipe_name(pipe),
                                json_pack("{sf}", "busy", four_places(profile->busy[pipe])));
    return pipes;
}

static json_t *lines_json(const struct case_result *result)
{
    json_t *list = json_array();
    const GArray *lines = result->log.profile->lines;
    for (guint i = 0; i < lines->len; i++) {
        const struct line_profile *line = &g_array_index(lines, struct line_profile, i);
        json_t *object = site_json(result->spec, line->site);
        json_object_update_new(
            object, json_pack("{so sI sI sI}", "instruction", json_text(line->site->name), "count",
                              (json_int_t)line->count, "cycles", llround(line->cycles),
                              "stall_cycles", llround(line->stall_cycles)));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *outputs_json(const GArray *outputs)
{
    json_t *map = json_object();
    for (guint i = 0; i < outputs->len; i++) {
        const struct output_result *output = &g_array_index(outputs, struct output_result, i);
        json_t *object = json_pack("{so sI}", "digest", json_sprintf("%016" PRIx64, output->digest),
                                   "mismatches", (json_int_t)output->mismatches);
        if (output->unwritten)
            json_object_set_new(object, "unwritten", json_integer(output->unwritten));
        json_object_set_new(map, output->argument->name, object);
    }
    return map;
}

static json_t *diagnostic_json(const struct case_file *spec, const struct diagnostic *diagnostic)
{
    json_t *object = json_pack("{ss ss}", "code", fault_code_name(diagnostic->code), "severity",
                               severity_name(diagnostic->severity));
    json_object_update_new(object, site_json(spec, diagnostic->at.site));
    json_t *other = diagnostic->other.site ? site_json(spec, diagnostic->other.site) : NULL;
    json_object_update_new(
        object, json_pack("{so so* so* so* so* sI}", "message", json_text(diagnostic->message),
                          "other", other, "other_message", json_text(diagnostic->other_message),
                          "detail", json_text(diagnostic->detail), "mend",
                          json_text(diagnostic->mend), "count", (json_int_t)diagnostic->count));
    return object;
}

json_t *result_json(const struct case_result *result)
{
    json_t *diagnostics = json_array();
    for (size_t i = 0; i < diagnostics_count(&result->log.diagnostics); i++)
        json_array_append_new(
            diagnostics,
            diagnostic_json(result->spec, diagnostics_at(&result->log.diagnostics, i)));
    json_t *object =
        json_pack("{ss so sI sf sI so so so so}", "status", result_status_name(result), "device",
                  json_text(result->spec->device->name), "cycles",
                  (json_int_t)result_cycles(result), "time_us", four_places(result_time_us(result)),
                  "instructions", (json_int_t)result->log.profile->instructions, "pipes",
                  pipes_json(result->log.profile), "lines", lines_json(result), "outputs",
                  outputs_json(result->outputs), "diagnostics", diagnostics);
    if (result->explanation)
        json_object_update_new(object, explanation_json(result));
    if (result->needed_values)
        json_object_set_new(object, "needed_values", json_true());
    return object;
}
