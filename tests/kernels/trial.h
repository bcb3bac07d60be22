/* One call of the kernel library on managed memory, judged by the kernel's own C reference. */
#ifndef TESTS_KERNELS_TRIAL_H
#define TESTS_KERNELS_TRIAL_H

#include "tests/support/test.h"

#include <ptosim/kernels.h>
#include <ptosim/reference.h>

/* Runs `trial` so many times on each built-in chip, and expects no diagnostic. */
void on_both_chips(int count, void (*trial)(void));

/* 1, a few, or up to `most`. */
int64_t draw_size(int64_t most);

/* A tensor of up to 5 dimensions, under the name that the reference knows. An input is drawn evenly
 * from a range, and rounded to its type. */
#define SHAPE(...) ((const int64_t[6]){__VA_ARGS__})
void *input(const char *name, pto_dtype dtype, const int64_t *shape, double low, double high);
void *output(const char *name, pto_dtype dtype, const int64_t *shape);
double number(const char *name, double value);

/* Waits for the launch, and compares every output within abs + rel * |expected|. */
void judge(aclError launched, void (*reference)(const pto_case *), double abs, double rel);

#endif
