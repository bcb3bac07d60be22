/* Counting flags between the cores of one mixed block. */
#ifndef SIM_RUNTIME_CROSS_H
#define SIM_RUNTIME_CROSS_H

#include "sim/runtime/queue.h"

#include <ptosim/sync.h>

/* Sets a flag on, or waits for it from, each core in `cores`, where bit c is core c. The id is in
 * range. A wait is followed by core_settle. */
void cross_set(struct core *core, pto_pipe pipe, pto_cross_mode mode, int id, unsigned cores);
void cross_wait(struct core *core, pto_pipe pipe, int id, unsigned cores);

/* The cores on the other side from this one. */
static inline unsigned cross_other_side(const struct core *core)
{
    return core->index == 0 ? 6 : 1;
}

void cross_require_id(struct core *core, int64_t id);
/* For a set or a wait that has just run on a channel. */
void cross_note_run(struct core *core, const struct task *task);
/* When the block has ended. */
void cross_report_leftovers(struct block *block);

#endif
