/* c = a @ b. Each block makes tiles of c, and walks along k a panel at a time. All sizes are
 * multiples of the tiles'. */
#include "../common.h"

#ifndef TILE_M
#define TILE_M 128
#endif
#ifndef TILE_N
#define TILE_N 256
#endif
enum { STEP = 64, PANEL = 4 * STEP };

struct tiles {
    pto_tile a[2], b[2];        /* panels, in L1 */
    pto_tile left[2], right[2]; /* steps, in L0 */
    pto_tile sum;
    int panel, step; /* whose turn it is */
};

static void multiply(const struct tiles *t, bool first)
{
    if (first)
        TMATMUL(t->sum, t->left[t->step], t->right[t->step]);
    else
        TMATMUL_ACC(t->sum, t->left[t->step], t->right[t->step]);
}

#ifdef SOLVED
#else
/* YOUR TURN: `panel` and `step` stay 0, and every stage waits for all the others. Use both sets of
 * tiles, and put flags in place of the barriers. */
#endif
static void add_panel(struct tiles *t, pto_tensor a, pto_tensor b, bool first)
{
#ifdef SOLVED
    wait_flag(PIPE_MTE1, PIPE_MTE2, t->panel);
#endif
    TLOAD(t->a[t->panel], a);
    TLOAD(t->b[t->panel], b);
#ifdef SOLVED
    hand_over(PIPE_MTE2, PIPE_MTE1, t->panel);
#else
    pipe_barrier(PIPE_ALL);
#endif

    for (int k = 0; k < PANEL; k += STEP) {
#ifdef SOLVED
        wait_flag(PIPE_M, PIPE_MTE1, t->step);
#endif
        TEXTRACT(t->left[t->step], t->a[t->panel], 0, k);
        TEXTRACT(t->right[t->step], t->b[t->panel], k, 0);
#ifdef SOLVED
        hand_over(PIPE_MTE1, PIPE_M, t->step);
#else
        pipe_barrier(PIPE_ALL);
#endif
        multiply(t, first && k == 0);
#ifdef SOLVED
        set_flag(PIPE_M, PIPE_MTE1, t->step);
        t->step ^= 1;
#else
        pipe_barrier(PIPE_ALL);
#endif
    }
#ifdef SOLVED
    set_flag(PIPE_MTE1, PIPE_MTE2, t->panel);
    t->panel ^= 1;
#endif
}

PTO_KERNEL(gemm, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b))
{
    struct tiles t = {.sum = PTO_TILE(PTO_ACC, PTO_F32, TILE_M, TILE_N)};
    for (int i = 0; i < 2; i++) {
        t.a[i] = PTO_TILE(PTO_MAT, PTO_F16, TILE_M, PANEL);
        t.b[i] = PTO_TILE(PTO_MAT, PTO_F16, PANEL, TILE_N);
        t.left[i] = PTO_TILE(PTO_LEFT, PTO_F16, TILE_M, STEP);
        t.right[i] = PTO_TILE(PTO_RIGHT, PTO_F16, STEP, TILE_N);
    }
#ifdef SOLVED
    free_both(PIPE_MTE1, PIPE_MTE2);
    free_both(PIPE_M, PIPE_MTE1);
#endif

    int64_t across = pto_cols(c) / TILE_N, tiles = pto_rows(c) / TILE_M * across;
    for (int64_t tile = get_block_idx(); tile < tiles; tile += get_block_num()) {
        int64_t row = tile / across * TILE_M, col = tile % across * TILE_N;
        for (int64_t k = 0; k < pto_cols(a); k += PANEL)
            add_panel(&t, pto_window(a, row, k, TILE_M, PANEL),
                      pto_window(b, k, col, PANEL, TILE_N), k == 0);
        hand_over(PIPE_M, PIPE_FIX, 0);
        TSTORE(pto_window(c, row, col, TILE_M, TILE_N), t.sum);
        hand_over(PIPE_FIX, PIPE_M, 0);
    }
#ifdef SOLVED
    reclaim_both(PIPE_MTE1, PIPE_MTE2);
    reclaim_both(PIPE_M, PIPE_MTE1);
#endif
}
