/* What the C operators lack for vectors of f32. Each gives the same numbers on every CPU, but a NaN
 * may be any NaN. */
#ifndef ISA_SIMD_REAL_H
#define ISA_SIMD_REAL_H

#include "isa/simd/vector.h"

/* A double for each lane of a vf32. Only arithmetic is fast on these, not comparisons. */
typedef VECTOR_OF(double, 2 * VECTOR_BYTES) double_vf64;
typedef VECTOR_OF(uint64_t, 2 * VECTOR_BYTES) double_vu64;

#define TO_DOUBLES(x) __builtin_convertvector(x, double_vf64)
#define TO_FLOATS(x) __builtin_convertvector(x, vf32)

#if VECTOR_BYTES == 64
#define X86_ROUND(x, mode) _mm512_roundscale_ps(x, _MM_FROUND_TO_##mode)
#elif VECTOR_BYTES == 32
#define X86_ROUND(x, mode) _mm256_round_ps(x, _MM_FROUND_TO_##mode)
#endif

ALWAYS_INLINE vf32 magnitude(vf32 x)
{
    return (vf32)((vu32)x & 0x7fffffff);
}

ALWAYS_INLINE vu32 sign_bit(vf32 x)
{
    return (vu32)x & 0x80000000;
}

/* IEEE 754's minimum and maximum: a NaN wins, and -0 is less than +0. x86 gives the second operand
 * in both cases, so it is asked both ways round. */
ALWAYS_INLINE vf32 minimum(vf32 a, vf32 b)
{
#ifdef __x86_64__
    return (vf32)((vu32)X86(min_ps)(a, b) | (vu32)X86(min_ps)(b, a));
#else
    return (vf32)vminq_f32(a, b);
#endif
}

ALWAYS_INLINE vf32 maximum(vf32 a, vf32 b)
{
#ifdef __x86_64__
    vu32 one = (vu32)X86(max_ps)(a, b), other = (vu32)X86(max_ps)(b, a);
    return (vf32)((one | other) ^ sign_bit((vf32)(one ^ other)));
#else
    return (vf32)vmaxq_f32(a, b);
#endif
}

/* A NaN passes through. */
ALWAYS_INLINE vf32 clamp(vf32 x, vf32 low, vf32 high)
{
#ifdef __x86_64__
    return X86(min_ps)(high, X86(max_ps)(low, x));
#else
    return SELECT(x < low, low, SELECT(x > high, high, x));
#endif
}

/* maximum(x, 0) */
ALWAYS_INLINE vf32 rectified(vf32 x)
{
    return (vf32)((vi32)x & ~(x <= 0));
}

ALWAYS_INLINE vf32 square_root(vf32 x)
{
#ifdef __x86_64__
    return X86(sqrt_ps)(x);
#else
    return (vf32)vsqrtq_f32(x);
#endif
}

ALWAYS_INLINE vf32 toward_zero(vf32 x)
{
#ifdef X86_ROUND
    return X86_ROUND(x, ZERO);
#elif defined(__x86_64__)
    vf32 whole = _mm_cvtepi32_ps(_mm_cvttps_epi32(x));
    return SELECT(magnitude(x) < 0x1p23F, (vf32)((vu32)whole | sign_bit(x)), x);
#else
    return (vf32)vrndq_f32(x);
#endif
}

ALWAYS_INLINE vf32 toward_minus_infinity(vf32 x)
{
#ifdef X86_ROUND
    return X86_ROUND(x, NEG_INF);
#else
    vf32 whole = toward_zero(x);
    return whole - (vf32)((vu32)(whole > x) & (vu32)SPLAT(vf32, 1.0F));
#endif
}

/* a * b + c, rounded once. */
ALWAYS_INLINE vf32 fused_multiply_add(vf32 a, vf32 b, vf32 c)
{
#if VECTOR_BYTES > 16
    return X86(fmadd_ps)(a, b, c);
#elif defined(__x86_64__)
    /* The product is exact as a double. If the sum is not, it goes to the odd neighbour, from which
     * rounding to f32 cannot be misled. */
    double_vf64 product = TO_DOUBLES(a) * TO_DOUBLES(b), sum = product + TO_DOUBLES(c);
    double_vf64 taken = sum - product;
    double_vu64 lost = (double_vu64)((product - (sum - taken)) + (TO_DOUBLES(c) - taken));
    double_vu64 size = lost & INT64_MAX, infinity = (double_vu64){0} + 0x7ff0000000000000;
    double_vu64 inexact = (-size & (size - infinity)) >> 63;
    double_vu64 too_far = (lost ^ (double_vu64)sum) >> 63 & inexact;
    return TO_FLOATS((double_vf64)(((double_vu64)sum - too_far) | inexact));
#else
    return (vf32)vfmaq_f32(c, a, b);
#endif
}

#endif
