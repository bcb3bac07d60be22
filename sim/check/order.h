/* The happens-before order inside one block: what each lane knows, and how records teach it. */
#ifndef SIM_CHECK_ORDER_H
#define SIM_CHECK_ORDER_H

#include "sim/check/clock.h"
#include "sim/record/record.h"

/* What a scalar lane knew between two of its waits. */
struct moment {
    int holders;
    struct clock clock;
};

struct deferral {
    struct moment *moment;
    uint32_t scalar_epoch;
};

/* What a lane knew from one of its instructions on. */
struct past {
    uint32_t position, issued_at;
    struct clock clock;
};

struct lane_order {
    struct clock clock;
    uint32_t heard;     /* the core's `news` when the lane last took in its scalar lane's clock */
    uint32_t issued_at; /* the scalar lane's epoch when its last record was issued */
    bool changed;       /* since the last of `past` */
    uint32_t past_count;
    struct past *past;
    uint32_t deferred_next, deferred_count, deferred_room;
    struct deferral *deferred;
};

/* The last set_flag between two pipes, for explaining a race. */
struct flag_note {
    const struct site *site;
    uint32_t epoch[PIPE_ALL + 1]; /* of the core's pipes at that time */
    uint32_t ids;                 /* all that the pair has used */
    int id;
    bool awaited;
};

struct core_order {
    uint32_t news;
    uint32_t scalar_position;
    struct moment *moment; /* of the present, or NULL */
    uint64_t noted;        /* bit 8 * from + to */
    struct flag_note flag[PIPE_ALL][PIPE_ALL];
};

/* A lone store that a poll saw, and the last epoch of each lane that was issued before then. */
struct seen_store {
    struct lone_store store;
    uint32_t issued[LANE_COUNT];
};

enum { SEEN_STORES = 64 };

/* All zeros is ready for order_open. */
struct order {
    pto_kernel_kind kind;
    uint64_t block;                /* its serial number, from 1 */
    bool signals_others;           /* it has set a signal between blocks */
    uint32_t epoch[CLOCK_ENTRIES]; /* each lane's last */
    struct deferral running;       /* of the present record, if it was deferred */
    struct lane_order lane[LANE_COUNT];
    struct core_order core[MAX_CORES];
    uint64_t seen_count;
    struct seen_store *seen; /* the latest SEEN_STORES */
};

void order_open(struct order *order, pto_kernel_kind kind, uint64_t block);
void order_close(struct order *order);
void order_free(struct order *order);

void order_defer(struct order *order, int lane);
/* For a set, a wait or a barrier. */
void order_synchronise(struct order *order, const struct record *record);

/* The caller holds it. */
struct moment *order_moment(struct order *order, int core);
void moment_release(struct moment *moment);

/* All that is complete once the lane's access of this epoch is. */
struct epochs order_done_with(const struct order *order, int lane, uint32_t epoch);

/* Whether the present record was issued before the access of this epoch on a lane of its core. */
bool order_was_overtaken(const struct order *order, int lane, uint32_t epoch);

/* Whether a poll had seen the store when the lane's access of this epoch was issued. */
bool order_saw_store(const struct order *order, struct lone_store store, int lane, uint32_t epoch);

/* NULL if the core has set no flag between the two. */
const struct flag_note *order_flag_note(const struct order *order, int core, pto_pipe from,
                                        pto_pipe to);

static inline int scalar_lane(int lane)
{
    return lane_of(lane_core(lane), PIPE_S);
}

/* Returns the epoch of a new access of the core's scalar lane. */
static inline uint32_t order_tick_scalar(struct order *order, int core)
{
    order->core[core].news++;
    return ++order->epoch[lane_of(core, PIPE_S)];
}

void order_hear(struct order *order, int lane);
void order_remember(struct order *order, int lane);

/* A record knows what its scalar lane knew when it was issued. */
static inline void order_begin(struct order *order, int lane)
{
    const struct lane_order *state = &order->lane[lane];
    if (state->deferred_count || order->running.moment ||
        state->heard != order->core[lane_core(lane)].news)
        order_hear(order, lane);
}

/* After order_begin: the epoch and the knowledge of the instruction's scalar phase, which is
 * complete before the rest starts. */
uint32_t order_scalar_phase(struct order *order, int lane, const struct clock **known);

/* After that: returns the instruction's epoch. */
static inline uint32_t order_tick(struct order *order, int lane, bool in_order)
{
    struct lane_order *state = &order->lane[lane];
    if (lane_pipe(lane) == PIPE_S) {
        order_tick_scalar(order, lane_core(lane));
        state->changed = true;
    } else {
        if (in_order)
            state->clock.done.of[lane] = order->epoch[lane];
        order->epoch[lane]++;
    }
    if (state->changed)
        order_remember(order, lane);
    return order->epoch[lane];
}

#endif
