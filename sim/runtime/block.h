/* One block, from its opening to its closing. */
#ifndef SIM_RUNTIME_BLOCK_H
#define SIM_RUNTIME_BLOCK_H

#include "sim/runtime/state.h"

struct block *block_open(struct launch *launch, int64_t index);
/* Abandons it if it has not ended. The timing model must have let go of it. */
void block_close(struct block *block);

/* Whether the parallel phase would get it anywhere. */
bool block_can_run(const struct block *block);
/* The parallel phase. */
void block_run(struct block *block, struct worker *worker);
/* The serial phase: runs what was held for it, and hands over the block's news. */
void block_run_serially(struct block *block);

#endif
