/* Accesses to global memory: compared inside a block as they run, and across blocks at merges. */
#ifndef SIM_CHECK_GLOBAL_H
#define SIM_CHECK_GLOBAL_H

#include "sim/check/block.h"
#include "sim/check/hazard.h"

struct ledger *global_open_ledger(struct checked_block *block, struct allocation *allocation);

static inline struct ledger *global_ledger(struct checked_block *block,
                                           struct allocation *allocation)
{
    for (int i = 0; i < block->ledger_count; i++)
        if (block->ledgers[i]->allocation == allocation)
            return block->ledgers[i];
    return global_open_ledger(block, allocation);
}

/* Judges an access against the earlier ones in one of the block's own ledgers. */
void judge_by_ledger(struct checked_block *block, struct ledger *ledger, enum space space,
                     const struct region *region, const struct stamp *stamp,
                     const struct clock *known);

/* Judges an access that stands alone, and records it. */
void global_access(struct checked_block *block, struct allocation *allocation,
                   const struct region *region, const struct stamp *stamp,
                   const struct clock *known);

/* Frees the launch's ledgers. */
struct footprint *global_take_footprint(struct checked_launch *launch);

#endif
