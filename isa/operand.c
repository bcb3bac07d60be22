#include "isa/operand.h"

#include "memory/units.h"

#include <glib.h>
#include <inttypes.h>

/* Past these no buffer or allocation is large enough, and below them no size overflows. */
#define MAX_TILE_SIDE (1 << 24)
#define MAX_TENSOR_ELEMENTS (INT64_C(1) << 46)

static pto_layout default_layout(const pto_tile *tile, const struct isa_rules *rules)
{
    switch (tile->where) {
    case PTO_VEC:
        return tile->cols == 1 ? PTO_DN : PTO_ND;
    case PTO_MAT:
        return tile->rows == 1 ? PTO_ND : PTO_NZ;
    case PTO_ACC:
        return PTO_NZ;
    case PTO_LEFT:
        return tile->rows == 1 ? PTO_ND : rules->left_layout;
    case PTO_RIGHT:
        return PTO_ZN;
    case PTO_LEFT_SCALE:
        return PTO_ZZ;
    case PTO_RIGHT_SCALE:
        return PTO_NN;
    default:
        return PTO_ND;
    }
}

pto_tile tile_make(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                   const pto_tile_options *options, const struct isa_rules *rules)
{
    pto_tile tile = {.dtype = dtype,
                     .where = where,
                     .pad = options->pad,
                     .pad_value = options->pad_value,
                     .rows = pto_narrow_(rows),
                     .cols = pto_narrow_(cols)};
    tile.layout = options->layout ? options->layout : default_layout(&tile, rules);
    return pto_valid(tile, options->valid[0] == PTO_WHOLE ? rows : options->valid[0],
                     options->valid[1] == PTO_WHOLE ? cols : options->valid[1]);
}

static struct view whole_tile(const pto_tile *tile)
{
    struct view view = {.space = (enum space)tile->where,
                        .dtype = tile->dtype,
                        .layout = tile->layout,
                        .pad = tile->pad,
                        .pad_value = tile->pad_value};
    view.rows = view.capacity_rows = tile->rows;
    view.cols = view.capacity_cols = tile->cols;
    view_lay_out_tile(&view);
    return view;
}

int64_t tile_bytes(const pto_tile *tile)
{
    struct view view = whole_tile(tile);
    struct region region = view_capacity_region(&view);
    return (int64_t)region_end(&region);
}

static bool check_boxes(const struct view *view, const char *name, struct fault *fault)
{
    /* A last box may lack rows only where that leaves the others in place. */
    bool any_rows = view->layout == PTO_NZ ? view->space == SPACE_VEC || view->rows == 1
                                           : view->layout == PTO_ZZ && view->dtype == PTO_F8E8M0;
    if (view->cols % view->box_cols == 0 && (any_rows || view->rows % view->box_rows == 0))
        return true;
    return fault_set(fault, FAULT_ALIGNMENT,
                     "%s is %dx%d, but a %s tile of %s holds whole boxes of %dx%d", name,
                     view->rows, view->cols, layout_name(view->layout), dtype_name(view->dtype),
                     view->box_rows, view->box_cols) ||
           fault_mend(fault, "make the tile %dx%d, with .valid = {%d, %d}",
                      (int32_t)in_whole_units(view->rows, view->box_rows),
                      (int32_t)in_whole_units(view->cols, view->box_cols), view->rows, view->cols);
}

static bool check_pitch(const struct view *view, int64_t alignment_bytes, const char *name,
                        struct fault *fault)
{
    bool by_rows = view->layout == PTO_ND;
    int32_t unit = (int32_t)MAX(alignment_bytes * 8 / dtype_bits(view->dtype), 1);
    if ((by_rows ? view->cols : view->rows) % unit == 0)
        return true;
    return fault_set(fault, FAULT_ALIGNMENT,
                     "%s is %dx%d of %s, so a %s takes %" PRId64
                     " bytes; it must be a multiple of %" PRId64,
                     name, view->rows, view->cols, dtype_name(view->dtype),
                     by_rows ? "row" : "column", view->pitch, alignment_bytes) ||
           fault_mend(fault, "make the tile %dx%d, with .valid = {%d, %d}",
                      by_rows ? view->rows : (int32_t)in_whole_units(view->rows, unit),
                      by_rows ? (int32_t)in_whole_units(view->cols, unit) : view->cols, view->rows,
                      view->cols);
}

bool tile_check(const pto_tile *tile, const struct isa_rules *rules, const char *name,
                struct fault *fault)
{
    if (tile->where >= PTO_BUFFER_COUNT || tile->dtype >= PTO_DTYPE_COUNT ||
        tile->layout == PTO_DEFAULT_LAYOUT || tile->layout >= PTO_LAYOUT_COUNT ||
        tile->pad >= PTO_PAD_COUNT)
        return fault_set(fault, FAULT_TYPE, "%s has no valid buffer, type, layout or pad", name) ||
               fault_mend(fault, "make it with PTO_TILE(buffer, type, rows, cols)");
    if (tile->dtype >= PTO_F64)
        return fault_set(fault, FAULT_TYPE, "%s is %s, which no device holds in a tile", name,
                         dtype_name(tile->dtype));
    if (rules->buffer_bytes[tile->where] == 0)
        return fault_set(fault, FAULT_TYPE, "%s is a %s tile, and %s has no such buffer; a5 has",
                         name, buffer_name(tile->where), rules->device_name);
    if (tile->rows < 1 || tile->cols < 1)
        return fault_set(fault, FAULT_SHAPE, "%s is %dx%d; a tile has at least one row and column",
                         name, tile->rows, tile->cols);
    if (tile->rows > MAX_TILE_SIDE || tile->cols > MAX_TILE_SIDE)
        return fault_set(fault, FAULT_CAPACITY, "%s is %dx%d, and %s has %" PRId64 " bytes", name,
                         tile->rows, tile->cols, space_name((enum space)tile->where),
                         rules->buffer_bytes[tile->where]);

    struct view view = whole_tile(tile);
    return layout_is_fractal(view.layout) ? check_boxes(&view, name, fault)
                                          : check_pitch(&view, rules->alignment_bytes, name, fault);
}

bool tile_check_place(const pto_tile *tile, int64_t offset, const struct isa_rules *rules,
                      const char *name, struct fault *fault)
{
    int64_t bytes = tile_bytes(tile), capacity = rules->buffer_bytes[tile->where];
    if (offset < 0 || offset > capacity - bytes)
        return fault_set(fault, FAULT_CAPACITY,
                         "%s takes %" PRId64 " bytes from offset %" PRId64 ", and %s has %" PRId64,
                         name, bytes, offset, space_name((enum space)tile->where), capacity);
    if (offset % rules->alignment_bytes != 0)
        return fault_set(fault, FAULT_ALIGNMENT,
                         "%s is at offset %" PRId64 ", which is no multiple of %" PRId64, name,
                         offset, rules->alignment_bytes);
    return true;
}

bool tile_to_view(const pto_tile *tile, int64_t offset, const struct isa_rules *rules,
                  const char *name, struct view *view, struct fault *fault)
{
    if (!tile_check(tile, rules, name, fault) ||
        !tile_check_place(tile, offset, rules, name, fault))
        return false;

    int32_t row = tile->origin[0], col = tile->origin[1];
    if (row < 0 || row >= tile->rows || col < 0 || col >= tile->cols)
        return fault_set(fault, FAULT_BOUNDS, "%s starts at (%d, %d), outside its %dx%d tile", name,
                         row, col, tile->rows, tile->cols);
    bool fits = tile->valid[0] <= tile->rows - row && tile->valid[1] <= tile->cols - col;
    if (tile->valid[0] < 0 || tile->valid[1] < 0 || (!fits && tile->valid[0] && tile->valid[1]))
        return fault_set(fault, FAULT_SHAPE, "%s is valid over %dx%d, and has room for %dx%d", name,
                         tile->valid[0], tile->valid[1], tile->rows - row, tile->cols - col);

    struct view whole = whole_tile(tile);
    whole.address = (uint64_t)offset;
    int64_t bits = view_offset(&whole, row, col) * dtype_bits(tile->dtype);
    if (row % whole.box_rows || col % whole.box_cols || bits % (rules->alignment_bytes * 8))
        return fault_set(fault, FAULT_ALIGNMENT,
                         "%s starts at (%d, %d) of its tile, which is not the start of a %s", name,
                         row, col, layout_is_fractal(tile->layout) ? "box" : "block");
    *view = view_window(&whole, row, col, tile->valid[0], tile->valid[1]);
    return true;
}

static bool check_extent(const pto_tensor *tensor, const char *name, struct fault *fault)
{
    double span = 0;
    for (int d = 0; d < 5; d++) {
        if (tensor->shape[d] < 0 || tensor->stride[d] < 0)
            return fault_set(fault, FAULT_SHAPE,
                             "%s has a size of %" PRId64 " with a stride of %" PRId64
                             "; neither may be negative",
                             name, tensor->shape[d], tensor->stride[d]);
        span = MAX(span, (double)MAX(tensor->shape[d], 1) * (double)tensor->stride[d]);
        span = MAX(span, (double)tensor->shape[d]);
    }
    if (span > MAX_TENSOR_ELEMENTS || tensor_rows(tensor) > INT32_MAX ||
        tensor_cols(tensor) > INT32_MAX)
        return fault_set(fault, FAULT_BOUNDS,
                         "%s is %" PRId64 "x%" PRId64 " and spans %.3g elements, which is more "
                         "than one instruction can reach",
                         name, tensor_rows(tensor), tensor_cols(tensor), span);
    return true;
}

static bool check_boxed_scales(const pto_tensor *tensor, const char *name, struct fault *fault)
{
    const char *layout = layout_name(tensor->layout);
    if (tensor->dtype != PTO_F8E8M0)
        return fault_set(fault, FAULT_TYPE, "%s is %s, and only a tensor of f8e8m0 can be %s", name,
                         dtype_name(tensor->dtype), layout);
    int outer = tensor->layout == PTO_ZZ ? 3 : 4;
    if (tensor->shape[0] == 1 && tensor->shape[1] == 1 && tensor->shape[2] == 1 &&
        tensor->stride[outer] % SCALE_BOX_SIDE == 0 &&
        tensor->stride[outer] >= tensor->shape[7 - outer])
        return true;
    return fault_set(fault, FAULT_SHAPE,
                     "%s is %s, so it must be one matrix whose .ld is even and holds a line", name,
                     layout);
}

bool tensor_to_view(const pto_tensor *tensor, const char *name, struct view *view,
                    struct fault *fault)
{
    if (tensor->dtype >= PTO_DTYPE_COUNT || tensor->layout == PTO_DEFAULT_LAYOUT ||
        tensor->layout == PTO_ZN || tensor->layout >= PTO_LAYOUT_COUNT)
        return fault_set(fault, FAULT_TYPE, "%s has no valid type or layout; no tensor is PTO_ZN",
                         name) ||
               fault_mend(fault, "make it with PTO_TENSOR(pointer, type, rows, cols)");
    if (!check_extent(tensor, name, fault) ||
        (layout_is_of_scales(tensor->layout) && !check_boxed_scales(tensor, name, fault)))
        return false;

    int inner = layout_has_row_lines(tensor->layout) ? 4 : 3;
    if (tensor->shape[inner] > 1 && tensor->stride[inner] != 1)
        return fault_set(fault, FAULT_SHAPE,
                         "%s is %s with an innermost stride of %" PRId64 "; it must be 1", name,
                         layout_name(tensor->layout), tensor->stride[inner]);

    *view = view_of_tensor(tensor);
    for (int d = 0; d < 5; d++)
        if (d != inner && tensor->shape[d] > 1 && tensor->stride[d] * dtype_bits(view->dtype) % 8)
            return fault_set(fault, FAULT_ALIGNMENT,
                             "%s has a stride of %" PRId64
                             " elements of %s, which is not whole bytes",
                             name, tensor->stride[d], dtype_name(view->dtype)) ||
                   fault_mend(fault, "start each line on a byte, with an even .ld");
    if (view->layout == PTO_NZ &&
        (view->shape[4] != view->box_cols || view->stride[3] != view->box_cols ||
         (view->shape[2] > 1 && view->stride[2] != view->shape[3] * view->box_cols)))
        return fault_set(fault, FAULT_SHAPE,
                         "%s is PTO_NZ, so it must be made of packed boxes of %dx%d", name,
                         view->box_rows, view->box_cols);
    return true;
}

bool tensor_check_inside(const pto_tensor *tensor, const char *name, struct fault *fault)
{
    if (!tensor->outside)
        return true;
    return fault_set(fault, FAULT_BOUNDS,
                     "%s is a %" PRId64 "x%" PRId64 " window at (%d, %d), which does not lie in "
                     "its %dx%d tensor%s",
                     name, tensor_rows(tensor), tensor_cols(tensor), tensor->corner[0],
                     tensor->corner[1], tensor->parent[0], tensor->parent[1],
                     layout_is_fractal(tensor->layout) ? " on whole boxes"
                     : dtype_bits(tensor->dtype) < 8   ? " on whole bytes"
                                                       : "") ||
           fault_mend(fault, "at an edge, make the window and the tile's valid region smaller");
}
