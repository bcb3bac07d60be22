#include "sim/compare/simd/screen.h"

#include "isa/simd/convert.h"
#include "isa/simd/vector.h"
#include "memory/dtype.h"

#include <float.h>
#include <math.h>

/* Errors below any of these pass. Some are for each power of two in the value. */
struct limits {
    double per_power, truncated_per_power, least, abs, rel;
};

#define NAMED(name) name##_singles
#define REAL float
#define REALS vf32
#define MASKS vi32
#define EXPONENT_BITS 0x7f800000
#define LARGEST FLT_MAX
#include "sim/compare/simd/lanes.h"

#define NAMED(name) name##_doubles
#define REAL double
#define REALS vf64
#define MASKS vi64
#define EXPONENT_BITS 0x7ff0000000000000
#define LARGEST DBL_MAX
#include "sim/compare/simd/lanes.h"

/* A bound that stays below the true one through the roundings of f32 arithmetic. */
static double understated(double bound)
{
    return bound < FLT_MIN ? 0 : bound > FLT_MAX ? FLT_MAX : bound * (1 - 0x1p-20);
}

static struct limits limits_of(const struct rule *rule)
{
    const pto_tolerance *tolerance = &rule->tolerance;
    double steps = (double)tolerance->ulp;
    if (!dtype_is_float(rule->actual) && tolerance->abs > steps)
        steps = floor(tolerance->abs);
    /* Half a step more, since a wider golden value is rounded first. The sum is exact in f32. */
    steps = (steps < 0x1p22 ? steps : 0x1p22) + 0.5;
    return (struct limits){.per_power = steps * rule->step_ratio,
                           .truncated_per_power = rule->may_truncate ? rule->step_ratio : 0,
                           /* Arithmetic on subnormals is slow, so those are left to the rule. */
                           .least = rule->least_step < FLT_MIN ? 0 : steps * rule->least_step,
                           .abs = understated(tolerance->abs),
                           .rel = understated(tolerance->rel)};
}

static bool fits_single(pto_dtype dtype)
{
    return dtype == PTO_F32 || dtype_bits(dtype) <= 16;
}

static const void *as_singles(float *spare, const void *from, pto_dtype dtype, int count)
{
    if (dtype == PTO_F32)
        return from;
    convert_to_f32(spare, from, dtype, count);
    return spare;
}

#define WIDEN(type, value) \
    for (int i = 0; i < count; i++) { \
        type x; \
        memcpy(&x, (const char *)from + (size_t)i * sizeof x, sizeof x); \
        to[i] = value; \
    }

/* Exact, but an integer that a double cannot hold becomes `inexact`. */
static const void *as_doubles(double *restrict to, const void *restrict from, pto_dtype dtype,
                              int count, double inexact)
{
    float singles[SCREEN_RUN];
    switch (dtype) {
    case PTO_F64:
        return from;
    case PTO_I32:
        WIDEN(int32_t, x)
        break;
    case PTO_U32:
        WIDEN(uint32_t, x)
        break;
    case PTO_I64:
        WIDEN(int64_t, x < 1LL << 52 && x > -(1LL << 52) ? (double)x : inexact)
        break;
    case PTO_U64:
        WIDEN(uint64_t, x < 1ULL << 52 ? (double)(int64_t)x : inexact)
        break;
    default:
        from = as_singles(singles, from, dtype, count);
        WIDEN(float, x)
    }
    return to;
}

int screen_run(const struct rule *rule, const void *golden, const void *actual, int count,
               uint16_t *suspects)
{
    if (fits_single(rule->golden) && fits_single(rule->actual)) {
        float spare[2][SCREEN_RUN];
        return screen_singles(limits_of(rule), as_singles(spare[0], golden, rule->golden, count),
                              as_singles(spare[1], actual, rule->actual, count), count, suspects);
    }
    double spare[2][SCREEN_RUN];
    return screen_doubles(
        limits_of(rule), as_doubles(spare[0], golden, rule->golden, count, INFINITY),
        as_doubles(spare[1], actual, rule->actual, count, -INFINITY), count, suspects);
}
