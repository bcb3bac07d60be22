/* Published times of whole kernels, and what the model makes of them. */
#ifndef TESTS_ACCURACY_KERNEL_TIMES_H
#define TESTS_ACCURACY_KERNEL_TIMES_H

#include "tests/accuracy/schedules.h"

struct kernel_family {
    const char *name;
    schedule *run;
    pto_pipe main_pipe;
    double most_error; /* the mean over its rows that the test lets pass, in percent */
};

struct kernel_time {
    const char *name;
    const struct kernel_family *family;
    const char *device;
    int cores;
    double time_us;
    double main_share, load_share; /* of the family's main pipe and of MTE2; 0 if unpublished */
    union problem problem;
    /* A run too long to simulate is cut to one of this many equal parts. */
    int parts;
};

extern const struct kernel_time kernel_times[];
extern const size_t kernel_time_count;

/* Every third row. No figure is fitted to these. */
static inline bool is_set_aside(const struct kernel_time *row)
{
    return (row - kernel_times) % 3 == 2;
}

struct prediction {
    double time_us, main_share, load_share;
};

/* `settings` is as for device_load. */
struct prediction predict(const struct kernel_time *row, const char *const *settings);

#endif
