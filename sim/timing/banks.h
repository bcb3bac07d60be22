/* The tile buffer's banks. */
#ifndef SIM_TIMING_BANKS_H
#define SIM_TIMING_BANKS_H

#include "isa/op.h"
#include "sim/device/figures.h"

/* The cycles that the buffer takes to serve one repeat of a pass. */
struct bank_service {
    double cycles;      /* at the operands' addresses, on average */
    double best_cycles; /* at the best addresses */
};

/* A repeat takes `repeat_cols` elements from a row of each operand. */
struct bank_service banks_serve(const struct bank_figures *banks, const struct op *op,
                                const struct pass *pass, int64_t repeat_cols);

#endif
