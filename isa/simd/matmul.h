/* The cube's arithmetic. Each result starts from zero, its bias or its old value, and adds its
 * products in ascending k, rounding each product and each sum to f32. */
#ifndef ISA_SIMD_MATMUL_H
#define ISA_SIMD_MATMUL_H

#include "isa/level.h"
#include "memory/view.h"

/* One side of a product, with k along its rows: a, or b transposed. */
struct factor {
    struct view elements;
    struct view scales; /* one for each 32 elements; no rows if there are none */
};

struct product {
    struct factor a, b;
    const struct view *c;
    const void *bias; /* NULL, or an element for each column */
    bool accumulates;
    /* TF32: how many fraction bits f32 inputs lose, and which way ties go. */
    int dropped_bits;
    bool ties_away;
};

void matmul(const struct product *product) PER_LEVEL(matmul);
/* The flow, for a product of marks: a result depends on one row of a and one column of b. */
void matmul_marks(const struct product *product) PER_LEVEL(matmul_marks);

#endif
