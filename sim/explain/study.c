#include "sim/explain/study.h"

static void trace_critical_path(struct study *study)
{
    const struct replay *replay = &study->timed;
    study->path_cycles = g_new0(double, study->graph.line_count);
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause)
        study->path_cycles[study->graph.links[moment_step(moment)].line] +=
            moment_cycles(replay, moment);
}

static void find_transfers(struct study *study)
{
    study->first_transfer[false] = study->first_transfer[true] = NO_STEP;
    for (int i = 0; i < study->graph.count; i++) {
        const struct step *step = &study->graph.steps[i];
        if (!step_is_transfer(step))
            continue;
        if (study->first_transfer[step->bulk.is_write] == NO_STEP)
            study->first_transfer[step->bulk.is_write] = i;
        study->last_transfer[step->bulk.is_write] = i;
    }
}

void study_init(struct study *study, const struct tape *tape, const struct ended_launch *launch,
                const struct device *device)
{
    *study = (struct study){device, launch, launch->profile};
    graph_init(&study->graph, tape, device);
    study->plan = plan_as_timed(&study->graph);
    replay_init(&study->timed, &study->graph);
    replay_init(&study->latest, &study->graph);
    replay_run(&study->timed, &study->graph, &study->plan);
    needs_init(&study->needs, &study->graph, &study->timed);
    trace_critical_path(study);
    find_transfers(study);

    double block_cycles = tape->span.end_cycle - tape->span.start_cycle;
    double stagger_cycles =
        (double)(MIN(launch->blocks, launch->seats) - 1) * device->figures.launch.spacing_cycles;
    study->stagger_cycles = CLAMP(study->profile->cycles - block_cycles, 0, stagger_cycles);
    study->scale =
        (study->profile->cycles - study->stagger_cycles) / MAX(1, replay_cycles(&study->timed));
    int64_t waves = (launch->blocks + launch->seats - 1) / launch->seats;
    study->is_typical = 2 * block_cycles * (double)waves >= study->profile->cycles - stagger_cycles;
}

void study_clear(struct study *study)
{
    g_free(study->path_cycles);
    needs_clear(&study->needs);
    replay_clear(&study->latest);
    replay_clear(&study->timed);
    plan_clear(&study->plan);
    graph_clear(&study->graph);
}

/* The time before the block's first transfer one way, and after its last. */
static double edge_cycles(const struct study *study, const struct replay *replay, bool of_writes)
{
    int first = study->first_transfer[of_writes], last = study->last_transfer[of_writes];
    if (first == NO_STEP)
        return 0;
    double tail_cycles =
        replay_cycles(replay) - replay->moments[moment_of(last, PHASE_FREED)].cycle;
    return replay->moments[replay_start_of(replay, first)].cycle + tail_cycles;
}

double study_memory_floor(const struct study *study, const struct replay *replay,
                          const struct side_effects *effects, double most_idle_cycles)
{
    const struct profile *profile = study->profile;
    double edges[] = {edge_cycles(study, replay, false), edge_cycles(study, replay, true)};
    double floor_cycles = 0;
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++) {
        double cycles = profile->channel_cycles[channel];
        if (cycles == 0)
            continue;
        double idle_cycles = MIN(edges[channel == CHANNEL_L2_WRITE], profile->cycles - cycles);
        idle_cycles = MIN(idle_cycles, most_idle_cycles);
        floor_cycles = MAX(floor_cycles, cycles * (1 - effects->saved_share[channel]) +
                                             idle_cycles + effects->fill_cycles);
    }
    return floor_cycles;
}

double study_try(struct study *study, const struct plan *plan, const struct side_effects *effects)
{
    replay_run(&study->latest, &study->graph, plan);
    double cycles =
        study->stagger_cycles + study->scale * replay_cycles(&study->latest) + effects->fill_cycles;
    double floor_cycles = study_memory_floor(study, &study->latest, effects, cycles);
    return MIN(study->profile->cycles, MAX(cycles, floor_cycles));
}

static bool is_replaced(const struct step *step)
{
    return step_is_written_sync(step) ||
           (step->kind == RECORD_WAIT_EVENT && step->origin == SYNC_IMPLIED &&
            step_pipe(step) != PIPE_S);
}

/* A bit for each pipe that the instruction waits for further than its lane has before. */
static unsigned new_waits(const struct after *after, struct after *waited)
{
    unsigned pipes = 0;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        if (after->entry[pipe] > waited->entry[pipe]) {
            waited->entry[pipe] = after->entry[pipe];
            pipes |= 1U << pipe;
        }
    }
    return pipes;
}

struct plan study_plan_exact_waits(const struct study *study, const struct after *after,
                                   bool keeps_barriers)
{
    const struct figures *figures = &study->device->figures;
    struct plan plan = plan_copy(&study->graph, &study->plan);
    struct after waited[LANE_COUNT] = {0};
    plan.after = after;
    for (int i = 0; i < study->graph.count; i++) {
        const struct step *step = &study->graph.steps[i];
        struct duration *duration = &plan.durations[i];
        duration->is_dropped =
            is_replaced(step) && !(keeps_barriers && step->kind == RECORD_BARRIER);
        if (step->kind == RECORD_BARRIER && !duration->is_dropped)
            waited[step->lane].entry[step_pipe(step)] = study->graph.links[i].position;
        unsigned pipes = step_is_instruction(step) ? new_waits(&after[i], &waited[step->lane]) : 0;
        /* Each wait still takes a place in the queue, and one for another pipe takes a flag. */
        duration->places += __builtin_popcount(pipes);
        int waits = __builtin_popcount(pipes & ~(1U << step_pipe(step)));
        duration->issue_cycles += (float)(waits * figures->scalar.sync_cycles);
        duration->busy_cycles += (float)(waits * figures->flags.wait_cycles);
        duration->latency_cycles += waits ? (float)figures->flags.pipe_cycles : 0;
    }
    return plan;
}

struct side_effects study_whole_lines(const struct study *study)
{
    const struct l2_figures *l2 = &study->device->figures.l2;
    const struct profile *profile = study->profile;
    double write_factor = study->graph.tape->has_atomics ? l2->atomic_factor : 1;
    double read_cycles = (double)profile->traffic.read_bytes / l2->read_bytes_per_cycle;
    double write_cycles =
        write_factor * (double)profile->traffic.written_bytes / l2->write_bytes_per_cycle;
    return (struct side_effects){.saved_share[CHANNEL_L2_READ] = share_saved(
                                     read_cycles, profile->channel_cycles[CHANNEL_L2_READ]),
                                 .saved_share[CHANNEL_L2_WRITE] = share_saved(
                                     write_cycles, profile->channel_cycles[CHANNEL_L2_WRITE])};
}
