/* Where the time of one or more launches went. */
#ifndef SIM_TIMING_PROFILE_H
#define SIM_TIMING_PROFILE_H

#include "sim/record/lane.h"
#include "sim/record/site.h"

#include <glib.h>

/* What transfers share. */
enum channel_kind {
    CHANNEL_L2_READ,
    CHANNEL_L2_WRITE,
    CHANNEL_HBM,
    CHANNEL_TO_DEVICE,
    CHANNEL_TO_HOST,
    CHANNEL_COUNT
};

struct traffic_counts {
    uint64_t read_bytes, written_bytes; /* of global memory, as the instructions asked */
    uint64_t l2_hits, l2_misses;        /* in lines, of reads */
    uint64_t hbm_bytes;                 /* fetched and written back */
    uint64_t split_bytes;               /* that misaligned rows add to the traffic */
    uint64_t migrated_bytes;            /* of managed memory */
};

/* A line that issues instructions or scalar accesses. */
struct line_profile {
    const struct site *site;
    pto_pipe pipe; /* the first, if it uses several */
    uint64_t count;
    double cycles; /* from each instruction's start to its result, summed */
    /* How long waits and barriers kept the pipe from starting them. One that holds back the whole
     * core counts for the core's next instruction. */
    double stall_cycles;
    /* Parts of `cycles`: what bank conflicts added, and what misses and other traffic added. */
    double conflict_cycles, memory_cycles;
    uint64_t macs;
    struct traffic_counts traffic;
};

struct core_profile {
    bool is_cube;
    int index; /* among the device's cores of its kind */
    uint64_t blocks;
    double active_cycles;         /* from each block's start to this core's last result, summed */
    double busy_cycles[PIPE_ALL]; /* with an instruction between its start and its result */
    double work_cycles; /* of its instructions one after another, with no misses or other traffic */
};

struct profile {
    /* On the simulated clock: from the launch's start to its end, with the cost of launching. */
    double start_cycle, end_cycle;
    double cycles; /* from the first block's start to the last one's end */
    uint64_t instructions;
    unsigned pipes; /* bit p is set if a core that ran has pipe p */
    /* A share of `cycles`, averaged over the cores used that have the pipe. */
    double busy[PIPE_ALL];
    uint64_t macs;
    struct traffic_counts traffic;
    double channel_cycles[CHANNEL_COUNT]; /* that its traffic takes at each one's full rate */
    GArray *lines;                        /* of struct line_profile, in the order of site_compare */
    GArray *cores; /* of struct core_profile, for those that ran: cube cores first, by index */
};

struct profile *profile_create(void);
void profile_destroy(struct profile *profile);
/* Adds another launch, so that a profile covers a whole run. */
void profile_add(struct profile *total, const struct profile *launch);

/* Works out the totals and shares from `lines`, `cores` and `cycles`. */
void profile_sum_up(struct profile *profile);
/* The order of `lines`. */
int line_profile_compare(const void *a, const void *b);
void traffic_counts_add(struct traffic_counts *total, const struct traffic_counts *more);

#endif
