/* Issuing an instruction on a core, at its `last_site`. */
#ifndef SIM_RUNTIME_ISSUE_H
#define SIM_RUNTIME_ISSUE_H

#include "isa/decode.h"
#include "sim/runtime/state.h"

/* For an instruction that is a part of another. The call needs its kinds and operands. */
pto_event issue_part(struct core *core, const char *mnemonic, struct call *call);

/* Holds back `pipe` for each of the call's events. */
void issue_event_waits(struct core *core, const struct call *call, pto_pipe pipe);

#endif
