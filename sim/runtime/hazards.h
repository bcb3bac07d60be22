/* Waits that follow from the bytes that instructions touch: pto_auto_sync, and the unit flag. */
#ifndef SIM_RUNTIME_HAZARDS_H
#define SIM_RUNTIME_HAZARDS_H

#include "sim/runtime/state.h"

/* Holds back `pipe` for the earlier work that these accesses depend on. Only accesses that have all
 * the bits of `modes` count. */
void auto_sync_wait(struct core *core, pto_pipe pipe, const struct access *accesses, int count,
                    unsigned modes);
/* Notes an access that the scalar pipe has just made. */
void auto_sync_note_scalar(struct core *core, const struct access *access);

/* For an op that is about to be issued, and will be complete at `done`. */
void auto_sync_order(struct core *core, const struct op *op, pto_event done);
void unit_flag_wait(struct core *core, const struct op *op, pto_event done);

#endif
