/* Every time in the model is a whole number of ticks, held in a double. Sums of them are exact, so
 * no result depends on the order of adding or on how late a launch starts. */
#ifndef SIM_TIMING_CYCLES_H
#define SIM_TIMING_CYCLES_H

enum { TICKS_PER_CYCLE = 256 };

/* To the nearest tick. */
static inline double in_ticks(double cycles)
{
    const double shifter = 0x1p52 / TICKS_PER_CYCLE;
    return cycles + shifter - shifter;
}

static inline double later(double a, double b)
{
    return a > b ? a : b;
}

#endif
