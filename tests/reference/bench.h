/* Runs a case the way kernels are tested in this field: a whole ACL cycle, with inputs and golden
 * data in raw files. */
#ifndef TESTS_REFERENCE_BENCH_H
#define TESTS_REFERENCE_BENCH_H

#include "memory/dtype.h"
#include "tests/support/test.h"

#include <math.h>
#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>

/* A row-major matrix in global memory. Elements are given as their bits. */
struct matrix {
    pto_dtype dtype;
    int64_t rows, cols;
    uint8_t *input;  /* what the host puts there: random bytes until they are set */
    uint8_t *golden; /* what must be there at the end: the input, until it is set */
    pto_tolerance tolerance;
    void *host, *device;
};

/* It lasts until the end of the next run. */
struct matrix *new_matrix(pto_dtype dtype, int64_t rows, int64_t cols);
void set_input(struct matrix *matrix, int64_t row, int64_t col, uint64_t bits);
void set_golden(struct matrix *matrix, int64_t row, int64_t col, uint64_t bits);
/* Its first rows and columns, on the device. */
pto_tensor corner_of(const struct matrix *matrix, int64_t rows, int64_t cols);

/* The nearest f32, f16 or integer, and its bits. The value must be in the type's range. */
double nearest(long double value, pto_dtype dtype);
uint64_t bits_of(long double value, pto_dtype dtype);

/* Between the two, the matrices are on the device and the test launches its kernel. The second
 * compares every matrix whole, and wants no diagnostic. */
aclrtStream begin_run(const char *device);
void end_run(aclrtStream stream, const char *name_format, ...) G_GNUC_PRINTF(2, 3);

#endif
