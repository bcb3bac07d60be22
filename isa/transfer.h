/* Whether a tile and a tensor, which are views 0 and 1 in either order, can be moved one to the
 * other. A tensor that is one contiguous line is given the layout that the transfer needs. */
#ifndef ISA_TRANSFER_H
#define ISA_TRANSFER_H

#include "isa/op.h"

/* For a PTO_VEC or PTO_MAT tile, which is view `tile`. */
bool transfer_check(struct op *op, int tile, struct fault *fault);
bool transfer_check_from_accumulator(struct op *op, struct fault *fault);

#endif
