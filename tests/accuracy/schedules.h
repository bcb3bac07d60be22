/* The schedules of kernels whose times on a chip are published. They are written from the prose
 * that comes with those times, and only their timing matters: nothing checks their values. */
#ifndef TESTS_ACCURACY_SCHEDULES_H
#define TESTS_ACCURACY_SCHEDULES_H

#include "tests/support/kernels.h"

struct gemm {
    pto_dtype input, output;
    int size;                   /* m, k and n */
    int core_m, core_n;         /* a core's part of C; the grid has four rows of cores */
    int tile_m, tile_k, tile_n; /* of one matmul */
    int a_steps, b_steps;       /* matmuls for each panel in L1 */
    int scale_panels;           /* data panels for each panel of MX scales; 0 without scales */
    bool loads_ahead;           /* a panel is refilled as soon as it is free, B first */
    bool unit_flag;
};

struct convolution {
    int channels, height, width, filters;
};

struct addition {
    int rows; /* of 8192 elements */
    int tile, buffers;
    int y_offset; /* bytes from x to y in the tile buffer; 0 is a tile's length */
    bool bypasses_l2, is_scalar;
};

struct reading {
    pto_buffer to;
    int rows, cols, tile_rows, tile_cols;
    int passes, slices; /* 0 is 1 */
    bool each_reads_all, rotates;
};

struct selection {
    pto_dtype dtype;
    int rows, k;
};

union problem {
    struct gemm gemm;
    struct convolution convolution;
    struct addition addition;
    struct reading reading;
    struct selection selection;
    int sequence;
    int iterations;
    bool reloads_gamma;
};

/* Runs on the test machine, with `cores` of the kernel's kind. */
typedef const struct launch_result *schedule(const union problem *problem, int cores);

schedule run_gemm, run_convolution;
schedule run_addition, run_reading;
schedule run_selection, run_rmsnorm, run_softmax;
schedule run_attention, run_cube_to_vector, run_vector_to_cube;

#define hand_over(from, to, id) (set_flag(from, to, id), wait_flag(from, to, id))
#define IN_TURN(instruction) (instruction, pipe_barrier(PIPE_V))

/* The flags that say a buffer is free are up at the start, and are taken down at the end. */
static inline void raise_flags(pto_pipe from, pto_pipe to, int count)
{
    for (int id = 0; id < count; id++)
        set_flag(from, to, id);
}

static inline void lower_flags(pto_pipe from, pto_pipe to, int count)
{
    for (int id = 0; id < count; id++)
        wait_flag(from, to, id);
}

#endif
