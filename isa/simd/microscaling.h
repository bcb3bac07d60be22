/* The forms of TQUANT in which each 32 values share an exponent. */
#ifndef ISA_SIMD_MICROSCALING_H
#define ISA_SIMD_MICROSCALING_H

#include "isa/level.h"
#include "isa/op.h"

/* "dst src exp max scaling", with exp_zz or not. `format` is f8e4m3 or f4e2m1. */
bool prepare_microscaling(struct op *op, pto_dtype format, struct fault *fault)
    PER_LEVEL(prepare_microscaling);

#endif
