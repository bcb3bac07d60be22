/* x^y as 2^(y * log2 x) in doubles. Both series are good to 2^-32, so the result is all but
 * correctly rounded. */
#include "isa/simd/power.h"

#include "isa/simd/integer.h"

/* By the series that `logarithm` uses. */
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

/* `usual` is |x|^y, if that is well inside the range of a double, and `t` is its log2. */
ALWAYS_INLINE vf32 with_special_cases(vf32 usual, vf32 t, vf32 x, vf32 y)
{
    vf32 size = magnitude(x), infinity = SPLAT(vf32, INFINITY);
    vi32 is_extreme = (size == 0) | (size == infinity) | ~(magnitude(t) < 200);
    vf32 extreme = (vf32)((vi32)infinity & ((size > 1) ^ (y < 0)));
    vf32 result = SELECT(size == 1, size, SELECT(is_extreme, extreme, usual));

    vi32 is_whole = toward_zero(y) == y, is_odd = is_whole & (toward_zero(y * 0.5F) * 2 != y);
    vi32 is_nan = (x != x) | (y != y) | ((x < 0) & (size < infinity) & ~is_whole);
    result = (vf32)((vu32)result | (sign_bit(x) & (vu32)is_odd) | (vu32)is_nan);
    return SELECT((y == 0) | (x == 1), SPLAT(vf32, 1.0F), result);
}

/* One vector's chain of steps is too long for a CPU to overlap it with the next, so each stage
 * takes all the vectors before the next stage starts. */
void power(vf32 *result, const vf32 *x, const vf32 *y, int count)
{
    double_vf64 t[POWER_VECTORS];
    for (int i = 0; i < count; i++) {
        log2_of(&t[i], magnitude(x[i]));
        t[i] *= TO_DOUBLES(y[i]);
    }
    for (int i = 0; i < count; i++)
        result[i] = exp2_of(&t[i]);
    for (int i = 0; i < count; i++) {
        vf32 log = TO_FLOATS(t[i]);
        vi32 is_usual = (x[i] > 0) & (x[i] < INFINITY) & (magnitude(log) < 200);
        if (any_bit((vu8)~is_usual))
            result[i] = with_special_cases(result[i], log, x[i], y[i]);
    }
}
