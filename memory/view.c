#include "memory/view.h"

#include "memory/units.h"

#include <glib.h>

const char *layout_name(pto_layout layout)
{
    static const char *const names[PTO_LAYOUT_COUNT] = {
        "PTO_DEFAULT_LAYOUT", "PTO_ND", "PTO_DN", "PTO_NZ", "PTO_ZN", "PTO_ZZ", "PTO_NN"};
    return names[layout];
}

pto_layout layout_transposed(pto_layout layout)
{
    static const pto_layout turned[PTO_LAYOUT_COUNT] = {
        [PTO_ND] = PTO_DN, [PTO_DN] = PTO_ND, [PTO_NZ] = PTO_ZN,
        [PTO_ZN] = PTO_NZ, [PTO_ZZ] = PTO_NN, [PTO_NN] = PTO_ZZ};
    return layout < PTO_LAYOUT_COUNT ? turned[layout] : layout;
}

static int32_t box_narrow_side(const struct view *view)
{
    if (view->space == (enum space)PTO_ACC)
        return BOX_SIDE;
    if (view->dtype == PTO_F8E8M0 && layout_is_of_scales(view->layout))
        return SCALE_BOX_SIDE;
    return BLOCK_BYTES * 8 / dtype_bits(view->dtype);
}

/* Whether the pitch steps along the rows. */
static bool steps_by_rows(pto_layout layout)
{
    return layout == PTO_ND || layout == PTO_ZN || layout == PTO_ZZ;
}

void view_lay_out_tile(struct view *view)
{
    view->box_rows = view->box_cols = 1;
    if (layout_is_fractal(view->layout)) {
        bool rows_inside = view->layout == PTO_NZ || view->layout == PTO_ZZ;
        view->box_rows = rows_inside ? BOX_SIDE : box_narrow_side(view);
        view->box_cols = rows_inside ? box_narrow_side(view) : BOX_SIDE;
    }
    int64_t elements = steps_by_rows(view->layout) ? (int64_t)view->box_rows * view->capacity_cols
                                                   : (int64_t)view->box_cols * view->capacity_rows;
    view->pitch = dtype_bytes(view->dtype, elements);
}

/* Which of a tensor's dimensions count rows; the others count columns. */
static unsigned row_dimensions(pto_layout layout)
{
    return layout == PTO_DN ? 0x08 : layout == PTO_NZ ? 0x0c : 0x0f;
}

static int64_t product_of(const int64_t shape[5], unsigned dimensions)
{
    int64_t product = 1;
    for (int d = 0; d < 5; d++)
        if ((dimensions >> d & 1) && __builtin_mul_overflow(product, shape[d], &product))
            product = INT64_MAX;
    return product;
}

int64_t tensor_rows(const pto_tensor *tensor)
{
    return product_of(tensor->shape, row_dimensions(tensor->layout));
}

int64_t tensor_cols(const pto_tensor *tensor)
{
    return product_of(tensor->shape, ~row_dimensions(tensor->layout));
}

/* The dimension that the pitch steps along, and those around it. */
static int pitch_dimension(pto_layout layout)
{
    return !layout_has_row_lines(layout) ? 4 : layout == PTO_NZ ? 1 : 3;
}

static int outer_dimensions(pto_layout layout)
{
    return layout == PTO_NZ ? 1 : 3;
}

/* Finds the one stride that walks the pitch dimension and all around it, if there is one. */
static bool fold_strides(const struct view *view, int64_t *stride)
{
    int inner = pitch_dimension(view->layout);
    int64_t folded = view->shape[inner];
    *stride = view->stride[inner];
    for (int d = outer_dimensions(view->layout) - 1; d >= 0; d--) {
        if (view->shape[d] <= 1)
            continue;
        if (folded == 1)
            *stride = view->stride[d];
        else if (view->stride[d] != *stride * folded)
            return false;
        folded *= view->shape[d];
    }
    return true;
}

struct view view_of_tensor(const pto_tensor *tensor)
{
    struct view view = {.space = SPACE_GM, .dtype = tensor->dtype, .layout = tensor->layout};
    view.capacity_rows = view.rows = (int32_t)tensor_rows(tensor);
    view.capacity_cols = view.cols = (int32_t)tensor_cols(tensor);
    memcpy(view.shape, tensor->shape, sizeof view.shape);
    memcpy(view.stride, tensor->stride, sizeof view.stride);
    view_lay_out_tile(&view);
    /* The fixpipe can store the accumulator's own boxes. */
    if (view.layout == PTO_NZ && dtype_bits(view.dtype) == 32 && view.shape[4] == BOX_SIDE)
        view.box_cols = BOX_SIDE;

    int64_t stride = 0;
    view.scattered = !fold_strides(&view, &stride);
    stride *= layout_is_of_scales(view.layout) ? BOX_SIDE : 1;
    view.pitch = dtype_bytes(view.dtype,
                             view.scattered ? view.stride[pitch_dimension(view.layout)] : stride);
    return view;
}

static int64_t scattered_offset(const struct view *view, int64_t row, int64_t col)
{
    int64_t offset = 0;
    for (int d = 4; d >= 0; d--) {
        int64_t *index = row_dimensions(view->layout) >> d & 1 ? &row : &col;
        offset += *index % view->shape[d] * view->stride[d];
        *index /= view->shape[d];
    }
    return offset;
}

int64_t view_offset(const struct view *view, int64_t row, int64_t col)
{
    if (view->scattered)
        return scattered_offset(view, row, col);

    int64_t pitch = view->pitch * 8 >> __builtin_ctz((unsigned)dtype_bits(view->dtype));
    int64_t height = view->box_rows, width = view->box_cols;
    switch (view->layout) {
    case PTO_DN:
        return col * pitch + row;
    case PTO_NZ:
        return col / width * pitch + row * width + col % width;
    case PTO_ZN:
        return row / height * pitch + col * height + row % height;
    case PTO_ZZ:
        return row / height * pitch + (col / width * height + row % height) * width + col % width;
    case PTO_NN:
        return col / width * pitch + (row / height * width + col % width) * height + row % height;
    default:
        return row * pitch + col;
    }
}

static void advance(struct view *view, int64_t elements)
{
    int64_t bytes = elements * dtype_bits(view->dtype) >> 3;
    view->address += (uint64_t)bytes;
    if (view->data)
        view->data += bytes;
}

struct view view_window(const struct view *view, int32_t row, int32_t col, int32_t rows,
                        int32_t cols)
{
    struct view window = *view;
    advance(&window, view_offset(view, row, col));
    window.rows = rows;
    window.cols = cols;
    window.capacity_rows -= row;
    window.capacity_cols -= col;
    window.scattered = view->scattered && rows * (int64_t)cols > 1;
    return window;
}

struct view view_transposed(const struct view *view)
{
    struct view turned = *view;
    turned.layout = layout_transposed(view->layout);
    turned.rows = view->cols;
    turned.cols = view->rows;
    turned.capacity_rows = view->capacity_cols;
    turned.capacity_cols = view->capacity_rows;
    turned.box_rows = view->box_cols;
    turned.box_cols = view->box_rows;
    return turned;
}

struct view view_of_bytes(void *data, pto_dtype dtype, pto_layout layout, int32_t rows,
                          int32_t cols)
{
    struct view view = {.data = data, .dtype = dtype, .layout = layout};
    view.rows = view.capacity_rows = rows;
    view.cols = view.capacity_cols = cols;
    view_lay_out_tile(&view);
    return view;
}

static struct region region_of(const struct view *view, int64_t rows, int64_t cols)
{
    if (rows == 0 || cols == 0)
        return region_span(view->address, 0);
    if (view->scattered) {
        int64_t last = scattered_offset(view, rows - 1, cols - 1);
        return region_span(view->address, (uint64_t)dtype_bytes(view->dtype, last + 1));
    }

    bool by_rows = steps_by_rows(view->layout);
    int64_t across = by_rows ? view->box_rows : view->box_cols;
    int64_t runs = count_of_units(by_rows ? rows : cols, across);
    int64_t along = by_rows ? cols : rows;
    if (layout_is_of_scales(view->layout))
        along = in_whole_units(along, by_rows ? view->box_cols : view->box_rows);
    return region_make(view->address, (uint64_t)dtype_bytes(view->dtype, along * across),
                       (uint64_t)runs, (uint64_t)view->pitch);
}

struct region view_region(const struct view *view)
{
    return region_of(view, view->rows, view->cols);
}

bool view_region_is_exact(const struct view *view)
{
    struct region region = view_region(view);
    int64_t valid_bits = (int64_t)view->rows * view->cols * dtype_bits(view->dtype);
    return (int64_t)region_bytes(&region) * 8 <= valid_bits;
}

struct region view_capacity_region(const struct view *view)
{
    return region_of(view, view->capacity_rows, view->capacity_cols);
}

void view_each_matrix(const struct view *view,
                      void (*visit)(const struct view *part, int32_t row, int32_t col,
                                    void *context),
                      void *context)
{
    if (!view->scattered) {
        visit(view, 0, 0, context);
        return;
    }

    bool stacks_rows = view->layout == PTO_ND;
    int32_t whole = stacks_rows ? view->rows : view->cols;
    int32_t each = (int32_t)view->shape[pitch_dimension(view->layout)] * view->box_cols;
    for (int32_t start = 0; start < whole; start += each) {
        int32_t row = stacks_rows ? start : 0, col = stacks_rows ? 0 : start;
        struct view part = view_window(view, row, col, stacks_rows ? each : view->rows,
                                       stacks_rows ? view->cols : each);
        part.scattered = false;
        visit(&part, row, col, context);
    }
}
