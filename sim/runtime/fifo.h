/* TALLOC, TPUSH, TPOP and TFREE, built from transfers and cross-core flags. A ring's `flag` counts
 * the slots that are ready, and the next flag counts batches of credit. */
#ifndef SIM_RUNTIME_FIFO_H
#define SIM_RUNTIME_FIFO_H

#include "sim/runtime/state.h"

/* Credit may be left over when the kernel ends: the ring takes it back itself. */
bool fifo_gives_credit_on(const struct core *core, int id);

#endif
