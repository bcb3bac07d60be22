/* Comparing a result with golden data, both in host memory:
 *
 *     pto_array golden = pto_matrix(expected, PTO_F32, 15, 63, 64);
 *     pto_array actual = pto_matrix(result, PTO_F32, 15, 63, 64);
 *     pto_comparison comparison;
 *     if (!pto_compare(&golden, &actual, NULL, &comparison))
 *         puts(comparison.text);
 */
#ifndef PTOSIM_COMPARE_H
#define PTOSIM_COMPARE_H

#include <ptosim/types.h>

/* A matrix or a batch of them. Sizes count elements, and a zero takes the default. */
typedef struct pto_array {
    const void *data;
    pto_dtype dtype;
    int64_t rows, cols;
    int64_t ld;                  /* between rows, or between columns with PTO_DN; default: packed */
    pto_layout layout;           /* PTO_ND, the default, or PTO_DN */
    int64_t batches;             /* default: 1 */
    int64_t batch_stride;        /* default: packed */
    const void *const *pointers; /* one for each matrix, in place of `data` and `batch_stride` */
} pto_array;

/* An element passes within `ulp` steps of the result's type, or within abs + rel * |golden|. So
 * all zeros asks for equal values. A NaN matches only a NaN, and an infinity only itself. */
typedef struct pto_tolerance {
    uint64_t ulp;
    double abs, rel;
} pto_tolerance;

typedef struct pto_mismatch {
    int64_t batch, row, col;
    bool imaginary; /* which part of a complex element the rest is about */
    double golden, actual;
    double error; /* |golden - actual|, or infinity for a wrong NaN or infinity */
    uint64_t ulp; /* steps of the result's type, or UINT64_MAX for those */
} pto_mismatch;

enum { PTO_FIRST_MISMATCHES = 5, PTO_MAP_SIDE = 32, PTO_COMPARISON_TEXT = 2048 };

/* The wrong elements counted on a coarse grid, with the matrices of a batch below each other. */
typedef struct pto_mismatch_map {
    int rows, cols;               /* cells in use */
    int64_t cell_rows, cell_cols; /* elements along each side of a cell */
    int64_t wrong[PTO_MAP_SIDE][PTO_MAP_SIDE];
} pto_mismatch_map;

typedef enum pto_verdict {
    PTO_MATCH,
    PTO_MISMATCH,
    PTO_INCOMPARABLE /* the shapes or types disagree, or a file cannot be read */
} pto_verdict;

typedef struct pto_comparison {
    pto_verdict verdict;
    int64_t elements, mismatches;
    pto_mismatch worst;
    pto_mismatch first[PTO_FIRST_MISMATCHES]; /* as many as there are, by batch, row and column */
    pto_mismatch_map map;
    char text[PTO_COMPARISON_TEXT]; /* all of it for people, without a final newline */
} pto_comparison;

/* A row-major matrix; `ld` may be 0. */
PTO_API pto_array pto_matrix(const void *data, pto_dtype dtype, int64_t rows, int64_t cols,
                             int64_t ld);

/* 4 ulp for f32, f64 and their complex types; equal values for the others. */
PTO_API pto_tolerance pto_default_tolerance(pto_dtype dtype);

/* Returns whether every element passes. A NULL `tolerance` is the default for the result's type,
 * and `comparison` may be NULL. The golden data may have a wider floating-point type than the
 * result, or any integer type for an integer result. */
PTO_API bool pto_compare(const pto_array *golden, const pto_array *actual,
                         const pto_tolerance *tolerance, pto_comparison *comparison);

/* The same against a .npy file, or a raw file that is laid out as `actual` is. */
PTO_API bool pto_compare_file(const char *golden_path, const pto_array *actual,
                              const pto_tolerance *tolerance, pto_comparison *comparison);

#endif
