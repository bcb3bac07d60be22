/* The forms of TGATHER and TSCATTER that take no indices. Each has a file in isa/simd/. */
#ifndef ISA_SIMD_GATHER_H
#define ISA_SIMD_GATHER_H

#include "isa/level.h"
#include "isa/op.h"

/* "dst src [pattern] [axis]" */
bool prepare_pattern_gather(struct op *op, struct fault *fault) PER_LEVEL(prepare_pattern_gather);
bool prepare_pattern_scatter(struct op *op, struct fault *fault) PER_LEVEL(prepare_pattern_scatter);
/* "dst src k counts tmp offset [cmp]" */
bool prepare_compare_gather(struct op *op, struct fault *fault) PER_LEVEL(prepare_compare_gather);

#endif
