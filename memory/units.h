/* Counting in whole units, such as blocks, boxes and pages. No count is negative. */
#ifndef MEMORY_UNITS_H
#define MEMORY_UNITS_H

#include <stdint.h>

/* How many units hold `count`. */
static inline int64_t count_of_units(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

/* `count`, rounded up to a multiple of `unit`. */
static inline int64_t in_whole_units(int64_t count, int64_t unit)
{
    return count_of_units(count, unit) * unit;
}

#endif
