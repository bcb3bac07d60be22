/* For instructions whose two sources may be valid over less than dst. The sources are operands 1
 * and 2, and one of them is valid over all of dst. */
#ifndef ISA_SIMD_PARTIAL_H
#define ISA_SIMD_PARTIAL_H

#include "isa/simd/lanewise.h"

/* Which source, 0 or 1, stands alone outside the other. */
static inline int whole_source(const struct op *op)
{
    return op->view[1].rows != op->view[0].rows || op->view[1].cols != op->view[0].cols;
}

/* Checks the valid regions, and narrows the plan to where both sources are valid. */
bool partial_narrow(const struct op *op, struct plan *plan, struct fault *fault)
    PER_LEVEL(partial_narrow);
/* Checks the two sources of a result, which start at operand `first`, and declares their reads. */
bool partial_read(struct op *op, int dst, int first, struct fault *fault) PER_LEVEL(partial_read);
/* Declares the copy of what only one of them holds. */
void partial_add_copy(struct op *op, int dst, int first, struct fault *fault)
    PER_LEVEL(partial_add_copy);
/* Makes that copy. `op` may be the marks. */
void partial_copy(const struct op *op, int dst, int first) PER_LEVEL(partial_copy);

#endif
