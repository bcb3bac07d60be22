/* Convolution as a matrix product, with one row for each output pixel. TIMG2COL unfolds the patches
 * on the way from L1 to L0A, so the unfolded matrix never exists in memory.
 *
 * Channels come in groups of 16 f16, and the last group is padded with zeros:
 *     x        [images, groups, height, width, 16]
 *     weights  [groups, filter, filter, 16, filters]
 *     out      [images, out height, out width, filters], f32 or f16
 * `padding` zeros stand on each side of the image; it is less than `filter`. */
#include "../cube_pipeline.h"

enum { GROUP = 16, TILE_M = 128, TILE_N = 256, TILE_K = 64, PANEL_K = 256 };
enum { PATCH_PIXELS = 4096, PATCH_BYTES = PATCH_PIXELS * GROUP * 2 };

struct conv {
    struct pipeline pipeline;
    pto_tensor x, weights; /* x has one row of pixels in each of its rows */
    int64_t height, width, groups, filter, stride, padding;
    int64_t out_height, out_width;
    pto_tile weight_panel[2];
};

/* Along one axis: the input that some outputs need, and the padding before and after it. */
struct reach {
    int32_t first, count, before, after;
};

static int64_t span_of(const struct conv *c, int64_t outputs)
{
    return (outputs - 1) * c->stride + c->filter;
}

static struct reach reach_of(const struct conv *c, int64_t first_output, int64_t outputs,
                             int64_t size)
{
    int64_t start = first_output * c->stride - c->padding, end = start + span_of(c, outputs);
    int64_t first = start < 0 ? 0 : start, last = least(end, size);
    return (struct reach){first, last - first, first - start, end - last};
}

/* Loads one group's patch and some of its weights, and multiplies them step by step. */
static void multiply_panel(struct conv *c, pto_image patch, pto_tensor pixels, pto_tensor weights,
                           int64_t outputs, int64_t first_k, bool first)
{
    struct pipeline *p = &c->pipeline;
    pto_tile rows =
        PTO_TILE(PTO_MAT, PTO_F16, pto_rows(pixels), pto_cols(pixels), .layout = PTO_ND);
    pto_tile panel = fitted(c->weight_panel[p->panel], weights);
    TASSIGN(rows, p->panel * PATCH_BYTES);
    TASSIGN(patch, p->panel * PATCH_BYTES);
    wait_flag(PIPE_MTE1, PIPE_MTE2, p->panel);
    TLOAD(rows, pixels);
    TLOAD(panel, weights);
    hand_over(PIPE_MTE2, PIPE_MTE1, p->panel);

    for (int64_t k = 0; k < pto_rows(weights); k += TILE_K) {
        int64_t depth = least(TILE_K, pto_rows(weights) - k);
        pto_tile left = pto_valid(p->left[p->step], outputs, depth);
        pto_tile right = pto_valid(p->right[p->step], depth, pto_cols(weights));
        wait_flag(PIPE_M, PIPE_MTE1, p->step);
        TIMG2COL(left, patch, 0, first_k + k, PTO_FMATRIX_A_AUTO);
        TEXTRACT(right, panel, k, 0);
        multiply_step(p, left, right, first && k == 0);
    }
    set_flag(PIPE_MTE1, PIPE_MTE2, p->panel);
    p->panel ^= 1;
}

static void make_tile(struct conv *c, pto_tensor out, int64_t image, struct reach down,
                      struct reach across, int64_t first_filter)
{
    pto_image patch = PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 1, down.count, across.count, GROUP},
                                .filter = {c->filter, c->filter}, .stride = {c->stride, c->stride},
                                .padding = {down.before, down.after, across.before, across.after});
    int64_t group_k = c->filter * c->filter * GROUP;
    for (int64_t group = 0; group < c->groups; group++) {
        pto_tensor pixels =
            pto_window(c->x, (image * c->groups + group) * c->height + down.first,
                       (int64_t)across.first * GROUP, down.count, (int64_t)across.count * GROUP);
        for (int64_t k = 0; k < group_k; k += PANEL_K)
            multiply_panel(c, patch, pixels,
                           pto_window(c->weights, group * group_k + k, first_filter,
                                      least(PANEL_K, group_k - k), pto_cols(out)),
                           pto_rows(out), k, group == 0 && k == 0);
    }
    hand_over(PIPE_M, PIPE_FIX, 0);
    TSTORE(out, fitted(c->pipeline.sum, out));
    set_flag(PIPE_FIX, PIPE_M, 0);
}

/* A tile's pixels follow each other in `out`: they are whole rows, or a part of one. */
static void make_tiles(struct conv *c, pto_tensor out, int64_t images)
{
    int64_t cols = least(c->out_width, TILE_M), rows = TILE_M / cols;
    while (span_of(c, rows) * span_of(c, cols) > PATCH_PIXELS && rows * cols > 1)
        *(rows > 1 ? &rows : &cols) /= 2;
    int64_t slices = divide_up(pto_cols(out), TILE_N), parts = divide_up(c->out_width, cols);
    int64_t bands = divide_up(c->out_height, rows);

    for (int64_t job = get_block_idx(); job < images * bands * parts * slices;
         job += get_block_num()) {
        int64_t first_filter = job % slices * TILE_N, col = job / slices % parts * cols;
        int64_t row = job / slices / parts % bands * rows, image = job / slices / parts / bands;
        int64_t height = least(rows, c->out_height - row), width = least(cols, c->out_width - col);
        pto_tensor piece =
            pto_window(out, (image * c->out_height + row) * c->out_width + col, first_filter,
                       height * width, least(TILE_N, pto_cols(out) - first_filter));
        make_tile(c, piece, image, reach_of(c, row, height, c->height),
                  reach_of(c, col, width, c->width), first_filter);
    }
}

PTO_KERNEL(conv2d, PTO_CUBE, (pto_tensor, out), (pto_tensor, x), (pto_tensor, weights),
           (int64_t, height), (int64_t, width), (int64_t, filter), (int64_t, stride),
           (int64_t, padding))
{
    struct conv c = {.pipeline = open_pipeline(PTO_F16, TILE_M, TILE_K, TILE_N),
                     .x = PTO_TENSOR(x.data, x.dtype, pto_rows(x) / width, width * GROUP),
                     .weights = weights,
                     .height = height,
                     .width = width,
                     .groups = pto_rows(weights) / (filter * filter * GROUP),
                     .filter = filter,
                     .stride = stride,
                     .padding = padding,
                     .out_height = (height + 2 * padding - filter) / stride + 1,
                     .out_width = (width + 2 * padding - filter) / stride + 1};
    for (int i = 0; i < 2; i++) {
        c.weight_panel[i] = PTO_TILE(PTO_MAT, PTO_F16, PANEL_K, TILE_N);
        TASSIGN(c.weight_panel[i], 2L * PATCH_BYTES + i * pto_tile_bytes(c.weight_panel[i]));
    }
    make_tiles(&c, out, pto_rows(c.x) / (c.groups * height));
    close_pipeline();
}
