/* What a lane knows to be complete: the checker's happens-before order. Each lane numbers its
 * accesses with rising epochs, and completes them in that order as far as others can tell. */
#ifndef SIM_CHECK_CLOCK_H
#define SIM_CHECK_CLOCK_H

#include "sim/record/lane.h"

/* After the lanes comes one entry for each core: how far its scalar lane had got when it issued
 * something. That orders its reads in practice, but the hardware does not promise it. */
enum { CLOCK_ISSUED = LANE_COUNT, CLOCK_ENTRIES = LANE_COUNT + 4 };

struct epochs {
    uint32_t of[CLOCK_ENTRIES];
};

/* What is known of other blocks. It never changes, and threads share it. NULL knows nothing. */
struct remote_clock;

/* All zeros knows nothing. */
struct clock {
    struct epochs done; /* of the same block */
    struct remote_clock *remote;
    uint64_t block; /* in a signal between blocks: the serial number of the block of `done` */
};

/* A store that is complete though earlier ones of its lane may not be. No clock can say that. */
struct lone_store {
    uint64_t block; /* its serial number; 0 for none */
    uint32_t lane, epoch;
};

struct remote_clock *remote_hold(struct remote_clock *remote);
void remote_release(struct remote_clock *remote);
/* Each replaces `*remote` by a clock that knows more. */
void remote_join(struct remote_clock **remote, struct remote_clock *other);
void remote_learn(struct remote_clock **remote, uint64_t block, const struct epochs *done);
/* Never NULL. */
const struct epochs *remote_epochs(const struct remote_clock *remote, uint64_t block);

static inline void epochs_join(struct epochs *restrict into, const struct epochs *restrict other)
{
    for (int i = 0; i < CLOCK_ENTRIES; i++)
        into->of[i] = into->of[i] > other->of[i] ? into->of[i] : other->of[i];
}

/* The two are different clocks of one block. */
static inline void clock_join(struct clock *into, const struct clock *other)
{
    epochs_join(&into->done, &other->done);
    if (other->remote && other->remote != into->remote)
        remote_join(&into->remote, other->remote);
}

static inline void clock_copy(struct clock *into, const struct clock *other)
{
    into->done = other->done;
    if (into->remote == other->remote)
        return;
    remote_release(into->remote);
    into->remote = remote_hold(other->remote);
}

/* Lets go of what the clock holds, and leaves it ready for another signal. */
static inline void clock_clear(struct clock *clock)
{
    static const struct clock nothing;
    if (clock->remote)
        remote_release(clock->remote);
    *clock = nothing;
}

#endif
