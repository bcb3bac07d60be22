/* The timing model: one simulated clock for all cores, copies and streams. Kernels run ahead of it
 * and hand it their records; its results do not depend on how those are batched. Only timing_issue,
 * timing_keep_from, timing_locate, timing_end_core and timing_backlog run in the parallel phase,
 * and they touch nothing but their block. */
#ifndef SIM_TIMING_TIMING_H
#define SIM_TIMING_TIMING_H

#include "memory/global.h"
#include "sim/record/record.h"
#include "sim/timing/cost.h"
#include "sim/timing/observer.h"
#include "sim/timing/profile.h"

struct timing;
struct timed_launch;
struct timed_block;

/* It runs inside timing_advance, with the clock at its time, and may start more work. */
struct callback {
    void (*function)(void *context);
    void *context;
};

/* L2 starts empty. */
struct timing *timing_create(const struct device *device);
void timing_destroy(struct timing *timing);

/* Before anything runs. The observer is copied, and joins any earlier ones. */
void timing_observe(struct timing *timing, const struct timing_observer *observer);

double timing_now(const struct timing *timing);
/* Callbacks for the same cycle run in the order that they were asked for. */
void timing_call_at(struct timing *timing, double cycle, struct callback callback);

/* A NULL allocation is host memory; with two, the copy crosses no link. A fill has no source,
 * and a prefetch, which reads `from` into L2, has no destination. */
struct copy {
    struct allocation *to, *from;
    struct region to_region, from_region;
    bool is_fill, is_prefetch;
};

/* Starts now, and shares the link and the memory with whatever else is running. */
void timing_copy(struct timing *timing, const struct copy *copy, struct callback done);

enum timing_state {
    TIMING_CALLED_BACK, /* it ran a callback; there may be more to do */
    TIMING_STARVED,     /* it cannot go on before a block is opened or issues more */
    TIMING_IDLE
};

enum timing_state timing_advance(struct timing *timing);

/* Starts now. Blocks take free cores in order, those of earlier launches first. */
struct timed_launch *timing_open_launch(struct timing *timing, pto_kernel_kind kind, int64_t blocks,
                                        struct callback done);
/* Its blocks will issue no more, so the clock no longer waits for them. */
void timing_cut_short(struct timed_launch *launch);
/* After `done`, or at any time to abandon the launch: then `done` never runs, no signal is touched
 * again, and the profile covers what was timed so far. It closes the blocks that are still open. */
struct profile *timing_close_launch(struct timed_launch *launch);

/* Blocks open in order, and may do so before a core is free for them. */
struct timed_block *timing_open_block(struct timed_launch *launch, int64_t index);
/* Whether the block has ended on the simulated clock; it can be closed then. */
bool timing_block_is_done(const struct timed_block *block);
void timing_close_block(struct timed_block *block);

/* In each core's program order. A record leaves its lane's queue when it starts (a wait, when it
 * passes), and issue waits while that queue holds sync_rules.queue_depth records. */
void timing_issue(struct timed_block *block, const struct record *record);
/* Keeps the core's last record from some observers: bit i is the one that was added i-th. */
void timing_keep_from(struct timed_block *block, int core, unsigned observers);
/* The lane's oldest op with `locate` has run, and the record now has all its accesses. */
void timing_locate(struct timed_block *block, const struct record *record);
void timing_end_core(struct timed_block *block, int core);
/* Records that are issued and not yet timed; a located one counts once for each of its accesses. */
size_t timing_backlog(const struct timed_block *block);

#endif
