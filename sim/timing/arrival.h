/* The timing model's part of a signal. */
#ifndef SIM_TIMING_ARRIVAL_H
#define SIM_TIMING_ARRIVAL_H

#include <stdint.h>

struct timed_lane;

/* All zeros before the first set. */
struct arrival {
    double cycle;
    double overlap_cycle;       /* of a unit flag: when the instruction before the set got going */
    struct timed_lane *waiters; /* that wait for more sets */
    int32_t sets;
    /* The set that arrives last; kept only where an observer may ask. */
    int32_t block, lane;
    uint32_t sequence;
};

#endif
