/* Describing timed records and traffic to the observers. */
#include "sim/record/signal.h"
#include "sim/timing/model.h"

unsigned observers_of(const struct timed_block *block)
{
    const struct timed_launch *launch = block->launch;
    unsigned observers = 0;
    for (int i = 0; i < launch->timing->audience_count; i++) {
        const struct timing_observer *observer = &launch->timing->audience[i].observer;
        if (observer->record &&
            (!observer->wants_block ||
             observer->wants_block(observer->context, launch->number, block->index)))
            observers |= 1U << i;
    }
    return observers;
}

/* The record has just left its queue, which was free for it at `ready_cycle`. */
static struct timed_record describe(const struct timed_lane *lane, const struct queued *queued,
                                    double ready_cycle)
{
    const struct timed_core *core = lane->core;
    struct timed_record record = {.launch = core->block->launch->number,
                                  .id = lane_record_id(lane, lane->at.left),
                                  .order = queued->order,
                                  .on_cube = core->is_cube,
                                  .core = core_index(core),
                                  .kind = queued->entry.kind,
                                  .origin = queued->entry.origin,
                                  .site = queued->entry.site,
                                  .issue_cycle = queued->issue_cycle,
                                  .start_cycle = later(queued->issue_cycle, ready_cycle),
                                  .cause = CAUSE_ISSUE};
    if (ready_cycle > queued->issue_cycle) {
        record.cause = CAUSE_PIPE;
        record.after = lane_record_id(lane, lane->at.left - 1);
    } else if (queued->was_held) {
        record.cause = CAUSE_QUEUE;
        record.after = lane_record_id(lane, lane->at.left - lane->depth);
    }
    return record;
}

static void tell(const struct timed_lane *lane, const struct queued *queued,
                 const struct timed_record *record)
{
    const struct timing *timing = lane->core->timing;
    for (int i = 0; i < timing->audience_count; i++) {
        const struct timing_observer *observer = &timing->audience[i].observer;
        if (observers_told(lane, queued) >> i & 1)
            observer->record(observer->context, record);
    }
}

void report_work(const struct timed_lane *lane, const struct queued *queued, const struct run *run,
                 const struct transfer *transfer, double memory_cycles)
{
    struct timed_record record = describe(lane, queued, run->ready_cycle);
    record.position = record.kind == RECORD_WORK ? lane->at.ended_works : 0;
    record.start_cycle -= run->early_cycles;
    record.free_cycle = lane->at.free_cycle;
    record.end_cycle = lane->at.done_cycle;
    record.stall_cycles = run->stall_cycles;
    record.conflict_cycles = queued->entry.cost.conflict_cycles;
    record.memory_cycles = memory_cycles;
    if (transfer)
        record.traffic = transfer->counts;
    tell(lane, queued, &record);
}

static void await_last_work(struct timed_record *record, const struct timed_lane *lane)
{
    record->awaited = lane_record_id(lane, lane->at.last_work_sequence);
    record->awaited_cycle = lane->at.done_cycle;
}

static void await_all_lanes(struct timed_record *record, const struct timed_core *core)
{
    for (const struct timed_lane *lane = &core->lane[PIPE_S + 1]; lane < core->lane + PIPE_ALL;
         lane++) {
        if (lane->at.done_cycle > record->awaited_cycle)
            await_last_work(record, lane);
        if (lane->at.free_cycle > record->awaited_cycle) {
            record->awaited = lane_record_id(lane, lane->at.last_hold_sequence);
            record->awaited_cycle = lane->at.free_cycle;
        }
    }
}

static void find_awaited(struct timed_record *record, const struct timed_lane *lane,
                         const struct queued *queued)
{
    const struct entry *entry = &queued->entry;
    if (entry->kind == RECORD_WAIT) {
        const struct arrival *arrival = &entry->signal->arrival;
        record->awaited = (struct record_id){arrival->block, arrival->lane, arrival->sequence};
        record->awaited_cycle = arrival->cycle;
    } else if (entry->kind == RECORD_WAIT_EVENT) {
        const struct timed_lane *source = &lane->core->lane[lane_pipe((int)entry->event.lane)];
        record->awaited = lane_record_id(source, queued->event_sequence);
        record->awaited_cycle = queued->event_cycle;
    } else if (entry->kind == RECORD_BARRIER_ALL) {
        await_all_lanes(record, lane->core);
    } else {
        await_last_work(record, lane);
    }
}

/* Sets are timed in any order, so a tie goes to the highest block and lane. */
static void note_last_set(struct arrival *arrival, const struct timed_record *set)
{
    bool wins_tie = set->id.block != arrival->block ? set->id.block > arrival->block
                                                    : set->id.lane >= arrival->lane;
    if (set->end_cycle > arrival->cycle || (set->end_cycle == arrival->cycle && wins_tie)) {
        arrival->block = set->id.block;
        arrival->lane = set->id.lane;
        arrival->sequence = set->id.sequence;
    }
}

void report_sync(const struct timed_lane *lane, const struct queued *queued, double end_cycle)
{
    struct timed_record record = describe(lane, queued, lane->at.free_cycle);
    bool is_set = record.kind == RECORD_SET;
    record.free_cycle = queued->left_cycle;
    record.end_cycle = end_cycle;
    find_awaited(&record, lane, queued);
    if (record.awaited_cycle > record.start_cycle) {
        record.cause = CAUSE_AWAITED;
        record.after = record.awaited;
    }
    if (is_set)
        note_last_set(&queued->entry.signal->arrival, &record);
    else
        record.stall_cycles = end_cycle - record.start_cycle;
    tell(lane, queued, &record);
}

void report_block(const struct timed_block *block)
{
    const struct timing *timing = block->launch->timing;
    for (int i = 0; i < timing->audience_count; i++) {
        const struct timing_observer *observer = &timing->audience[i].observer;
        if (observer->block)
            observer->block(observer->context, block->launch->number, block->index,
                            core_index(block->core[0]), block->span);
    }
}

void report_copy(const struct timing *timing, const struct copy *copy, struct timed_span span)
{
    for (int i = 0; i < timing->audience_count; i++) {
        const struct timing_observer *observer = &timing->audience[i].observer;
        if (observer->copy)
            observer->copy(observer->context, copy, span);
    }
}

static void report_sample(const struct timing *timing, struct audience *audience)
{
    struct timed_span span = {audience->sample_cycle, timing->now};
    if (span.end_cycle == span.start_cycle)
        return;
    double load[CHANNEL_COUNT];
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++) {
        double busy_cycles = channel_busy_cycles(&timing->traffic.channel[kind], timing->now);
        load[kind] = (busy_cycles - audience->sampled_busy_cycles[kind]) /
                     (span.end_cycle - span.start_cycle);
        audience->sampled_busy_cycles[kind] = busy_cycles;
    }
    audience->sample_cycle = timing->now;
    audience->observer.sample(audience->observer.context, span, load);
}

void report_samples(struct timing *timing, bool if_due)
{
    for (int i = 0; i < timing->audience_count; i++) {
        struct audience *audience = &timing->audience[i];
        double due_cycle = audience->sample_cycle + audience->observer.sample_cycles;
        if (audience->observer.sample && (!if_due || timing->now >= due_cycle))
            report_sample(timing, audience);
    }
}
