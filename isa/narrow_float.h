/* The floating-point formats of 16 bits or fewer, one value at a time. */
#ifndef ISA_NARROW_FLOAT_H
#define ISA_NARROW_FLOAT_H

#include <ptosim/types.h>

double narrow_float_decode(uint32_t bits, pto_dtype dtype);
/* To nearest, ties to even. Too large a value gives infinity or, in a format without, the largest
 * number. */
uint32_t narrow_float_encode(double value, pto_dtype dtype);

#endif
