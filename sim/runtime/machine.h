/* One simulated device at work. One host thread at a time may call these. */
#ifndef SIM_RUNTIME_MACHINE_H
#define SIM_RUNTIME_MACHINE_H

#include "sim/check/footprint.h"
#include "sim/record/diagnostics.h"
#include "sim/runtime/probe.h"
#include "sim/timing/timing.h"

#include <ptosim/launch.h>

enum { MAX_BLOCKS = 1 << 20, MAX_THREADS = 1024, DEFAULT_LIMIT_SECONDS = 20 };

/* All zeros gives the defaults. */
struct machine_options {
    int threads;      /* 0: one for each CPU */
    bool no_check;    /* skips the checker; operands, bounds and flags are still checked */
    bool timing_only; /* skips arithmetic */
    /* How long a launch may go without ending a block or reaching new global memory. 0 is the
     * default, and infinity is no limit. */
    double limit_seconds;
    bool trap_on_fault; /* raises SIGTRAP at the first fault, for a debugger */
    struct probes probes;
};

/* The receiver owns all of it. */
struct launch_result {
    struct diagnostics diagnostics;
    struct profile *profile;
    struct footprint *footprint; /* NULL without the checker */
    bool stopped;                /* a fault ended it early */
    bool needs_values;           /* timing only: it stopped because its path depends on data */
};

void launch_result_clear(struct launch_result *result);

struct launch_request {
    const pto_kernel *kernel;
    int64_t blocks;        /* 1 to MAX_BLOCKS */
    const void *arguments; /* they stay unchanged until `done` */
    /* Runs inside machine_step, when the launch ends on the simulated clock. */
    void (*done)(struct launch_result *result, void *context);
    void *context;
};

struct machine;

/* The device must outlive it. */
struct machine *machine_create(const struct device *device, const struct machine_options *options);
/* Drops the launches that have not ended. */
void machine_destroy(struct machine *machine);

const struct device *machine_device(const struct machine *machine);
const struct probes *machine_probes(const struct machine *machine);
struct global_memory *machine_memory(const struct machine *machine);
struct timing *machine_timing(const struct machine *machine);

/* The launch starts at the simulated clock's present. */
void machine_launch(struct machine *machine, const struct launch_request *request);
/* Runs kernels and the clock through the next callback. Returns false if nothing was left to do. */
bool machine_step(struct machine *machine);

#endif
