#include "sim/compare/simd/screen.h"

#include "isa/number.h"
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

/* Gives each suspect that surely fails its error, and takes it off the list. Returns whether any is
 * left. No step between two values is larger than the step at the one farther from zero. */
static bool convict(const struct rule *rule, const double *golden, const double *actual, int count,
                    uint8_t *restrict suspect, double *restrict errors)
{
    bool is_float = dtype_is_float(rule->actual);
    /* A step more, since a wider golden value is rounded or truncated first. */
    double steps = (double)rule->tolerance.ulp + (is_float && rule->golden != rule->actual);
    double per_size = steps * rule->step_ratio, least = steps * rule->least_step;
    double abs = rule->tolerance.abs, rel = rule->tolerance.rel;
    /* The steps of the small formats may be far larger than their least. */
    if (is_float && dtype_bits(rule->actual) <= 8 && steps)
        least = INFINITY;

    uint8_t left = 0;
    for (int i = 0; i < count; i++) {
        double error = fabs(golden[i] - actual[i]), size = fabs(golden[i]), other = fabs(actual[i]);
        bool finite = (size <= DBL_MAX) & (other <= DBL_MAX);
        bool far = (error > abs + rel * size) & (error > least) & (error > per_size * size) &
                   (error > per_size * other);
        uint8_t fails = suspect[i] & ((finite & far) | (!finite & is_float));
        error = finite ? error : INFINITY;
        errors[i] = fails ? error : 0;
        left |= suspect[i] ^= fails;
    }
    return left;
}

static void try_by_rule(const struct rule *rule, const void *golden, const void *actual, int count,
                        const uint8_t *suspect, double *errors)
{
    pto_mismatch mismatch;
    for (int i = 0; i < count; i++)
        if (suspect[i] && !rule_passes(rule, element_load(golden, rule->golden, i),
                                       element_load(actual, rule->actual, i), &mismatch))
            errors[i] = mismatch.error;
}

bool screen_run(const struct rule *rule, const void *golden, const void *actual, int count,
                struct screened *found)
{
    uint8_t suspect[SCREEN_RUN];
    float singles[2][SCREEN_RUN];
    bool narrow = fits_single(rule->golden) && fits_single(rule->actual);
    if (narrow &&
        !screen_singles(limits_of(rule), as_singles(singles[0], golden, rule->golden, count),
                        as_singles(singles[1], actual, rule->actual, count), count, suspect))
        return false;
    double doubles[2][SCREEN_RUN];
    const double *wanted = as_doubles(doubles[0], golden, rule->golden, count, INFINITY);
    const double *got = as_doubles(doubles[1], actual, rule->actual, count, -INFINITY);
    if (!narrow && !screen_doubles(limits_of(rule), wanted, got, count, suspect))
        return false;

    if (convict(rule, wanted, got, count, suspect, found->errors))
        try_by_rule(rule, golden, actual, count, suspect, found->errors);
    int64_t not_zero = 0, not_nan = 0;
    for (int i = 0; i < count; i++) {
        not_zero += (found->errors[i] != 0) & (got[i] != 0);
        not_nan += (found->errors[i] != 0) & (got[i] == got[i]);
    }
    found->only_zeros = !not_zero;
    found->only_nans = !not_nan;
    return true;
}

int count_above(const double *errors, int count, double floor)
{
    int64_t above = 0;
    for (int i = 0; i < count; i++)
        above += errors[i] > floor;
    return (int)above;
}
