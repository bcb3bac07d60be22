/* One launch, studied through one of its blocks: what it would take with something changed. */
#ifndef SIM_EXPLAIN_STUDY_H
#define SIM_EXPLAIN_STUDY_H

#include "sim/explain/explanation.h"
#include "sim/explain/needs.h"

struct ended_launch {
    uint64_t number;
    pto_kernel_kind kind;
    int64_t blocks, seats; /* how many blocks the device runs at once */
    const struct profile *profile;
};

struct study {
    const struct device *device;
    const struct ended_launch *launch;
    const struct profile *profile;
    struct graph graph;
    struct plan plan;     /* as it was timed */
    struct replay timed;  /* of `plan` */
    struct replay latest; /* of the last change that was tried */
    struct needs needs;
    int first_transfer[2], last_transfer[2]; /* steps that read, and that write; or NO_STEP */
    double *path_cycles; /* for each line, its part of the critical path of `timed` */
    /* A cycle of a replay stands for `scale` of the launch, which is `stagger_cycles` longer as
     * its blocks start one after another. */
    double scale, stagger_cycles;
    bool is_typical; /* of the blocks that decide how long the launch takes */
};

/* The tape's block has ended. */
void study_init(struct study *study, const struct tape *tape, const struct ended_launch *launch,
                const struct device *device);
void study_clear(struct study *study);

/* What a change does beyond the studied block. All zeros is nothing. */
struct side_effects {
    double saved_share[CHANNEL_COUNT]; /* of each channel's work */
    double fill_cycles;                /* that filling and draining the pipes takes longer */
};

static inline double share_saved(double needed, double used)
{
    return used > needed ? 1 - needed / used : 0;
}

/* The launch's cycles if its blocks ran to this plan. It leaves the replay in `latest`. */
double study_try(struct study *study, const struct plan *plan, const struct side_effects *effects);
/* The least cycles that memory allows a launch whose blocks go as this replay does, if no channel
 * need be idle for longer than `most_idle_cycles`. */
double study_memory_floor(const struct study *study, const struct replay *replay,
                          const struct side_effects *effects, double most_idle_cycles);

/* The plan in which instructions wait for `after`, in place of the kernel's own flags and barriers.
 * With `keeps_barriers`, those within one pipe stay. */
struct plan study_plan_exact_waits(const struct study *study, const struct after *after,
                                   bool keeps_barriers);
/* What L2's channels would save if every transfer filled its lines. */
struct side_effects study_whole_lines(const struct study *study);

#endif
