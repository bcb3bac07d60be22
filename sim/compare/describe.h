/* A comparison in words. */
#ifndef SIM_COMPARE_DESCRIBE_H
#define SIM_COMPARE_DESCRIBE_H

#include "sim/compare/array.h"
#include "sim/compare/rule.h"
#include "sim/compare/tally.h"

struct subject {
    const pto_array *golden, *actual;
    struct shape shape; /* the dimensions that coordinates are given in */
    const struct rule *rule;
};

/* Writes the text of the tally's result. */
void describe_comparison(const struct subject *subject, const struct tally *tally);

#endif
