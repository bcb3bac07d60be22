/* The timing model's part of a signal. */
#ifndef SIM_TIMING_ARRIVAL_H
#define SIM_TIMING_ARRIVAL_H

#include <stdint.h>

/* All zeros before the first set. */
struct arrival {
    double cycle;
    int32_t sets;
};

#endif
