/* Watching the timing model: for timelines, and for explaining where the time went. */
#ifndef SIM_TIMING_OBSERVER_H
#define SIM_TIMING_OBSERVER_H

#include "sim/record/record.h"
#include "sim/timing/profile.h"

struct copy;

enum { MAX_OBSERVERS = 8 };

/* Names a record of a launch. */
struct record_id {
    int32_t block;
    int32_t lane;
    uint32_t sequence; /* counts all the lane's records from 1; 0 names none */
};

/* What a record waited for last. Following causes back from the end gives the critical path. */
enum cause {
    CAUSE_ISSUE,  /* the core's record before it in `order`, or the start of the block */
    CAUSE_QUEUE,  /* room in its lane's queue, which `after` made by starting */
    CAUSE_PIPE,   /* `after`, the record before it on its lane, had to let go of the pipe */
    CAUSE_AWAITED /* the end of `after`, which is `awaited` */
};

struct timed_record {
    uint64_t launch; /* counts from 0, in the order of timing_open_launch */
    struct record_id id;
    uint32_t order; /* counts the core's records from 1, in program order */
    bool on_cube;
    int core; /* among the device's cores of that kind */
    enum record_kind kind;
    enum sync_origin origin; /* of a set, a wait or a barrier */
    const struct site *site;
    uint32_t position; /* of a RECORD_WORK, as in a pto_event */

    /* It starts when its lane reaches it. An instruction lets go of the pipe at `free_cycle` and
     * has its result at `end_cycle`. A set ends when it arrives, and a wait when it passes. */
    double issue_cycle, start_cycle, free_cycle, end_cycle;
    double stall_cycles, conflict_cycles;
    double memory_cycles; /* what misses and other traffic added */
    struct traffic_counts traffic;

    enum cause cause;
    struct record_id after;
    /* Whether or not it held this record back: the last set of a wait, the event of an event
     * wait, or the last instruction that a set or a barrier covers. */
    struct record_id awaited;
    double awaited_cycle;
};

struct timed_span {
    double start_cycle, end_cycle;
};

/* Any function may be NULL. They run inside timing_advance, and must not call the model. Each
 * lane's records come in order, and a record comes after those that its `awaited` names. */
struct timing_observer {
    void (*record)(void *context, const struct timed_record *record);
    /* Whether `record` is told of a block that starts; NULL is all. */
    bool (*wants_block)(void *context, uint64_t launch, int64_t block);
    /* After the block's last record. `core` is that of its core 0. */
    void (*block)(void *context, uint64_t launch, int64_t block, int core, struct timed_span span);
    void (*copy)(void *context, const struct copy *copy, struct timed_span span);
    /* The share of its full rate at which each channel ran. Spans follow one another, and all but
     * those that end at a callback last at least `sample_cycles`. */
    void (*sample)(void *context, struct timed_span span, const double load[CHANNEL_COUNT]);
    double sample_cycles;
    void *context;
};

#endif
