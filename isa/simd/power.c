/* SLEEF's portable logarithm and power carry pairs of floats, and are too slow for that. Both rest
 * here on ln m = 2 atanh s, for s = (m - 1) / (m + 1). */
#include "isa/simd/power.h"

#include <math.h>

/* For 0 < x < infinity: x = 2^e * m, with m within a factor of sqrt 2 of 1. */
ALWAYS_INLINE vf32 split_off_exponent(vf32 x, vi32 *e)
{
    vi32 is_tiny = x < 0x1p-126F;
    vu32 bits = (vu32)SELECT(is_tiny, x * 0x1p24F, x);
    vi32 shift = (vi32)(bits - (vu32)SPLAT(vf32, (float)M_SQRT1_2)) >> 23;
    *e = shift - (is_tiny & 24);
    return (vf32)(bits - ((vu32)shift << 23));
}

/* With f = m - 1, 2s is f - f^2 / 2 + s f^2 / 2. So the large terms, f and e times the leading bits
 * of ln 2, are exact, and they are added last. */
vf32 logarithm(vf32 x)
{
    const float ln2_leading = 0x1.62ep-1F, ln2_rest = (float)(M_LN2 - 0x1.62ep-1);
    vi32 whole;
    vf32 f = split_off_exponent(x, &whole) - 1, e = TO_FLOATS(whole);
    vf32 s = f / (f + 2), s2 = s * s, s4 = s2 * s2, half_square = f * f * 0.5F;
    vf32 tail = s2 * (2.0F / 3 + s4 * (2.0F / 7)) + s4 * (2.0F / 5 + s4 * (2.0F / 9));
    vf32 result = s * (half_square + tail) + e * ln2_rest - half_square + f + e * ln2_leading;

    vf32 special = SELECT(x == 0, SPLAT(vf32, -INFINITY), (vf32)((vi32)x | (x < 0)));
    return SELECT((x > 0) & (x < INFINITY), result, special);
}

/* A power is 2^(y * log2 x) in doubles. Both series are good to 2^-32, so it is all but correctly
 * rounded. */
ALWAYS_INLINE void log2_of(double_vf64 *result, vf32 x)
{
    vi32 e;
    double_vf64 m = TO_DOUBLES(split_off_exponent(x, &e));
    double_vf64 s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    double_vf64 low = (1 + s2 * (1.0 / 3)) + s4 * (1.0 / 5 + s2 * (1.0 / 7));
    double_vf64 high = (1.0 / 9 + s2 * (1.0 / 11)) + s4 * (1.0 / 13);
    *result = TO_DOUBLES(e) + s * (2 * M_LOG2E) * (low + s4 * s4 * high);
}

/* For |t| < 1000. Adding 1.5 * 2^52 leaves the nearest whole number in the low bits. */
ALWAYS_INLINE vf32 exp2_of(const double_vf64 *t)
{
    double_vf64 shifted = *t + (0x1.8p52 + 1023);
    double_vf64 r = (*t - (shifted - (0x1.8p52 + 1023))) * M_LN2, r2 = r * r, r4 = r2 * r2;
    double_vf64 low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double_vf64 high = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double_vf64 series = low + r4 * (high + r4 * (1.0 / 40320));
    return TO_FLOATS(series * (double_vf64)((double_vu64)shifted << 52));
}

vf32 power(vf32 x, vf32 y)
{
    vf32 size = magnitude(x), infinity = SPLAT(vf32, INFINITY);
    double_vf64 t;
    log2_of(&t, size);
    t *= TO_DOUBLES(y);

    vi32 is_extreme = (size == 0) | (size == infinity) | ~(magnitude(TO_FLOATS(t)) < 200);
    vf32 extreme = (vf32)((vi32)infinity & ((size > 1) ^ (y < 0)));
    vf32 result = SELECT(is_extreme, extreme, exp2_of(&t));
    result = SELECT(size == 1, size, result);

    vi32 is_whole = toward_zero(y) == y, is_odd = is_whole & (toward_zero(y * 0.5F) * 2 != y);
    vi32 is_nan = (x != x) | (y != y) | ((x < 0) & (size < infinity) & ~is_whole);
    result = (vf32)((vu32)result | (sign_bit(x) & (vu32)is_odd) | (vu32)is_nan);
    return SELECT((y == 0) | (x == 1), SPLAT(vf32, 1.0F), result);
}
