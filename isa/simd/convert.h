/* Runs of elements, from one type to another. A run of 4-bit elements starts a byte.
 * docs/numbers.md has the rules. */
#ifndef ISA_SIMD_CONVERT_H
#define ISA_SIMD_CONVERT_H

#include "isa/level.h"

#include <ptosim/types.h>

/* In the order of PTO_CAST_RINT and those after it. */
enum rounding { ROUND_EVEN, ROUND_AWAY, ROUND_FLOOR, ROUND_CEIL, ROUND_TRUNC, ROUND_ODD };

/* All zeros is IEEE 754's default. */
struct cast {
    enum rounding rounding;
    /* Clamps to the finite range; otherwise a float overflows to infinity and an integer wraps. */
    bool saturate;
    bool to_whole; /* from f32 to f32: rounds to a whole number */
};

/* ---- These touch no bit beyond the run, so they serve for global memory too ---- */

/* Exact, but for integers beyond 2^24, which go to the nearest. Any type that a tile can have. */
void convert_to_f32(float *to, const void *from, pto_dtype dtype, int64_t count)
    PER_LEVEL(convert_to_f32);
/* NaNs become the type's own canonical one, or 0 where it has none. */
void convert_from_f32(void *to, pto_dtype dtype, const float *from, int64_t count, struct cast cast)
    PER_LEVEL(convert_from_f32);

/* ---- These work in whole vectors: see ON_CHIP_SLACK_BYTES ---- */

/* Between any two types, except that the only integer pair with 64 bits in it is i32 and i64. It
 * may read and write up to a multiple of LANES elements. It can work in place if it does
 * not widen. */
void convert_vectors(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                     int64_t count, struct cast cast) PER_LEVEL(convert_vectors);
/* The same, but it puts back the bits after the run. */
void convert_on_chip(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                     int64_t count, struct cast cast) PER_LEVEL(convert_on_chip);

#endif
