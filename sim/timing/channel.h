/* A resource whose time is shared equally among the jobs that are on it at each moment. */
#ifndef SIM_TIMING_CHANNEL_H
#define SIM_TIMING_CHANNEL_H

#include "sim/timing/agenda.h"

/* Start one with channel_init. */
struct channel {
    /* By the service that a job will have had when it ends. */
    struct agenda jobs;
    double service_cycles; /* what a job would have had by now, had it been there all along */
    double cycle;          /* that service_cycles and busy_cycles are counted up to */
    double busy_cycles;
    double next_end_cycle; /* infinite without a job */
    uint64_t added;
};

void channel_init(struct channel *channel);
/* `cycles` is how long the job would take with the channel to itself. */
void channel_add(struct channel *channel, double now, double cycles, void *owner);
/* At next_end_cycle. Returns the job's owner. */
void *channel_end_job(struct channel *channel);
void channel_cancel(struct channel *channel, double now, const void *owner);
/* How long it has had any job, up to `now`. */
double channel_busy_cycles(const struct channel *channel, double now);

#endif
