/* x^y as 2^(y * log2 x) in doubles, which is several times as fast as SLEEF's pairs of floats. Both
 * series are good to 2^-32, so the result is all but correctly rounded. */
#include "isa/simd/power.h"

#include <math.h>

/* For 0 < x < infinity. With x = 2^e * m and m within a factor of sqrt 2 of 1, ln m is 2 atanh s
 * for s = (m - 1) / (m + 1). */
ALWAYS_INLINE void log2_of(double_vf64 *result, vf32 x)
{
    vi32 is_tiny = x < 0x1p-126F;
    vu32 bits = (vu32)SELECT(is_tiny, x * 0x1p24F, x);
    vi32 e = (vi32)(bits - (vu32)SPLAT(vf32, (float)M_SQRT1_2)) >> 23;
    double_vf64 m = TO_DOUBLES((vf32)(bits - ((vu32)e << 23)));
    double_vf64 s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    double_vf64 low = (1 + s2 * (1.0 / 3)) + s4 * (1.0 / 5 + s2 * (1.0 / 7));
    double_vf64 high = (1.0 / 9 + s2 * (1.0 / 11)) + s4 * (1.0 / 13);
    *result = TO_DOUBLES(e - (is_tiny & 24)) + s * (2 * M_LOG2E) * (low + s4 * s4 * high);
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
