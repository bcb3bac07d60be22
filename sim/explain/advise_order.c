/* Losses to waiting. Three mends go ever further: dropping what orders nothing, waiting only for
 * what is needed, and giving tiles twins so that less is needed. */
#include "sim/explain/advise.h"
#include "sim/explain/clocks.h"
#include "sim/explain/needless.h"
#include "sim/explain/path.h"

/* A mend that goes further is advised only if the further part is this share of its gain. */
#define LEAST_FURTHER_SHARE 0.25

enum { NAMED_LINES = 3 };

static const struct side_effects no_effects;

/* For each line, the cycles that it is blamed for, and the steps of the worst time. */
struct blame {
    double *cycles;
    struct incident {
        int held, on;
        double cycles;
    } * worst;
};

static struct blame blame_create(const struct graph *graph)
{
    return (struct blame){g_new0(double, graph->line_count),
                          g_new0(struct incident, graph->line_count)};
}

static void blame_clear(struct blame *blame)
{
    g_free(blame->cycles);
    g_free(blame->worst);
}

static void blame_add(struct blame *blame, int line, struct incident incident)
{
    blame->cycles[line] += incident.cycles;
    if (incident.cycles > blame->worst[line].cycles)
        blame->worst[line] = incident;
}

static bool must_follow(const struct graph *graph, const struct after *after, int step, int on)
{
    return lane_core(graph->steps[step].lane) != lane_core(graph->steps[on].lane) ||
           after[step].entry[step_pipe(&graph->steps[on])] >= graph->links[on].position;
}

/* Walks a replay's critical path for instructions that waited for one that `after` does not ask
 * for. It blames the wait or barrier between them or, if there is none, the instruction. */
static struct blame blame_waits(const struct graph *graph, const struct replay *replay,
                                const struct after *after, bool of_holds)
{
    struct blame blame = blame_create(graph);
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause) {
        int step = moment_step(moment);
        int32_t cause = replay->moments[moment].cause;
        if (!step_is_instruction(&graph->steps[step]) || moment_step(cause) == step)
            continue;
        struct holdup holdup = find_holdup(graph, replay, cause);
        bool has_culprit =
            of_holds
                ? holdup.through != NO_STEP && step_is_written_sync(&graph->steps[holdup.through])
                : holdup.through == NO_STEP && moment_phase(cause) == PHASE_ENDED;
        if (!has_culprit || holdup.on == NO_STEP || must_follow(graph, after, step, holdup.on))
            continue;
        const struct step *on = &graph->steps[holdup.on];
        blame_add(&blame, graph->links[of_holds ? holdup.through : step].line,
                  (struct incident){step, holdup.on, 1 + on->busy_cycles + on->latency_cycles});
    }
    return blame;
}

/* ---- Flags and barriers that order nothing ---- */

static double try_without(struct study *study, const bool *is_gone)
{
    const struct graph *graph = &study->graph;
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    bool drops = false;
    for (int i = 0; i < graph->count; i++)
        drops |= plan.durations[i].is_dropped =
            is_gone[graph->links[i].line] && step_is_written_sync(&graph->steps[i]);
    return drops ? study_try(study, &plan, &no_effects) : study->profile->cycles;
}

static void list_needless(GArray *needless, const struct graph *graph, const bool *is_gone)
{
    for (int line = 0; line < graph->line_count; line++)
        if (is_gone[line])
            g_array_append_vals(needless, &(struct needless_sync){graph->lines[line].site}, 1);
}

static const struct step *first_step_of(const struct graph *graph, int line)
{
    return &graph->steps[graph->lines[line].first_step];
}

static const char *name_of_hold(const struct step *step)
{
    return step->kind == RECORD_BARRIER_ALL ? "barrier on all pipes"
           : step->kind == RECORD_BARRIER   ? "barrier"
           : step->origin == SYNC_FLAG      ? "flag"
                                            : "event";
}

static char *list_others(const struct graph *graph, const bool *is_gone, int worst)
{
    GString *text = g_string_new("remove it");
    int count = 0;
    for (int line = 0; line < graph->line_count; line++) {
        if (!is_gone[line] || line == worst || ++count > NAMED_LINES)
            continue;
        g_autofree char *other = refer_to(graph->lines[line].site, graph->lines[worst].site);
        g_string_append_printf(text, "%s %s", count == 1 ? ", with" : ",", other);
    }
    if (count > NAMED_LINES)
        g_string_append_printf(text, " and %d more", count - NAMED_LINES);
    return g_string_free(text, false);
}

static struct advice needless_advice(const struct study *study, const bool *is_gone)
{
    const struct graph *graph = &study->graph;
    g_autofree double *held_cycles = g_new0(double, graph->line_count);
    for (int i = 0; i < graph->count; i++)
        if (is_gone[graph->links[i].line] && step_is_written_sync(&graph->steps[i]))
            held_cycles[graph->links[i].line] += 1 + graph->steps[i].stall_cycles;
    int worst = graph_worst_line(graph, held_cycles);
    return (struct advice){ADVICE_NEEDLESS_SYNC, graph->lines[worst].site,
                           g_strdup_printf("this %s orders nothing, and only holds work back",
                                           name_of_hold(first_step_of(graph, worst))),
                           list_others(graph, is_gone, worst)};
}

/* ---- Waits for more than is needed ---- */

static struct advice coarse_advice(const struct graph *graph, const struct blame *blame, int worst)
{
    const struct site *site = graph->lines[worst].site;
    const struct step *hold = first_step_of(graph, worst);
    g_autofree char *held = refer_to(graph->steps[blame->worst[worst].held].site, site);
    g_autofree char *on = refer_to(graph->steps[blame->worst[worst].on].site, site);
    const char *mend =
        hold->kind == RECORD_BARRIER_ALL
            ? "replace such barriers with flags between the pipes that share a tile"
            : "set each flag straight after a tile's last use, and wait just before its next";
    return (struct advice){
        ADVICE_COARSE_SYNC, site,
        g_strdup_printf("this %s makes %s wait for %s, which it does not depend on",
                        name_of_hold(hold), held, on),
        g_strdup_printf("%s, or call pto_auto_sync() in their place", mend)};
}

/* ---- Tiles without twins ---- */

static const struct site *barrier_on_path(const struct study *study)
{
    const struct replay *replay = &study->timed;
    const struct site *site = NULL;
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause) {
        const struct step *step = &study->graph.steps[moment_step(moment)];
        if (step->kind == RECORD_BARRIER_ALL && step_is_written_sync(step))
            site = step->site;
    }
    return site;
}

/* With a twin, the pipe has run ahead of the instruction that it waits for. */
static bool has_twin(const struct study *study, struct incident incident)
{
    pto_pipe pipe = step_pipe(&study->graph.steps[incident.held]);
    return study->needs.known[incident.on].entry[pipe] + 1 <
           study->graph.links[incident.held].position;
}

static struct advice more_buffers_advice(const struct study *study, struct incident incident)
{
    const struct site *site = study->graph.steps[incident.held].site;
    g_autofree char *on = refer_to(study->graph.steps[incident.on].site, site);
    return (struct advice){
        ADVICE_MORE_BUFFERS, site,
        g_strdup_printf("%s runs out of free tiles, and waits for %s", site->name, on),
        g_strdup("take turns among twice as many tiles")};
}

static struct advice double_buffer_advice(const struct study *study, struct incident incident)
{
    const struct step *held = &study->graph.steps[incident.held];
    g_autofree char *on = refer_to(study->graph.steps[incident.on].site, held->site);
    GString *mend = g_string_new("double-buffer: take turns between two of each tile");
    if (!study->needs.twins_fit)
        g_string_append(mend, ", half as large so that they fit");
    const struct site *barrier = barrier_on_path(study);
    if (barrier) {
        g_autofree char *name = refer_to(barrier, held->site);
        g_string_append_printf(mend, ", with flags in place of barriers such as %s", name);
    }
    return (struct advice){ADVICE_DOUBLE_BUFFER, held->site,
                           g_strdup_printf("%s cannot refill its tile until %s is done with it, so "
                                           "the pipes take turns",
                                           held->site->name, on),
                           g_string_free(mend, false)};
}

/* ---- All three ---- */

static bool goes_further(const struct study *study, double cycles, double lesser_cycles)
{
    double further_cycles = lesser_cycles - cycles, all_cycles = study->profile->cycles;
    return is_worth_advice(study, cycles) &&
           (!is_worth_advice(study, lesser_cycles) || further_cycles >= LEAST_GAIN * all_cycles) &&
           further_cycles >= LEAST_FURTHER_SHARE * (all_cycles - cycles);
}

static double try_exact_waits(struct study *study, const struct after *after, bool keeps_barriers)
{
    g_auto(replay_plan) plan = study_plan_exact_waits(study, after, keeps_barriers);
    return study_try(study, &plan, &no_effects);
}

/* Barriers within a pipe stay, as a kernel that is given twins keeps them. */
static void advise_twins(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    double cycles = try_exact_waits(study, study->needs.doubled, true);
    if (!is_worth_advice(study, cycles))
        return;
    double single_cycles = try_exact_waits(study, study->needs.now, true);
    struct blame blame = blame_waits(graph, &study->latest, study->needs.doubled, false);
    int worst = graph_worst_line(graph, blame.cycles);
    if (worst >= 0 && goes_further(study, cycles, single_cycles)) {
        struct incident incident = blame.worst[worst];
        if (!has_twin(study, incident))
            offer(explanation, study, double_buffer_advice(study, incident), cycles);
        else if (study->needs.twins_fit &&
                 is_worth_rework(study, study->profile->cycles - (single_cycles - cycles)))
            offer(explanation, study, more_buffers_advice(study, incident), cycles);
    }
    blame_clear(&blame);
}

static void advise_exact_waits(struct explanation *explanation, const struct study *study,
                               double cycles)
{
    const struct graph *graph = &study->graph;
    g_autofree struct after *needed = after_closure(graph, &study->timed, study->needs.now);
    struct blame blame = blame_waits(graph, &study->timed, needed, true);
    int worst = graph_worst_line(graph, blame.cycles);
    if (worst >= 0)
        offer(explanation, study, coarse_advice(graph, &blame, worst), cycles);
    blame_clear(&blame);
}

double advise_on_order(struct explanation *explanation, struct study *study)
{
    g_autofree bool *is_gone = find_needless(&study->graph, &study->timed, &study->needs);
    list_needless(explanation->needless, &study->graph, is_gone);
    double lean_cycles = try_without(study, is_gone);
    double perfect_cycles = try_exact_waits(study, study->needs.now, false);
    perfect_cycles = MIN(perfect_cycles, lean_cycles);

    if (study->needs.can_double)
        advise_twins(explanation, study);
    if (goes_further(study, perfect_cycles, lean_cycles))
        advise_exact_waits(explanation, study, perfect_cycles);
    if (is_worth_advice(study, lean_cycles))
        offer(explanation, study, needless_advice(study, is_gone), lean_cycles);
    return perfect_cycles;
}
