#include "sim/case/explanation_json.h"

/* With the name of what the line issues; null if there is no line. */
static json_t *named_site_json(const struct case_file *spec, const struct site *site)
{
    if (!site)
        return json_null();
    json_t *object = site_json(spec, site);
    json_object_set_new(object, "instruction", json_text(site->name));
    return object;
}

static json_t *site_and_cycles(const struct case_file *spec, const struct site *site, double cycles)
{
    json_t *object = site ? named_site_json(spec, site) : site_json(spec, NULL);
    json_object_set_new(object, "cycles", json_integer(llround(cycles)));
    return object;
}

static json_t *list_json(const struct case_result *result, GArray *entries,
                         json_t *(*describe)(const struct case_result *result, const void *entry))
{
    json_t *list = json_array();
    for (guint i = 0; i < entries->len; i++) {
        json_t *item =
            describe(result, entries->data + (size_t)i * g_array_get_element_size(entries));
        if (item)
            json_array_append_new(list, item);
    }
    return list;
}

static json_t *advice_json(const struct case_result *result, const void *entry)
{
    const struct advice *advice = entry;
    json_t *object = json_pack("{ss}", "kind", advice_kind_name(advice->kind));
    json_object_update_new(object, site_json(result->spec, advice->site));
    json_object_update_new(
        object, json_pack("{so so sI sf}", "cause", json_text(advice->cause), "mend",
                          json_text(advice->mend), "gain_cycles", llround(advice->gain_cycles),
                          "gain", four_places(advice->gain_cycles / result->explanation->cycles)));
    return object;
}

static json_t *path_json(const struct case_result *result, const void *entry)
{
    const struct path_line *line = entry;
    return site_and_cycles(result->spec, line->site, line->cycles);
}

static json_t *stall_json(const struct case_result *result, const void *entry)
{
    const struct stall *stall = entry;
    json_t *object = site_and_cycles(result->spec, stall->site, stall->cycles);
    json_object_set_new(object, "through", named_site_json(result->spec, stall->through));
    json_object_set_new(object, "on", named_site_json(result->spec, stall->on));
    return object;
}

static json_t *needless_json(const struct case_result *result, const void *entry)
{
    return named_site_json(result->spec, ((const struct needless_sync *)entry)->site);
}

static json_t *conflict_json(const struct case_result *result, const void *entry)
{
    const struct line_profile *line = entry;
    return line->conflict_cycles > 0
               ? site_and_cycles(result->spec, line->site, line->conflict_cycles)
               : NULL;
}

static json_t *roofline_json(const struct roofline *roofline)
{
    return json_pack("{ss sI sI sf sf sf}", "pipe", pipe_name(roofline->pipe), "operations",
                     llround(roofline->operations), "bytes", llround(roofline->bytes),
                     "peak_operations_per_cycle", four_places(roofline->peak_operations_per_cycle),
                     "l2_bytes_per_cycle", four_places(roofline->l2_bytes_per_cycle),
                     "hbm_bytes_per_cycle", four_places(roofline->hbm_bytes_per_cycle));
}

static json_t *memory_json(const struct case_result *result)
{
    const struct traffic_counts *traffic = &result->log.profile->traffic;
    return json_pack("{sf sI sI sI}", "l2_hit_rate", four_places(result->explanation->l2_hit_rate),
                     "read_bytes", (json_int_t)traffic->read_bytes, "written_bytes",
                     (json_int_t)traffic->written_bytes, "hbm_bytes",
                     (json_int_t)traffic->hbm_bytes);
}

static json_t *balance_json(const struct balance *balance)
{
    return json_pack("{si si sI sI sI}", "cores_used", balance->cores_used, "cores", balance->cores,
                     "least_cycles", llround(balance->least_cycles), "mean_cycles",
                     llround(balance->mean_cycles), "most_cycles", llround(balance->most_cycles));
}

static json_t *sample_json(const struct sample *sample)
{
    return json_pack("{sI sI sI sI sb}", "launch", (json_int_t)sample->launch, "block",
                     (json_int_t)sample->block, "records", (json_int_t)sample->records,
                     "studied_records", (json_int_t)sample->studied_records, "typical",
                     sample->is_typical);
}

json_t *explanation_json(const struct case_result *result)
{
    const struct explanation *explanation = result->explanation;
    const struct bound *bound = &explanation->bound;
    json_t *object = json_object();
    json_object_set_new(object, "bound",
                        json_pack("{ss ss sf sf}", "kind", bound->is_memory ? "memory" : "pipe",
                                  "name", bound_name(bound), "share", four_places(bound->share),
                                  "most_share", four_places(bound->most_share)));
    json_object_set_new(object, "advice", list_json(result, explanation->advice, advice_json));
    json_object_set_new(object, "critical_path",
                        list_json(result, explanation->critical_path, path_json));
    json_object_set_new(object, "stalls", list_json(result, explanation->stalls, stall_json));
    json_object_set_new(object, "sync",
                        json_pack("{sI so}", "perfect_cycles",
                                  llround(explanation->perfect_sync_cycles), "needless",
                                  list_json(result, explanation->needless, needless_json)));
    json_object_set_new(object, "bank_conflicts",
                        json_pack("{sI so}", "cycles", llround(explanation->conflict_cycles),
                                  "lines",
                                  list_json(result, result->log.profile->lines, conflict_json)));
    json_object_set_new(object, "memory", memory_json(result));
    json_object_set_new(object, "balance", balance_json(&explanation->balance));
    json_object_set_new(object, "roofline", roofline_json(&explanation->roofline));
    json_object_set_new(object, "studied", sample_json(&explanation->sample));
    return object;
}
