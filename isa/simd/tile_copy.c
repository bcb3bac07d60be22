#include "isa/simd/tile_copy.h"

#include "isa/flow.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/copy.h"

#include <inttypes.h>

enum { DST, SRC, TMP };

static void move(const struct op *op)
{
    copy_view(&op->view[DST], &op->view[SRC]);
}

/* The vector unit works upwards, so elements may move down within one tile. */
void declare_vector_copy(struct op *op, int dst, int src, struct fault *fault)
{
    const struct view *to = &op->view[dst], *from = &op->view[src];
    op_add_pass(op, (struct pass){UNIT_COPY, to->dtype, 1U << src, 1U << dst, to->rows, to->cols});
    bool alike = to->layout == from->layout && to->pitch == from->pitch;
    if (!alike || to->address > from->address ||
        (to->address < from->address && layout_is_fractal(to->layout)))
        forbid_overlap(op, dst, src, fault);
}

void declare_copy(struct op *op)
{
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    op->compute = move;
    op->flow = flow_by_moving;
}

/* The scales of dst's valid region lie packed in src, whatever src's own shape. */
static bool view_scales_as_packed(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    struct view *src = &op->view[SRC];
    int64_t needed = (int64_t)dst->rows * dst->cols;
    int64_t held = (int64_t)view_capacity_region(src).run_bytes;
    if (held < needed)
        return fault_set(fault, FAULT_SHAPE,
                         "src holds %" PRId64
                         " scales, but dst, valid over %dx%d, calls for %" PRId64,
                         held, dst->rows, dst->cols, needed);
    src->rows = src->capacity_rows = dst->rows;
    src->cols = src->capacity_cols = dst->cols;
    view_lay_out_tile(src);
    return true;
}

bool prepare_scale_relayout(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST], *src = &op->view[SRC];
    if (!require_set(op, SET_A5, "the form with tmp", fault) || !require_all_in_vec(op, fault) ||
        !require_type(op, DST, F8E8M0, fault) || !require_same_size(op, SRC, DST, fault) ||
        !require_layout(op, DST, PTO_ZZ, fault) || !require_layout(op, SRC, PTO_ND, fault))
        return false;
    bool groups_in_columns = op_has(op, GROUP_AXIS, PTO_OPTION_AXIS_COL);
    if (groups_in_columns)
        *src = view_transposed(src);
    else if (!view_scales_as_packed(op, fault))
        return false;
    if (view_is_empty(src))
        return true;
    if (!cut_window(op, DST, (struct window){0, 0, src->rows, src->cols}, ON_BOXES, dst, fault))
        return false;
    declare_copy(op);
    declare_vector_copy(op, DST, SRC, fault);
    if (!groups_in_columns)
        use_scratch(op, TMP, (int64_t)view_capacity_region(&op->view[TMP]).run_bytes, fault);
    return true;
}

enum { PAIR_SRC = 2, PAIR_CORNERS };

static struct window paired_window(const struct op *op, int dst)
{
    const struct number *corner = &op->number[PAIR_CORNERS + 2 * dst];
    return (struct window){corner[0].integer, corner[1].integer, op->view[dst].rows,
                           op->view[dst].cols};
}

static void extract_pair(const struct op *op)
{
    for (int dst = 0; dst < PAIR_SRC; dst++) {
        struct window window = paired_window(op, dst);
        if (view_is_empty(&op->view[dst]))
            continue;
        struct view from = view_window(&op->view[PAIR_SRC], (int32_t)window.row,
                                       (int32_t)window.col, window.rows, window.cols);
        copy_view(&op->view[dst], &from);
    }
}

bool prepare_pair(struct op *op, struct fault *fault)
{
    if (!require_all_in_vec(op, fault) || !require_layout(op, PAIR_SRC, PTO_ND, fault))
        return false;
    bool widens = false;
    for (int dst = 0; dst < PAIR_SRC; dst++) {
        struct window window = paired_window(op, dst);
        struct view from;
        if (!require_layout(op, dst, PTO_NZ, fault) || !require_same_type(op, dst, PAIR_SRC, fault))
            return false;
        if (view_is_empty(&op->view[dst]))
            continue;
        if (!cut_window(op, PAIR_SRC, window, ON_ELEMENTS, &from, fault))
            return false;
        op_access_region(op, PAIR_SRC, view_region(&from), ACCESS_READ);
        op_access(op, dst, ACCESS_WRITE);
        declare_vector_copy(op, dst, PAIR_SRC, fault);
        bool is_aligned = from.address % BLOCK_BYTES == 0;
        if (!is_aligned && op->rules->set == SET_A2A3)
            op->work.pass[op->work.count - 1].unit = UNIT_SCALAR_LOOP;
        widens |= is_aligned && dtype_bits(op->dtype) == 8 && window.cols % 2;
    }
    if (widens && op->rules->hidden_scratch_bytes)
        use_scratch(op, op_add_hidden_scratch(op), op->rules->hidden_scratch_bytes, fault);
    op->compute = extract_pair;
    op->flow = flow_by_moving;
    return true;
}
