/* What the streams have done since the runtime started. */
#ifndef SIM_HOST_LOG_H
#define SIM_HOST_LOG_H

#include "sim/record/diagnostics.h"
#include "sim/timing/profile.h"

enum { MAX_LOGGED_TASKS = 10000, HOST_STREAM = -1 };

struct logged_task {
    /* Its name is the kernel's, or the call's for a copy, a set or a prefetch. */
    const struct site *site;
    /* Streams count from 0 as they are made, and the first is the default stream. A synchronous
     * copy has HOST_STREAM. */
    int stream;
    double start_cycle, end_cycle; /* on the simulated clock */
    double cycles;                 /* a launch: as in its profile */
    int64_t blocks;                /* 0 unless it is a launch */
    uint64_t bytes;                /* 0 for a launch */
};

struct run_log {
    struct diagnostics diagnostics;
    struct profile *profile;   /* of all launches */
    GArray *tasks;             /* of struct logged_task: the first MAX_LOGGED_TASKS to end */
    uint64_t launches, copies; /* all of them */
    bool stopped;              /* a fault ended a launch early */
    bool needs_values;         /* timing only: a launch stopped because its path depends on data */
};

#endif
