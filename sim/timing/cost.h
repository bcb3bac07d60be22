/* What an instruction's work costs on a device. */
#ifndef SIM_TIMING_COST_H
#define SIM_TIMING_COST_H

#include "isa/op.h"
#include "sim/device/device.h"

struct cost {
    /* How long it holds its pipe, and how much later its result is there. For a transfer these
     * are the times with the chip to itself and all its lines in L2. */
    float busy_cycles, latency_cycles;
    float conflict_cycles; /* the part of busy_cycles that bank conflicts add */
    uint32_t macs;
};

/* The runtime keeps the result with the op, so it may not depend on a tensor's address or on a
 * `:value`. */
struct cost cost_of(const struct op *op, const struct device *device);

#endif
