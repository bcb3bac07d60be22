/* Moving data into and out of one slot of a FIFO. In global memory a slot is the cube's tile,
 * row-major; on chip it is the consumer's tile. */
#ifndef SIM_RUNTIME_FIFO_SLOT_H
#define SIM_RUNTIME_FIFO_SLOT_H

#include "sim/runtime/state.h"

struct transfer {
    const pto_fifo *fifo;
    int64_t slot;
    int64_t half; /* which half of a split is this vector core's */
    const uint8_t *option;
    /* The call's other operand is one of these. */
    pto_tile *tile;
    pto_tensor *tensor;
};

static inline bool transfer_is_split(const struct transfer *transfer)
{
    int split = transfer->option[GROUP_SPLIT];
    return split != PTO_OPTION_UNSET && split != PTO_OPTION_SPLIT_NONE;
}

pto_event slot_write(struct core *core, const struct transfer *transfer);
pto_event slot_load(struct core *core, const struct transfer *transfer);
void slot_point_tile(struct core *core, const struct transfer *transfer);
void slot_point_tensor(struct core *core, const struct transfer *transfer);

#endif
