/* Losses in the memory system: rows that waste its lines, and lines that are fetched again. */
#include "sim/explain/advise.h"

#include <inttypes.h>

/* A transfer that took this much longer than it would alone was waiting for its share. */
#define CONTENDED_RATIO 1.1

/* What a transfer would be after a mend. */
struct mended {
    double hit_cycles, missed_share;
};

static struct mended as_it_is(const struct step *step)
{
    return (struct mended){step->least_busy_cycles, step->missed_share};
}

/* Of the work of the busiest channel. */
static double share_left(const struct profile *profile, const struct side_effects *effects)
{
    double before = 0, after = 0;
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++) {
        double cycles = profile->channel_cycles[channel];
        before = MAX(before, cycles);
        after = MAX(after, cycles * (1 - effects->saved_share[channel]));
    }
    return before > 0 ? after / before : 1;
}

static void retime(const struct study *study, struct plan *plan, int index, struct mended mended,
                   double load_share)
{
    const struct device *device = study->device;
    const struct step *step = &study->graph.steps[index];
    struct duration *duration = &plan->durations[index];
    double was_alone =
        transfer_alone_cycles(device, step, step->least_busy_cycles, step->missed_share);
    double alone = transfer_alone_cycles(device, step, mended.hit_cycles, mended.missed_share);
    double shared = duration->busy_cycles > CONTENDED_RATIO * was_alone
                        ? duration->busy_cycles * load_share
                        : duration->busy_cycles - was_alone + alone;
    duration->busy_cycles = (float)MAX(alone, shared);
    double hit_share = share_saved(mended.missed_share, step->missed_share);
    duration->latency_cycles -=
        (float)MIN(duration->latency_cycles, device->figures.hbm.latency_cycles * hit_share);
}

/* ---- Rows ---- */

static bool has_short_rows(const struct device *device, const struct step *step)
{
    return !step->is_located && step->bulk.row_bytes < step->bulk.bytes &&
           step->bulk.row_bytes < (uint64_t)device->figures.l2.line_bytes;
}

/* The part of HBM's traffic that misaligned rows add: they do so only where they miss. */
static double split_hbm_share(const struct profile *profile)
{
    double bytes = 0;
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct traffic_counts *traffic =
            &g_array_index(profile->lines, struct line_profile, i).traffic;
        if (traffic->l2_misses)
            bytes += (double)traffic->split_bytes;
    }
    return bytes > 0 ? MIN(1, bytes / (double)profile->traffic.hbm_bytes) : 0;
}

static char *describe_padding(const struct l2_figures *l2)
{
    return g_strdup_printf("pad the tensors' rows, and cut their tiles, at multiples of %" PRId64
                           " bytes",
                           l2->row_alignment_bytes);
}

/* The gain is that of whole lines everywhere, so the mend asks for alignment too if any lack it. */
static struct advice short_rows_advice(const struct study *study, const struct step *step)
{
    const struct l2_figures *l2 = &study->device->figures.l2;
    g_autofree char *padding = describe_padding(l2);
    bool is_misaligned = study->profile->traffic.split_bytes > 0;
    return (struct advice){ADVICE_SHORT_ROWS, step->site,
                           g_strdup_printf("%s moves rows of only %" PRIu64
                                           " bytes, and each costs as much as a whole line of L2",
                                           step->site->name, step->bulk.row_bytes),
                           g_strdup_printf("widen the tiles to rows of %" PRId64
                                           " bytes%s%s; or store the tensors tile by tile",
                                           l2->line_bytes, is_misaligned ? ", and " : "",
                                           is_misaligned ? padding : "")};
}

static struct advice row_advice(const struct study *study, const struct step *step)
{
    if (has_short_rows(study->device, step))
        return short_rows_advice(study, step);
    return (struct advice){
        ADVICE_MISALIGNED_ROWS, step->site,
        g_strdup_printf("the rows of %s are misaligned: they straddle lines of L2, which adds "
                        "%.0f%% to its traffic",
                        step->site->name, 100 * step->split_bytes / (double)step->bulk.bytes),
        describe_padding(&study->device->figures.l2)};
}

static double wasted_bytes(const struct device *device, const struct step *step)
{
    if (!step_is_transfer(step) || step->is_located || step->bulk.bytes == 0)
        return 0;
    double rows = (double)step->bulk.bytes / (double)step->bulk.row_bytes;
    double unfilled = rows * (double)device->figures.l2.line_bytes - (double)step->bulk.bytes;
    return step->split_bytes + (has_short_rows(device, step) ? unfilled : 0);
}

static struct mended with_whole_lines(const struct study *study, const struct step *step)
{
    const struct device *device = study->device;
    struct mended mended = as_it_is(step);
    if (wasted_bytes(device, step) == 0)
        return mended;
    const struct path_figures *path = path_figures(&device->figures, step->unit);
    double row_cycles =
        path->row_cycles * (double)step->bulk.bytes / (double)device->figures.l2.line_bytes;
    double payload_cycles = MAX(transfer_payload_cycles(device, step), row_cycles);
    mended.hit_cycles = MIN(mended.hit_cycles, path->start_cycles + payload_cycles);
    /* What it hits now, a neighbour has fetched; with whole lines it has to fetch that itself. */
    const struct traffic_counts *traffic = &study->profile->traffic;
    if (!step->bulk.is_write)
        mended.missed_share =
            MIN(1, (double)traffic->l2_misses * (double)device->figures.l2.line_bytes /
                       (double)traffic->read_bytes);
    return mended;
}

void advise_on_rows(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    g_autofree double *wasted = g_new0(double, graph->line_count);
    for (int i = 0; i < graph->count; i++)
        wasted[graph->links[i].line] += wasted_bytes(study->device, &graph->steps[i]);
    int worst = graph_worst_line(graph, wasted);
    if (worst < 0)
        return;

    const struct traffic_counts *traffic = &study->profile->traffic;
    struct side_effects effects = study_whole_lines(study);
    effects.saved_share[CHANNEL_HBM] =
        MAX(split_hbm_share(study->profile),
            share_saved((double)(traffic->read_bytes + traffic->written_bytes),
                        (double)traffic->hbm_bytes));
    double load_share = share_left(study->profile, &effects);
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    const struct step *example = NULL;
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        if (step_is_transfer(step))
            retime(study, &plan, i, with_whole_lines(study, step), load_share);
        if (!example && graph->links[i].line == worst && wasted_bytes(study->device, step) > 0)
            example = step;
    }
    double cycles = study_try(study, &plan, &effects);
    if (is_worth_advice(study, cycles))
        offer(explanation, study, row_advice(study, example), cycles);
}

/* ---- Reuse ---- */

static double sum_bytes(GHashTable *table)
{
    double total = 0;
    GHashTableIter tensors;
    g_hash_table_iter_init(&tensors, table);
    for (void *bytes; g_hash_table_iter_next(&tensors, NULL, &bytes);)
        total += (double)GPOINTER_TO_SIZE(bytes);
    return total;
}

static const struct site *line_with_most_misses(const struct profile *profile)
{
    const struct line_profile *lines = (const struct line_profile *)profile->lines->data;
    const struct line_profile *most = lines;
    for (const struct line_profile *line = lines; line < lines + profile->lines->len; line++)
        most = line->traffic.l2_misses > most->traffic.l2_misses ? line : most;
    return most->site;
}

static struct advice reuse_advice(const struct study *study, double fetched_bytes, double own_bytes)
{
    g_autofree char *own = describe_bytes((uint64_t)own_bytes);
    g_autofree char *l2 = describe_bytes((uint64_t)study->device->figures.l2.bytes);
    return (struct advice){
        ADVICE_L2_REUSE, line_with_most_misses(study->profile),
        g_strdup_printf("L2 loses lines before they are read again, so %s of tensors come from HBM "
                        "%.1f times over",
                        own, fetched_bytes / own_bytes),
        g_strdup_printf("finish with a part that fits in L2 (%s) before going on to the next", l2)};
}

/* Had each tensor gone through HBM only once. */
void advise_on_reuse(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    const struct traffic_counts *traffic = &study->profile->traffic;
    double fetched_bytes =
        (double)traffic->l2_misses * (double)study->device->figures.l2.line_bytes;
    double own_bytes = sum_bytes(graph->tape->tensors_read);
    if (own_bytes == 0 || fetched_bytes * (1 - LEAST_GAIN) <= own_bytes ||
        own_bytes + (double)traffic->written_bytes < (double)study->device->figures.l2.bytes / 2)
        return;

    struct side_effects effects = {0};
    double written_back_bytes =
        MIN((double)traffic->hbm_bytes - fetched_bytes, sum_bytes(graph->tape->tensors_written));
    effects.saved_share[CHANNEL_HBM] =
        share_saved(own_bytes + written_back_bytes, (double)traffic->hbm_bytes);
    double load_share = share_left(study->profile, &effects);
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    for (int i = 0; i < graph->count; i++) {
        struct mended mended = as_it_is(&graph->steps[i]);
        mended.missed_share *= own_bytes / fetched_bytes;
        if (step_is_transfer(&graph->steps[i]))
            retime(study, &plan, i, mended, load_share);
    }
    double cycles = study_try(study, &plan, &effects);
    if (is_worth_advice(study, cycles))
        offer(explanation, study, reuse_advice(study, fetched_bytes, own_bytes), cycles);
}
