/* Flags and barriers inside one core. */
#ifndef SIM_RUNTIME_FLAGS_H
#define SIM_RUNTIME_FLAGS_H

#include "sim/runtime/state.h"

void flags_destroy(struct flags *flags);

/* For an instruction that uses flag 0 between V and S itself. */
void flags_check_borrowing(struct core *core);
/* When the kernel returns. */
void flags_report_leftovers(struct core *core);
/* A set that is pending on the same id between other pipes, or on another id between the same
 * pipes: what a wait that hangs may have been meant for. */
const struct site *flags_near_miss(const struct core *core, const struct record *wait);

#endif
