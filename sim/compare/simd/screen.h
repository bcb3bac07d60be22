/* Sets aside, at the speed of memory, the elements that surely pass a rule. */
#ifndef SIM_COMPARE_SIMD_SCREEN_H
#define SIM_COMPARE_SIMD_SCREEN_H

#include "isa/level.h"
#include "sim/compare/rule.h"

enum { SCREEN_RUN = 512 };

/* Lists, by their places, those of up to SCREEN_RUN elements that may fail; returns how many. */
int screen_run(const struct rule *rule, const void *golden, const void *actual, int count,
               uint16_t *suspects) PER_LEVEL(screen_run);

#endif
