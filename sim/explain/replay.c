#include "sim/explain/replay.h"

/* ---- Plans ---- */

static double issue_cycles(const struct scalar_figures *scalar, const struct step *step)
{
    if (step_is_instruction(step))
        return step->kind == RECORD_WORK ? scalar->instruction_cycles : 0;
    return step->origin == SYNC_MAILBOX || step->origin == SYNC_UNIT_FLAG ? 0 : scalar->sync_cycles;
}

/* A unit flag lets an instruction start before its wait passes. Only the rest of it counts. */
static double head_start_cycles(const struct graph *graph, int index)
{
    int last = graph->links[index].last_on_lane;
    if (last == NO_STEP || graph->steps[last].origin != SYNC_UNIT_FLAG)
        return 0;
    const struct step *wait = &graph->steps[last];
    return MAX(0, wait->start_cycle + wait->busy_cycles - graph->steps[index].start_cycle);
}

static struct duration duration_as_timed(const struct graph *graph, int index)
{
    const struct figures *figures = &graph->device->figures;
    const struct step *step = &graph->steps[index];
    struct duration duration = {.issue_cycles = (float)issue_cycles(&figures->scalar, step),
                                .places = 1};
    if (step_is_instruction(step)) {
        duration.busy_cycles = step->busy_cycles - (float)head_start_cycles(graph, index);
        duration.latency_cycles = step->latency_cycles;
    } else if (step->kind == RECORD_SET) {
        duration.latency_cycles = step->latency_cycles;
    } else if (step->is_crossing && graph->links[index].awaited == NO_STEP) {
        duration.busy_cycles = step->busy_cycles;
    } else if (step->kind == RECORD_WAIT && step->origin != SYNC_UNIT_FLAG) {
        duration.busy_cycles = (float)figures->flags.wait_cycles;
    } else if (step->kind == RECORD_WAIT_EVENT && step->awaited_lane != step->lane) {
        duration.busy_cycles = (float)figures->flags.wait_cycles;
        duration.latency_cycles = (float)figures->flags.pipe_cycles;
    }
    return duration;
}

struct plan plan_as_timed(const struct graph *graph)
{
    struct plan plan = {g_new(struct duration, graph->count)};
    for (int i = 0; i < graph->count; i++)
        plan.durations[i] = duration_as_timed(graph, i);
    return plan;
}

struct plan plan_copy(const struct graph *graph, const struct plan *plan)
{
    return (struct plan){g_memdup2(plan->durations, (size_t)graph->count * sizeof *plan->durations),
                         plan->after};
}

void plan_clear(struct plan *plan)
{
    g_free(plan->durations);
}

/* ---- Replays ---- */

void replay_init(struct replay *replay, const struct graph *graph)
{
    *replay = (struct replay){.moments = g_new(struct moment, graph->count * PHASE_COUNT + 1),
                              .ends = g_new(int32_t, graph->count),
                              .lefts = g_new(int32_t, graph->count),
                              .order = g_new(int16_t, graph->count),
                              .start = graph->count * PHASE_COUNT};
}

void replay_clear(struct replay *replay)
{
    g_free(replay->moments);
    g_free(replay->ends);
    g_free(replay->lefts);
    g_free(replay->order);
}

struct lane {
    int head;   /* the first step that has not left the queue */
    int oldest; /* of the last steps issued, which take `places` of the queue's `depth` */
    int64_t queued, places, depth;
    int32_t room, free, done;
};

struct player {
    struct replay *replay;
    const struct graph *graph;
    const struct plan *plan;
    int next[MAX_CORES]; /* to issue */
    struct lane lane[LANE_COUNT];
};

static int32_t latest(const struct player *player, int32_t a, int32_t b)
{
    return player->replay->moments[b].cycle > player->replay->moments[a].cycle ? b : a;
}

static int32_t mark(const struct player *player, int step, enum phase phase, int32_t cause,
                    double cycles)
{
    struct moment *moments = player->replay->moments;
    moments[moment_of(step, phase)] = (struct moment){moments[cause].cycle + cycles, cause};
    return moment_of(step, phase);
}

static int skip_dropped(const struct player *player, int step, bool on_lane)
{
    const struct links *links = player->graph->links;
    while (step != NO_STEP && player->plan->durations[step].is_dropped)
        step = on_lane ? links[step].next_on_lane : links[step].next_in_core;
    return step;
}

static int next_on_lane(const struct player *player, int step)
{
    return skip_dropped(player, player->graph->links[step].next_on_lane, true);
}

static int core_lanes_end(int core)
{
    return core + 1 < MAX_CORES ? lane_of(core + 1, PIPE_S) : LANE_COUNT;
}

/* These return NO_MOMENT while it is not known. */

static int32_t after_all(const struct player *player, int step, int32_t start)
{
    const struct after *after = &player->plan->after[step];
    for (int i = 0; i < AFTER_ENTRIES; i++) {
        if (!after->entry[i])
            continue;
        int32_t end = player->replay->ends[step_after(player->graph, step, after, i)];
        if (end == NO_MOMENT)
            return NO_MOMENT;
        start = latest(player, start, end);
    }
    return start;
}

static int32_t all_lanes_done(const struct player *player, int core)
{
    int32_t done = player->replay->start;
    for (int i = lane_of(core, PIPE_S) + 1; i < core_lanes_end(core); i++) {
        const struct lane *lane = &player->lane[i];
        if (lane->queued)
            return NO_MOMENT;
        done = latest(player, done, latest(player, lane->done, lane->free));
    }
    return done;
}

static int32_t awaited_by(const struct player *player, int step, const struct lane *lane)
{
    const struct step *wait = &player->graph->steps[step];
    int awaited = player->graph->links[step].awaited;
    if (wait->kind == RECORD_BARRIER)
        return lane->done;
    if (wait->kind == RECORD_BARRIER_ALL)
        return all_lanes_done(player, lane_core(wait->lane));
    return awaited == NO_STEP ? player->replay->start : player->replay->ends[awaited];
}

/* A hold ends at its PHASE_ENDED only if what it awaits holds the lane back. */
static int32_t play_hold(const struct player *player, int step, struct lane *lane, int32_t start)
{
    int32_t awaited = awaited_by(player, step, lane);
    if (awaited == NO_MOMENT)
        return NO_MOMENT;
    const struct duration *duration = &player->plan->durations[step];
    lane->free = latest(player, mark(player, step, PHASE_FREED, start, duration->busy_cycles),
                        mark(player, step, PHASE_ENDED, awaited, duration->latency_cycles));
    return player->replay->lefts[step] = lane->free;
}

static int32_t play_step(const struct player *player, int index, struct lane *lane)
{
    const struct step *step = &player->graph->steps[index];
    const struct duration *duration = &player->plan->durations[index];
    int32_t start = latest(player, moment_of(index, PHASE_ISSUED), lane->free);
    if (!step_is_instruction(step) && step->kind != RECORD_SET)
        return play_hold(player, index, lane, start);

    int32_t ready = player->plan->after ? after_all(player, index, start) : start;
    if (ready == NO_MOMENT)
        return NO_MOMENT;
    player->replay->lefts[index] = ready;
    if (step->kind == RECORD_SET)
        return mark(player, index, PHASE_ENDED, latest(player, ready, lane->done),
                    duration->latency_cycles);
    lane->free = mark(player, index, PHASE_FREED, ready, duration->busy_cycles);
    int32_t end = mark(player, index, PHASE_ENDED, lane->free, duration->latency_cycles);
    return lane->done = latest(player, end, lane->done);
}

static bool drain(struct player *player, struct lane *lane)
{
    struct replay *replay = player->replay;
    int64_t queued = lane->queued;
    while (lane->queued &&
           (replay->ends[lane->head] = play_step(player, lane->head, lane)) != NO_MOMENT) {
        replay->order[replay->count++] = (int16_t)lane->head;
        lane->head = next_on_lane(player, lane->head);
        lane->queued--;
    }
    return lane->queued < queued;
}

/* Returns false while the queue is full. */
static bool make_room(const struct player *player, struct lane *lane, int step)
{
    const struct duration *durations = player->plan->durations;
    while (lane->places && lane->places + durations[step].places > lane->depth) {
        if (player->replay->ends[lane->oldest] == NO_MOMENT)
            return false;
        lane->room = player->replay->lefts[lane->oldest];
        lane->places -= durations[lane->oldest].places;
        lane->oldest = next_on_lane(player, lane->oldest);
    }
    lane->places += durations[step].places;
    return true;
}

static bool issue(struct player *player, int core)
{
    int step = player->next[core];
    struct lane *scalar = &player->lane[lane_of(core, PIPE_S)];
    if (step == NO_STEP || scalar->queued)
        return false;
    struct lane *lane = &player->lane[player->graph->steps[step].lane];
    if (!make_room(player, lane, step))
        return false;

    int32_t room = latest(player, scalar->free, lane->room);
    scalar->free =
        mark(player, step, PHASE_ISSUED, room, player->plan->durations[step].issue_cycles);
    player->next[core] = skip_dropped(player, player->graph->links[step].next_in_core, false);
    lane->queued++;
    drain(player, lane);
    return true;
}

static bool play_core(struct player *player, int core)
{
    bool moved = false;
    while (issue(player, core))
        moved = true;
    for (int lane = lane_of(core, PIPE_S); lane < core_lanes_end(core); lane++)
        moved |= drain(player, &player->lane[lane]);
    return moved;
}

static void rewind_player(struct player *player)
{
    const struct graph *graph = player->graph;
    struct replay *replay = player->replay;
    replay->count = 0;
    replay->moments[replay->start] =
        (struct moment){graph->device->figures.launch.block_cycles, NO_MOMENT};
    for (int step = 0; step < graph->count; step++)
        replay->ends[step] = NO_MOMENT;
    for (int core = 0; core < MAX_CORES; core++)
        player->next[core] = skip_dropped(player, graph->first_in_core[core], false);
    for (int i = 0; i < LANE_COUNT; i++) {
        int first = skip_dropped(player, graph->first_on_lane[i], true);
        pto_pipe pipe = lane_pipe(i);
        player->lane[i] = (struct lane){
            .head = first,
            .oldest = first,
            .depth = pipe == PIPE_S || pipe == PIPE_ALL ? 1 : graph->device->sync.queue_depth[pipe],
            .room = replay->start,
            .free = replay->start,
            .done = replay->start};
    }
}

void replay_run(struct replay *replay, const struct graph *graph, const struct plan *plan)
{
    struct player player = {replay, graph, plan};
    rewind_player(&player);
    for (bool moved = true; moved;) {
        moved = false;
        for (int core = 0; core < MAX_CORES; core++)
            moved |= graph->first_in_core[core] != NO_STEP && play_core(&player, core);
    }
    replay->end = replay->start;
    for (const struct lane *lane = player.lane; lane < player.lane + LANE_COUNT; lane++)
        replay->end = latest(&player, replay->end, latest(&player, lane->done, lane->free));
}
