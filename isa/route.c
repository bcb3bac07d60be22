#include "isa/route.h"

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
    const struct view *tensor = &op->view[view];
    if (!tensor->scattered) {
        op_access(op, view, mode);
        return;
    }
    bool ends_in_nibble = dtype_bits(tensor->dtype) < 8 && (tensor->rows | tensor->cols) & 1;
    op->parameter[TENSOR_VIEW] = view;
    op->parameter[TENSOR_MODE] =
        mode | (ends_in_nibble && mode & ACCESS_WRITE ? ACCESS_PARTIAL : 0);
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
