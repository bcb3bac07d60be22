/* Looking into a run without changing it: for timelines, reports and explanations. */
#ifndef SIM_RUNTIME_PROBE_H
#define SIM_RUNTIME_PROBE_H

#include "sim/timing/observer.h"

struct checked_block;
struct launch_result;
struct logged_task;

struct watched_launch {
    uint64_t number; /* as in a timed_record */
    pto_kernel_kind kind;
    int64_t blocks, seats; /* how many blocks the device runs at once */
};

struct watched_block {
    uint64_t launch; /* as in a timed_record */
    int64_t index;
    pto_kernel_kind kind;
    struct checked_block *checked; /* NULL without the checker */
    void **notes;                  /* for the probe's own use; it starts as NULL in each block */
    /* Setting it at WATCH_ISSUED keeps the record from the probe's timing observer. */
    bool *skips_timing;
};

enum watch_moment {
    WATCH_ISSUED,
    WATCH_RUNNING, /* an instruction is about to be checked and computed */
    WATCH_RAN,
    WATCH_MOMENTS
};

/* Any function may be NULL. */
struct probe {
    /* A machine has been made. A case may take a second one, so forget what came before. */
    void (*start)(void *context);
    void (*launch)(void *context, const struct watched_launch *launch);
    void (*launch_end)(void *context, uint64_t launch, const struct launch_result *result);
    /* These run on the threads that run the blocks, one at a time for each block, and only for the
     * blocks that `timing` wants. */
    void (*watch[WATCH_MOMENTS])(void *context, const struct watched_block *block,
                                 const struct record *record);
    /* A stream's launch or copy has ended. */
    void (*task)(void *context, const struct logged_task *task);
    void *context;
    struct timing_observer timing;
};

/* All zeros is an empty list. */
struct probes {
    int count;
    const struct probe *list[MAX_OBSERVERS];
};

/* The probe must outlive the machines that get the list. */
static inline void probes_add(struct probes *probes, const struct probe *probe)
{
    g_assert(probes->count < MAX_OBSERVERS);
    probes->list[probes->count++] = probe;
}

#endif
