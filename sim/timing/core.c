/* A core's life, and how its lanes hand transfers to the memory system. */
#include "sim/timing/model.h"

static void create_lane(struct timed_core *core, pto_pipe pipe)
{
    struct timed_lane *lane = &core->lane[pipe];
    lane->core = core;
    lane->pipe = pipe;
    if (!((core->is_cube ? CUBE_PIPES : VECTOR_PIPES) >> pipe & 1))
        return;
    lane->depth = pipe == PIPE_S ? 1 : (uint64_t)core->timing->device->sync.queue_depth[pipe];
    uint32_t places = 1U << g_bit_storage(lane->depth - 1);
    lane->mask = places - 1;
    lane->queue = g_new(struct queued, places);
    lane->completions = g_new(struct completion, COMPLETIONS_PER_PLACE * places);
}

struct timed_core *core_create(struct timing *timing, int id)
{
    struct timed_core *core = g_new0(struct timed_core, 1);
    core->timing = timing;
    core->id = id;
    core->is_cube = id < timing->device->cube_cores;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        create_lane(core, pipe);
    return core;
}

void core_destroy(struct timed_core *core)
{
    if (!core)
        return;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        g_free(core->lane[pipe].queue);
        g_free(core->lane[pipe].completions);
    }
    g_free(core);
}

void core_start(struct timed_core *core, struct timed_block *block, int place)
{
    struct timing *timing = core->timing;
    core->block = block;
    core->program = &block->program[place];
    core->lines = &block->launch->lines;
    core->place = place;
    core->observers = observers_of(block);
    core->is_hungry = true;
    core->has_ended = false;
    core->issued = 0;
    core->stall_cycles = core->work_cycles = 0;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        core->lane[pipe].at = (struct lane_progress){0};

    double cycle = block->span.start_cycle + in_ticks(timing->device->figures.launch.block_cycles);
    core->lane[PIPE_S].at.free_cycle = cycle;
    schedule(timing, cycle, EVENT_HUNGRY_CORE, (uint64_t)core->id, core);
}

double core_done_cycle(const struct timed_core *core)
{
    double cycle = 0;
    for (const struct timed_lane *lane = core->lane; lane < core->lane + PIPE_ALL; lane++)
        cycle = later(cycle, later(lane->at.free_cycle, lane->at.done_cycle));
    return cycle;
}

bool lane_start_transfer(struct timed_lane *lane)
{
    struct timed_core *core = lane->core;
    struct timing *timing = core->timing;
    const struct entry *entry = &lane->streaming.entry;
    struct fifo *fifo = &core->program->pieces[lane->pipe][entry->pieces == PIECES_LOCATED];
    if (fifo_is_empty(fifo))
        return core->block->launch->is_cut_short;

    struct transfer *transfer = &lane->transfer;
    const struct piece *pieces = (const struct piece *)fifo->first;
    double arrival_cycle = transfer->has_pages
                               ? timing->now
                               : traffic_migrate(&timing->traffic, transfer, pieces, timing->now);
    if (arrival_cycle > timing->now) {
        schedule_transfer(lane, arrival_cycle);
        return true;
    }
    transfer->end_cycle = timing->now + entry->cost.busy_cycles - lane->run.early_cycles;
    transfer->latency_cycles = entry->cost.latency_cycles;
    traffic_weigh(&timing->traffic, transfer, pieces, timing->now);
    traffic_start(&timing->traffic, transfer, timing->now);
    while (!((const struct piece *)fifo_pop(fifo, sizeof *pieces))->is_last)
        ;
    __builtin_prefetch(fifo->first + sizeof *pieces);
    return true;
}
