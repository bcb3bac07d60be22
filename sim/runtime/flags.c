#include "sim/runtime/flags.h"

#include "sim/runtime/control.h"
#include "sim/runtime/core.h"
#include "sim/runtime/issue.h"
#include "sim/runtime/queue.h"

#include <inttypes.h>
#include <ptosim/sync.h>

struct flag {
    struct channel channel;
    pto_pipe from, to;
    int id;
    struct flag *next; /* in the order of first use */
};

struct flags {
    struct flag *first, *last;
    struct flag **by_pair[PIPE_ALL][PIPE_ALL]; /* then by id */
};

void flags_destroy(struct flags *flags)
{
    while (flags->first) {
        struct flag *flag = flags->first;
        flags->first = flag->next;
        g_clear_pointer(&flags->by_pair[flag->from][flag->to], g_free);
        g_free(flag);
    }
    g_free(flags);
}

static struct flag *known_flag(const struct core *core, pto_pipe from, pto_pipe to, int64_t id)
{
    if (!core->flags || (unsigned)from >= PIPE_ALL || (unsigned)to >= PIPE_ALL ||
        (uint64_t)id >= (uint64_t)core->machine->device->sync.flag_ids)
        return NULL;
    struct flag **by_id = core->flags->by_pair[from][to];
    return by_id ? by_id[id] : NULL;
}

static struct flag *add_flag(struct core *core, pto_pipe from, pto_pipe to, int64_t id)
{
    int64_t ids = core->machine->device->sync.flag_ids;
    core_require_pipe(core, from);
    core_require_pipe(core, to);
    if (from == to)
        core_refuse(core, FAULT_PIPE,
                    "a flag joins two pipes; within PIPE_%s, use pipe_barrier(PIPE_%s)",
                    pipe_name(from), pipe_name(from));
    if (!core_has_flags(core->block->launch->kind, core->index, from, to))
        core_refuse(core, FAULT_PIPE, "%s has no flags from PIPE_%s to PIPE_%s",
                    core_kind_name(core), pipe_name(from), pipe_name(to));
    if (id < 0 || id >= ids)
        core_refuse(core, FAULT_FLAG, "the id is %" PRId64 ", and flags have ids 0 to %" PRId64, id,
                    ids - 1);

    if (!core->flags)
        core->flags = g_new0(struct flags, 1);
    struct flags *flags = core->flags;
    if (!flags->by_pair[from][to])
        flags->by_pair[from][to] = g_new0(struct flag *, ids);
    struct flag *flag = g_new(struct flag, 1);
    *flag = (struct flag){.from = from, .to = to, .id = (int)id};
    *(flags->last ? &flags->last->next : &flags->first) = flag;
    flags->last = flags->by_pair[from][to][id] = flag;
    return flag;
}

static void report_pending(struct core *core, const struct flag *flag, const struct site *at,
                           const char *problem)
{
    const struct site *set = flag->channel.last_site[END_SET];
    struct diagnostic *diagnostic = diagnostics_report(
        &core->block->diagnostics, FAULT_FLAG, SEVERITY_ERROR, at ? at : set, at ? set : NULL);
    if (!diagnostic)
        return;
    diagnostic->at.block = diagnostic->other.block = core->block->index;
    diagnostic->at.lane = diagnostic->other.lane = core_lane(core, flag->from);
    diagnostic->message = g_strdup_printf("flag %d from PIPE_%s to PIPE_%s %s", flag->id,
                                          pipe_name(flag->from), pipe_name(flag->to), problem);
    diagnostic->other_message = g_strdup("it was set here, and no wait followed");
    diagnostic->mend = g_strdup_printf("add wait_flag(PIPE_%s, PIPE_%s, EVENT_ID%d) %s",
                                       pipe_name(flag->from), pipe_name(flag->to), flag->id,
                                       at ? "between the two, or use another id"
                                          : "before the kernel ends, or drop the set");
}

static inline void use_flag(struct core *core, enum record_kind kind, pto_pipe from, pto_pipe to,
                            int64_t id)
{
    struct flag *flag = known_flag(core, from, to, id);
    if (!flag)
        flag = add_flag(core, from, to, id);
    if (kind == RECORD_SET && channel_surplus(&flag->channel) > 0)
        report_pending(core, flag, core->last_site,
                       "is set twice; it is one bit, so a set can be lost");
    queue_submit_paired(
        core, &(struct task){.record = {.kind = kind,
                                        .lane = core_lane(core, kind == RECORD_SET ? from : to),
                                        .origin = SYNC_FLAG,
                                        .from = from,
                                        .to = to,
                                        .id = (int)id},
                             .channel = &flag->channel});
    core_settle(core);
}

void pto_set_flag(pto_pipe from, pto_pipe to, int64_t id, const char *file, int line)
{
    struct core *core = core_enter("set_flag", file, line);
    if (core)
        use_flag(core, RECORD_SET, from, to, id);
}

void pto_wait_flag(pto_pipe from, pto_pipe to, int64_t id, const char *file, int line)
{
    struct core *core = core_enter("wait_flag", file, line);
    if (core)
        use_flag(core, RECORD_WAIT, from, to, id);
}

static void barrier(struct core *core, pto_pipe pipe)
{
    if (pipe == PIPE_ALL) {
        queue_submit_plain(core, RECORD_BARRIER_ALL, PIPE_S, SYNC_WRITTEN);
        return;
    }
    core_require_pipe(core, pipe);
    if (pipe == PIPE_S)
        core_refuse(core, FAULT_PIPE, "PIPE_S takes no barrier: its work is in order already");
    queue_submit_plain(core, RECORD_BARRIER, pipe, SYNC_WRITTEN);
}

void pto_pipe_barrier(pto_pipe pipe, const char *file, int line)
{
    struct core *core = core_enter("pipe_barrier", file, line);
    if (!core)
        return;
    barrier(core, pipe);
    core_settle(core);
}

pto_event do_sync(struct core *core, const struct call *call, const uint8_t *option)
{
    (void)option;
    issue_event_waits(core, call, PIPE_S);
    core_settle(core);
    if (call->form->count)
        barrier(core, (pto_pipe)CLAMP(*(const int64_t *)call->operands[0], -1, INT32_MAX));
    return (pto_event){0};
}

void flags_check_borrowing(struct core *core)
{
    const struct flag *both[] = {known_flag(core, PIPE_V, PIPE_S, EVENT_ID0),
                                 known_flag(core, PIPE_S, PIPE_V, EVENT_ID0)};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        if (both[i] && channel_surplus(&both[i]->channel) > 0)
            report_pending(core, both[i], core->last_site,
                           "is still set, and this instruction uses it itself");
}

void flags_report_leftovers(struct core *core)
{
    for (struct flag *flag = core->flags ? core->flags->first : NULL; flag; flag = flag->next)
        if (channel_surplus(&flag->channel) > 0)
            report_pending(core, flag, NULL,
                           "is still set when the kernel ends, and would release a wait of the "
                           "next kernel too early");
}

const struct site *flags_near_miss(const struct core *core, const struct record *wait)
{
    for (struct flag *flag = core->flags ? core->flags->first : NULL; flag; flag = flag->next) {
        bool same_pipes = flag->from == wait->from && flag->to == wait->to;
        if (channel_surplus(&flag->channel) > 0 && same_pipes != (flag->id == wait->id))
            return flag->channel.last_site[END_SET];
    }
    return NULL;
}
