#include "sim/runtime/cross.h"

#include "sim/runtime/core.h"
#include "sim/runtime/fifo.h"
#include "sim/runtime/meetings.h"

#include <inttypes.h>

static const struct sync_rules *rules_of(const struct block *block)
{
    return &block->launch->machine->device->sync;
}

static struct channel *channel_between(struct block *block, int id, int from, int to)
{
    if (!block->cross_flags)
        block->cross_flags =
            g_new0(struct channel, rules_of(block)->cross_flag_ids * MAX_CORES * MAX_CORES);
    return &block->cross_flags[(id * MAX_CORES + from) * MAX_CORES + to];
}

static void submit(struct core *core, struct record record, unsigned cores)
{
    int id = record.id;
    record.origin = SYNC_CROSS_FLAG;
    for (int other = 0; other < MAX_CORES; other++)
        if (cores >> other & 1)
            queue_submit_paired(
                core,
                &(struct task){
                    record, .channel = record.kind == RECORD_SET
                                           ? channel_between(core->block, id, core->index, other)
                                           : channel_between(core->block, id, other, core->index)});
}

void cross_set(struct core *core, pto_pipe pipe, pto_cross_mode mode, int id, unsigned cores)
{
    submit(core, (struct record){RECORD_SET, core_lane(core, pipe), .id = id, .cross_mode = mode},
           cores);
}

/* Under pto_auto_sync any pipe may be the next to use what the other core made. */
static pto_pipe pipe_held_back(const struct core *core, pto_pipe named)
{
    return rules_of(core->block)->cross_wait_stops_issue || core->auto_sync ? PIPE_S : named;
}

void cross_wait(struct core *core, pto_pipe pipe, int id, unsigned cores)
{
    submit(core,
           (struct record){RECORD_WAIT, core_lane(core, pipe_held_back(core, pipe)), .id = id},
           cores);
    core_settle(core);
}

void cross_require_id(struct core *core, int64_t id)
{
    int64_t ids = rules_of(core->block)->cross_flag_ids;
    if (id < 0 || id >= ids)
        core_refuse(core, FAULT_FLAG,
                    "the id is %" PRId64 ", and cross-core flags have ids 0 to %" PRId64, id,
                    ids - 1);
}

/* The cores that this one meets in a mode. On the cube, PTO_CROSS_ONE takes its core from the id.
 */
static unsigned partners(struct core *core, pto_cross_mode mode, int64_t *id)
{
    const struct sync_rules *rules = rules_of(core->block);
    if (mode != PTO_CROSS_PAIR && mode != PTO_CROSS_BLOCK && mode != PTO_CROSS_ONE)
        core_refuse(core, FAULT_FLAG, "%d is not a mode of cross-core flags", (int)mode);
    if (core->block->launch->kind != PTO_MIXED)
        core_refuse(core, FAULT_FLAG,
                    "this block has one core: only PTO_CROSS_ALL works outside a PTO_MIXED kernel");
    if (mode == PTO_CROSS_PAIR && core->index == 0)
        core_refuse(core, FAULT_FLAG, "PTO_CROSS_PAIR is between the vector cores, not the cube");
    if (mode == PTO_CROSS_ONE && !rules->cross_one_mode)
        core_refuse(core, FAULT_FLAG, "%s lacks PTO_CROSS_ONE; a5 has it",
                    core->machine->device->name);

    if (mode == PTO_CROSS_PAIR)
        return 6;
    if (mode == PTO_CROSS_BLOCK || core->index != 0)
        return cross_other_side(core);
    bool second = *id >= rules->cross_flag_ids && *id < 2 * rules->cross_flag_ids;
    *id -= second ? rules->cross_flag_ids : 0;
    return second ? 4 : 2;
}

static void report_undrained(struct core *core, const struct site *site, int id, int mode)
{
    static const char *const names[] = {[PTO_CROSS_ALL] = "ALL",
                                        [PTO_CROSS_PAIR] = "PAIR",
                                        [PTO_CROSS_BLOCK] = "BLOCK",
                                        [PTO_CROSS_ONE] = "ONE"};
    struct fault fault;
    fault_set(&fault, FAULT_FLAG,
              "cross-core flag %d changes its mode while a set with PTO_CROSS_%s may still be "
              "waiting for its wait",
              id, names[mode]);
    fault_mend(&fault, "give each mode an id of its own");
    core_report(core, &fault, site);
}

/* In these two modes a core waits for its own sets, so the order of its calls tells. */
static void check_own_sets_drained(struct core *core, pto_cross_mode mode, int id)
{
    if (mode != PTO_CROSS_ALL && meeting_is_open(core, id))
        report_undrained(core, core->last_site, id, PTO_CROSS_ALL);
    if (mode != PTO_CROSS_PAIR && core->block->cross_flags &&
        channel_surplus(channel_between(core->block, id, core->index, core->index)) > 0)
        report_undrained(core, core->last_site, id, PTO_CROSS_PAIR);
}

/* For a set that runs now. A core runs as far ahead as its waits allow, as it could on the chip. */
static void check_other_side_drained(struct core *core, const struct record *set)
{
    for (int other = 0; core->block->cross_flags && other < MAX_CORES; other++) {
        if (!(cross_other_side(core) >> other & 1))
            continue;
        const struct channel *out = channel_between(core->block, set->id, core->index, other);
        const struct channel *in = channel_between(core->block, set->id, other, core->index);
        if (out->cross_mode != set->cross_mode && out->run[END_SET] > out->run[END_WAIT])
            report_undrained(core, set->site, set->id, out->cross_mode);
        else if (in->cross_mode != set->cross_mode && in->run[END_SET] > in->issued[END_WAIT])
            report_undrained(core, set->site, set->id, in->cross_mode);
    }
}

void pto_set_cross_flag(pto_pipe pipe, pto_cross_mode mode, int64_t id, const char *file, int line)
{
    struct core *core = core_enter("set_cross_flag", file, line);
    if (!core)
        return;
    core_require_pipe(core, pipe);
    if (pipe == PIPE_S && mode != PTO_CROSS_ONE)
        core_refuse(core, FAULT_PIPE, "PIPE_S sets cross-core flags only with PTO_CROSS_ONE");
    unsigned cores = mode == PTO_CROSS_ALL ? 0 : partners(core, mode, &id);
    cross_require_id(core, id);
    check_own_sets_drained(core, mode, (int)id);
    /* A set for all cores is put off until the round ends, though nothing holds it back. */
    if (!cores && !queue_head(core->block, core_lane(core, pipe)))
        check_other_side_drained(
            core, &(struct record){.site = core->last_site, .id = (int)id, .cross_mode = mode});
    if (cores)
        cross_set(core, pipe, mode, (int)id, cores);
    else
        meet_on_flag(core, RECORD_SET, pipe, (int)id);
    core_settle(core);
}

void pto_wait_cross_flag(pto_pipe pipe, pto_cross_mode mode, int64_t id, const char *file, int line)
{
    struct core *core = core_enter("wait_cross_flag", file, line);
    if (!core)
        return;
    core_require_pipe(core, pipe);
    unsigned cores = mode == PTO_CROSS_ALL ? 0 : partners(core, mode, &id);
    cross_require_id(core, id);
    if (cores)
        cross_wait(core, pipe, (int)id, cores);
    else
        meet_on_flag(core, RECORD_WAIT, pipe_held_back(core, pipe), (int)id);
    core_settle(core);
}

/* A core runs as far ahead of the others as its waits allow, so this is the highest count that the
 * hardware could see. */
static bool check_counter(struct core *core, const struct channel *channel,
                          const struct record *set)
{
    int64_t limit = rules_of(core->block)->cross_flag_limit;
    if (channel->run[END_SET] - channel->run[END_WAIT] <= limit)
        return true;
    struct fault fault;
    fault_set(&fault, FAULT_FLAG,
              "cross-core flag %d can overflow: it counts to %" PRId64
              ", and nothing keeps this core from getting further ahead of the waits",
              set->id, limit);
    fault_mend(&fault, "have the other core set a flag back, and wait for that");
    core_report(core, &fault, set->site);
    return false;
}

/* A set that has run, and whose wait has not. */
struct cross_arrival {
    const struct channel *channel;
    int64_t ordinal;
    struct record set;
};

static struct cross_arrival *arrival_at(const struct block *block, guint index)
{
    return &g_array_index(block->cross_arrivals, struct cross_arrival, index);
}

/* A counter does not know which set raised it, so the checker hears of each two that it holds. */
static void add_arrival(struct block *block, const struct task *set)
{
    if (!block->cross_arrivals)
        block->cross_arrivals = g_array_new(false, false, sizeof(struct cross_arrival));
    guint place = block->cross_arrivals->len;
    while (place > 0 && arrival_at(block, place - 1)->ordinal > set->ordinal)
        place--;
    struct cross_arrival arrival = {set->channel, set->ordinal, set->record};
    g_array_insert_val(block->cross_arrivals, place, arrival);
    for (guint i = 0; i < block->cross_arrivals->len; i++)
        for (guint j = i + 1;
             arrival_at(block, i)->channel == set->channel && j < block->cross_arrivals->len; j++)
            if (arrival_at(block, j)->channel == set->channel)
                check_either_first(block->checked, &arrival_at(block, i)->set,
                                   &arrival_at(block, j)->set);
}

static void remove_arrival(struct block *block, const struct task *wait)
{
    for (guint i = 0; block->cross_arrivals && i < block->cross_arrivals->len; i++)
        if (arrival_at(block, i)->set.signal == wait->record.signal)
            g_array_remove_index(block->cross_arrivals, i);
}

void cross_note_run(struct core *core, const struct task *task)
{
    const struct record *record = &task->record;
    struct channel *channel = task->channel;
    if (record->kind == RECORD_WAIT) {
        remove_arrival(core->block, task);
        return;
    }
    if (channel->run[END_SET] - channel->run[END_WAIT] == 1)
        channel->cross_mode = record->cross_mode;
    check_other_side_drained(core, record);
    if (check_counter(core, channel, record) && core->block->checked)
        add_arrival(core->block, task);
}

void cross_report_leftovers(struct block *block)
{
    int64_t count =
        block->cross_flags ? rules_of(block)->cross_flag_ids * MAX_CORES * MAX_CORES : 0;
    for (int i = 0; i < count; i++) {
        const struct channel *channel = &block->cross_flags[i];
        int id = i / (MAX_CORES * MAX_CORES), to = i % MAX_CORES;
        struct core *from = &block->cores[i / MAX_CORES % MAX_CORES];
        if (channel_surplus(channel) <= 0 || fifo_gives_credit_on(from, id))
            continue;
        struct fault fault;
        fault_set(&fault, FAULT_FLAG,
                  "cross-core flag %d of block %" PRId64 "%s still counts %" PRId64
                  " when the kernel ends, and would release a wait of the next kernel too early",
                  id, block->index, core_suffix(PTO_MIXED, to), channel_surplus(channel));
        fault_mend(&fault, "give each set its wait, and each TPUSH its TPOP");
        core_report(from, &fault, channel->last_site[END_SET]);
    }
}
