/* c = a @ b on the cube cores, for f16, bf16 or i8. `b` may be row-major or column-major. The
 * blocks take the tiles of c in turn, and walk along k a panel at a time. */
#include "../cube_pipeline.h"

#ifndef TILE_M
#define TILE_M 128
#endif
#ifndef TILE_N
#define TILE_N 256
#endif
#ifndef TILE_K
#define TILE_K 64
#endif
#ifndef PANEL_STEPS
#define PANEL_STEPS 4
#endif

enum { PANEL_K = TILE_K * PANEL_STEPS };

struct gemm {
    struct pipeline pipeline;
    pto_tile a_panel[2], b_panel[2];
};

static struct gemm open_gemm(pto_tensor a, pto_tensor b)
{
    struct gemm g = {open_pipeline(a.dtype, TILE_M, TILE_K, TILE_N)};
    for (int i = 0; i < 2; i++) {
        g.a_panel[i] = PTO_TILE(PTO_MAT, a.dtype, TILE_M, PANEL_K);
        g.b_panel[i] = PTO_TILE(PTO_MAT, b.dtype, PANEL_K, TILE_N,
                                .layout = b.layout == PTO_DN ? PTO_ZN : PTO_NZ);
    }
    return g;
}

static void multiply_panels(struct gemm *g, pto_tensor a, pto_tensor b, bool first)
{
    struct pipeline *p = &g->pipeline;
    pto_tile a_panel = fitted(g->a_panel[p->panel], a), b_panel = fitted(g->b_panel[p->panel], b);
    wait_flag(PIPE_MTE1, PIPE_MTE2, p->panel);
    TLOAD(a_panel, a);
    TLOAD(b_panel, b);
    hand_over(PIPE_MTE2, PIPE_MTE1, p->panel);

    for (int64_t k = 0; k < pto_cols(a); k += TILE_K) {
        int64_t depth = least(TILE_K, pto_cols(a) - k);
        pto_tile left = pto_valid(p->left[p->step], pto_rows(a), depth);
        pto_tile right = pto_valid(p->right[p->step], depth, pto_cols(b));
        wait_flag(PIPE_M, PIPE_MTE1, p->step);
        TEXTRACT(left, a_panel, 0, k);
        TEXTRACT(right, b_panel, k, 0);
        multiply_step(p, left, right, first && k == 0);
    }
    set_flag(PIPE_MTE1, PIPE_MTE2, p->panel);
    p->panel ^= 1;
}

static int64_t tiles_in(pto_tensor c)
{
    return divide_up(pto_rows(c), TILE_M) * divide_up(pto_cols(c), TILE_N);
}

static void make_tile(struct gemm *g, pto_tensor c, pto_tensor a, pto_tensor b, int64_t tile,
                      float scale)
{
    int64_t across = divide_up(pto_cols(c), TILE_N);
    int64_t row = tile / across * TILE_M, col = tile % across * TILE_N;
    for (int64_t k = 0; k < pto_cols(a); k += PANEL_K)
        multiply_panels(g, piece_of(a, row, k, g->a_panel[0]), piece_of(b, k, col, g->b_panel[0]),
                        k == 0);

    pto_tensor piece = piece_of(c, row, col, g->pipeline.sum);
    pto_tile sum = fitted(g->pipeline.sum, piece);
    hand_over(PIPE_M, PIPE_FIX, 0);
    if (sum.dtype == PTO_I32 && c.dtype == PTO_F16)
        TSTORE(piece, sum, pto_quant_word(scale, 0, PTO_F16));
    else
        TSTORE(piece, sum);
    set_flag(PIPE_FIX, PIPE_M, 0);
}

PTO_KERNEL(gemm, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b))
{
    struct gemm g = open_gemm(a, b);
    for (int64_t tile = get_block_idx(); tile < tiles_in(c); tile += get_block_num())
        make_tile(&g, c, a, b, tile, 1);
    close_pipeline();
}

/* The first `rows` rows of a tensor, moved on by some elements. */
static pto_tensor matrix_at(pto_tensor x, int64_t elements, int64_t rows)
{
    pto_tensor matrix = pto_window(x, 0, 0, rows, pto_cols(x));
    TASSIGN(matrix, (char *)x.data + elements * pto_dtype_bits(x.dtype) / 8);
    return matrix;
}

/* Each tensor starts with its first matrix; a and c have m rows. Strides are in elements, and 0
 * shares one matrix. The sums of i8 go to an f16 c times `scale`. */
PTO_KERNEL(gemm_batched, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b), (int64_t, m),
           (int64_t, batches), (int64_t, c_stride), (int64_t, a_stride), (int64_t, b_stride),
           (float, scale))
{
    struct gemm g = open_gemm(a, b);
    int64_t tiles = tiles_in(matrix_at(c, 0, m));
    for (int64_t job = get_block_idx(); job < batches * tiles; job += get_block_num()) {
        int64_t batch = job / tiles;
        make_tile(&g, matrix_at(c, batch * c_stride, m), matrix_at(a, batch * a_stride, m),
                  matrix_at(b, batch * b_stride, pto_cols(a)), job % tiles, scale);
    }
    close_pipeline();
}
