/* Division of integer vectors, and exact remainders of floats. */
#ifndef ISA_SIMD_QUOTIENT_H
#define ISA_SIMD_QUOTIENT_H

#include "isa/simd/integer.h"
#include "isa/simd/real.h"

/* A quotient of integers is never so close to a whole number that rounding it to a float with more
 * bits reaches that number. So lanes of up to 16 bits divide as f32, and of 32 bits as f64. */
ALWAYS_INLINE vu8 divide_narrow(vu32 a, vu32 b, int bits)
{
    vu32 result = {0};
    uint32_t ones = (1U << bits) - 1;
#pragma GCC unroll 4
    for (int at = 0; at < 32; at += bits) {
        vf32 quotient = TO_FLOATS((vi32)(a >> at & ones)) / TO_FLOATS((vi32)(b >> at & ones));
        result |= (vu32) __builtin_convertvector(quotient, vi32) << at;
    }
    return (vu8)result;
}

/* With 2^52 added, a whole double holds its value in its low bits. */
ALWAYS_INLINE vu64 divide_low_words(vu64 a, vu64 b)
{
    vu64 magic = (vu64)SPLAT(vf64, 0x1p52);
    vf64 quotient = ((vf64)(a | magic) - 0x1p52) / ((vf64)(b | magic) - 0x1p52);
    vf64 nearest = quotient + 0x1p52;
    return ((vu64)nearest + (vu64)(nearest - 0x1p52 > quotient)) & UINT32_MAX;
}

/* No lane of b is 0. */
ALWAYS_INLINE vu8 divide_unsigned(vu8 a, vu8 b, pto_dtype type)
{
    vu64 x = (vu64)a, y = (vu64)b;
    if (lane_bytes(type) <= 2)
        return divide_narrow((vu32)a, (vu32)b, 8 * lane_bytes(type));
    if (lane_bytes(type) == 8)
        return (vu8)(x / y);
    return (vu8)(divide_low_words(x & UINT32_MAX, y & UINT32_MAX) |
                 divide_low_words(x >> 32, y >> 32) << 32);
}

/* Toward zero; a divisor of 0 gives 0. */
ALWAYS_INLINE vu8 int_divide(vu8 a, vu8 b, pto_dtype type)
{
    vu8 a_sign = int_is_negative(a, type), b_sign = int_is_negative(b, type);
    vu8 by_zero = int_is_zero(b, type);
    vu8 size = divide_unsigned(int_negate_where(a_sign, a, type),
                               int_negate_where(b_sign, b, type) | by_zero, type);
    return int_negate_where(a_sign ^ b_sign, size, type) & ~by_zero;
}

/* C's fmodf. Each turn takes off a multiple of b with at most 26 bits, which a double holds
 * exactly, as it does the product. What is left fits an f32 again. */
static inline vf32 exact_remainder(vf32 a, vf32 b)
{
    vi32 is_nan = ~((magnitude(a) < __builtin_inff()) & (magnitude(b) > 0));
    vf32 rest = (vf32)((vi32)magnitude(a) & ~is_nan);
    vf32 divisor = SELECT(is_nan, SPLAT(vf32, 1.0F), magnitude(b));
    for (vi32 open; open = rest >= divisor, any_bit((vu8)open);) {
        double_vf64 left = TO_DOUBLES(rest);
        double_vf64 unit = TO_DOUBLES(SELECT(open, divisor, SPLAT(vf32, __FLT_MAX__)));
        double_vu64 excess = ((double_vu64)left >> 52) - ((double_vu64)unit >> 52) - 25;
        unit = (double_vf64)((double_vu64)unit + ((excess & ((excess >> 63) - 1)) << 52));
        /* Back by way of the bits of 2^52: unoptimised, gcc 12 crashes on a plain conversion. */
        vu32 whole = (vu32) __builtin_convertvector(left / unit, vi32);
        double_vu64 biased = __builtin_convertvector(whole, double_vu64) | UINT64_C(1075) << 52;
        rest = SELECT(open, TO_FLOATS(left - ((double_vf64)biased - 0x1p52) * unit), rest);
    }
    return (vf32)((vu32)rest | sign_bit(a) | (vu32)is_nan);
}

#endif
