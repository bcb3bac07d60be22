#include "sim/runtime/deadlock.h"

#include "sim/record/phrases.h"
#include "sim/runtime/block.h"
#include "sim/runtime/core.h"
#include "sim/runtime/crash.h"
#include "sim/runtime/flags.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/queue.h"

#include <inttypes.h>

enum { LISTED_BLOCKS = 4 };

static bool is_polling(const struct core *core)
{
    return core->state == CORE_RUNNING && core->post && !queue_stalls_issue(core);
}

bool block_is_deadlocked(const struct block *block)
{
    if (block->ended || block->stopped || block_can_run(block))
        return false;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (queue_head(block, lane) && queue_head(block, lane)->serial)
            return false;
    for (int i = 0; i < block->core_count; i++)
        if (mailbox_is_polling(&block->cores[i]))
            return false;
    return true;
}

static void describe_wait(GString *text, const struct task *task)
{
    const struct record *record = &task->record;
    if (record->kind == RECORD_BARRIER_ALL)
        g_string_append(text, "for the other pipes to drain");
    else if (record->kind == RECORD_WAIT_EVENT)
        g_string_append_printf(text, "for an instruction on PIPE_%s",
                               pipe_name(lane_pipe((int)record->event.lane)));
    else if (record->origin == SYNC_FLAG)
        g_string_append_printf(text, "for flag %d from PIPE_%s", record->id,
                               pipe_name(record->from));
    else if (record->origin == SYNC_CROSS_FLAG)
        g_string_append_printf(text, "for cross-core flag %d", record->id);
    else
        g_string_append(text, record->signal->shared ? "for all cores" : "for another pipe");

    if (task->channel) {
        const int64_t *issued = task->channel->issued;
        g_string_append_printf(text, ", which has had %" PRId64 " set%s and %" PRId64 " wait%s",
                               issued[END_SET], plural(issued[END_SET]), issued[END_WAIT],
                               plural(issued[END_WAIT]));
    } else if (record->signal && record->signal->shared) {
        g_string_append_printf(text, ", and %d of %d have arrived", record->signal->sets_run,
                               record->signal->sets);
    }
}

static void begin_row(GString *text, const struct core *core, pto_pipe pipe,
                      const struct site *site)
{
    g_string_append_printf(text, "  block %" PRId64 "%s, PIPE_%s: %s at line %d ",
                           core->block->index, core_suffix(core->block->launch->kind, core->index),
                           pipe_name(pipe), site->name, site->line);
}

static void list_waits(GString *text, const struct block *block)
{
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const struct task *task = queue_head(block, lane);
        if (!task)
            continue;
        const struct core *core = &block->cores[lane_core(lane)];
        pto_pipe pipe = lane_pipe(lane);
        begin_row(text, core, pipe, task->record.site);
        g_string_append(text, "waits ");
        describe_wait(text, task);
        if (pipe != PIPE_S &&
            block->lanes[lane].held.length > core->machine->device->sync.queue_depth[pipe])
            g_string_append(text, "; the pipe's queue is full, so the core issues no more");
        g_string_append_c(text, '\n');
    }
    for (const struct core *core = block->cores; core < block->cores + block->core_count; core++)
        if (is_polling(core)) {
            begin_row(text, core, PIPE_S, core->last_site);
            g_string_append(text, "reads a word that no longer changes\n");
        }
}

/* The likeliest cause ranks highest: a wait with no set at all, on a flag before any other. */
static int blame(const struct task *task)
{
    if (task->record.kind != RECORD_WAIT)
        return 1;
    if (!task->channel)
        return 2;
    if (task->ordinal <= task->channel->issued[END_SET])
        return 3;
    return task->record.origin == SYNC_FLAG ? 5 : 4;
}

static const struct task *most_to_blame(const struct block *block)
{
    const struct task *worst = NULL;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const struct task *task = queue_head(block, lane);
        if (task && (!worst || blame(task) > blame(worst)))
            worst = task;
    }
    return worst;
}

static struct diagnostic *open_report(struct block *block, int lane, const struct site *at,
                                      const struct site *other, const char *other_message)
{
    block->stopped = true;
    struct diagnostic *diagnostic =
        diagnostics_report(&block->diagnostics, FAULT_DEADLOCK, SEVERITY_ERROR, at, other);
    diagnostic->at.block = diagnostic->other.block = block->index;
    diagnostic->at.lane = diagnostic->other.lane = lane;
    diagnostic->other_message = other ? g_strdup(other_message) : NULL;
    return diagnostic;
}

static char *mend_for(const struct launch *launch, const struct task *task)
{
    const struct record *record = &task->record;
    if (!task->channel && launch->request.blocks > launch->seats)
        return g_strdup_printf("all blocks must run at once to meet: launch at most %" PRId64
                               ", not %" PRId64,
                               launch->seats, launch->request.blocks);
    if (!task->channel)
        return g_strdup("every core must come here equally often, even one with no work");
    if (task->ordinal <= task->channel->issued[END_SET])
        return g_strdup("the set is queued behind another wait: put one of the sets before its "
                        "pipe's wait");
    if (record->origin == SYNC_FLAG)
        return g_strdup_printf("add set_flag(PIPE_%s, PIPE_%s, EVENT_ID%d) before it, or drop it",
                               pipe_name(record->from), pipe_name(record->to), record->id);
    return g_strdup("give each wait its set on the other side, each TPOP its TPUSH, and each slot "
                    "that is pointed at its TFREE");
}

/* What holds back the set of a flag that has been issued, or NULL. */
static const struct task *wait_ahead_of_set(const struct block *block, const struct task *wait)
{
    const struct record *record = &wait->record;
    return record->kind == RECORD_WAIT && record->origin == SYNC_FLAG &&
                   wait->ordinal <= wait->channel->issued[END_SET]
               ? queue_head(block, lane_of(lane_core(record->lane), record->from))
               : NULL;
}

static struct diagnostic *report_wait(struct block *block, const struct task *task)
{
    const struct record *record = &task->record;
    const struct core *core = &block->cores[lane_core(record->lane)];
    const struct site *near = record->origin == SYNC_FLAG ? flags_near_miss(core, record) : NULL;
    const struct site *last_set = task->channel ? task->channel->last_site[END_SET] : NULL;
    const struct task *ahead = wait_ahead_of_set(block, task);
    struct diagnostic *diagnostic =
        open_report(block, record->lane, record->site,
                    ahead  ? ahead->record.site
                    : near ? near
                           : last_set,
                    ahead  ? "its set is queued behind this"
                    : near ? "this set has no wait: its pipes or its id differ"
                           : "the flag was last set here");

    GString *message = g_string_new(NULL);
    g_string_append_printf(message, "PIPE_%s of block %" PRId64 "%s waits for ever ",
                           pipe_name(lane_pipe(record->lane)), block->index,
                           core_suffix(block->launch->kind, core->index));
    describe_wait(message, task);
    diagnostic->message = g_string_free(message, false);
    diagnostic->mend = mend_for(block->launch, task);
    return diagnostic;
}

static struct diagnostic *report_poll(struct core *core)
{
    const struct site *unflushed = mailbox_is_polling(core) ? mailbox_unflushed_write(core) : NULL;
    struct diagnostic *diagnostic =
        open_report(core->block, core_lane(core, PIPE_S), core->last_site, unflushed,
                    "this write is still in its core's scalar cache");
    diagnostic->message = g_strdup_printf(
        "block %" PRId64 "%s polls a word for ever: no core is left that could change it",
        core->block->index, core_suffix(core->block->launch->kind, core->index));
    diagnostic->mend = unflushed ? g_strdup("call pto_flush after the write") : NULL;
    return diagnostic;
}

void report_block_deadlock(struct block *block)
{
    GString *detail = g_string_new(NULL);
    if (__builtin_popcount(block->held_lanes) > 1 || block->cores[0].state == CORE_RUNNING)
        list_waits(detail, block);
    report_wait(block, most_to_blame(block))->detail = g_string_free(detail, detail->len == 0);
}

static struct diagnostic *report_first_waiter(struct launch *launch)
{
    for (guint b = 0; b < launch->blocks->len; b++) {
        struct block *block = launch->blocks->pdata[b];
        for (int i = 0; i < block->core_count; i++)
            if (is_polling(&block->cores[i]))
                return report_poll(&block->cores[i]);
    }
    for (guint b = 0; b < launch->blocks->len; b++)
        if (most_to_blame(launch->blocks->pdata[b]))
            return report_wait(launch->blocks->pdata[b], most_to_blame(launch->blocks->pdata[b]));

    struct diagnostic *diagnostic =
        open_report(launch->blocks->pdata[0], 0, kernel_site(launch), NULL, NULL);
    diagnostic->message = g_strdup("the pipes' queues fill up before their waits can pass");
    return diagnostic;
}

void report_launch_deadlock(struct launch *launch)
{
    GString *detail = g_string_new(NULL);
    int64_t waiting = 0;
    for (guint b = 0; b < launch->blocks->len; b++) {
        const struct block *block = launch->blocks->pdata[b];
        if (!block->ended && waiting++ < LISTED_BLOCKS)
            list_waits(detail, block);
    }
    g_string_append_printf(
        detail, "  blocks: %" PRId64 " waiting, %" PRId64 " ended, %" PRId64 " not started\n",
        waiting, launch->ended, launch->request.blocks - launch->opened);
    report_first_waiter(launch)->detail = g_string_free(detail, false);
}
