#include "sim/runtime/meetings.h"

#include "sim/runtime/control.h"
#include "sim/runtime/core.h"
#include "sim/runtime/issue.h"
#include "sim/runtime/queue.h"

#include <inttypes.h>

enum guests { GUESTS_VECTOR = 1, GUESTS_CUBE = 2, GUESTS_ALL = 3 };

/* One core's turns at each series of meetings: one series for each flag, then SYNCALL's. */
struct core_meetings {
    int64_t turns[2]; /* by enum channel_end */
    const struct site *last_set;
};

/* Lasts until every guest has issued its set and its wait. */
struct meeting {
    gint64 key;
    struct signal *signal;
    int64_t visits_left;
};

static int64_t flag_ids(const struct core *core)
{
    return core->machine->device->sync.cross_flag_ids;
}

static enum guests own_kind(const struct core *core)
{
    return core_is_a_cube(core) ? GUESTS_CUBE : GUESTS_VECTOR;
}

static int32_t guest_count(const struct launch *launch, enum guests guests)
{
    int each_block = launch->kind != PTO_MIXED ? 1
                     : guests == GUESTS_ALL    ? 3
                     : guests == GUESTS_CUBE   ? 1
                                               : 2;
    return (int32_t)launch->request.blocks * each_block;
}

static struct signal *join_meeting(struct launch *launch, gint64 key, enum guests guests)
{
    g_mutex_lock(&launch->lock);
    if (!launch->meetings)
        launch->meetings = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    struct meeting *meeting = g_hash_table_lookup(launch->meetings, &key);
    if (!meeting) {
        int32_t count = guest_count(launch, guests);
        meeting = g_new(struct meeting, 1);
        *meeting = (struct meeting){key, signal_new(&launch->signals, count, true), 2L * count};
        meeting->signal->holders = 2 * count * RECORD_HOLDS;
        g_hash_table_insert(launch->meetings, &meeting->key, meeting);
    }
    struct signal *signal = meeting->signal;
    if (--meeting->visits_left == 0)
        g_hash_table_remove(launch->meetings, &key);
    g_mutex_unlock(&launch->lock);
    return signal;
}

static struct core_meetings *meet(struct core *core, struct record record, enum guests guests)
{
    int64_t series_count = flag_ids(core) + GUESTS_ALL + 1;
    int64_t series = record.origin == SYNC_CROSS_FLAG ? record.id : flag_ids(core) + guests;
    if (!core->meetings)
        core->meetings = g_new0(struct core_meetings, series_count);
    struct core_meetings *own = &core->meetings[series];
    if (record.kind == RECORD_SET)
        own->last_set = core->last_site;

    int64_t turn = own->turns[record.kind == RECORD_SET ? END_SET : END_WAIT]++;
    gint64 key = (turn * series_count + series) * (GUESTS_ALL + 1) + guests;
    record.site = core->last_site;
    record.signal = join_meeting(core->block->launch, key, guests);
    queue_submit(core, &(struct task){.record = record, .serial = true});
    return own;
}

void meet_on_flag(struct core *core, enum record_kind kind, pto_pipe pipe, int id)
{
    struct record record = {
        .kind = kind, .lane = core_lane(core, pipe), .origin = SYNC_CROSS_FLAG, .id = id};
    const struct core_meetings *own = meet(core, record, own_kind(core));
    int64_t limit = core->machine->device->sync.cross_flag_limit;
    if (own->turns[END_SET] - own->turns[END_WAIT] > limit)
        core_refuse(core, FAULT_FLAG,
                    "cross-core flag %d overflows: it counts to %" PRId64
                    ", and has had more sets than that with no wait",
                    id, limit);
}

bool meeting_is_open(const struct core *core, int id)
{
    return core->meetings && core->meetings[id].turns[END_SET] > core->meetings[id].turns[END_WAIT];
}

static enum guests chosen_guests(struct core *core, const uint8_t *option)
{
    bool mixed = core->block->launch->kind == PTO_MIXED;
    enum guests present = mixed ? GUESTS_ALL : own_kind(core);
    enum guests chosen = option[GROUP_CORES] == PTO_OPTION_VECTOR_CORES ? GUESTS_VECTOR
                         : option[GROUP_CORES] == PTO_OPTION_CUBE_CORES ? GUESTS_CUBE
                         : option[GROUP_CORES] == PTO_OPTION_ALL_CORES  ? GUESTS_ALL
                                                                        : present;
    if (chosen & ~present)
        core_refuse(core, FAULT_DEADLOCK, "%s names cores that this kernel does not run on",
                    option_name(option[GROUP_CORES]));
    return chosen;
}

pto_event do_sync_all(struct core *core, const struct call *call, const uint8_t *option)
{
    enum guests guests = chosen_guests(core, option);
    int64_t count = guest_count(core->block->launch, guests);
    int64_t used = call->form->count ? *(const int64_t *)call->operands[1] : 0;
    if (used != 0 && used != count)
        core_refuse(core, FAULT_DEADLOCK, "used_cores is %" PRId64 ", but %" PRId64 " cores meet",
                    used, count);

    issue_event_waits(core, call, PIPE_S);
    queue_submit_plain(core, RECORD_BARRIER_ALL, PIPE_S, SYNC_IMPLIED);
    if (guests & own_kind(core)) {
        struct record record = {.lane = core_lane(core, PIPE_S), .origin = SYNC_IMPLIED};
        record.kind = RECORD_SET;
        meet(core, record, guests);
        record.kind = RECORD_WAIT;
        meet(core, record, guests);
    }
    return (pto_event){0};
}

void meetings_report_leftovers(struct core *core)
{
    for (int id = 0; core->meetings && id < flag_ids(core); id++) {
        const struct core_meetings *own = &core->meetings[id];
        if (!meeting_is_open(core, id))
            continue;
        struct fault fault;
        fault_set(&fault, FAULT_FLAG,
                  "cross-core flag %d has had %" PRId64 " sets and %" PRId64
                  " waits when the kernel ends, and would release a wait of the next kernel too "
                  "early",
                  id, own->turns[END_SET], own->turns[END_WAIT]);
        fault_mend(&fault, "with PTO_CROSS_ALL, every core that sets must also wait");
        core_report(core, &fault, own->last_set);
    }
}
