/* Preparing the moves that keep each element's bits. */
#ifndef ISA_SIMD_TILE_COPY_H
#define ISA_SIMD_TILE_COPY_H

#include "isa/instruction.h"

/* View 0 becomes a copy of view 1. */
void declare_copy(struct op *op) PER_LEVEL(declare_copy);
/* The vector unit's work in a copy. */
void declare_vector_copy(struct op *op, int dst, int src, struct fault *fault)
    PER_LEVEL(declare_vector_copy);

/* TMOV(dst, src, tmp) */
bool prepare_scale_relayout(struct op *op, struct fault *fault) PER_LEVEL(prepare_scale_relayout);
/* TEXTRACT(dst0, dst1, src, row0, col0, row1, col1) */
bool prepare_pair(struct op *op, struct fault *fault) PER_LEVEL(prepare_pair);

#endif
