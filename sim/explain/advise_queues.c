/* Losses to a full queue. It stops the kernel's code, and so the issue of other pipes' work. */
#include "sim/explain/advise.h"

#include <inttypes.h>

/* Walks the critical path for an instruction that was issued late because another pipe's queue was
 * full. Returns the one whose line this costs the most, or NO_STEP. */
static int find_latecomer(const struct study *study, pto_pipe *full_pipe)
{
    const struct graph *graph = &study->graph;
    const struct replay *replay = &study->timed;
    g_autofree double *cycles = g_new0(double, graph->line_count);
    g_autofree pto_pipe *full_pipes = g_new(pto_pipe, graph->line_count);
    int late = NO_STEP;
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause) {
        const struct step *step = &graph->steps[moment_step(moment)];
        int32_t cause = replay->moments[moment].cause;
        if (moment_phase(moment) != PHASE_ISSUED) {
            late = step_is_instruction(step) ? moment_step(moment) : late;
            continue;
        }
        /* Otherwise it follows the issue before it, or a step of the scalar pipe. */
        bool waited_for_room = cause != replay->start && moment_phase(cause) != PHASE_ISSUED &&
                               step_pipe(&graph->steps[moment_step(cause)]) != PIPE_S;
        if (!waited_for_room || late == NO_STEP || graph->steps[late].lane == step->lane)
            continue;
        cycles[graph->links[late].line] += study->path_cycles[graph->links[late].line];
        full_pipes[graph->links[late].line] = step_pipe(step);
    }
    int worst = graph_worst_line(graph, cycles);
    if (worst < 0)
        return NO_STEP;
    *full_pipe = full_pipes[worst];
    return graph->lines[worst].first_step;
}

void advise_on_queues(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    pto_pipe full_pipe;
    int late = find_latecomer(study, &full_pipe);
    if (late == NO_STEP)
        return;
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    for (int i = 0; i < graph->count; i++)
        plan.durations[i].places = 0;
    double cycles = study_try(study, &plan, &(struct side_effects){0});
    if (!is_worth_advice(study, cycles))
        return;
    const struct site *site = graph->steps[late].site;
    const char *pipe = pipe_name(full_pipe);
    offer(explanation, study,
          (struct advice){ADVICE_FULL_QUEUE, site,
                          g_strdup_printf("%s is issued late: the kernel's code stops while %s has "
                                          "%" PRId64 " instructions and flags queued",
                                          site->name, pipe,
                                          study->device->sync.queue_depth[full_pipe]),
                          g_strdup_printf("issue it a round ahead, or give %s fewer and larger "
                                          "instructions",
                                          pipe)},
          cycles);
}
