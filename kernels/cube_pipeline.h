/* The stages that GEMM and convolution share. Operands pass through two panels in L1 and two steps
 * in L0, so that loading, extracting and multiplying overlap:
 *
 *     global memory -MTE2-> panel in L1 -MTE1-> step in L0 -M-> accumulator -FIX-> global memory */
#ifndef KERNELS_CUBE_PIPELINE_H
#define KERNELS_CUBE_PIPELINE_H

#include "common.h"

struct pipeline {
    pto_tile left[2], right[2], sum;
    int panel, step; /* whose turn it is in L1, and in L0 */
};

static inline struct pipeline open_pipeline(pto_dtype dtype, int64_t m, int64_t k, int64_t n)
{
    free_both(PIPE_MTE1, PIPE_MTE2);
    free_both(PIPE_M, PIPE_MTE1);
    set_flag(PIPE_FIX, PIPE_M, 0);
    return (struct pipeline){
        .left = {PTO_TILE(PTO_LEFT, dtype, m, k), PTO_TILE(PTO_LEFT, dtype, m, k)},
        .right = {PTO_TILE(PTO_RIGHT, dtype, k, n), PTO_TILE(PTO_RIGHT, dtype, k, n)},
        .sum = PTO_TILE(PTO_ACC, dtype == PTO_I8 ? PTO_I32 : PTO_F32, m, n)};
}

static inline void close_pipeline(void)
{
    reclaim_both(PIPE_MTE1, PIPE_MTE2);
    reclaim_both(PIPE_M, PIPE_MTE1);
    wait_flag(PIPE_FIX, PIPE_M, 0);
}

/* Multiplies the step that has just been extracted. The first of a sum waits until the last sum has
 * been stored. */
static inline void multiply_step(struct pipeline *p, pto_tile left, pto_tile right, bool first)
{
    enum { BOXES_THAT_STAY_IN_ORDER = 10 };
    pto_tile sum = pto_valid(p->sum, pto_rows(left), pto_cols(right));
    hand_over(PIPE_MTE1, PIPE_M, p->step);
    if (first) {
        wait_flag(PIPE_FIX, PIPE_M, 0);
        TMATMUL(sum, left, right);
    } else {
        /* A small matmul is so short that the next would overtake it. */
        if ((pto_rows(sum) / 16) * (pto_cols(sum) / 16) < BOXES_THAT_STAY_IN_ORDER)
            pipe_barrier(PIPE_M);
        TMATMUL_ACC(sum, sum, left, right);
    }
    set_flag(PIPE_M, PIPE_MTE1, p->step);
    p->step ^= 1;
}

#endif
