#include "sim/runtime/block.h"

#include "sim/runtime/core.h"
#include "sim/runtime/cross.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/spares.h"

/* Long enough to repay bringing a block's tiles into the host's cache, and short enough that the
 * records of all blocks stay there until they are timed. */
enum { RECORDS_PER_ROUND = 1024 };

static void choose_watchers(struct block *block)
{
    const struct probes *probes = &block->launch->machine->options.probes;
    for (int i = 0; i < probes->count; i++) {
        const struct probe *probe = probes->list[i];
        if (probe->timing.wants_block &&
            !probe->timing.wants_block(probe->timing.context, block->launch->number, block->index))
            continue;
        for (enum watch_moment moment = 0; moment < WATCH_MOMENTS; moment++)
            block->watchers[moment] |= probe->watch[moment] ? 1U << i : 0;
    }
}

struct block *block_open(struct launch *launch, int64_t index)
{
    int cores = block_cores(launch->kind);
    struct block *block = g_malloc0(sizeof *block + (size_t)cores * sizeof(struct core));
    block->launch = launch;
    block->index = index;
    block->serial = ++launch->machine->opened_blocks;
    block->core_count = cores;
    for (int i = 0; i < cores; i++) {
        block->cores[i].block = block;
        block->cores[i].machine = launch->machine;
        block->cores[i].index = i;
    }
    choose_watchers(block);
    block->timed = timing_open_block(launch->timed, index);
    if (launch->checked)
        block->checked = check_open_block(launch->checked, index, &block->diagnostics);
    return block;
}

static void end(struct block *block, bool abandoned)
{
    struct machine *machine = block->launch->machine;
    if (!abandoned)
        cross_report_leftovers(block);
    queue_drop_all(block);
    for (int i = 0; i < block->core_count; i++)
        core_clear(&block->cores[i]);
    if (block->checked)
        check_end_block(block->checked, abandoned);
    if (block->buffers)
        spares_return_buffers(machine, g_steal_pointer(&block->buffers));
    g_clear_pointer(&block->cross_flags, g_free);
    g_clear_pointer(&block->cross_arrivals, g_array_unref);
    block->ended = true;
    watchdog_note_progress(&machine->watchdog);
}

static void hand_over_findings(struct block *block)
{
    struct launch *launch = block->launch;
    if (block->checked)
        check_merge_block(launch->checked, block->checked);
    if (block->diagnostics.list)
        diagnostics_merge(&launch->result.diagnostics, &block->diagnostics);
}

void block_close(struct block *block)
{
    if (!block->ended)
        end(block, true);
    hand_over_findings(block);
    if (block->checked)
        check_close_block(block->launch->checked, block->checked);
    diagnostics_merge(&block->launch->result.diagnostics, &block->diagnostics);
    g_queue_clear_full(&block->outbox, g_free);
    signal_pool_clear(&block->signals);
    g_free(block);
}

static void notice_ends(struct block *block)
{
    int drained = 0;
    for (struct core *core = block->cores; core < block->cores + block->core_count; core++) {
        if (core->state == CORE_RETURNED && queue_is_empty(core)) {
            core->state = CORE_DRAINED;
            timing_end_core(block->timed, core->index);
        }
        drained += core->state == CORE_DRAINED;
    }
    if (drained == block->core_count && !block->ended && !block->stopped)
        end(block, false);
}

bool block_can_run(const struct block *block)
{
    for (const struct core *core = block->cores; core < block->cores + block->core_count; core++)
        if (core_can_go_on(core) || queue_can_drain(core))
            return !block->stopped;
    return false;
}

void block_run(struct block *block, struct worker *worker)
{
    struct core *past = block->cores + block->core_count;
    for (struct core *core = block->cores; core < past; core++)
        core->budget = RECORDS_PER_ROUND;
    for (bool went_on = true; went_on;) {
        went_on = false;
        for (struct core *core = block->cores; core < past && !block->stopped; core++) {
            if (queue_can_drain(core)) {
                queue_drain(core);
                went_on = true;
            }
            if (!block->stopped && core->budget > 0 && core_can_go_on(core)) {
                core_resume(core, worker);
                went_on = true;
            }
        }
    }
    notice_ends(block);
}

static bool holds_serial_task(const struct core *core)
{
    for (unsigned lanes = core->block->held_lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (lane_core(lane) == core->index && queue_head(core->block, lane)->serial)
            return true;
    }
    return false;
}

void block_run_serially(struct block *block)
{
    for (struct core *core = block->cores; core < block->cores + block->core_count; core++)
        if (holds_serial_task(core))
            queue_drain(core);
    notice_ends(block);
    mailbox_collect(block);
    hand_over_findings(block);
}
