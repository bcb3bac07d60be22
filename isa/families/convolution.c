/* Unfolding a feature map into the left side of a matrix product, and the registers for it. */
#include "isa/image.h"
#include "isa/instruction.h"
#include "isa/latches.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/lines.h"

#include <inttypes.h>

enum { DST, FMAP, POS_M, POS_K };
/* In op->parameter. The map's size and padding are those latched, which may not be the image's. */
enum { HEIGHT, WIDTH, TOP, LEFT, OUT_HEIGHT, OUT_WIDTH, ITEM_BLOCKS, PAD_BITS };
enum { Y, X };

/* The widths of the hardware's fields. */
enum { MAX_FILTER = 511, MAX_STEP = 255, MAX_POSITION = 65535 };

/* A place in the unfolded matrix's rows. */
struct pixel {
    int64_t item, y, x;
};

static struct pixel pixel_of(const struct op *op, int64_t row)
{
    int64_t width = op->parameter[OUT_WIDTH], height = op->parameter[OUT_HEIGHT];
    return (struct pixel){row / width / height, row / width % height, row % width};
}

/* The column of blocks that one tap of the filter makes from one plane of C0 channels. */
static void unfold_tap(const struct op *op, struct lines to, const uint8_t *plane, int64_t top,
                       int64_t left, struct pixel at, const block *pad)
{
    const int64_t *map = op->parameter;
    int64_t width = map[WIDTH], step = op->geometry.stride[X], rows = op->view[DST].rows;
    for (int64_t row = 0; row < rows; at.x = 0) {
        int64_t y = top + at.y * op->geometry.stride[Y], x = left + at.x * step;
        uint64_t inside = y >= 0 && y < map[HEIGHT] ? (uint64_t)width : 0;
        const block *line =
            (const block *)plane + at.item * map[ITEM_BLOCKS] + (inside ? y * width : 0);
        for (int64_t end = MIN(rows, row + map[OUT_WIDTH] - at.x); row < end; row++, x += step)
            *(block *)line_start(&to, row) = *((uint64_t)x < inside ? line + x : pad);
        if (++at.y == map[OUT_HEIGHT])
            at = (struct pixel){.item = at.item + 1};
    }
}

static void unfold_with(const struct op *op, uint64_t pad_bits)
{
    const struct view *dst = &op->view[DST];
    const pto_geometry *geometry = &op->geometry;
    uint64_t word = element_repeated(pad_bits, dst->dtype), pad[] = {word, word, word, word};
    int64_t c0 = BLOCK_BYTES * 8 / dtype_bits(dst->dtype), first = op->number[POS_K].integer / c0;
    int64_t plane_bytes = op->parameter[HEIGHT] * op->parameter[WIDTH] * BLOCK_BYTES;
    struct pixel at = pixel_of(op, op->number[POS_M].integer);
    struct lines whole = lines_of(dst), column = whole;
    for (int32_t i = 0; i < dst->cols / c0; i++) {
        int32_t tap = (int32_t)first + i, line = tap / geometry->filter[X];
        column.data = line_byte(&whole, 0, (int64_t)i * BLOCK_BYTES);
        unfold_tap(op, column, op->view[FMAP].data + line / geometry->filter[Y] * plane_bytes,
                   line % geometry->filter[Y] * geometry->dilation[Y] - op->parameter[TOP],
                   tap % geometry->filter[X] * geometry->dilation[X] - op->parameter[LEFT], at,
                   (const block *)pad);
    }
}

static void unfold(const struct op *op)
{
    unfold_with(op, (uint64_t)op->parameter[PAD_BITS]);
}

static void unfold_marks(const struct op *op, const struct op *marks)
{
    (void)op;
    unfold_with(marks, 0);
}

static bool check_field(const char *name, const int32_t *values, int count, int least, int most,
                        struct fault *fault)
{
    for (int i = 0; i < count; i++)
        if (values[i] < least || values[i] > most)
            return fault_set(fault, FAULT_SHAPE, "fmap has %s[%d] = %d; it must be from %d to %d",
                             name, i, values[i], least, most);
    return true;
}

static bool read_map(const struct op *op, int view, struct image *map, struct fault *fault)
{
    const pto_geometry *geometry = &op->geometry;
    if (!require_buffer(op, view, PTO_MAT, fault) || !image_read(op, view, geometry, map, fault))
        return false;
    if ((map->format != PTO_NC1HWC0 && map->format != PTO_NDC1HWC0) ||
        map->c0 * dtype_bits(op->view[view].dtype) != BLOCK_BYTES * 8)
        return fault_set(fault, FAULT_SHAPE,
                         "fmap is %s with a C0 of %" PRId64
                         "; it must be PTO_NC1HWC0 or PTO_NDC1HWC0, with a C0 of 32 bytes",
                         image_format_name(map->format), map->c0);
    return check_field("filter", geometry->filter, 2, 1, MAX_FILTER, fault) &&
           check_field("stride", geometry->stride, 2, 1, MAX_STEP, fault) &&
           check_field("dilation", geometry->dilation, 2, 1, MAX_STEP, fault) &&
           check_field("padding", geometry->padding, 4, 0, MAX_STEP, fault);
}

static bool is_manual(const struct op *op)
{
    return op_has(op, GROUP_FMATRIX, PTO_OPTION_FMATRIX_A_MANUAL) ||
           op_has(op, GROUP_FMATRIX, PTO_OPTION_FMATRIX_B_MANUAL);
}

static struct fmatrix *fmatrix_of(const struct op *op)
{
    return &op->latches->fmatrix[op_has(op, GROUP_FMATRIX, PTO_OPTION_FMATRIX_B_AUTO) ||
                                 op_has(op, GROUP_FMATRIX, PTO_OPTION_FMATRIX_B_MANUAL)];
}

enum setting { SET_GEOMETRY = 1, SET_REPEAT = 2, SET_PADDING = 4 };

static void latch(const struct op *op, const struct image *map, unsigned settings)
{
    struct fmatrix *fmatrix = fmatrix_of(op);
    if (settings & SET_GEOMETRY) {
        fmatrix->height = (int32_t)map->height;
        fmatrix->width = (int32_t)map->width;
        memcpy(fmatrix->padding, op->geometry.padding, sizeof fmatrix->padding);
    }
    if (settings & SET_PADDING)
        op->latches->pad_value = op->geometry.pad_value;
}

static int64_t output_size(const struct op *op, int axis, int64_t size)
{
    const pto_geometry *geometry = &op->geometry;
    const int32_t *padding = &fmatrix_of(op)->padding[2 * axis];
    int64_t slack = size + padding[0] + padding[1] -
                    (geometry->filter[axis] - 1) * geometry->dilation[axis] - 1;
    return slack < 0 ? 0 : slack / geometry->stride[axis] + 1;
}

static bool use_latched_map(struct op *op, const struct image *map, struct fault *fault)
{
    const struct fmatrix *fmatrix = fmatrix_of(op);
    if (!fmatrix->height)
        return fault_set(fault, FAULT_UNDEFINED,
                         "%s reads the feature map's size from a register that nothing has set",
                         option_name(op->option[GROUP_FMATRIX])) ||
               fault_mend(fault, "call SETFMATRIX with the same option first");
    if ((int64_t)fmatrix->height * fmatrix->width > map->height * map->width)
        return fault_set(fault, FAULT_BOUNDS,
                         "SETFMATRIX latched a map of %dx%d, and fmap is only %" PRId64 "x%" PRId64,
                         fmatrix->height, fmatrix->width, map->height, map->width);
    int64_t *latched = op->parameter;
    latched[HEIGHT] = fmatrix->height;
    latched[WIDTH] = fmatrix->width;
    latched[TOP] = fmatrix->padding[0];
    latched[LEFT] = fmatrix->padding[2];
    latched[OUT_HEIGHT] = output_size(op, Y, fmatrix->height);
    latched[OUT_WIDTH] = output_size(op, X, fmatrix->width);
    latched[ITEM_BLOCKS] = map->depth * map->channels / map->c0 * fmatrix->height * fmatrix->width;
    latched[PAD_BITS] = (int64_t)number_encode(number_of_real(op->latches->pad_value), op->dtype);
    return true;
}

static bool check_window(const struct op *op, const struct image *map, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    int64_t row = op->number[POS_M].integer, col = op->number[POS_K].integer;
    int64_t rows = map->batch * op->parameter[OUT_HEIGHT] * op->parameter[OUT_WIDTH];
    int64_t cols = map->depth * map->channels * op->geometry.filter[Y] * op->geometry.filter[X];
    if (row < 0 || col < 0 || row > rows - dst->rows || col > cols - dst->cols)
        return fault_set(fault, FAULT_BOUNDS,
                         "a %dx%d window at (%" PRId64 ", %" PRId64
                         ") does not lie in the unfolded matrix, which is %" PRId64 "x%" PRId64,
                         dst->rows, dst->cols, row, col, rows, cols) ||
               fault_mend(fault, "at an edge, make dst's valid region smaller");
    if (MAX(row, col) > MAX_POSITION)
        return fault_set(fault, FAULT_SHAPE,
                         "pos_m and pos_k are %" PRId64 " and %" PRId64 "; each may be at most %d",
                         row, col, MAX_POSITION);
    return col % map->c0 == 0 ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "pos_k is %" PRId64 ", which is no multiple of C0 = %" PRId64, col, map->c0);
}

/* The lines of the map that the window can reach, in each plane that it takes channels from. */
static void declare_map_read(struct op *op, int64_t c0)
{
    const pto_geometry *geometry = &op->geometry;
    const int64_t *map = op->parameter;
    int64_t row = op->number[POS_M].integer, col = op->number[POS_K].integer;
    int64_t plane_cols = c0 * geometry->filter[Y] * geometry->filter[X];
    int64_t plane = col / plane_cols,
            planes = (col + op->view[DST].cols - 1) / plane_cols - plane + 1;
    struct pixel first = pixel_of(op, row), last = pixel_of(op, row + op->view[DST].rows - 1);
    int64_t top = MAX(first.y * geometry->stride[Y] - map[TOP], 0);
    int64_t end = MIN(last.y * geometry->stride[Y] +
                          (geometry->filter[Y] - 1) * geometry->dilation[Y] - map[TOP] + 1,
                      map[HEIGHT]);
    uint64_t line = (uint64_t)map[WIDTH] * BLOCK_BYTES, plane_bytes = line * (uint64_t)map[HEIGHT];
    uint64_t item_bytes = (uint64_t)map[ITEM_BLOCKS] * BLOCK_BYTES;
    uint64_t start =
        op->view[FMAP].address + (uint64_t)first.item * item_bytes + (uint64_t)plane * plane_bytes;
    op_access_region(op, FMAP,
                     first.item == last.item
                         ? region_make(start + (uint64_t)top * line,
                                       (uint64_t)MAX(end - top, 0) * line, (uint64_t)planes,
                                       plane_bytes)
                         : region_make(start, (uint64_t)planes * plane_bytes,
                                       (uint64_t)(last.item - first.item + 1), item_bytes),
                     ACCESS_READ);
}

static bool prepare_unfold(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    struct image map;
    if (!require_buffer(op, DST, PTO_LEFT, fault) ||
        !require_layout(op, DST, op->rules->left_layout, fault) ||
        !require_same_type(op, FMAP, DST, fault) || !read_map(op, FMAP, &map, fault))
        return false;
    if (!is_manual(op))
        latch(op, &map, SET_GEOMETRY | SET_REPEAT | SET_PADDING);
    if (view_is_empty(dst))
        return true;
    dst->cols += -dst->cols & (dst->box_cols - 1);
    if (!use_latched_map(op, &map, fault) || !check_window(op, &map, fault))
        return false;

    declare_map_read(op, map.c0);
    op_access(op, DST, ACCESS_WRITE);
    int32_t lines = (int32_t)((BOX_SIDE + op->parameter[OUT_WIDTH] - 1) / op->parameter[OUT_WIDTH]);
    op_add_pass(op, (struct pass){UNIT_IMG2COL, op->dtype, .rows = dst->rows, .cols = dst->cols,
                                  .depth = lines});
    op->compute = unfold;
    op->flow = unfold_marks;
    return true;
}

static bool prepare_setting(struct op *op, struct fault *fault)
{
    struct image map;
    if (!read_map(op, 0, &map, fault))
        return false;
    if (is_manual(op) || !op->option[GROUP_FMATRIX])
        latch(op, &map, *(const enum setting *)op->detail);
    return true;
}

static const struct family unfolding = {.name = "Convolution", .prepare = prepare_unfold};

INSTRUCTION(
    TIMG2COL, .family = &unfolding, .types = {FLOATS | I8, FLOATS | INTS}, .pipes = ON(MTE1),
    .uses_latches = true, .forms = "dst fmap:image pos_m:int pos_k:int [fmatrix]",
    .meaning = "dst = the window at (pos_m, pos_k) of the matrix that has a row for each output "
               "pixel (n, y, x) and a column for each (c1, filter y, filter x, c0).",
    .constraints = "dst is PTO_LEFT, and fmap is a PTO_NC1HWC0 or PTO_NDC1HWC0 image in PTO_MAT. "
                   "pos_k is a multiple of C0, and dst's columns are rounded up to one. "
                   "It latches fmap's size, padding and pad value itself, unless a MANUAL option "
                   "makes it use those latched earlier.");

static const struct family settings = {
    .name = "Convolution",
    .prepare = prepare_setting,
    .constraints = "It serves a TIMG2COL with a MANUAL option, and sets matrix A's register unless "
                   "its own option names B. With an AUTO option it does nothing."};

#define SETTING(which) \
    .family = &settings, .types = {ANY_TYPE, ANY_TYPE}, .pipes = ON(S), .uses_latches = true, \
    .forms = "fmap:image [fmatrix]", .detail = &(const enum setting) \
    { \
        which \
    }

INSTRUCTION(SETFMATRIX, SETTING(SET_GEOMETRY),
            .meaning = "Latches fmap's height, width and padding.");
INSTRUCTION(
    SET_IMG2COL_RPT, SETTING(SET_REPEAT),
    .meaning =
        "Latches the repeat settings. An image has only the plain ones, so no result changes.");
INSTRUCTION(SET_IMG2COL_PADDING, SETTING(SET_PADDING),
            .meaning = "Latches fmap's pad value, which matrices A and B share.");
