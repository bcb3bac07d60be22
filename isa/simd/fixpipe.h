/* The fixpipe's arithmetic: what happens to values on every route out of the accumulator. */
#ifndef ISA_SIMD_FIXPIPE_H
#define ISA_SIMD_FIXPIPE_H

#include "isa/level.h"
#include "isa/op.h"

/* The `compute` and `flow` of an op that fixpipe_prepare has accepted. */
void fixpipe_compute(const struct op *op) PER_LEVEL(fixpipe_compute);
void fixpipe_flow(const struct op *op, const struct op *marks) PER_LEVEL(fixpipe_flow);

#endif
