/* Timing a tape again, as it was or with something changed. The rules are the timing model's, but
 * each step takes as long as the plan says, so that no memory system has to run. */
#ifndef SIM_EXPLAIN_REPLAY_H
#define SIM_EXPLAIN_REPLAY_H

#include "sim/explain/graph.h"

/* What a step of some core must come after. Entry p is the position of an instruction on pipe p,
 * and entry AFTER_WAIT + p is 1 more than the index of a wait there for another core; 0 is none. */
enum { AFTER_WAIT = 8, AFTER_ENTRIES = 2 * AFTER_WAIT };
struct after {
    uint16_t entry[AFTER_ENTRIES];
};

/* The step that one of a step's entries names. */
static inline int step_after(const struct graph *graph, int step, const struct after *after, int i)
{
    if (i >= AFTER_WAIT)
        return after->entry[i] - 1;
    return graph
        ->instruction[lane_of(lane_core(graph->steps[step].lane), (pto_pipe)i)][after->entry[i]];
}

struct duration {
    float issue_cycles, busy_cycles, latency_cycles;
    uint8_t places; /* in its pipe's queue: its own, and those of waits that it stands for */
    bool is_dropped;
};

struct plan {
    struct duration *durations; /* of each step */
    const struct after *after;  /* of each step, beside the kernel's own order; or NULL */
};

/* A point in time, and the one that decided it. Following `cause` gives a critical path. */
struct moment {
    double cycle; /* from the block's start */
    int32_t cause;
};

/* Each step has three moments, in this order. The one after the last step's is the block's start.
 */
enum phase { PHASE_ISSUED, PHASE_FREED, PHASE_ENDED, PHASE_COUNT };
enum { NO_MOMENT = -1 };

struct replay {
    struct moment *moments;
    int32_t *ends;  /* when each step was over */
    int32_t *lefts; /* when each step left its queue */
    int16_t *order; /* the steps that were not dropped, each after all that it waits for */
    int count;      /* of `order` */
    int32_t start, end;
};

/* The durations are those that were timed. */
struct plan plan_as_timed(const struct graph *graph);
struct plan plan_copy(const struct graph *graph, const struct plan *plan);
void plan_clear(struct plan *plan);
typedef struct plan replay_plan; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replay_plan, plan_clear)

void replay_init(struct replay *replay, const struct graph *graph);
void replay_clear(struct replay *replay);
void replay_run(struct replay *replay, const struct graph *graph, const struct plan *plan);

static inline int32_t moment_of(int step, enum phase phase)
{
    return step * PHASE_COUNT + (int)phase;
}

static inline int moment_step(int32_t moment)
{
    return moment / PHASE_COUNT;
}

static inline enum phase moment_phase(int32_t moment)
{
    return (enum phase)(moment % PHASE_COUNT);
}

static inline double replay_cycles(const struct replay *replay)
{
    return replay->moments[replay->end].cycle;
}

/* The moment at which an instruction starts. */
static inline int32_t replay_start_of(const struct replay *replay, int step)
{
    return replay->moments[moment_of(step, PHASE_FREED)].cause;
}

/* The time from its cause to it. */
static inline double moment_cycles(const struct replay *replay, int32_t moment)
{
    const struct moment *own = &replay->moments[moment];
    return own->cycle - replay->moments[own->cause].cycle;
}

#endif
