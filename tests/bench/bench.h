/* What the sections of the benchmark share: the options, the clock and the printed table. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "sim/host/host.h"

#include <acl/acl.h>

struct bench_options {
    char *only;   /* a pattern for the names of the rows to run, or NULL */
    char *device; /* a5 stands in where this one lacks an instruction or a type */
    gboolean wide;
    double seconds; /* how long to go on trying for each least time */
};

extern struct bench_options options;

bool is_wanted(const char *name);
/* Ends the program: a figure of a run that went wrong would mean nothing. */
_Noreturn void give_up(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* ---- Measuring ---- */

typedef void work_function(const void *context);

double now_seconds(void);
/* The least of at least three runs, and of as many more as fit `options.seconds`. */
double least_seconds(work_function *work, const void *context);

/* The time that one more repeat adds. `repeat` returns the time of so many. */
double seconds_per_repeat(double (*repeat)(const void *context, int64_t count),
                          const void *context);

/* ---- The simulator, from host_start to aclFinalize ---- */

const struct device *bench_device(const char *name);
/* Waits for a call that was queued. Returns the first error of the run, or NULL. */
const char *fault_after(aclError queued);
void wait_for(aclError queued);
void *copy_to_device(const void *data, size_t bytes);
/* Evenly from `low` to `high`, and others each time for another seed. Free them with g_free. */
void *random_values(pto_dtype dtype, int64_t count, double low, double high, uint64_t seed);

/* ---- Printing ---- */

struct figure {
    double seconds;
    const char *baseline;    /* what ran beside it; may be NULL */
    double baseline_seconds; /* 0 if it is not installed */
    double peer_seconds;     /* scaled to this host, or 0 */
};

void print_heading(const char *title);
void print_figure(const char *name, struct figure figure);
void print_at_most(const char *name, double value, double limit, const char *unit);
void print_at_least(const char *name, double value, double limit, const char *unit);
void print_tally(void);

/* ---- The sections ---- */

void bench_targets(void);
void time_fixed_cost(void); /* a part of that */
void bench_peer(void);
void bench_instructions(void);
void bench_levels(void);
void bench_kernels(void);
void bench_library(void);
void bench_api(void);
void bench_commands(void);
void bench_files(void);
void bench_sweep(void);

#endif
