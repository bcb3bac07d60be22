#include "sim/runtime/cross.h"

#include "sim/runtime/core.h"
#include "sim/runtime/fifo.h"
#include "sim/runtime/meetings.h"
#include "sim/runtime/queue.h"

#include <inttypes.h>
#include <ptosim/sync.h>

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

static void submit(struct core *core, enum record_kind kind, pto_pipe pipe, int id, unsigned cores)
{
    struct record record = {
        .kind = kind, .lane = core_lane(core, pipe), .origin = SYNC_CROSS_FLAG, .id = id};
    for (int other = 0; other < MAX_CORES; other++)
        if (cores >> other & 1)
            queue_submit_paired(core,
                                kind == RECORD_SET
                                    ? channel_between(core->block, id, core->index, other)
                                    : channel_between(core->block, id, other, core->index),
                                &record);
}

void cross_set(struct core *core, pto_pipe pipe, int id, unsigned cores)
{
    submit(core, RECORD_SET, pipe, id, cores);
}

/* Under pto_auto_sync any pipe may be the next to use what the other core made. */
static pto_pipe pipe_held_back(const struct core *core, pto_pipe named)
{
    return rules_of(core->block)->cross_wait_stops_issue || core->auto_sync ? PIPE_S : named;
}

void cross_wait(struct core *core, pto_pipe pipe, int id, unsigned cores)
{
    submit(core, RECORD_WAIT, pipe_held_back(core, pipe), id, cores);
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
    if (cores)
        cross_set(core, pipe, (int)id, cores);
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
void cross_check_counter(struct core *core, const struct channel *channel, const struct record *set)
{
    int64_t limit = rules_of(core->block)->cross_flag_limit;
    if (channel->run[END_SET] - channel->run[END_WAIT] <= limit)
        return;
    struct fault fault;
    fault_set(&fault, FAULT_FLAG,
              "cross-core flag %d can overflow: it counts to %" PRId64
              ", and nothing keeps this core from getting further ahead of the waits",
              set->id, limit);
    fault_mend(&fault, "have the other core set a flag back, and wait for that");
    core_report(core, &fault, set->site);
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
