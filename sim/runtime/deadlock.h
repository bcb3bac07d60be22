/* Finding and explaining waits that nothing will satisfy. For the serial phase. */
#ifndef SIM_RUNTIME_DEADLOCK_H
#define SIM_RUNTIME_DEADLOCK_H

#include "sim/runtime/state.h"

/* Whether a block waits only on itself, so that no other can help it. */
bool block_is_deadlocked(const struct block *block);

/* Each stops the block, or the launch's first block that waits. */
void report_block_deadlock(struct block *block);
void report_launch_deadlock(struct launch *launch);

#endif
