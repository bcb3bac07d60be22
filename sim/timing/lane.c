/* The time of each record: when the scalar pipe issues it, and when it leaves its lane's queue. */
#include "sim/record/signal.h"
#include "sim/timing/model.h"

static void wake(struct timed_lane *lane)
{
    struct timed_core *core = lane->core;
    core->awake_pipes |= 1U << lane->pipe;
    if (core->is_ready)
        return;
    core->is_ready = true;
    core->next_ready = core->timing->ready_cores;
    core->timing->ready_cores = core;
}

static void leave_queue(struct timed_lane *lane, struct queued *queued, double cycle)
{
    queued->left_cycle = cycle;
    lane->at.left++;
}

/* ---- Instructions ---- */

static inline void complete_event(struct timed_lane *lane)
{
    struct completion *completion = lane_completion(lane, ++lane->at.ended_works);
    completion->cycle = lane->at.done_cycle;
    for (struct queued *wait = completion->watchers; wait; wait = wait->next_watcher) {
        wait->event_cycle = completion->cycle;
        wake(&lane->core->lane[wait->entry.pipe]);
    }
}

/* Results come in order. Returns the instruction's line. */
static inline struct line_profile *end_work(struct timed_lane *lane, const struct entry *entry,
                                            const struct run *run, double free_cycle,
                                            double latency_cycles)
{
    struct lane_progress *at = &lane->at;
    double start_cycle = run->start_cycle - run->early_cycles;
    double end_cycle = later(free_cycle + latency_cycles, at->done_cycle);
    at->busy_cycles += end_cycle - later(start_cycle, at->done_cycle);
    at->done_cycle = end_cycle;
    at->free_cycle = lane->pipe == PIPE_S ? end_cycle : free_cycle;
    at->early_cycle = at->work_free_cycle = at->free_cycle;
    at->work_start_cycle = start_cycle;
    at->last_work_sequence = (uint32_t)at->left;
    lane->core->work_cycles += entry->cost.busy_cycles + entry->cost.latency_cycles;
    if (entry->kind == RECORD_WORK)
        complete_event(lane);

    struct line_profile *line = line_table_get(lane->core->lines, entry->site);
    line->pipe = MIN(line->pipe, lane->pipe);
    line->count++;
    line->cycles += end_cycle - start_cycle;
    line->stall_cycles += run->stall_cycles;
    line->conflict_cycles += entry->cost.conflict_cycles;
    line->macs += entry->cost.macs;
    return line;
}

static void start_streaming(struct timed_lane *lane, const struct queued *queued, struct run run)
{
    lane->at.is_streaming = true;
    lane->streaming = *queued;
    lane->run = run;
    lane->transfer = (struct transfer){.on_cube = lane->core->is_cube};
    schedule_transfer(lane, run.start_cycle);
}

static inline void time_work(struct timed_lane *lane, struct queued *queued)
{
    const struct lane_progress *at = &lane->at;
    const struct cost *cost = &queued->entry.cost;
    struct run run = {.ready_cycle = at->free_cycle,
                      .start_cycle = later(queued->issue_cycle, at->free_cycle)};
    double head_start_cycles = run.start_cycle - later(queued->issue_cycle, at->early_cycle);
    run.early_cycles = MIN(head_start_cycles, (double)cost->busy_cycles);
    run.stall_cycles = queued->stall_cycles + run.start_cycle - run.early_cycles -
                       later(queued->issue_cycle, at->work_free_cycle);
    leave_queue(lane, queued, run.start_cycle);
    if (queued->entry.pieces != PIECES_NONE) {
        start_streaming(lane, queued, run);
        return;
    }
    end_work(lane, &queued->entry, &run, run.start_cycle + (cost->busy_cycles - run.early_cycles),
             cost->latency_cycles);
    if (G_UNLIKELY(observers_told(lane, queued)))
        report_work(lane, queued, &run, NULL, 0);
}

/* ---- Sets, waits and barriers ---- */

static double flag_cycles(const struct flag_figures *flags, const struct entry *set)
{
    if (set->origin == SYNC_MAILBOX || set->origin == SYNC_UNIT_FLAG)
        return 0;
    if (set->signal->shared)
        return flags->chip_cycles;
    return set->origin == SYNC_CROSS_FLAG ? flags->block_cycles : flags->pipe_cycles;
}

static inline void time_set(struct timed_lane *lane, struct queued *queued)
{
    struct signal *signal = queued->entry.signal;
    struct arrival *arrival = &signal->arrival;
    double start_cycle = later(queued->issue_cycle, lane->at.free_cycle);
    double cycle = later(start_cycle, lane->at.done_cycle) +
                   flag_cycles(&lane->core->timing->flags, &queued->entry);
    leave_queue(lane, queued, start_cycle);
    /* A block that is observed may wait for one that is not. */
    if (G_UNLIKELY(observers_told(lane, queued) || signal->shared))
        report_sync(lane, queued, cycle);

    arrival->cycle = later(arrival->cycle, cycle);
    arrival->overlap_cycle = later(arrival->overlap_cycle, lane->at.work_start_cycle);
    if (++arrival->sets == signal->sets) {
        for (struct timed_lane *waiter = arrival->waiters; waiter; waiter = waiter->next_waiter) {
            waiter->at.is_waiting = false;
            wake(waiter);
        }
    }
    signal_release(signal);
}

/* Holds the lane back until `cycle`, or an instruction that is ordered box by box until
 * `early_cycle`; and for `least_cycles` even if those are past. */
static inline void hold_until(struct timed_lane *lane, struct queued *queued, double cycle,
                              double early_cycle, double least_cycles)
{
    struct lane_progress *at = &lane->at;
    double start_cycle = later(queued->issue_cycle, at->free_cycle);
    double end_cycle = later(start_cycle + least_cycles, cycle);
    leave_queue(lane, queued, end_cycle);
    if (G_UNLIKELY(observers_told(lane, queued)))
        report_sync(lane, queued, end_cycle);
    if (lane->pipe == PIPE_S)
        lane->core->stall_cycles += end_cycle - start_cycle;
    at->last_hold_sequence = (uint32_t)at->left;
    at->free_cycle = end_cycle;
    at->early_cycle =
        later(later(at->early_cycle, queued->issue_cycle) + least_cycles, early_cycle);
}

static inline bool time_wait(struct timed_lane *lane, struct queued *queued)
{
    struct signal *signal = queued->entry.signal;
    struct arrival *arrival = &signal->arrival;
    if (arrival->sets < signal->sets) {
        if (!lane->at.is_waiting) {
            lane->at.is_waiting = true;
            lane->next_waiter = arrival->waiters;
            arrival->waiters = lane;
        }
        return false;
    }
    if (queued->entry.origin == SYNC_UNIT_FLAG)
        hold_until(lane, queued, arrival->cycle, arrival->overlap_cycle, 0);
    else
        hold_until(lane, queued, arrival->cycle, arrival->cycle,
                   lane->core->timing->flags.wait_cycles);
    signal_release(signal);
    return true;
}

static bool time_event_wait(struct timed_lane *lane, struct queued *queued)
{
    if (queued->event_cycle == NOT_YET)
        return false;
    const struct flag_figures *flags = &lane->core->timing->flags;
    bool is_flag = queued->event_sequence && lane_pipe((int)queued->entry.event.lane) != lane->pipe;
    double cycle = queued->event_cycle + (is_flag ? flags->pipe_cycles : 0);
    hold_until(lane, queued, cycle, cycle, is_flag ? flags->wait_cycles : 0);
    return true;
}

static bool other_lanes_are_idle(const struct timed_core *core)
{
    for (pto_pipe pipe = PIPE_S + 1; pipe < PIPE_ALL; pipe++)
        if (!lane_is_idle(&core->lane[pipe]))
            return false;
    return true;
}

static bool time_barrier_all(struct timed_lane *lane, struct queued *queued)
{
    if (!other_lanes_are_idle(lane->core))
        return false;
    double cycle = core_done_cycle(lane->core);
    hold_until(lane, queued, cycle, cycle, 0);
    return true;
}

/* Returns false if the record's time depends on one that is not known yet. */
static inline bool time_record(struct timed_lane *lane, struct queued *queued)
{
    if (is_instruction(queued->entry.kind)) {
        time_work(lane, queued);
        return true;
    }
    switch ((enum record_kind)queued->entry.kind) {
    case RECORD_SET:
        time_set(lane, queued);
        return true;
    case RECORD_WAIT:
        return time_wait(lane, queued);
    case RECORD_WAIT_EVENT:
        return time_event_wait(lane, queued);
    case RECORD_BARRIER:
        hold_until(lane, queued, lane->at.done_cycle, lane->at.done_cycle, 0);
        return true;
    default:
        return time_barrier_all(lane, queued);
    }
}

static inline __attribute__((always_inline)) void drain(struct timed_lane *lane)
{
    while (lane->at.left < lane->at.issued && !lane->at.is_streaming &&
           time_record(lane, &lane->queue[lane->at.left & lane->mask]))
        ;
}

/* ---- Issue ---- */

/* An event too old to be remembered counts as the oldest that is, which started long before. */
static void watch_event(struct timed_core *core, struct queued *wait)
{
    pto_event event = wait->entry.event;
    const struct timed_lane *lane = &core->lane[lane_pipe((int)event.lane)];
    wait->event_cycle = 0;
    wait->event_sequence = 0;
    if (event.position == 0)
        return;
    uint32_t age = lane->at.issued_works - event.position;
    age = MIN(age, COMPLETIONS_PER_PLACE * (lane->mask + 1) - 1);
    struct completion *completion = lane_completion(lane, lane->at.issued_works - age);
    wait->event_cycle = completion->cycle;
    wait->event_sequence = completion->sequence;
    if (completion->cycle == NOT_YET) {
        wait->next_watcher = completion->watchers;
        completion->watchers = wait;
    }
}

static inline void issue(struct timed_core *core, struct timed_lane *lane,
                         const struct entry *entry)
{
    struct lane_progress *scalar = &core->lane[PIPE_S].at, *at = &lane->at;
    double room_cycle = 0;
    if (at->issued >= lane->depth)
        room_cycle = lane->queue[(at->issued - lane->depth) & lane->mask].left_cycle;
    double issue_cycles = core->timing->issue_cycles[entry->issue];
    struct queued *queued = &lane->queue[at->issued++ & lane->mask];
    queued->entry = *entry;
    queued->was_held = room_cycle > scalar->free_cycle;
    queued->order = ++core->issued;
    queued->issue_cycle = later(scalar->free_cycle, room_cycle) + issue_cycles;
    scalar->free_cycle = queued->issue_cycle;
    scalar->busy_cycles += issue_cycles;

    if (is_instruction(entry->kind)) {
        queued->stall_cycles = core->stall_cycles;
        core->stall_cycles = 0;
    }
    if (entry->kind == RECORD_WORK)
        *lane_completion(lane, ++at->issued_works) =
            (struct completion){NOT_YET, (uint32_t)at->issued};
    else if (entry->kind == RECORD_WAIT_EVENT)
        watch_event(core, queued);
    if (at->left + 1 == at->issued)
        core->awake_pipes |= 1U << lane->pipe;
}

static void run_out_of_records(struct timed_core *core)
{
    if (!core->program->has_ended) {
        core->is_hungry = true;
        schedule(core->timing, core->lane[PIPE_S].at.free_cycle, EVENT_HUNGRY_CORE,
                 (uint64_t)core->id, core);
    } else if (!core->has_ended && other_lanes_are_idle(core)) {
        core->has_ended = true;
        block_core_ended(core);
    }
}

static inline __attribute__((always_inline)) void drain_awake_lanes(struct timed_core *core)
{
    while (core->awake_pipes) {
        int pipe = __builtin_ctz(core->awake_pipes);
        core->awake_pipes &= core->awake_pipes - 1;
        drain(&core->lane[pipe]);
    }
}

/* A round's copies have pushed its records out of the host's caches, and the cores take turns too
 * often for the CPU to fetch them ahead by itself. */
static inline void fetch_ahead(const struct fifo *entries)
{
    enum { ENTRIES_AHEAD = 12 };
    if ((size_t)(entries->end - entries->first) <= 2 * ENTRIES_AHEAD * sizeof(struct entry))
        return;
    const struct entry *soon = (const struct entry *)entries->first + ENTRIES_AHEAD;
    __builtin_prefetch(soon + ENTRIES_AHEAD);
    if (soon->kind == RECORD_SET)
        __builtin_prefetch(&soon->signal->arrival);
}

static void run_core(struct timed_core *core)
{
    struct timed_lane *scalar = &core->lane[PIPE_S];
    struct fifo *entries = &core->program->entries;
    for (bool is_first_turn = true;; is_first_turn = false) {
        drain_awake_lanes(core);
        /* Nothing wakes a barrier on all pipes. */
        if (is_first_turn) {
            core->awake_pipes = 1U << PIPE_S;
            continue;
        }
        if (!lane_is_idle(scalar) || core->is_hungry)
            return;
        if (fifo_is_empty(entries)) {
            run_out_of_records(core);
            return;
        }
        const struct entry *entry = (const struct entry *)entries->first;
        struct timed_lane *lane = &core->lane[entry->pipe];
        if (lane->at.issued - lane->at.left == lane->depth)
            return;
        fetch_ahead(entries);
        issue(core, lane, fifo_pop(entries, sizeof *entry));
    }
}

static void run_from(struct timed_lane *lane)
{
    struct timing *timing = lane->core->timing;
    wake(lane);
    for (struct timed_core *core; (core = timing->ready_cores);) {
        timing->ready_cores = core->next_ready;
        run_core(core);
        core->is_ready = false;
    }
}

bool core_feed(struct timed_core *core)
{
    if (fifo_is_empty(&core->program->entries) && !core->program->has_ended)
        return core->block->launch->is_cut_short;
    core->is_hungry = false;
    run_from(&core->lane[PIPE_S]);
    return true;
}

void lane_end_transfer(struct timed_lane *lane)
{
    const struct transfer *transfer = &lane->transfer;
    const struct entry *entry = &lane->streaming.entry;
    const struct run *run = &lane->run;
    double least_cycle =
        run->start_cycle - run->early_cycles + entry->cost.busy_cycles + entry->cost.latency_cycles;
    double memory_cycles = transfer->end_cycle + transfer->latency_cycles - least_cycle;

    lane->at.is_streaming = false;
    struct line_profile *line =
        end_work(lane, entry, run, transfer->end_cycle, transfer->latency_cycles);
    line->memory_cycles += memory_cycles;
    traffic_counts_add(&line->traffic, &transfer->counts);
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        lane->core->block->launch->channel_cycles[kind] += transfer->channel_cycles[kind];
    if (G_UNLIKELY(observers_told(lane, &lane->streaming)))
        report_work(lane, &lane->streaming, run, transfer, memory_cycles);
    run_from(lane);
}
