#include "sim/compare/rule.h"

#include "isa/number.h"
#include "memory/dtype.h"

#include <float.h>
#include <glib.h>
#include <math.h>

static const struct {
    int fraction_bits; /* the most that any value has */
    double least_step, largest;
} formats[PTO_DTYPE_COUNT] = {
    [PTO_F64] = {52, 0x1p-1074, DBL_MAX},
    [PTO_F32] = {23, 0x1p-149, FLT_MAX},
    [PTO_F16] = {10, 0x1p-24, 65504},
    [PTO_BF16] = {7, 0x1p-133, 0x1.fep127},
    [PTO_F8E4M3] = {3, 0x1p-9, 448},
    [PTO_F8E5M2] = {2, 0x1p-16, 57344},
    [PTO_F8E8M0] = {0, 0x1p-127, 0x1p127},
    [PTO_HIF8] = {3, 0x1p-22, 32768},
    [PTO_F4E2M1] = {1, 0.5, 6},
    [PTO_F4E1M2] = {2, 0.25, 1.75},
};

pto_dtype part_dtype(pto_dtype dtype)
{
    return dtype == PTO_C64 ? PTO_F32 : dtype == PTO_C128 ? PTO_F64 : dtype;
}

bool types_comparable(pto_dtype golden, pto_dtype actual)
{
    if (!dtype_is_float(part_dtype(golden)) && !dtype_is_float(part_dtype(actual)))
        return true;
    return golden == actual || (dtype_traits[golden].class == dtype_traits[actual].class &&
                                dtype_bits(golden) > dtype_bits(actual));
}

pto_tolerance pto_default_tolerance(pto_dtype dtype)
{
    return (pto_tolerance){.ulp = part_dtype(dtype) == PTO_F32 || part_dtype(dtype) == PTO_F64 ? 4
                                                                                               : 0};
}

/* Not every small format has its values in the order of its bits. */
static void rank_values(struct rule *rule)
{
    int count = 1 << dtype_bits(rule->actual);
    double values[G_N_ELEMENTS(rule->ranks)];
    for (int bits = 0; bits < count; bits++) {
        double value = number_decode((uint64_t)bits, rule->actual).real;
        values[bits] = value == 0 && signbit(value) ? NAN : value;
    }
    for (int bits = 0; bits < count; bits++) {
        double value = number_decode((uint64_t)bits, rule->actual).real;
        for (int other = 0; other < count; other++)
            rule->ranks[bits] += values[other] < value;
    }
}

void rule_init(struct rule *rule, pto_dtype golden, pto_dtype actual, pto_tolerance tolerance)
{
    *rule = (struct rule){.golden = part_dtype(golden),
                          .actual = part_dtype(actual),
                          .parts = part_dtype(actual) == actual ? 1 : 2,
                          .tolerance = tolerance,
                          .may_truncate = actual == PTO_BF16 && golden != PTO_BF16,
                          .least_step = 1};
    if (!dtype_is_float(rule->actual))
        return;
    rule->least_step = formats[rule->actual].least_step;
    rule->step_ratio = ldexp(1, -formats[rule->actual].fraction_bits);
    rule->largest = formats[rule->actual].largest;
    if (dtype_bits(rule->actual) <= 8)
        rank_values(rule);
}

/* Counts the values of the result's type in order. The two zeros are one. */
static inline int64_t rank_of(const struct rule *rule, uint64_t bits)
{
    if (dtype_bits(rule->actual) <= 8)
        return rule->ranks[bits];
    /* Signs are a toss-up in wrong data, so this takes no branch. */
    int sign_place = dtype_bits(rule->actual) - 1;
    int64_t negative = (int64_t)(bits >> sign_place),
            size = (int64_t)(bits & ~(1ULL << sign_place));
    return (size ^ -negative) + negative;
}

static uint64_t distance(__int128 a, __int128 b)
{
    __int128 sign = (a - b) >> 127, size = ((a - b) ^ sign) - sign;
    return size >> 64 ? UINT64_MAX : (uint64_t)size;
}

/* Where a wider golden value falls among those of the result's type. Past the largest, the steps go
 * on at the same size. */
static __int128 rank_of_wider(const struct rule *rule, double golden)
{
    double least = rule->actual == PTO_F8E8M0 ? rule->least_step : -rule->largest;
    double within = CLAMP(golden, least, rule->largest);
    __int128 rank = rank_of(rule, number_encode(number_of_real(within), rule->actual));
    if (within == golden)
        return rank;
    double beyond = round((golden - within) / ldexp(rule->step_ratio, ilogb(within)));
    return rank + (__int128)CLAMP(beyond, -0x1p65, 0x1p65);
}

static bool is_truncation(const struct rule *rule, double golden, double actual)
{
    double step =
        actual ? MAX(ldexp(rule->step_ratio, ilogb(actual)), rule->least_step) : rule->least_step;
    return fabs(actual) <= fabs(golden) && fabs(golden - actual) < step;
}

static void measure_reals(const struct rule *rule, uint64_t golden, uint64_t actual,
                          pto_mismatch *mismatch)
{
    mismatch->error = fabs(mismatch->golden - mismatch->actual);
    __int128 wanted = rule->golden == rule->actual ? rank_of(rule, golden)
                                                   : rank_of_wider(rule, mismatch->golden);
    mismatch->ulp = distance(wanted, rank_of(rule, actual));
    if (rule->may_truncate && mismatch->ulp == 1 &&
        is_truncation(rule, mismatch->golden, mismatch->actual))
        mismatch->ulp = 0;
}

static __int128 whole_value(struct number number)
{
    return number.kind == PTO_OPERAND_UNSIGNED ? (__int128)number.natural : number.integer;
}

bool rule_passes(const struct rule *rule, uint64_t golden, uint64_t actual, pto_mismatch *mismatch)
{
    struct number wanted = number_decode(golden, rule->golden);
    struct number found = number_decode(actual, rule->actual);
    mismatch->golden = number_real(wanted);
    mismatch->actual = number_real(found);
    if (!isfinite(mismatch->golden) || !isfinite(mismatch->actual)) {
        mismatch->error = INFINITY;
        mismatch->ulp = UINT64_MAX;
        return isnan(wanted.real) ? isnan(found.real) : wanted.real == found.real;
    }
    if (dtype_is_float(rule->actual)) {
        measure_reals(rule, golden, actual, mismatch);
    } else {
        mismatch->ulp = distance(whole_value(wanted), whole_value(found));
        mismatch->error = (double)mismatch->ulp;
    }
    const pto_tolerance *tolerance = &rule->tolerance;
    return mismatch->ulp <= tolerance->ulp ||
           mismatch->error <= tolerance->abs + tolerance->rel * fabs(mismatch->golden);
}
