#include "sim/runtime/queue.h"

#include "sim/runtime/cross.h"
#include "sim/runtime/execute.h"
#include "sim/runtime/mailbox.h"

/* A held instruction owns what the worker's cache only lends. */
struct held_work {
    struct task task;
    struct cost cost;
    struct op op;
};

static unsigned core_lanes(const struct core *core)
{
    return (core->index ? 0xfU : 0xffU) << lane_of(core->index, PIPE_S);
}

const struct task *queue_head(const struct block *block, int lane)
{
    const GList *head = block->lanes[lane].held.head;
    return head ? head->data : NULL;
}

static inline bool is_ready(const struct core *core, const struct task *task)
{
    const struct record *record = &task->record;
    if (task->serial && !core->machine->serial)
        return false;
    switch (record->kind) {
    case RECORD_WAIT:
        return record->signal->sets_run == record->signal->sets;
    case RECORD_WAIT_EVENT:
        return core->block->lanes[record->event.lane].run >= record->event.position;
    case RECORD_BARRIER_ALL:
        return !(core->block->held_lanes & core_lanes(core) & ~(1U << record->lane));
    default:
        return true;
    }
}

static void finish_sync(struct core *core, const struct task *task)
{
    const struct record *record = &task->record;
    enum channel_end end = record->kind == RECORD_SET ? END_SET : END_WAIT;
    if (end == END_SET)
        record->signal->sets_run++;
    if (task->channel)
        task->channel->run[end]++;
    if (task->channel && record->origin == SYNC_CROSS_FLAG)
        cross_note_run(core, task);
    if (task->letter)
        mailbox_post(core->block, task->letter);
    if (task->serial && record->origin != SYNC_MAILBOX)
        mailbox_catch_up(core->block);
    signal_release(record->signal);
}

static inline void run(struct core *core, const struct task *task)
{
    struct block *block = core->block;
    const struct record *record = &task->record;
    if (G_UNLIKELY(!region_is_empty(&block->polled)))
        mailbox_note_run(block, record);
    if (record->kind == RECORD_WORK) {
        execute(core, record);
        block->lanes[record->lane].run++;
        return;
    }
    if (block->checked && task->serial && record->signal)
        check_merge_block(block->launch->checked, block->checked);
    show_record(core, record);
    if (record->signal)
        finish_sync(core, task);
}

static struct task *copy_task(const struct task *task)
{
    if (task->record.kind != RECORD_WORK)
        return g_memdup2(task, sizeof *task);
    struct held_work *work = g_new(struct held_work, 1);
    work->task = *task;
    work->cost = *task->record.cost;
    work->op = *task->record.op;
    work->task.record.cost = &work->cost;
    work->task.record.notes = NULL;
    work->task.record.op = &work->op;
    work->task.record.accesses = work->op.access;
    return &work->task;
}

__attribute__((noinline)) static void hold(struct core *core, const struct task *task)
{
    struct block *block = core->block;
    int lane = task->record.lane;
    if (block->checked)
        check_defer(block->checked, lane);
    g_queue_push_tail(&block->lanes[lane].held, copy_task(task));
    block->held_lanes |= 1U << lane;
    core->gives_way |= task->record.kind == RECORD_WAIT && task->record.origin == SYNC_CROSS_FLAG;
}

void queue_submit(struct core *core, const struct task *task)
{
    struct block *block = core->block;
    const struct record *record = &task->record;
    block->progressed = true;
    core->records++;
    core->budget--;
    unsigned skipping = watch_record(core, WATCH_ISSUED, record);
    timing_issue(block->timed, record);
    if (G_UNLIKELY(skipping))
        timing_keep_from(block->timed, core->index, skipping);
    if (!(block->held_lanes >> record->lane & 1) && is_ready(core, task))
        run(core, task);
    else
        hold(core, task);
}

void queue_submit_plain(struct core *core, enum record_kind kind, pto_pipe pipe,
                        enum sync_origin origin)
{
    queue_submit(core, &(struct task){.record = {.kind = kind,
                                                 .lane = lane_of(core->index, pipe),
                                                 .site = core->last_site,
                                                 .origin = origin}});
}

void queue_submit_event_wait(struct core *core, pto_pipe pipe, pto_event event,
                             enum sync_origin origin)
{
    queue_submit(core, &(struct task){.record = {.kind = RECORD_WAIT_EVENT,
                                                 .lane = lane_of(core->index, pipe),
                                                 .site = core->last_site,
                                                 .origin = origin,
                                                 .event = event}});
}

void queue_submit_paired(struct core *core, struct task *task)
{
    enum channel_end end = task->record.kind == RECORD_SET ? END_SET : END_WAIT;
    task->record.site = core->last_site;
    task->record.signal = channel_pair(task->channel, end, core->last_site, &core->block->signals);
    task->ordinal = task->channel->issued[end];
    queue_submit(core, task);
}

void queue_submit_implied_flag(struct core *core, pto_pipe from, pto_pipe to)
{
    struct task task = {.record = {.kind = RECORD_SET,
                                   .lane = lane_of(core->index, from),
                                   .site = core->last_site,
                                   .origin = SYNC_IMPLIED,
                                   .from = from,
                                   .to = to,
                                   .signal = signal_new(&core->block->signals, 1, false)}};
    task.record.signal->holders = 2 * RECORD_HOLDS;
    queue_submit(core, &task);
    task.record.kind = RECORD_WAIT;
    task.record.lane = lane_of(core->index, to);
    queue_submit(core, &task);
}

/* A lane of the core whose first held task can run, or -1. */
static int ready_lane(const struct core *core)
{
    for (unsigned lanes = core->block->held_lanes & core_lanes(core); lanes; lanes &= lanes - 1)
        if (is_ready(core, queue_head(core->block, __builtin_ctz(lanes))))
            return __builtin_ctz(lanes);
    return -1;
}

void queue_drain(struct core *core)
{
    struct block *block = core->block;
    for (int lane = ready_lane(core); lane >= 0 && !block->stopped; lane = ready_lane(core)) {
        g_autofree struct task *task = g_queue_pop_head(&block->lanes[lane].held);
        if (g_queue_is_empty(&block->lanes[lane].held))
            block->held_lanes &= ~(1U << lane);
        block->progressed = true;
        run(core, task);
    }
}

bool queue_can_drain(const struct core *core)
{
    return ready_lane(core) >= 0;
}

bool queue_is_empty(const struct core *core)
{
    return !(core->block->held_lanes & core_lanes(core));
}

bool queue_stalls_issue(const struct core *core)
{
    const int64_t *depth = core->machine->device->sync.queue_depth;
    for (unsigned lanes = core->block->held_lanes & core_lanes(core); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (lane_pipe(lane) == PIPE_S ||
            core->block->lanes[lane].held.length > depth[lane_pipe(lane)])
            return true;
    }
    return false;
}

static void drop_task(void *data)
{
    struct task *task = data;
    g_free(task->letter);
    g_free(task);
}

void queue_drop_all(struct block *block)
{
    for (; block->held_lanes; block->held_lanes &= block->held_lanes - 1)
        g_queue_clear_full(&block->lanes[__builtin_ctz(block->held_lanes)].held, drop_task);
}
