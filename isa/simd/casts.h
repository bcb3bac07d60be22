/* The two halves of a conversion. Like convert_vectors, they work in whole vectors. */
#ifndef ISA_SIMD_CASTS_H
#define ISA_SIMD_CASTS_H

#include "isa/simd/float_codes.h"
#include "isa/simd/packing.h"

/* The types whose elements fit a lane: X(type, bits). */
#define INTEGER_TYPES(X) \
    X(I4, 4) \
    X(I8, 8) \
    X(U8, 8) \
    X(I16, 16) \
    X(U16, 16) \
    X(I32, 32) \
    X(U32, 32)
#define NARROW_FLOAT_TYPES(X) \
    X(F16, 16) \
    X(BF16, 16) \
    X(F8E4M3, 8) \
    X(F8E5M2, 8) \
    X(F8E8M0, 8) \
    X(HIF8, 8) \
    X(F4E2M1, 4) \
    X(F4E1M2, 4)

ALWAYS_INLINE bool is_signed(pto_dtype dtype)
{
    return dtype == PTO_I4 || dtype == PTO_I8 || dtype == PTO_I16 || dtype == PTO_I32;
}

ALWAYS_INLINE int64_t greatest_integer(pto_dtype dtype, int bits)
{
    return (INT64_C(1) << (bits - is_signed(dtype))) - 1;
}

ALWAYS_INLINE int32_t least_integer(pto_dtype dtype, int bits)
{
    return is_signed(dtype) ? (int32_t)~greatest_integer(dtype, bits) : 0;
}

/* `rounding` is for integers that no f32 holds. */
void widen_to_f32(float *to, const void *from, pto_dtype dtype, int64_t count,
                  enum rounding rounding) PER_LEVEL(widen_to_f32);
void narrow_from_f32(void *to, pto_dtype dtype, const float *from, int64_t count, struct cast cast)
    PER_LEVEL(narrow_from_f32);

#endif
