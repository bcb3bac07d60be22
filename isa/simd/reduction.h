/* What the rows of reductions and of searches share. */
#ifndef ISA_SIMD_REDUCTION_H
#define ISA_SIMD_REDUCTION_H

#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/fold.h"

/* The types that both sets reduce. */
enum { BASIC = F32 | F16 | I16 | I32 };

#define FOLDS(name) \
    .detail = &(const enum fold) \
    { \
        FOLD_##name \
    }

static inline enum fold fold_of(const struct op *op)
{
    return *(const enum fold *)op->detail;
}

/* The results come first, and src is the operand whose type the row lists. */
static inline void access_all(struct op *op, struct fault *fault)
{
    int src = op->form->typed;
    op_access(op, src, ACCESS_READ);
    for (int result = 0; result < src; result++) {
        op_access(op, result, ACCESS_WRITE);
        forbid_overlap_but_in_place(op, result, src, fault);
    }
    if (src == 2)
        forbid_overlap(op, 0, 1, fault);
}

#endif
