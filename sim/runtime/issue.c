#include "sim/runtime/issue.h"

#include "sim/runtime/control.h"
#include "sim/runtime/core.h"
#include "sim/runtime/flags.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/prepare.h"
#include "sim/runtime/queue.h"

void issue_event_waits(struct core *core, const struct call *call, pto_pipe pipe)
{
    int i = call->form->count;
    for (uint64_t kinds = call->kinds >> 4 * i; kinds; kinds >>= 4, i++) {
        if (operand_kind(kinds, 0) != PTO_OPERAND_EVENT)
            continue;
        pto_event event = *(const pto_event *)call->operands[i];
        if (event.position == 0)
            continue;
        if (event.lane >= LANE_COUNT || lane_core((int)event.lane) != core->index ||
            event.position > core->block->lanes[event.lane].issued)
            core_refuse(core, FAULT_FLAG,
                        "operand %d is not an event of this core's; one that waits for nothing is "
                        "(pto_event){0}",
                        i + 1);
        queue_submit_event_wait(core, pipe, event, SYNC_WRITTEN);
    }
}

/* What the scalar pipe does for an instruction comes first, and so may have to wait first. */
static struct decoded *wait_on_scalar_pipe(struct core *core, struct call *call,
                                           const struct decoded *decoded)
{
    const struct op *op = &decoded->op;
    if (op->drains_pipes)
        queue_submit_plain(core, RECORD_BARRIER_ALL, PIPE_S, SYNC_IMPLIED);
    if (op->borrows_flag)
        queue_submit_implied_flag(core, PIPE_V, PIPE_S);
    if (decoded->has_scalar_phase)
        issue_event_waits(core, call, PIPE_S);
    if (core->auto_sync)
        auto_sync_wait(core, PIPE_S, op->access, op->access_count, ACCESS_SCALAR);
    core_settle(core);
    return prepare(core, call);
}

static pto_event issue(struct core *core, struct call *call)
{
    struct decoded *decoded = prepare(core, call);
    if (decoded->has_scalar_phase || decoded->op.drains_pipes)
        decoded = wait_on_scalar_pipe(core, call, decoded);

    const struct op *op = &decoded->op;
    int lane = core_lane(core, op->pipe);
    pto_event done = {(uint32_t)lane, core->block->lanes[lane].issued + 1};
    if (done.position == UINT32_MAX)
        core_refuse(core, FAULT_LIMIT, "a block may issue 2^32 - 2 instructions on one pipe");
    if (op->flawed)
        core_report(core, &decoded->flaw, core->last_site);
    if (op->borrows_flag)
        flags_check_borrowing(core);
    if (call->kinds >> 4 * call->form->count)
        issue_event_waits(core, call, op->pipe);
    if (op->drains_own_pipe)
        queue_submit_plain(core, RECORD_BARRIER, op->pipe, SYNC_IMPLIED);
    if (decoded->has_unit_flag)
        unit_flag_wait(core, op, done);
    if (core->auto_sync)
        auto_sync_order(core, op, done);

    core->block->lanes[lane].issued++;
    queue_submit(core, &(struct task){.record = {.kind = RECORD_WORK,
                                                 .lane = lane,
                                                 .site = core->last_site,
                                                 .op = op,
                                                 .cost = &decoded->cost,
                                                 .notes = &decoded->notes,
                                                 .accesses = op->access,
                                                 .access_count = op->access_count},
                                      .serial = decoded->serial});
    if (core->block->stopped)
        core_stop(core);
    if (decoded->publishes)
        mailbox_note_store(core, op);
    if (op->synchronous && op->pipe != PIPE_S)
        queue_submit_event_wait(core, PIPE_S, done, SYNC_IMPLIED);
    core_settle(core);
    return done;
}

static void look_up(struct core *core, const char *mnemonic, struct call *call)
{
    struct fault fault;
    call->instruction = mnemonic ? instruction_find(mnemonic) : NULL;
    if (!call->instruction)
        core_refuse(core, FAULT_TYPE, "there is no such instruction");
    call->form = form_match(call->instruction, call->kinds, &fault);
    if (!call->form)
        core_fail(core, &fault);
}

static void identify(struct core *core, struct known_site *known, struct call *call)
{
    if (!known->form) {
        look_up(core, known->name, call);
        known->instruction = call->instruction;
        known->form = call->form;
    }
    call->instruction = known->instruction;
    call->form = known->form;
}

pto_event issue_part(struct core *core, const char *mnemonic, struct call *call)
{
    identify(core, site_cache_find(core->worker->sites, mnemonic, "", 0, call->kinds), call);
    call->is_part = true;
    return issue(core, call);
}

pto_event pto_issue(const char *mnemonic, const char *file, int line, uint64_t kinds,
                    void *const *operands)
{
    struct core *core = running_core;
    if (!core) {
        complain_of_no_kernel(mnemonic, file, line);
        return (pto_event){0};
    }
    struct known_site *known = site_cache_find(core->worker->sites, mnemonic, file, line, kinds);
    core->last_site = known->site;

    struct call call;
    call.kinds = kinds;
    call.operands = operands;
    call.is_part = false;
    identify(core, known, &call);
    return call.instruction->family->prepare ? issue(core, &call) : control_issue(core, &call);
}
