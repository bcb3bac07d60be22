/* The pipes' queues. A record runs as it is issued, unless its lane is held back by a wait; then a
 * copy waits its turn. Nothing here pauses the core: core_settle does that afterwards. */
#ifndef SIM_RUNTIME_QUEUE_H
#define SIM_RUNTIME_QUEUE_H

#include "sim/runtime/state.h"

struct task {
    struct record record;
    bool serial; /* it may run only in the serial phase */
    /* Of a set or a wait on a flag, and which of the flag's sets or waits this is, from 1. */
    struct channel *channel;
    int64_t ordinal;
    struct letter *letter; /* of a SYNC_MAILBOX set, which posts it */
};

/* A record with a signal brings RECORD_HOLDS on it. */
void queue_submit(struct core *core, const struct task *task);

/* For a record that is no more than this. */
void queue_submit_plain(struct core *core, enum record_kind kind, pto_pipe pipe,
                        enum sync_origin origin);
void queue_submit_event_wait(struct core *core, pto_pipe pipe, pto_event event,
                             enum sync_origin origin);
/* A set and its wait, on a flag of the runtime's own. */
void queue_submit_implied_flag(struct core *core, pto_pipe from, pto_pipe to);
/* Pairs a set or a wait through its `channel`. */
void queue_submit_paired(struct core *core, struct task *task);

/* Runs all of the core's held tasks that can run now. */
void queue_drain(struct core *core);
bool queue_can_drain(const struct core *core);
bool queue_is_empty(const struct core *core);
/* Whether the scalar pipe is waiting, or another pipe's queue is overfull. */
bool queue_stalls_issue(const struct core *core);

/* The task that holds a lane back, or NULL. */
const struct task *queue_head(const struct block *block, int lane);
void queue_drop_all(struct block *block);

#endif
