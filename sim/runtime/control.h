/* The instructions of isa/families/control.c, which the runtime carries out itself. */
#ifndef SIM_RUNTIME_CONTROL_H
#define SIM_RUNTIME_CONTROL_H

#include "isa/decode.h"
#include "sim/runtime/state.h"

/* `option` has the call's choice, or 0, for each group. */
typedef pto_event control_action(struct core *core, const struct call *call, const uint8_t *option);

control_action do_assign, do_reshape, do_subview, do_scale_address;
control_action do_sync, do_sync_all;
control_action do_alloc, do_push, do_pop, do_free;

pto_event control_issue(struct core *core, struct call *call);

#endif
