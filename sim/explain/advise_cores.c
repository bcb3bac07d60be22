/* Losses to cores that have no work, or less than others. */
#include "sim/explain/advise.h"
#include "sim/explain/figures.h"

#include <inttypes.h>

/* The launch's cycles if the busiest core had only a share of its work. It makes fewer trips
 * through each line, down to one; after that its tiles shrink, and their latencies stay. */
static double cycles_with_share(const struct study *study, double share)
{
    const struct graph *graph = &study->graph;
    double start_cycles = study->stagger_cycles + study->device->figures.launch.block_cycles;
    double cycles = start_cycles + (study->profile->cycles - start_cycles) * share;
    double trip_cycles = start_cycles;
    for (int line = 0; study->is_typical && line < graph->line_count; line++) {
        const struct step *step = &graph->steps[graph->lines[line].first_step];
        if (!step_is_instruction(step))
            continue;
        double path_cycles = study->path_cycles[line] * study->scale;
        double trips = graph->lines[line].count * study->scale * share;
        double once_cycles =
            MIN(path_cycles, step->latency_cycles + step->busy_cycles * MIN(1, trips));
        cycles += MAX(0, once_cycles - path_cycles * share);
        trip_cycles += once_cycles;
    }
    return MAX(cycles,
               study_memory_floor(study, &study->timed, &(struct side_effects){0}, trip_cycles));
}

/* Each core costs time before the first block starts, which the cycles leave out. */
static double added_launch_cycles(const struct study *study, int added_cores)
{
    const struct launch_figures *launch = &study->device->figures.launch;
    double core_us =
        study->launch->kind == PTO_VECTOR ? launch->vector_core_us : launch->cube_core_us;
    return added_cores * core_us * study->device->clock_mhz;
}

static void advise_more_blocks(struct explanation *explanation, const struct study *study,
                               const struct balance *balance)
{
    int used = balance->cores_used, best = used;
    double spacing_cycles = study->device->figures.launch.spacing_cycles;
    double best_cycles = study->profile->cycles, best_time = best_cycles;
    for (int cores = used + 1; cores <= balance->cores; cores++) {
        double cycles =
            cycles_with_share(study, (double)used / cores) + (cores - used) * spacing_cycles;
        double time = cycles + added_launch_cycles(study, cores - used);
        if (time < best_time) {
            best = cores;
            best_cycles = cycles;
            best_time = time;
        }
    }
    double whole_time = study->profile->end_cycle - study->profile->start_cycle;
    if (study->profile->cycles - best_time < LEAST_REWORK_GAIN * whole_time)
        return;
    offer(explanation, study,
          (struct advice){ADVICE_MORE_BLOCKS, NULL,
                          g_strdup_printf("too few blocks: %d of the %d cores %s work", used,
                                          balance->cores, used == 1 ? "has" : "have"),
                          g_strdup_printf("share the work among %d blocks", best)},
          best_cycles);
}

static int count_meetings(const struct graph *graph)
{
    int waits[MAX_CORES] = {0};
    for (const struct step *step = graph->steps; step < graph->steps + graph->count; step++)
        waits[lane_core(step->lane)] += step->is_foreign && step->kind == RECORD_WAIT;
    return MAX(waits[0], MAX(waits[1], waits[2]));
}

/* A core that is slow only from its misses has no work to give away. Blocks that meet end together
 * whatever their work; if they meet again and again, it goes in stages that cannot be evened. */
static double even_share(const struct study *study, const struct balance *balance)
{
    struct balance work = balance_of(study->launch, true);
    double share = (1 + work.mean_cycles) / (1 + work.most_cycles);
    int meetings = count_meetings(&study->graph);
    return meetings > 1    ? 1
           : meetings == 1 ? share
                           : MAX(share, balance->mean_cycles / balance->most_cycles);
}

static void advise_even_shares(struct explanation *explanation, const struct study *study,
                               const struct balance *balance)
{
    double share = even_share(study, balance), cycles = cycles_with_share(study, share);
    if (!is_worth_rework(study, cycles))
        return;
    const struct ended_launch *launch = study->launch;
    char *mend = launch->blocks > launch->seats && launch->blocks % launch->seats
                     ? g_strdup_printf("launch a multiple of %" PRId64 " blocks, with equal shares",
                                       launch->seats)
                     : g_strdup("deal the work out evenly, in smaller pieces if need be");
    offer(explanation, study,
          (struct advice){ADVICE_IMBALANCE, NULL,
                          g_strdup_printf("imbalance: the busiest core has %.1f times the mean "
                                          "core's work",
                                          1 / share),
                          mend},
          cycles);
}

void advise_on_cores(struct explanation *explanation, const struct study *study)
{
    struct balance balance = balance_of(study->launch, false);
    advise_more_blocks(explanation, study, &balance);
    advise_even_shares(explanation, study, &balance);
}
