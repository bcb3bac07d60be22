/* Losses to working through elements one at a time. */
#include "sim/explain/advise.h"

/* Fewer scalar accesses in a row are indices or sizes, which no tile instruction replaces. */
enum { LEAST_RUN = 8 };

/* The last scalar access before the core's next instruction of another kind. */
static int end_of_run(const struct graph *graph, int first, int *accesses)
{
    int last = first;
    *accesses = 0;
    for (int i = first;
         i != NO_STEP && graph->steps[i].kind != RECORD_WORK && !graph->steps[i].is_crossing;
         i = graph->links[i].next_in_core) {
        if (graph->steps[i].kind == RECORD_SCALAR) {
            ++*accesses;
            last = i;
        }
    }
    return last;
}

/* A run becomes one tile instruction. Its first step keeps its time, and stands for the latency. */
static void vectorise(const struct study *study, struct plan *plan, int first, int last,
                      double *saved_cycles)
{
    const struct graph *graph = &study->graph;
    double repeat_bytes = (double)study->device->figures.vector.repeat_bytes;
    for (int i = first; i != last;) {
        i = graph->links[i].next_in_core;
        const struct step *step = &graph->steps[i];
        plan->durations[i] =
            (struct duration){.busy_cycles = (float)((double)step->bulk.bytes / repeat_bytes)};
        if (step->kind == RECORD_SCALAR)
            saved_cycles[graph->links[i].line] += step->busy_cycles;
    }
}

/* A tape with gaps can miss the few tile instructions between long loops; the profile has them. */
static double most_scalar_cycles(const struct profile *profile)
{
    double cycles = 0;
    for (guint i = 0; i < profile->cores->len; i++)
        cycles =
            MAX(cycles, g_array_index(profile->cores, struct core_profile, i).busy_cycles[PIPE_S]);
    return cycles;
}

void advise_on_scalar_loops(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    g_autofree double *saved_cycles = g_new0(double, graph->line_count);
    for (int core = 0; core < MAX_CORES; core++) {
        for (int i = graph->first_in_core[core]; i != NO_STEP; i = graph->links[i].next_in_core) {
            if (graph->steps[i].kind != RECORD_SCALAR)
                continue;
            int accesses, last = end_of_run(graph, i, &accesses);
            if (accesses >= LEAST_RUN)
                vectorise(study, &plan, i, last, saved_cycles);
            i = last;
        }
    }
    int worst = graph_worst_line(graph, saved_cycles);
    if (worst < 0)
        return;
    double cycles = study_try(study, &plan, &(struct side_effects){0});
    if (!tape_is_whole(graph->tape))
        cycles = MAX(cycles, study->profile->cycles - most_scalar_cycles(study->profile));
    if (!is_worth_advice(study, cycles))
        return;
    const struct tape_line *line = &graph->lines[worst];
    bool is_global = graph->steps[line->first_step].bulk.is_global;
    offer(explanation, study,
          (struct advice){ADVICE_SCALAR_LOOP, line->site,
                          g_strdup_printf("a scalar loop calls %s for one element at a time, at "
                                          "%.0f cycles each",
                                          line->site->name, saved_cycles[worst] / line->count),
                          g_strdup(is_global ? "load and store whole tiles, and work on them with "
                                               "tile instructions"
                                             : "work on the whole tile with tile instructions")},
          cycles);
}
