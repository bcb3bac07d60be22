#include "sim/compare/simd/screen.h"

#include "isa/simd/convert.h"
#include "isa/simd/vector.h"

#include <float.h>
#include <math.h>

enum { WIDE_LANES = VECTOR_BYTES / sizeof(double) };

#define WIDEN(type, value) \
    for (int i = 0; i < count; i++) { \
        type x; \
        memcpy(&x, (const char *)from + (size_t)i * sizeof x, sizeof x); \
        to[i] = value; \
    }

/* Exact, but an integer that a double cannot hold becomes `inexact`. */
static void widen(double *restrict to, const void *restrict from, pto_dtype dtype, int count,
                  double inexact)
{
    float singles[SCREEN_RUN];
    switch (dtype) {
    case PTO_F64:
        WIDEN(double, x)
        break;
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
    case PTO_F32:
        WIDEN(float, x)
        break;
    default:
        convert_to_f32(singles, from, dtype, count);
        widen(to, singles, PTO_F32, count, inexact);
    }
}

ALWAYS_INLINE vf64 size_of(vf64 x)
{
    return (vf64)((vu64)x & INT64_MAX);
}

/* The rule's figures, in every lane. */
struct limits {
    vf64 abs, rel, least_step, step_ratio, steps, steps_towards_zero;
};

/* No step between two values is smaller than the step at the one nearer to zero, or at zero
 * itself if their signs differ. */
ALWAYS_INLINE vi64 surely_passes(const struct limits *limits, vf64 golden, vf64 actual)
{
    vf64 error = size_of(golden - actual);
    vi64 towards_zero = size_of(actual) <= size_of(golden);
    vu64 nearer = SELECT(towards_zero, (vu64)actual, (vu64)golden);
    nearer &= (vu64)(((vi64)actual ^ (vi64)golden) >= 0);
    vf64 step = (vf64)(nearer & 0x7ffULL << 52) * limits->step_ratio;
    step = SELECT(step > limits->least_step, step, limits->least_step);
    vf64 steps = SELECT(towards_zero, limits->steps_towards_zero, limits->steps);
    vi64 near = (error < steps * step) | (error <= limits->abs + limits->rel * size_of(golden));
    return (near & (error <= DBL_MAX)) | (golden == actual) |
           ((golden != golden) & (actual != actual));
}

static struct limits limits_of(const struct rule *rule)
{
    /* Half a step more, since a wider golden value is rounded first. */
    double steps =
        (double)(rule->tolerance.ulp < 1ULL << 51 ? rule->tolerance.ulp : 1ULL << 51) + 0.5;
    return (struct limits){SPLAT(vf64, rule->tolerance.abs),
                           SPLAT(vf64, rule->tolerance.rel),
                           SPLAT(vf64, rule->least_step),
                           SPLAT(vf64, rule->step_ratio),
                           SPLAT(vf64, steps),
                           SPLAT(vf64, rule->may_truncate && steps < 1 ? 1 : steps)};
}

int screen_run(const struct rule *rule, const void *golden, const void *actual, int count,
               uint16_t *suspects)
{
    double wanted[SCREEN_RUN + WIDE_LANES], found[SCREEN_RUN + WIDE_LANES];
    widen(wanted, golden, rule->golden, count, INFINITY);
    widen(found, actual, rule->actual, count, -INFINITY);
    *(vf64 *)(wanted + count) = *(vf64 *)(found + count) = (vf64){0};

    struct limits limits = limits_of(rule);
    int64_t passes[SCREEN_RUN];
    vi64 all = SPLAT(vi64, -1);
    for (int i = 0; i < count; i += WIDE_LANES)
        all &= *(vi64 *)(passes + i) =
            surely_passes(&limits, *(vf64 *)(wanted + i), *(vf64 *)(found + i));
    int64_t every_lane = -1;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        every_lane &= all[lane];

    int listed = 0;
    for (int i = 0; i < count && !every_lane; i++) {
        suspects[listed] = (uint16_t)i;
        listed += !passes[i];
    }
    return listed;
}
