/* e^x, ln x and x^y for vectors of f32: within 1 ulp, and the same numbers on every CPU. SLEEF's
 * portable logarithm and power carry pairs of floats, which makes them several times slower than
 * these. */
#ifndef ISA_SIMD_POWER_H
#define ISA_SIMD_POWER_H

#include "isa/level.h"
#include "isa/simd/real.h"

#include <math.h>
#include <sleef.h>

/* SLEEF's variant that fuses nothing. */
static inline vf32 exponential(vf32 x)
{
#if VECTOR_BYTES == 64
    return Sleef_cinz_expf16_u10avx512fnofma(x);
#elif VECTOR_BYTES == 32
    return Sleef_cinz_expf8_u10avx(x);
#elif defined(__x86_64__)
    return Sleef_cinz_expf4_u10sse2(x);
#else
    return Sleef_cinz_expf4_u10advsimdnofma(x);
#endif
}

/* For 0 < x < infinity: x = 2^e * m, with m within a factor of sqrt 2 of 1. */
ALWAYS_INLINE vf32 split_off_exponent(vf32 x, vi32 *e)
{
    vi32 is_tiny = x < 0x1p-126F;
    vu32 bits = (vu32)SELECT(is_tiny, x * 0x1p24F, x);
    vi32 shift = (vi32)(bits - (vu32)SPLAT(vf32, (float)M_SQRT1_2)) >> 23;
    *e = shift - (is_tiny & 24);
    return (vf32)(bits - ((vu32)shift << 23));
}

/* ln m is 2 atanh s, for s = (m - 1) / (m + 1). With f = m - 1, 2s is f - f^2 / 2 + s f^2 / 2. So
 * the large terms, f and e times the leading bits of ln 2, are exact, and they are added last. */
static inline vf32 logarithm(vf32 x)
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

/* Up to POWER_VECTORS at a time, with the special cases of C's powf. */
enum { POWER_VECTORS = 16 };
void power(vf32 *result, const vf32 *x, const vf32 *y, int count) PER_LEVEL(power);

#endif
