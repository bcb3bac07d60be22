/* Numbered jobs, each in a process of its own, so that none can harm another. */
#ifndef SIM_CASE_WORKERS_H
#define SIM_CASE_WORKERS_H

#include "sim/case/json.h"

#include <stdbool.h>

struct jobs {
    size_t count;
    /* Runs in the job's process, which may use `threads` threads. */
    json_t *(*work)(size_t index, int threads, void *context);
    /* Runs in this process, as jobs end. If a job gave no answer, `death` says why. */
    void (*done)(size_t index, const json_t *answer, const char *death, void *context);
    void *context;
};

/* Keeps `threads` host threads busy, or with 0 one for each CPU. */
bool workers_run(const struct jobs *jobs, int threads, GError **error);

#endif
