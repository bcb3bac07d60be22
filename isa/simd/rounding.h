/* Rounding in any mode, without touching the CPU's own. */
#ifndef ISA_SIMD_ROUNDING_H
#define ISA_SIMD_ROUNDING_H

#include "isa/simd/convert.h"
#include "isa/simd/real.h"

/* What to add to a size so that cutting off its `dropped` bits rounds it. `odd` is the lowest bit
 * that stays, as 0 or 1, and `negative` is a mask. For scalars and vectors alike. */
#define ROUNDING_BIAS(rounding, dropped, odd, negative) \
    ((rounding) == ROUND_EVEN    ? (dropped) / 2 + (odd) \
     : (rounding) == ROUND_AWAY  ? (dropped) / 2 + ((odd) | 1) \
     : (rounding) == ROUND_FLOOR ? (dropped) & (negative) \
     : (rounding) == ROUND_CEIL  ? (dropped) & ~(negative) \
     : (rounding) == ROUND_ODD   ? (dropped) & ((odd)-1) \
                                 : (odd)&0)

/* Rounds sizes below 2^23 to whole numbers, which are the low bits of the result's lanes: the
 * result is 2^23 too large. */
ALWAYS_INLINE vi32 round_sizes(vf32 size, vi32 negative, enum rounding rounding)
{
    vf32 shifted = size + 0x1p23F;
    if (rounding == ROUND_EVEN)
        return (vi32)shifted;
    vi32 lower = (vi32)shifted + (shifted - 0x1p23F > size);
    vf32 rest = size - ((vf32)lower - 0x1p23F);
    switch (rounding) {
    case ROUND_AWAY:
        return lower - (rest >= 0.5F);
    case ROUND_FLOOR:
        return lower - ((rest > 0) & negative);
    case ROUND_CEIL:
        return lower - ((rest > 0) & ~negative);
    case ROUND_ODD:
        return lower | ((rest > 0) & 1);
    default:
        return lower;
    }
}

ALWAYS_INLINE vf32 round_to_whole(vf32 x, enum rounding rounding)
{
    if (rounding == ROUND_TRUNC)
        return toward_zero(x);
    if (rounding == ROUND_FLOOR || rounding == ROUND_CEIL)
        return rounding == ROUND_FLOOR ? toward_minus_infinity(x) : -toward_minus_infinity(-x);
    /* A whole half would carry the float just below 0.5 up to 1. */
    if (rounding == ROUND_AWAY)
        return toward_zero(x + (vf32)((vu32)SPLAT(vf32, 0x1.fffffep-2F) | sign_bit(x)));
#ifdef X86_ROUND
    if (rounding == ROUND_EVEN)
        return X86_ROUND(x, NEAREST_INT);
#endif
    vf32 size = magnitude(x);
    vi32 small = size < 0x1p23F;
    vf32 whole = (vf32)round_sizes((vf32)((vi32)size & small), (vi32)x >> 31, rounding) - 0x1p23F;
    return SELECT(small, (vf32)((vu32)whole | sign_bit(x)), x);
}

#endif
