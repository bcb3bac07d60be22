#include "sim/runtime/control.h"

#include "isa/control.h"
#include "sim/runtime/core.h"

static control_action *const actions[CONTROL_COUNT] = {
    [CONTROL_ASSIGN] = do_assign,   [CONTROL_RESHAPE] = do_reshape,
    [CONTROL_SUBVIEW] = do_subview, [CONTROL_SCALE_ADDRESS] = do_scale_address,
    [CONTROL_SYNC] = do_sync,       [CONTROL_SYNC_ALL] = do_sync_all,
    [CONTROL_ALLOC] = do_alloc,     [CONTROL_PUSH] = do_push,
    [CONTROL_POP] = do_pop,         [CONTROL_FREE] = do_free,
};

pto_event control_issue(struct core *core, struct call *call)
{
    uint8_t option[GROUP_COUNT];
    struct fault fault;
    call->rules = &core->machine->device->isa;
    if (!call_check_device(call, &fault) || !call_read_options(call, option, &fault))
        core_fail(core, &fault);
    pto_event done = actions[*(const enum control *)call->instruction->detail](core, call, option);
    core_settle(core);
    return done;
}
