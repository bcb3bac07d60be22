/* Launches, and which block runs on which core. */
#include "sim/timing/model.h"

/* The id of a block's core, if the block is in the given one of the device's places for
 * its kind. */
static int core_id(const struct device *device, pto_kernel_kind kind, int place, int core)
{
    if (core_is_cube(kind, core))
        return place;
    return (int)device->cube_cores + (kind == PTO_MIXED ? 2 * place + core - 1 : place);
}

static double launch_cycles(const struct device *device, pto_kernel_kind kind, int64_t blocks)
{
    const struct launch_figures *launch = &device->figures.launch;
    double core_us = kind == PTO_VECTOR ? launch->vector_core_us : launch->cube_core_us;
    double cores = (double)MIN(blocks, device_seats(device, kind));
    return in_ticks(cycles_of_us(device, launch->start_us + cores * core_us));
}

struct timed_launch *timing_open_launch(struct timing *timing, pto_kernel_kind kind, int64_t blocks,
                                        struct callback done)
{
    struct timed_launch *launch = g_new(struct timed_launch, 1);
    *launch = (struct timed_launch){.timing = timing,
                                    .number = timing->opened_launches++,
                                    .kind = kind,
                                    .blocks = blocks,
                                    .done = done,
                                    .waiting_end = &launch->waiting,
                                    .link = {.data = launch},
                                    .start_cycle = timing->now,
                                    .cores = g_new0(struct core_profile, timing->core_count)};
    line_table_init(&launch->lines);
    g_queue_push_tail_link(&timing->launches, &launch->link);
    schedule(timing, timing->now + launch_cycles(timing->device, kind, blocks), EVENT_LAUNCH_READY,
             launch->number, launch);
    return launch;
}

void timing_cut_short(struct timed_launch *launch)
{
    launch->is_cut_short = true;
}

static void ask_for_dispatch(struct timing *timing)
{
    if (!timing->will_dispatch)
        schedule(timing, timing->now, EVENT_DISPATCH, 0, NULL);
    timing->will_dispatch = true;
}

/* It may not overtake a launch that holds cores already: each could then wait for the other's. */
void launch_become_ready(struct timed_launch *launch)
{
    GQueue *launches = &launch->timing->launches;
    GList *first_unready = launches->head;
    while (((struct timed_launch *)first_unready->data)->is_ready)
        first_unready = first_unready->next;
    if (first_unready != &launch->link) {
        g_queue_unlink(launches, &launch->link);
        g_queue_insert_before_link(launches, first_unready, &launch->link);
    }
    launch->is_ready = true;
    ask_for_dispatch(launch->timing);
}

static bool place_is_free(const struct timing *timing, pto_kernel_kind kind, int place)
{
    for (int core = 0; core < block_cores(kind); core++) {
        const struct timed_core *taken = timing->cores[core_id(timing->device, kind, place, core)];
        if (taken && taken->block)
            return false;
    }
    return true;
}

static void start_block(struct timed_launch *launch, int place)
{
    struct timing *timing = launch->timing;
    struct timed_block *block = launch->waiting;
    launch->waiting = block->next;
    if (!launch->waiting)
        launch->waiting_end = &launch->waiting;
    double cycle = later(timing->now, timing->next_block_cycle);
    timing->next_block_cycle = cycle + in_ticks(timing->device->figures.launch.spacing_cycles);
    if (launch->started_blocks++ == 0)
        launch->first_block_cycle = cycle;

    block->span = (struct timed_span){cycle, cycle};
    block->running_cores = block_cores(launch->kind);
    for (int core = 0; core < block->running_cores; core++) {
        int id = core_id(timing->device, launch->kind, place, core);
        if (!timing->cores[id])
            timing->cores[id] = core_create(timing, id);
        block->core[core] = timing->cores[id];
        core_start(block->core[core], block, core);
    }
}

static bool dispatch(struct timed_launch *launch)
{
    const struct timing *timing = launch->timing;
    int64_t places = device_seats(timing->device, launch->kind);
    for (int place = 0; place < places && launch->started_blocks < launch->blocks; place++) {
        if (!place_is_free(timing, launch->kind, place))
            continue;
        if (!launch->waiting)
            return launch->is_cut_short;
        start_block(launch, place);
    }
    return true;
}

bool launches_dispatch(struct timing *timing)
{
    enum { VECTOR_CORES = 1, CUBE_CORES = 2 };
    static const unsigned needs[] = {[PTO_VECTOR] = VECTOR_CORES,
                                     [PTO_CUBE] = CUBE_CORES,
                                     [PTO_MIXED] = VECTOR_CORES | CUBE_CORES};
    unsigned awaited = 0;
    for (GList *link = timing->launches.head; link; link = link->next) {
        struct timed_launch *launch = link->data;
        if (!launch->is_ready)
            break;
        if (!(needs[launch->kind] & awaited) && !dispatch(launch))
            return false;
        if (launch->started_blocks < launch->blocks)
            awaited |= needs[launch->kind];
    }
    timing->will_dispatch = false;
    return true;
}

void block_core_ended(struct timed_core *core)
{
    struct timed_block *block = core->block;
    block->span.end_cycle = later(block->span.end_cycle, core_done_cycle(core));
    if (--block->running_cores == 0)
        schedule(core->timing, block->span.end_cycle, EVENT_BLOCK_END, (uint64_t)block->core[0]->id,
                 block);
}

static void release_core(struct timed_core *core)
{
    struct timed_block *block = core->block;
    struct timed_launch *launch = block->launch;
    struct core_profile *profile = &launch->cores[core->id];
    double done_cycle = core_done_cycle(core);
    profile->is_cube = core->is_cube;
    profile->index = core_index(core);
    profile->blocks++;
    profile->work_cycles += core->work_cycles;
    profile->active_cycles += done_cycle - block->span.start_cycle;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        profile->busy_cycles[pipe] += core->lane[pipe].at.busy_cycles;
    launch->end_cycle = later(launch->end_cycle, done_cycle);
    block->core[core->place] = NULL;
    core->block = NULL;
}

void block_end(struct timed_block *block)
{
    struct timed_launch *launch = block->launch;
    struct timing *timing = launch->timing;
    report_block(block);
    for (int core = 0; core < block_cores(launch->kind); core++)
        release_core(block->core[core]);
    block->is_done = true;
    ask_for_dispatch(timing);
    if (++launch->ended_blocks == launch->blocks)
        schedule(timing, timing->now, EVENT_LAUNCH_END, launch->number, launch);
}

static void abandon_block(struct timed_block *block)
{
    struct timing *timing = block->launch->timing;
    agenda_cancel(&timing->agenda, block);
    for (int place = 0; place < block_cores(block->launch->kind); place++) {
        struct timed_core *core = block->core[place];
        agenda_cancel(&timing->agenda, core);
        for (struct timed_lane *lane = core->lane; lane < core->lane + PIPE_ALL; lane++) {
            if (lane->at.is_streaming) {
                agenda_cancel(&timing->agenda, lane);
                traffic_cancel(&timing->traffic, &lane->transfer, timing->now);
            }
        }
        release_core(core);
    }
}

static struct profile *take_profile(struct timed_launch *launch)
{
    const struct timing *timing = launch->timing;
    struct profile *profile = profile_create();
    profile->start_cycle = launch->start_cycle;
    profile->end_cycle = launch->ended_blocks == launch->blocks
                             ? launch->end_cycle
                             : later(launch->end_cycle, timing->now);
    profile->cycles = launch->started_blocks ? profile->end_cycle - launch->first_block_cycle : 0;
    memcpy(profile->channel_cycles, launch->channel_cycles, sizeof profile->channel_cycles);
    line_table_finish(&launch->lines, profile->lines);
    for (int id = 0; id < timing->core_count; id++)
        if (launch->cores[id].blocks > 0)
            g_array_append_val(profile->cores, launch->cores[id]);
    profile_sum_up(profile);
    return profile;
}

struct profile *timing_close_launch(struct timed_launch *launch)
{
    struct timing *timing = launch->timing;
    for (struct timed_block *block; (block = g_queue_peek_head(&launch->open_blocks));) {
        if (block->core[0])
            abandon_block(block);
        timing_close_block(block);
    }
    agenda_cancel(&timing->agenda, launch);
    g_queue_unlink(&timing->launches, &launch->link);
    if (launch->ended_blocks < launch->blocks)
        ask_for_dispatch(timing);

    struct profile *profile = take_profile(launch);
    g_free(launch->cores);
    g_free(launch);
    return profile;
}
