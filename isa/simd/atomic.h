/* The arithmetic of atomic stores. Nothing outside the elements named is touched. */
#ifndef ISA_SIMD_ATOMIC_H
#define ISA_SIMD_ATOMIC_H

#include "isa/level.h"
#include "isa/op.h"

/* The first four are in the order of PTO_ATOMIC_NONE and those after it. */
enum combination {
    COMBINE_REPLACE,
    COMBINE_ADD,
    COMBINE_MAX,
    COMBINE_MIN,
    COMBINE_MARKS /* for flows: an element is undefined if a bit of either is */
};

static inline enum combination op_combination(const struct op *op)
{
    int code = op->option[GROUP_ATOMIC];
    return code ? (enum combination)(code - PTO_OPTION_ATOMIC_NONE) : COMBINE_REPLACE;
}

/* What the op's flow does in its place. */
static inline enum combination op_marks_combination(const struct op *op)
{
    return op_combination(op) == COMBINE_REPLACE ? COMBINE_REPLACE : COMBINE_MARKS;
}

/* The mode of the op's access to global memory. */
static inline unsigned op_store_mode(const struct op *op)
{
    return op_combination(op) == COMBINE_REPLACE ? ACCESS_WRITE
                                                 : ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC;
}

/* Of the elements in the low bits. Integers wrap, and a NaN wins a maximum or minimum. Not for
 * COMBINE_REPLACE. */
uint32_t combine_element(uint32_t a, uint32_t b, pto_dtype dtype, enum combination how)
    PER_LEVEL(combine_element);

/* As copy_view. Unless it replaces, both are PTO_ND, PTO_DN or PTO_NZ, with the same boxes. */
void combine_view(const struct view *to, const struct view *from, enum combination how)
    PER_LEVEL(combine_view);

#endif
