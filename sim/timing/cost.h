/* What an instruction's work costs on a device. */
#ifndef SIM_TIMING_COST_H
#define SIM_TIMING_COST_H

#include "isa/op.h"
#include "sim/device/device.h"

struct cost {
    double busy_cycles, latency_cycles;
};

/* The runtime keeps the result with the op, so it may not depend on a tensor's address or on a
 * `:value`. */
struct cost cost_of(const struct op *op, const struct device *device);

#endif
