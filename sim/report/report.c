#include "sim/report/report.h"

#include "sim/explain/explanation.h"
#include "sim/report/focus.h"
#include "sim/report/page.h"
#include "sim/report/tracks.h"

#include <math.h>

enum { MAX_DIAGNOSTICS = 100, MAX_PATH_STEPS = 30000 };

struct report {
    struct sites sites;
    struct tracks *tracks;
    struct focus *focus;
    bool checked;
};

struct report *report_create(const struct device *device, int64_t focus_block,
                             struct machine_options *options)
{
    struct report *report = g_new(struct report, 1);
    sites_init(&report->sites);
    report->tracks = tracks_create(device, focus_block, &report->sites, &options->probes);
    report->focus = focus_create(focus_block, !options->timing_only, &options->probes);
    report->checked = !options->no_check;
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    focus_free(report->focus);
    tracks_free(report->tracks);
    sites_clear(&report->sites);
    g_free(report);
}

/* Evaluates `expression` for each `item` of a GArray, and makes a JSON list of the values. */
#define LIST_OF(array, type, expression) \
    ({ \
        json_t *list_ = json_array(); \
        for (guint index_ = 0; index_ < (array)->len; index_++) { \
            const type *item = &g_array_index(array, type, index_); \
            json_array_append_new(list_, expression); \
        } \
        list_; \
    })

/* ---- What is wrong ---- */

static json_t *party_json(struct sites *sites, const struct party *party, const char *message)
{
    return json_pack("{si sI si si so}", "site", site_number(sites, party->site), "block",
                     (json_int_t)party->block, "lane", party->lane, "position", party->position,
                     "message", json_text(message ?: ""));
}

static json_t *diagnostic_json(struct sites *sites, const struct diagnostic *diagnostic)
{
    json_t *parties = json_pack("[o]", party_json(sites, &diagnostic->at, diagnostic->message));
    if (diagnostic->other.site)
        json_array_append_new(parties,
                              party_json(sites, &diagnostic->other, diagnostic->other_message));
    const struct overlap *bytes = &diagnostic->bytes;
    json_t *place = bytes->bytes && diagnostic->space != SPACE_GM
                        ? json_pack("{si sI sI}", "buffer", diagnostic->space, "first",
                                    (json_int_t)bytes->first, "last", (json_int_t)bytes->last)
                        : NULL;
    return json_pack("{ss ss sI so so* so* so*}", "code", fault_code_name(diagnostic->code),
                     "severity", severity_name(diagnostic->severity), "count",
                     (json_int_t)diagnostic->count, "parties", parties, "detail",
                     json_text(diagnostic->detail), "mend", json_text(diagnostic->mend), "bytes",
                     place);
}

static json_t *diagnostics_json(struct sites *sites, const struct diagnostics *diagnostics)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(diagnostics_count(diagnostics), MAX_DIAGNOSTICS); i++)
        json_array_append_new(list, diagnostic_json(sites, diagnostics_at(diagnostics, i)));
    return list;
}

static json_t *map_json(const pto_mismatch_map *map, const struct shape *shape)
{
    json_t *wrong = json_array();
    for (int cell = 0; cell < map->rows * map->cols; cell++)
        json_array_append_new(wrong, json_integer(map->wrong[cell / map->cols][cell % map->cols]));
    return json_pack("{sI sI sI sI so}", "rows", (json_int_t)case_rows(shape), "cols",
                     (json_int_t)case_cols(shape), "cellRows", (json_int_t)map->cell_rows,
                     "cellCols", (json_int_t)map->cell_cols, "wrong", wrong);
}

static json_t *output_json(const struct output_result *output)
{
    const struct shape *shape = &output->argument->shape;
    const pto_comparison *comparison = output->comparison;
    bool differs = comparison && comparison->mismatches;
    g_autofree char *described = shape_describe(shape);
    return json_pack("{so ss sI sI sI sb so* so*}", "name", json_text(output->argument->name),
                     "shape", described, "elements", (json_int_t)shape_elements(shape),
                     "mismatches", (json_int_t)output->mismatches, "unwritten",
                     (json_int_t)output->unwritten, "compared", comparison != NULL, "text",
                     differs ? json_text(comparison->text) : NULL, "map",
                     differs ? map_json(&comparison->map, shape) : NULL);
}

/* ---- Where the time went ---- */

static json_t *pipes_json(const struct profile *profile)
{
    json_t *list = json_array();
    for (const pto_pipe *pipe = pipes_by_flow; pipe < pipes_by_flow + PIPE_ALL; pipe++)
        if (profile->pipes >> *pipe & 1)
            json_array_append_new(
                list, json_pack("{ss sf}", "pipe", pipe_name(*pipe), "busy", profile->busy[*pipe]));
    return list;
}

static json_t *line_json(struct sites *sites, const struct line_profile *line)
{
    return json_pack("{si ss sI sf sf sf}", "site", site_number(sites, line->site), "pipe",
                     pipe_name(line->pipe), "count", (json_int_t)line->count, "cycles",
                     line->cycles, "stalled", line->stall_cycles, "conflicts",
                     line->conflict_cycles);
}

static json_t *task_json(const struct logged_task *task)
{
    return json_pack("{so si si sf sf}", "name", json_text(task->site->name), "line",
                     task->site->line, "stream", task->stream, "start", task->start_cycle, "end",
                     task->end_cycle);
}

static json_t *advice_json(struct sites *sites, const struct advice *advice)
{
    return json_pack("{si so so sf}", "site", site_number(sites, advice->site), "cause",
                     json_text(advice->cause), "mend", json_text(advice->mend), "gain",
                     advice->gain_cycles);
}

static json_t *stall_json(struct sites *sites, const struct stall *stall)
{
    int site = site_number(sites, stall->site), through = site_number(sites, stall->through);
    return json_pack("{si si si sf}", "site", site, "through", through, "on",
                     site_number(sites, stall->on), "cycles", stall->cycles);
}

static json_t *path_json(const struct tracks *tracks, const GArray *steps)
{
    json_t *list = json_array();
    for (guint i = 0; i < MIN(steps->len, MAX_PATH_STEPS); i++) {
        const struct path_step *step = &g_array_index(steps, struct path_step, i);
        json_array_append_new(list, json_pack("[iff]", tracks_find(tracks, step->launch, step->id),
                                              round(step->span.start_cycle * 10) / 10,
                                              round(step->span.end_cycle * 10) / 10));
    }
    return list;
}

static json_t *roofline_json(const struct roofline *roof)
{
    return json_pack("{ss sf sf sf sf sf sf}", "pipe", pipe_name(roof->pipe), "operations",
                     roof->operations, "bytes", roof->bytes, "hbmBytes", roof->hbm_bytes, "peak",
                     roof->peak_operations_per_cycle, "l2Rate", roof->l2_bytes_per_cycle, "hbmRate",
                     roof->hbm_bytes_per_cycle);
}

static json_t *findings_json(struct report *report, const struct explanation *explanation)
{
    struct sites *sites = &report->sites;
    const struct bound *bound = &explanation->bound;
    json_t *advice = LIST_OF(explanation->advice, struct advice, advice_json(sites, item));
    json_t *stalls = LIST_OF(explanation->stalls, struct stall, stall_json(sites, item));
    json_t *needless = LIST_OF(explanation->needless, struct needless_sync,
                               json_integer(site_number(sites, item->site)));
    json_t *path_lines = LIST_OF(
        explanation->critical_path, struct path_line,
        json_pack("{si sf}", "site", site_number(sites, item->site), "cycles", item->cycles));
    return json_pack("{s{ss ss sf} so* sf sf so so so so so}", "bound", "name", bound_name(bound),
                     "role", bound_role(bound), "share", bound->share, "roofline",
                     roofline_json(&explanation->roofline), "l2HitRate", explanation->l2_hit_rate,
                     "perfectSyncCycles", explanation->perfect_sync_cycles, "advice", advice,
                     "stalls", stalls, "needless", needless, "pathLines", path_lines, "path",
                     path_json(report->tracks, explanation->path_steps));
}

static json_t *summary_json(const struct report *report, const struct case_result *result)
{
    const struct device *device = result->spec->device;
    const struct run_log *log = &result->log;
    return json_pack("{ss so so sf sI si sI sf sI sI sb sb sb so so so}", "status",
                     result_status_name(result), "kernel", json_text(result->kernel), "device",
                     json_text(device->name), "clockMhz", device->clock_mhz, "blocks",
                     (json_int_t)result->blocks, "launches", result->spec->launches->len, "cycles",
                     (json_int_t)result_cycles(result), "timeUs", result_time_us(result),
                     "instructions", (json_int_t)log->profile->instructions, "diagnosticCount",
                     (json_int_t)diagnostics_count(&log->diagnostics), "stopped", log->stopped,
                     "timingOnly", result->timing_only, "checked", report->checked, "pipes",
                     pipes_json(log->profile), "outputs",
                     LIST_OF(result->outputs, struct output_result, output_json(item)), "tasks",
                     LIST_OF(log->tasks, struct logged_task, task_json(item)));
}

void report_write(struct report *report, const struct case_result *result, FILE *stream)
{
    struct sites *sites = &report->sites;
    g_autoptr(json_t) page = summary_json(report, result);
    json_object_set_new(page, "diagnostics", diagnostics_json(sites, &result->log.diagnostics));
    json_object_set_new(
        page, "lines",
        LIST_OF(result->log.profile->lines, struct line_profile, line_json(sites, item)));
    if (result->explanation)
        json_object_set_new(page, "explanation", findings_json(report, result->explanation));
    json_object_set_new(page, "focus", focus_json(report->focus, result->spec->device, sites));
    json_object_set_new(page, "timeline", tracks_json(report->tracks));
    sites_describe(sites, result->spec->folder, page);

    g_autoptr(GString) rows = g_string_new(NULL);
    tracks_append_rows(report->tracks, rows);
    page_write(stream, "run", page, rows->str);
}
