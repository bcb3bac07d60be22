/* What anyone would write first, built with -O3 -march=native. */
#ifndef TESTS_BENCH_PLAIN_H
#define TESTS_BENCH_PLAIN_H

#include <stdint.h>

void plain_add(float *restrict out, const float *x, const float *y, int64_t count);
/* The same through copies of 16 KiB, as a tile kernel must. `count` is a multiple of them. */
void plain_add_in_tiles(float *out, const float *x, const float *y, int64_t count);
void plain_softmax(float *restrict out, const float *x, int64_t rows, int64_t cols);
void plain_copy(void *to, const void *from, int64_t bytes);

#endif
