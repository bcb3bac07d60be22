/* Accesses to global memory: compared inside a block as they run, and across blocks at merges. */
#ifndef SIM_CHECK_GLOBAL_H
#define SIM_CHECK_GLOBAL_H

#include "sim/check/block.h"
#include "sim/check/hazard.h"

static inline struct ledger *global_ledger(struct checked_block *block,
                                           struct allocation *allocation)
{
    return ledgers_get(&block->ledgers, allocation, NULL);
}

/* Judges an access against the earlier ones in one of the block's own ledgers. */
void judge_by_ledger(struct checked_block *block, struct ledger *ledger, enum space space,
                     const struct region *region, const struct stamp *stamp,
                     const struct clock *known);

/* Judges an access that stands alone, and records it. */
void global_access(struct checked_block *block, struct allocation *allocation,
                   const struct region *region, const struct stamp *stamp,
                   const struct clock *known);

#endif
