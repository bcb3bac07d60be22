/* Where the time of one or more launches went. */
#ifndef SIM_TIMING_PROFILE_H
#define SIM_TIMING_PROFILE_H

#include "sim/record/lane.h"
#include "sim/record/site.h"

#include <glib.h>

struct line_profile {
    const struct site *site;
    uint64_t count;
    double cycles; /* from each instruction's start to its result, summed */
    double stall_cycles;
};

struct profile {
    /* On the simulated clock: from the launch's start to its end, with the cost of launching. */
    double start_cycle, end_cycle;
    double cycles; /* from the first block's start to the last one's end */
    uint64_t instructions;
    unsigned pipes; /* bit p is set if a core that ran has pipe p */
    double
        busy[PIPE_ALL]; /* a share of `cycles`, averaged over the cores used that have the pipe */
    GArray *lines;      /* of struct line_profile, in the order of site_compare */
};

struct profile *profile_create(void);
void profile_destroy(struct profile *profile);
/* Adds another launch, so that a profile covers a whole run. */
void profile_add(struct profile *total, const struct profile *launch);

#endif
