/* One round of all launches: a parallel phase, then a serial one. */
#ifndef SIM_RUNTIME_ROUND_H
#define SIM_RUNTIME_ROUND_H

#include "sim/runtime/state.h"

/* A fault that ends a launch sets its result's `stopped`. */
void run_round(struct machine *machine);

#endif
