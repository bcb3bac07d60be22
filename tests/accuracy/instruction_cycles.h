/* Published cycles of single instructions on a chip, and what the model makes of them. */
#ifndef TESTS_ACCURACY_INSTRUCTION_CYCLES_H
#define TESTS_ACCURACY_INSTRUCTION_CYCLES_H

#include "tests/support/kernels.h"

struct instruction_figure;

/* Issues the instruction once; `turn` counts how often it has been. */
typedef void instruction_issue(const struct instruction_figure *figure, pto_tensor memory,
                               int turn);

struct benchmark {
    const char *name;
    instruction_issue *issue;
    pto_pipe pipe;
    bool on_cube;
};

enum pacing {
    BACK_TO_BACK, /* the average of a loop */
    ONE_BY_ONE    /* from its start to its result */
};

struct instruction_figure {
    const struct benchmark *benchmark;
    const char *device;
    enum pacing pacing;
    pto_dtype dtype;
    int rows, cols;
    double cycles;
    /* Of dst, a and b in the tile buffer. Where none is published they are 64 KiB apart. */
    int offset[3];
};

extern const struct instruction_figure instruction_figures[];
extern const size_t instruction_figure_count;

#define VECTOR_BENCHMARKS(X) \
    X(TADD, dst, a, b) \
    X(TSUB, dst, a, b) \
    X(TMUL, dst, a, b) \
    X(TDIV, dst, a, b) \
    X(TMAX, dst, a, b) \
    X(TAND, dst, a, b) \
    X(TADDS, dst, a, 1) \
    X(TMULS, dst, a, 1) \
    X(TMAXS, dst, a, 1) \
    X(TABS, dst, a) \
    X(TRELU, dst, a) \
    X(TNOT, dst, a) \
    X(TEXP, dst, a) \
    X(TLOG, dst, a) \
    X(TSQRT, dst, a) \
    X(TRSQRT, dst, a) \
    X(TEXPANDS, dst, 1) \
    X(TMOV, dst, a) \
    X(TROWSUM, pto_valid(dst, dst.rows, 1), a, b) \
    X(TROWMAX, pto_valid(dst, dst.rows, 1), a, b) \
    X(TMRGSORT, dst, a, 64)

#define DECLARE_BENCHMARK(name, ...) extern const struct benchmark vector_##name;
VECTOR_BENCHMARKS(DECLARE_BENCHMARK)
extern const struct benchmark narrowing, load_ub, load_ub_from_hbm, load_l1, load_l1_fractal,
    store_ub, store_l0c, move_to_l0a, move_to_l0b, matmul_16;

double predict_cycles(const struct instruction_figure *figure);

#endif
