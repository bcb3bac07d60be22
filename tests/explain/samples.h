/* Kernels with one loss each, and their mended twins. */
#ifndef TESTS_EXPLAIN_SAMPLES_H
#define TESTS_EXPLAIN_SAMPLES_H

#include "tests/support/kernels.h"

enum ordering {
    BY_FLAGS,
    BY_FLAGS_AND_BARRIERS, /* as by flags, with a barrier on all pipes that is not needed */
    BY_BARRIERS,           /* one on all pipes after each instruction */
    BY_AUTO_SYNC
};

/* out = x + y, `adds` times over. What is 0 is as in a well-tuned kernel. */
struct add_sample {
    int64_t blocks, rows, cols;
    int64_t pitch; /* in elements */
    int64_t tile_rows, tile_cols;
    int64_t buffers, adds;
    enum ordering ordering;
    bool shares_banks;
    bool loads_by_row, adds_by_element;
    bool favours_one_block; /* it gets a quarter of the tiles */
    int64_t favourite;
    /* The tensors are gone through `sweeps` times: as a whole, or tile by tile. */
    int64_t sweeps;
    bool sweeps_by_tile;
};

/* c = a @ b in f16. */
struct gemm_sample {
    int64_t blocks, m, n, k;
    int64_t buffers, step_k;
    enum ordering ordering;
};

/* These make their tensors on the test machine. */
const struct launch_result *run_add(struct add_sample sample);
const struct launch_result *run_gemm(struct gemm_sample sample);

#endif
