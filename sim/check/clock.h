/* What a lane knows to be complete: the checker's happens-before order. */
#ifndef SIM_CHECK_CLOCK_H
#define SIM_CHECK_CLOCK_H

#include "sim/record/lane.h"

/* All zeros knows nothing. */
struct clock {
    uint32_t done[LANE_COUNT]; /* of the same block */
};

/* Lets go of what the clock holds, and leaves it ready for another signal. */
static inline void clock_clear(struct clock *clock)
{
    *clock = (struct clock){0};
}

#endif
