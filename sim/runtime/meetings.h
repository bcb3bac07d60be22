/* Signals among all the blocks of a launch: SYNCALL, and flags in the mode PTO_CROSS_ALL. */
#ifndef SIM_RUNTIME_MEETINGS_H
#define SIM_RUNTIME_MEETINGS_H

#include "sim/runtime/state.h"

/* `kind` is RECORD_SET or RECORD_WAIT. All cores of this one's kind take part. */
void meet_on_flag(struct core *core, enum record_kind kind, pto_pipe pipe, int id);

/* When the kernel returns. */
void meetings_report_leftovers(struct core *core);
/* Whether the core has set the flag more often than it has waited for it. */
bool meeting_is_open(const struct core *core, int id);

#endif
