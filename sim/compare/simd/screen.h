/* Applies a rule to many elements at once. Only those near its edge are tried one by one. */
#ifndef SIM_COMPARE_SIMD_SCREEN_H
#define SIM_COMPARE_SIMD_SCREEN_H

#include "isa/level.h"
#include "sim/compare/rule.h"

enum { SCREEN_RUN = 512 };

struct screened {
    double errors[SCREEN_RUN];  /* as in pto_mismatch; 0 for an element that passes */
    bool only_zeros, only_nans; /* of the results that fail */
};

/* For up to SCREEN_RUN elements. If it returns false, all of them pass and `found` is not set. */
bool screen_run(const struct rule *rule, const void *golden, const void *actual, int count,
                struct screened *found) PER_LEVEL(screen_run);
int count_above(const double *errors, int count, double floor) PER_LEVEL(count_above);

#endif
