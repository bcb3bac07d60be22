/* Why a run took the time that it did, and what would shorten it. Cycles are those of the run's
 * profile. Whatever needs more than the profile comes from one block of each launch, the studied
 * block, and is scaled to the launch. */
#ifndef SIM_EXPLAIN_EXPLANATION_H
#define SIM_EXPLAIN_EXPLANATION_H

#include "sim/timing/observer.h"

/* The resource that is nearest to its limit. */
struct bound {
    bool is_memory;
    pto_pipe pipe;             /* unless it is memory */
    enum channel_kind channel; /* if it is */
    double share;              /* of the run for which it is busy: 1 is the roof */
    double most_share;         /* the same, but of a pipe on the core where it is busiest */
};

/* Rates are for the whole chip. */
struct roofline {
    pto_pipe pipe;     /* PIPE_M or PIPE_V, whichever is busier */
    double operations; /* on that pipe: two for a multiply-add of the cube, one for an element */
    double bytes;      /* of global memory, read and written */
    double hbm_bytes;
    double peak_operations_per_cycle; /* with that pipe of every core never idle */
    double l2_bytes_per_cycle, hbm_bytes_per_cycle;
};

/* Among the cores of the longest launch. */
struct balance {
    int cores_used, cores; /* for a mixed kernel, groups of cores */
    double least_cycles, mean_cycles, most_cycles;
};

/* A smaller gain, as a share of the cycles, is within the error of the estimates. */
#define LEAST_GAIN 0.05

enum advice_kind {
    ADVICE_DOUBLE_BUFFER,
    ADVICE_MORE_BUFFERS,
    ADVICE_NEEDLESS_SYNC,
    ADVICE_COARSE_SYNC,
    ADVICE_FULL_QUEUE,
    ADVICE_BANK_CONFLICTS,
    ADVICE_SMALL_TILES,
    ADVICE_SHORT_ROWS,
    ADVICE_MISALIGNED_ROWS,
    ADVICE_SCALAR_LOOP,
    ADVICE_L2_REUSE,
    ADVICE_MORE_BLOCKS,
    ADVICE_IMBALANCE
};

struct advice {
    enum advice_kind kind;
    const struct site *site; /* NULL if it is about the launch as a whole */
    char *cause, *mend;      /* one clause each, with no capital and no full stop */
    double gain_cycles;      /* if this advice alone is followed */
};

/* A line's part of the critical path. */
struct path_line {
    const struct site *site; /* NULL for the start of blocks */
    double cycles;
};

/* A record on the critical path of a studied block, and when it is on the path. */
struct path_step {
    uint64_t launch;
    struct record_id id;
    const struct site *site;
    struct timed_span span; /* on the simulated clock */
};

/* A part of a line's stall_cycles. */
struct stall {
    const struct site *site;    /* the line that stalled */
    const struct site *through; /* the wait or barrier that held it; NULL if it was not seen */
    const struct site *on;      /* the instruction that this waited for; NULL for another block */
    double cycles;
};

/* A flag's set or wait, an event or a barrier that no access depends on. All can go together. */
struct needless_sync {
    const struct site *site;
};

/* The studied block of the longest launch. */
struct sample {
    uint64_t launch;
    int64_t block;
    uint64_t records, studied_records; /* a long block is studied in evenly spaced stretches */
    bool is_typical; /* or else another block takes far longer, and this one explains little */
};

struct explanation {
    double cycles;
    struct bound bound;
    struct roofline roofline;
    struct balance balance;
    struct sample sample;
    double l2_hit_rate;         /* of the lines read; 0 if there were none */
    double conflict_cycles;     /* that bank conflicts add, on the mean vector core */
    double perfect_sync_cycles; /* if each instruction waited only for the bytes that it needs */

    GArray *advice;        /* of struct advice, the greatest gain first */
    GArray *critical_path; /* of struct path_line, the longest first; they add up to `cycles` */
    GArray *path_steps;    /* of struct path_step, by launch and then by time */
    GArray *stalls;        /* of struct stall, the longest first */
    GArray *needless;      /* of struct needless_sync, in the order of site_compare */
};

/* With empty lists. */
struct explanation *explanation_create(void);
void explanation_free(struct explanation *explanation);

/* "MTE2", "HBM", "L2 reads". */
const char *bound_name(const struct bound *bound);
/* What it does: "loads", "vector arithmetic", "memory bandwidth". */
const char *bound_role(const struct bound *bound);
/* "double_buffer". */
const char *advice_kind_name(enum advice_kind kind);
/* To about three figures: "1.5 MiB". Free it with g_free. */
char *describe_bytes(uint64_t bytes);

#endif
