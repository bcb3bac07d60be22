/* Turns a run into slices on tracks, which is what every kind of timeline draws. */
#ifndef SIM_TRACE_SLICER_H
#define SIM_TRACE_SLICER_H

#include "sim/device/device.h"
#include "sim/host/log.h"
#include "sim/runtime/probe.h"

/* Cores are numbered through the device, with the cube cores first. A track is one pipe of one. */
static inline int track_of(int core, pto_pipe pipe)
{
    return core * PIPE_ALL + (int)pipe;
}

/* "Cube core 3". Free it with g_free. */
char *core_title(const struct device *device, int core);

/* In the order that data flows through them. */
extern const pto_pipe pipes_by_flow[PIPE_ALL];

enum slice_kind { SLICE_WORK, SLICE_SET, SLICE_WAIT, SLICE_BARRIER };

struct arrow {
    int track;
    double cycle;
};

/* A track's slices never overlap. An instruction's ends with its result, and starts no sooner than
 * the result before it, so they add up to the time that the pipe is busy. A set is the moment that
 * it arrives. A wait is the time for which it leaves the pipe idle. */
struct slice {
    const struct timed_record *record;
    enum slice_kind kind;
    const char *name;
    const char *operands;
    int core;
    pto_pipe pipe;
    struct timed_span span;
    /* To a wait, from its sets or its event. Of many blocks' sets, only from the last. */
    int arrow_count;
    struct arrow arrows[MAX_CORES];
};

struct block_slice {
    uint64_t launch;
    int64_t index;
    int cores[MAX_CORES]; /* -1 for one that it lacks, or that issued nothing */
    struct timed_span span;
};

/* All but `slice` may be NULL. They are called on one thread at a time, in the same order in every
 * run. */
struct slice_sink {
    void (*start)(void *context); /* as a probe's */
    void (*slice)(void *context, const struct slice *slice);
    void (*block)(void *context, const struct block_slice *block);
    void (*task)(void *context, const struct logged_task *task);
    void (*sample)(void *context, struct timed_span span, const double load[CHANNEL_COUNT]);
    void *context;
    bool (*wants_block)(void *context, uint64_t launch, int64_t block); /* NULL is all */
};

struct slicer;

/* Adds a probe to the list. The device must outlive the slicer. */
struct slicer *slicer_create(const struct device *device, const struct slice_sink *sink,
                             struct probes *probes);
void slicer_destroy(struct slicer *slicer);

/* "L2 reads". */
const char *channel_title(enum channel_kind channel);

#endif
