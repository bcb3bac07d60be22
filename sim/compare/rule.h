/* When one element of a result is right. Each part of a complex number counts as an element. */
#ifndef SIM_COMPARE_RULE_H
#define SIM_COMPARE_RULE_H

#include <ptosim/compare.h>

struct rule {
    pto_dtype golden, actual; /* never complex */
    int parts;                /* of each element */
    pto_tolerance tolerance;
    bool may_truncate;
    /* From x, the next value of the result's type is at least this far away:
     * MAX(least_step, step_ratio * the power of two at or below x). */
    double least_step, step_ratio;
    double largest;
    int16_t ranks[256]; /* of each value of a float of up to 8 bits, from the least up */
};

/* The type of a complex number's parts; any other type is its own. */
pto_dtype part_dtype(pto_dtype dtype);
#define GOLDEN_TYPES "golden data must have the result's type, or a wider one of its kind"
bool types_comparable(pto_dtype golden, pto_dtype actual);

void rule_init(struct rule *rule, pto_dtype golden, pto_dtype actual, pto_tolerance tolerance);
/* Takes the bits of both elements. Unless they pass, sets all of `mismatch` but its place. */
bool rule_passes(const struct rule *rule, uint64_t golden, uint64_t actual, pto_mismatch *mismatch);

#endif
