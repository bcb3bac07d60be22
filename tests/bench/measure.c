/* Every time is a minimum: whatever else the host does can only add to it. */
#include "tests/bench/bench.h"

#include <math.h>
#include <time.h>

double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_of(work_function *work, const void *context)
{
    double start = now_seconds();
    work(context);
    return now_seconds() - start;
}

double least_seconds(work_function *work, const void *context)
{
    double least = INFINITY, end = now_seconds() + options.seconds;
    for (int run = 0; run < 3 || now_seconds() < end; run++)
        least = fmin(least, seconds_of(work, context));
    return least;
}

double seconds_per_repeat(double (*repeat)(const void *context, int64_t count), const void *context)
{
    enum { RUNS = 8 };
    const double run_seconds = 5e-4;
    double once = fmin(repeat(context, 1), repeat(context, 1)), many = INFINITY;
    int64_t count = 2;
    while (fmin(repeat(context, count), repeat(context, count)) < once + run_seconds)
        count *= 2;

    double end = now_seconds() + options.seconds;
    for (int run = 0; run < RUNS || now_seconds() < end; run++) {
        once = fmin(once, repeat(context, 1));
        many = fmin(many, repeat(context, count));
    }
    return (many - once) / (double)(count - 1);
}
