#include "isa/moving.h"

#include <inttypes.h>
#include <math.h>

/* In op->parameter, clear of what the fixpipe keeps there. */
enum { TENSOR_VIEW = MAX_PARAMETERS - 2, TENSOR_MODE };

struct listing {
    GArray *accesses;
    struct access access;
};

static void list_matrix(const struct view *part, int32_t row, int32_t col, void *context)
{
    (void)row;
    (void)col;
    struct listing *listing = context;
    listing->access.region = view_region(part);
    g_array_append_val(listing->accesses, listing->access);
}

static bool locate_matrices(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)fault;
    struct listing listing = {accesses,
                              {.space = SPACE_GM,
                               .mode = (uint8_t)op->parameter[TENSOR_MODE],
                               .view = (uint8_t)op->parameter[TENSOR_VIEW]}};
    struct view tensor = op->view[listing.access.view];
    tensor.address = 0;
    view_each_matrix(&tensor, list_matrix, &listing);
    return true;
}

void op_access_tensor(struct op *op, int view, unsigned mode)
{
    if (!op->view[view].scattered) {
        op_access(op, view, mode);
        return;
    }
    op->parameter[TENSOR_VIEW] = view;
    op->parameter[TENSOR_MODE] = mode;
    op->locate = locate_matrices;
}

bool require_same_size(const struct op *op, int view, int like, struct fault *fault)
{
    pto_dtype dtype = op->view[view].dtype, other = op->view[like].dtype;
    return dtype_bits(dtype) == dtype_bits(other) ||
           fault_set(fault, FAULT_TYPE, "%s is %s and %s is %s; their elements must have one size",
                     op_operand_name(op, view), dtype_name(dtype), op_operand_name(op, like),
                     dtype_name(other)) ||
           fault_mend(fault, "nothing is converted on this route; TCVT converts");
}

bool require_room(const struct op *op, int view, int64_t row, int64_t col, int64_t rows,
                  int64_t cols, struct fault *fault)
{
    const struct view *tile = &op->view[view];
    if (row >= 0 && col >= 0 && row <= tile->capacity_rows - rows &&
        col <= tile->capacity_cols - cols)
        return true;
    if (row == 0 && col == 0)
        return fault_set(
            fault, FAULT_SHAPE, "%s has room for %dx%d, and needs %" PRId64 "x%" PRId64,
            op_operand_name(op, view), tile->capacity_rows, tile->capacity_cols, rows, cols);
    return fault_set(fault, FAULT_BOUNDS,
                     "a %" PRId64 "x%" PRId64 " window at (%" PRId64 ", %" PRId64
                     ") does not lie in %s, which has room for %dx%d",
                     rows, cols, row, col, op_operand_name(op, view), tile->capacity_rows,
                     tile->capacity_cols);
}

bool forbid_option(const struct op *op, enum option_group group, const char *route,
                   struct fault *fault)
{
    enum pto_option_code code = op->option[group];
    return code == PTO_OPTION_UNSET || code == PTO_OPTION_PHASE_NONE ||
           code == PTO_OPTION_NO_RELU ||
           fault_set(fault, FAULT_TYPE, "%s is only for %s", option_name(code), route);
}

bool require_layouts(const struct op *op, int view, unsigned layouts, struct fault *fault)
{
    if (layouts >> op->view[view].layout & 1)
        return true;
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (; layouts; layouts &= layouts - 1)
        g_string_append_printf(wanted, "%s%s", wanted->len ? " or " : "",
                               layout_name((pto_layout)__builtin_ctz(layouts)));
    return fault_set(fault, FAULT_SHAPE, "%s is %s; here it must be %s", op_operand_name(op, view),
                     layout_name(op->view[view].layout), wanted->str);
}

/* The scalar unit moves it, from or to any place of a box. */
static bool is_lone_in_box(const struct view *whole, struct window window, enum grain grain)
{
    return whole->layout == PTO_NZ && grain == ON_ELEMENTS && window.rows == 1 && window.cols == 1;
}

static bool check_corner(const struct op *op, int view, struct window window, enum grain grain,
                         struct fault *fault)
{
    const struct view *whole = &op->view[view];
    int32_t along = grain == ON_ELEMENTS ? MAX(8 / dtype_bits(whole->dtype), 1)
                                         : BLOCK_BYTES * 8 / dtype_bits(whole->dtype);
    int32_t row_unit = whole->box_rows, col_unit = whole->box_cols;
    if (!layout_is_fractal(whole->layout))
        *(whole->layout == PTO_ND ? &col_unit : &row_unit) = along;
    else if (grain != ON_BOXES && (whole->layout == PTO_NZ || whole->layout == PTO_ZN))
        *(whole->layout == PTO_NZ ? &row_unit : &col_unit) = 1;
    if (is_lone_in_box(whole, window, grain))
        col_unit = along;
    return (window.row % row_unit == 0 && window.col % col_unit == 0) ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "the window starts at (%" PRId64 ", %" PRId64 ") of %s; on this route its row "
                     "must be a multiple of %d and its column of %d",
                     window.row, window.col, op_operand_name(op, view), row_unit, col_unit);
}

bool cut_window(const struct op *op, int view, struct window window, enum grain grain,
                struct view *cut, struct fault *fault)
{
    if (!require_room(op, view, window.row, window.col, window.rows, window.cols, fault) ||
        !check_corner(op, view, window, grain, fault))
        return false;
    *cut = view_window(&op->view[view], (int32_t)window.row, (int32_t)window.col, window.rows,
                       window.cols);
    /* A fractal's regions start on a box's row, so they would reach past the element. */
    if (is_lone_in_box(cut, window, grain)) {
        cut->layout = PTO_ND;
        cut->capacity_rows = cut->capacity_cols = 1;
        view_lay_out_tile(cut);
    }
    return true;
}

uint64_t pad_bits(const struct view *view)
{
    bool largest = view->pad == PTO_PAD_MAX;
    if (view->pad == PTO_PAD_CUSTOM)
        return number_encode(number_of_real(view->pad_value), view->dtype);
    if (!largest && view->pad != PTO_PAD_MIN)
        return 0;
    if (dtype_is_float(view->dtype))
        return number_encode(number_of_real(largest ? INFINITY : -INFINITY), view->dtype);
    uint64_t ones = UINT64_MAX >> (64 - dtype_bits(view->dtype));
    return (largest ? ones : 0) ^ (dtype_is_signed(view->dtype) ? ones ^ ones >> 1 : 0);
}
