#include "tests/explain/samples.h"

#include "kernels/common.h"

/* Macros, so that each use has a line of its own. */
#define signal_to(from, to, id) (uses_flags(ordering) ? set_flag(from, to, id) : (void)0)
#define wait_for(from, to, id) (uses_flags(ordering) ? wait_flag(from, to, id) : (void)0)
#define fence() (ordering == BY_BARRIERS ? pipe_barrier(PIPE_ALL) : (void)0)

static bool uses_flags(enum ordering ordering)
{
    return ordering == BY_FLAGS || ordering == BY_FLAGS_AND_BARRIERS;
}

/* ---- Addition ---- */

/* A kernel's parameters are numbers and tensors, and blocks only read these. */
static struct add_sample add;

struct add_tiles {
    pto_tile a, b, sum;
};

enum operand { OPERAND_A, OPERAND_B, OPERAND_SUM, OPERANDS };

/* Each tile starts in the first group of banks; unless they share banks, `b` starts in the middle.
 */
static pto_tile rows_of(int64_t turn, enum operand operand, int64_t first, int64_t count)
{
    enum { ALL_GROUPS_BYTES = 512 };
    int64_t row_bytes = add.tile_cols * (int64_t)sizeof(float);
    int64_t room = round_up(add.tile_rows * row_bytes, ALL_GROUPS_BYTES) + ALL_GROUPS_BYTES;
    int64_t skew = operand == OPERAND_B && !add.shares_banks ? ALL_GROUPS_BYTES / 2 : 0;
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, count, add.tile_cols);
    TASSIGN(tile, (OPERANDS * turn + operand) * room + skew + first * row_bytes);
    return tile;
}

static struct add_tiles place_tiles(int64_t turn, int64_t first_row, int64_t rows)
{
    return (struct add_tiles){rows_of(turn, OPERAND_A, first_row, rows),
                              rows_of(turn, OPERAND_B, first_row, rows),
                              rows_of(turn, OPERAND_SUM, first_row, rows)};
}

static void load_operands(int64_t turn, pto_tensor x, pto_tensor y)
{
    enum ordering ordering = add.ordering;
    int64_t rows = add.loads_by_row ? 1 : add.tile_rows;
    for (int64_t row = 0; row < add.tile_rows; row += rows) {
        struct add_tiles tiles = place_tiles(turn, row, rows);
        TLOAD(tiles.a, pto_window(x, row, 0, rows, add.tile_cols));
        fence();
        TLOAD(tiles.b, pto_window(y, row, 0, rows, add.tile_cols));
        fence();
    }
}

static void add_by_element(struct add_tiles tiles)
{
    hand_over(PIPE_V, PIPE_S, 0);
    for (int64_t row = 0; row < add.tile_rows; row++) {
        for (int64_t col = 0; col < add.tile_cols; col++) {
            double sum = pto_get_float(tiles.a, row, col) + pto_get_float(tiles.b, row, col);
            pto_set(tiles.sum, row, col, sum);
        }
    }
    hand_over(PIPE_S, PIPE_V, 0);
}

static void add_operands(int64_t turn)
{
    enum ordering ordering = add.ordering;
    for (int64_t i = 0; i < add.adds; i++) {
        struct add_tiles tiles = place_tiles(turn, 0, add.tile_rows);
        if (i > 0 && uses_flags(ordering))
            pipe_barrier(PIPE_V);
        if (add.adds_by_element)
            add_by_element(tiles);
        else
            TADD(tiles.sum, tiles.a, tiles.b);
        fence();
    }
}

static void add_tile(pto_tensor out, pto_tensor x, pto_tensor y, int64_t tile, int64_t turn)
{
    enum ordering ordering = add.ordering;
    int64_t across = add.cols / add.tile_cols;
    int64_t row = tile / across * add.tile_rows, col = tile % across * add.tile_cols;
    wait_for(PIPE_V, PIPE_MTE2, turn);
    load_operands(turn, pto_window(x, row, col, add.tile_rows, add.tile_cols),
                  pto_window(y, row, col, add.tile_rows, add.tile_cols));
    signal_to(PIPE_MTE2, PIPE_V, turn);

    wait_for(PIPE_MTE2, PIPE_V, turn);
    wait_for(PIPE_MTE3, PIPE_V, turn);
    add_operands(turn);
    signal_to(PIPE_V, PIPE_MTE2, turn);
    signal_to(PIPE_V, PIPE_MTE3, turn);

    wait_for(PIPE_V, PIPE_MTE3, turn);
    if (add.sweeps > 1)
        pipe_barrier(PIPE_MTE3);
    TSTORE(pto_window(out, row, col, add.tile_rows, add.tile_cols),
           rows_of(turn, OPERAND_SUM, 0, add.tile_rows));
    signal_to(PIPE_MTE3, PIPE_V, turn);
    fence();
    if (ordering == BY_FLAGS_AND_BARRIERS)
        pipe_barrier(PIPE_ALL);
}

static bool is_own(int64_t tile, int64_t tiles)
{
    int64_t owner =
        add.favours_one_block && tile < tiles / 4 ? add.favourite : tile % get_block_num();
    return owner == get_block_idx();
}

PTO_KERNEL(sample_add, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, y))
{
    enum ordering ordering = add.ordering;
    if (ordering == BY_AUTO_SYNC)
        pto_auto_sync();
    for (int64_t turn = 0; turn < add.buffers; turn++) {
        signal_to(PIPE_V, PIPE_MTE2, turn);
        signal_to(PIPE_MTE3, PIPE_V, turn);
    }
    int64_t tiles = add.rows / add.tile_rows * (add.cols / add.tile_cols), done = 0;
    for (int64_t job = 0; job < tiles * add.sweeps; job++) {
        int64_t tile = add.sweeps_by_tile ? job / add.sweeps : job % tiles;
        if (is_own(tile, tiles))
            add_tile(out, x, y, tile, done++ % add.buffers);
    }
    for (int64_t turn = 0; turn < add.buffers; turn++) {
        wait_for(PIPE_V, PIPE_MTE2, turn);
        wait_for(PIPE_MTE3, PIPE_V, turn);
    }
}

static pto_tensor new_operand(void)
{
    return pto_window(new_tensor(PTO_F32, add.rows, add.pitch), 0, 0, add.rows, add.cols);
}

const struct launch_result *run_add(struct add_sample sample)
{
    add = sample;
    add.blocks = add.blocks ?: machine_device(test_machine())->vector_cores;
    add.tile_rows = add.tile_rows ?: 1;
    add.tile_cols = add.tile_cols ?: 4096;
    add.cols = add.cols ?: add.tile_cols;
    add.pitch = add.pitch ?: add.cols;
    add.buffers = add.buffers ?: 2;
    add.adds = add.adds ?: 1;
    add.sweeps = add.sweeps ?: 1;
    return RUN_KERNEL(sample_add, add.blocks, new_operand(), new_operand(), new_operand());
}

/* ---- Matrix multiplication ---- */

enum { TILE_M = 128, TILE_N = 256, PANEL_K = 256 };

static struct gemm_sample gemm;

struct gemm_tiles {
    pto_tile a[2], b[2], left[2], right[2], sum;
    int64_t panels, steps;
};

static void multiply_panel(struct gemm_tiles *t, int64_t panel, bool is_first)
{
    enum ordering ordering = gemm.ordering;
    for (int64_t k = 0; k < PANEL_K; k += gemm.step_k) {
        int64_t step = t->steps++ % gemm.buffers;
        wait_for(PIPE_M, PIPE_MTE1, step);
        TEXTRACT(t->left[step], t->a[panel], 0, k);
        TEXTRACT(t->right[step], t->b[panel], k, 0);
        signal_to(PIPE_MTE1, PIPE_M, step);
        fence();
        wait_for(PIPE_MTE1, PIPE_M, step);
        if (is_first && k == 0) {
            wait_for(PIPE_FIX, PIPE_M, 0);
            TMATMUL(t->sum, t->left[step], t->right[step]);
        } else {
            TMATMUL_ACC(t->sum, t->sum, t->left[step], t->right[step]);
        }
        signal_to(PIPE_M, PIPE_MTE1, step);
        fence();
        if (ordering == BY_FLAGS_AND_BARRIERS)
            pipe_barrier(PIPE_ALL);
    }
}

static void multiply_tile(struct gemm_tiles *t, pto_tensor c, pto_tensor a, pto_tensor b)
{
    enum ordering ordering = gemm.ordering;
    for (int64_t k = 0; k < gemm.k; k += PANEL_K) {
        int64_t panel = t->panels++ % gemm.buffers;
        wait_for(PIPE_MTE1, PIPE_MTE2, panel);
        TLOAD(t->a[panel], pto_window(a, 0, k, TILE_M, PANEL_K));
        TLOAD(t->b[panel], pto_window(b, k, 0, PANEL_K, TILE_N));
        signal_to(PIPE_MTE2, PIPE_MTE1, panel);
        fence();
        wait_for(PIPE_MTE2, PIPE_MTE1, panel);
        multiply_panel(t, panel, k == 0);
        signal_to(PIPE_MTE1, PIPE_MTE2, panel);
    }
    signal_to(PIPE_M, PIPE_FIX, 0);
    wait_for(PIPE_M, PIPE_FIX, 0);
    TSTORE(c, t->sum);
    signal_to(PIPE_FIX, PIPE_M, 0);
    fence();
}

PTO_KERNEL(sample_gemm, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b))
{
    enum ordering ordering = gemm.ordering;
    if (ordering == BY_AUTO_SYNC)
        pto_auto_sync();
    struct gemm_tiles t = {.sum = PTO_TILE(PTO_ACC, PTO_F32, TILE_M, TILE_N)};
    for (int i = 0; i < gemm.buffers; i++) {
        t.a[i] = PTO_TILE(PTO_MAT, PTO_F16, TILE_M, PANEL_K);
        t.b[i] = PTO_TILE(PTO_MAT, PTO_F16, PANEL_K, TILE_N);
        t.left[i] = PTO_TILE(PTO_LEFT, PTO_F16, TILE_M, gemm.step_k);
        t.right[i] = PTO_TILE(PTO_RIGHT, PTO_F16, gemm.step_k, TILE_N);
        signal_to(PIPE_MTE1, PIPE_MTE2, i);
        signal_to(PIPE_M, PIPE_MTE1, i);
    }
    signal_to(PIPE_FIX, PIPE_M, 0);
    int64_t across = gemm.n / TILE_N;
    for (int64_t tile = get_block_idx(); tile < gemm.m / TILE_M * across; tile += get_block_num()) {
        int64_t row = tile / across * TILE_M, col = tile % across * TILE_N;
        multiply_tile(&t, pto_window(c, row, col, TILE_M, TILE_N),
                      pto_window(a, row, 0, TILE_M, gemm.k), pto_window(b, 0, col, gemm.k, TILE_N));
    }
    for (int i = 0; i < gemm.buffers; i++) {
        wait_for(PIPE_MTE1, PIPE_MTE2, i);
        wait_for(PIPE_M, PIPE_MTE1, i);
    }
    wait_for(PIPE_FIX, PIPE_M, 0);
}

const struct launch_result *run_gemm(struct gemm_sample sample)
{
    gemm = sample;
    gemm.blocks = gemm.blocks ?: machine_device(test_machine())->cube_cores;
    gemm.buffers = gemm.buffers ?: 2;
    gemm.step_k = gemm.step_k ?: 64;
    return RUN_KERNEL(sample_gemm, gemm.blocks, new_tensor(PTO_F16, gemm.m, gemm.n),
                      new_tensor(PTO_F16, gemm.m, gemm.k), new_tensor(PTO_F16, gemm.k, gemm.n));
}
