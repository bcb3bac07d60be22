#include "sim/explain/path.h"

/* ---- The critical path ---- */

/* When the step was on the path, on the simulated clock. Its issue is not part of that. */
static bool span_on_path(const struct study *study, int32_t moment, struct timed_span *span)
{
    const struct step *step = &study->graph.steps[moment_step(moment)];
    double free_cycle = step->start_cycle + step->busy_cycles;
    *span = moment_phase(moment) == PHASE_FREED
                ? (struct timed_span){step->start_cycle, free_cycle}
                : (struct timed_span){free_cycle, free_cycle + step->latency_cycles};
    return step_is_instruction(step) && moment_phase(moment) != PHASE_ISSUED;
}

static void add_path_steps(GArray *steps, const struct study *study)
{
    const struct replay *replay = &study->timed;
    guint first = steps->len;
    int later_step = NO_STEP;
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause) {
        const struct step *step = &study->graph.steps[moment_step(moment)];
        struct path_step entry = {study->launch->number,
                                  {(int32_t)study->graph.tape->block, step->lane, step->sequence},
                                  step->site};
        if (!span_on_path(study, moment, &entry.span))
            continue;
        if (moment_step(moment) == later_step)
            g_array_index(steps, struct path_step, steps->len - 1).span.start_cycle =
                entry.span.start_cycle;
        else
            g_array_append_val(steps, entry);
        later_step = moment_step(moment);
    }
    struct path_step *entries = (struct path_step *)steps->data;
    for (guint low = first, high = steps->len; low + 1 < high; low++, high--) {
        struct path_step swapped = entries[low];
        entries[low] = entries[high - 1];
        entries[high - 1] = swapped;
    }
}

void add_critical_path(struct explanation *explanation, const struct study *study)
{
    for (int line = 0; line < study->graph.line_count; line++) {
        struct path_line entry = {study->graph.lines[line].site,
                                  study->path_cycles[line] * study->scale};
        if (entry.cycles > 0)
            g_array_append_val(explanation->critical_path, entry);
    }
    add_path_steps(explanation->path_steps, study);
}

void add_lines_as_path(struct explanation *explanation, const struct profile *profile)
{
    const GArray *lines = profile->lines;
    double all_cycles = 0;
    for (guint i = 0; i < lines->len; i++)
        all_cycles += g_array_index(lines, struct line_profile, i).cycles;
    for (guint i = 0; i < lines->len; i++) {
        const struct line_profile *line = &g_array_index(lines, struct line_profile, i);
        struct path_line entry = {line->site, profile->cycles * line->cycles / MAX(1, all_cycles)};
        g_array_append_val(explanation->critical_path, entry);
    }
}

/* ---- Stalls ---- */

struct holdup find_holdup(const struct graph *graph, const struct replay *replay, int32_t moment)
{
    struct holdup holdup = {NO_STEP, NO_STEP};
    for (; moment != replay->start; moment = replay->moments[moment].cause) {
        int index = moment_step(moment);
        const struct step *step = &graph->steps[index];
        if (step_is_instruction(step)) {
            holdup.on = index;
            break;
        }
        bool waits_off_tape = step->kind == RECORD_WAIT && step->is_crossing &&
                              graph->links[index].awaited == NO_STEP &&
                              moment_phase(moment) == PHASE_FREED;
        bool held = step->kind != RECORD_SET && moment_phase(moment) == PHASE_ENDED;
        if (holdup.through == NO_STEP && (held || waits_off_tape))
            holdup.through = index;
        if (waits_off_tape)
            break;
    }
    return holdup;
}

/* A hold on the scalar pipe delays an instruction's issue, and one on its own pipe its start. */
static struct stall stall_of(const struct study *study, int index)
{
    const struct graph *graph = &study->graph;
    const struct replay *replay = &study->timed;
    struct holdup holdup = find_holdup(graph, replay, replay_start_of(replay, index));
    if (holdup.through == NO_STEP)
        holdup = find_holdup(graph, replay, replay->moments[moment_of(index, PHASE_ISSUED)].cause);
    struct stall stall = {graph->steps[index].site, .cycles = graph->steps[index].stall_cycles};
    if (holdup.through != NO_STEP) {
        stall.through = graph->steps[holdup.through].site;
        stall.on = holdup.on == NO_STEP ? NULL : graph->steps[holdup.on].site;
    }
    return stall;
}

static void add_to_like(GArray *stalls, struct stall stall)
{
    for (guint i = 0; i < stalls->len; i++) {
        struct stall *like = &g_array_index(stalls, struct stall, i);
        if (like->through == stall.through && like->on == stall.on) {
            like->cycles += stall.cycles;
            return;
        }
    }
    g_array_append_val(stalls, stall);
}

/* The line's stalls in the whole launch are shared out as those of the studied block are. */
static void share_out(GArray *stalls, const struct line_profile *line, const GArray *seen)
{
    if (!seen) {
        g_array_append_vals(stalls, &(struct stall){line->site, .cycles = line->stall_cycles}, 1);
        return;
    }
    double seen_cycles = 0;
    for (guint i = 0; i < seen->len; i++)
        seen_cycles += g_array_index(seen, struct stall, i).cycles;
    for (guint i = 0; i < seen->len; i++) {
        struct stall stall = g_array_index(seen, struct stall, i);
        stall.cycles *= line->stall_cycles / seen_cycles;
        g_array_append_val(stalls, stall);
    }
}

void add_stalls(struct explanation *explanation, const struct study *study)
{
    g_autoptr(GHashTable) by_site =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int i = 0; i < study->graph.count; i++) {
        const struct step *step = &study->graph.steps[i];
        if (!step_is_instruction(step) || step->stall_cycles <= 0)
            continue;
        struct stall stall = stall_of(study, i);
        if (!stall.through)
            continue;
        GArray *seen = g_hash_table_lookup(by_site, step->site);
        if (!seen)
            g_hash_table_insert(by_site, (void *)step->site,
                                seen = g_array_new(false, false, sizeof(struct stall)));
        add_to_like(seen, stall);
    }
    const GArray *lines = study->profile->lines;
    for (guint i = 0; i < lines->len; i++) {
        const struct line_profile *line = &g_array_index(lines, struct line_profile, i);
        if (line->stall_cycles > 0)
            share_out(explanation->stalls, line, g_hash_table_lookup(by_site, line->site));
    }
}
