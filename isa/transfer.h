/* What loads and stores share. The tile and the tensor are views 0 and 1, in either order. */
#ifndef ISA_TRANSFER_H
#define ISA_TRANSFER_H

#include "isa/instruction.h"

enum {
    A2A3_TRANSFER_TYPES = FLOATS | INTS | INT64S,
    A5_TRANSFER_TYPES = A2A3_TRANSFER_TYPES | FLOAT8S | F8E8M0 | FLOAT4S
};

bool require_vec_or_mat(const struct op *op, int view, struct fault *fault);

/* Whether one can be moved to the other. A tensor that is one contiguous line is given the layout
 * that the transfer needs. The first is for a PTO_VEC or PTO_MAT tile, which is view `tile`. */
bool transfer_check(struct op *op, int tile, struct fault *fault);
bool transfer_check_from_accumulator(struct op *op, struct fault *fault);

void transfer_add_pass(struct op *op, enum unit unit, const struct view *moved);

#endif
