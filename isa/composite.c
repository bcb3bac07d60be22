#include "isa/composite.h"

#include <inttypes.h>
#include <ptosim/tile.h>

/* From element (0, 0) to the end of the tile. */
static int64_t view_room_bytes(const struct view *view)
{
    struct region room = view_capacity_region(view);
    return (int64_t)(region_end(&room) - room.start);
}

bool require_rows(const struct op *op, unsigned views, struct fault *fault)
{
    if (!require_all_in_vec(op, fault))
        return false;
    for (; views; views &= views - 1)
        if (!require_layout(op, __builtin_ctz(views), PTO_ND, fault))
            return false;
    return true;
}

bool take_part(struct op *op, int view, int32_t rows, int32_t cols, int like, struct fault *fault)
{
    if (rows && cols && !require_valid_covers(op, view, rows, cols, like, fault))
        return false;
    op->view[view].rows = rows;
    op->view[view].cols = cols;
    return true;
}

bool take_column(struct op *op, int view, int like, struct fault *fault)
{
    if (op->view[view].layout != PTO_DN && !require_layout(op, view, PTO_ND, fault))
        return false;
    return take_part(op, view, op->view[like].rows, op->view[like].cols > 0, like, fault);
}

void view_flatten(struct view *view, int64_t count)
{
    int64_t room = view_room_bytes(view);
    view->layout = PTO_ND;
    view->pitch = room;
    view->box_rows = view->box_cols = view->rows = view->capacity_rows = 1;
    view->capacity_cols = (int32_t)(room * 8 / dtype_bits(view->dtype));
    view->cols = count == PTO_WHOLE ? view->capacity_cols : (int32_t)count;
}

bool take_flat(struct op *op, int view, int64_t count, int like, struct fault *fault)
{
    int64_t room = view_room_bytes(&op->view[view]),
            bytes = dtype_bytes(op->view[view].dtype, count);
    if (room < bytes)
        return fault_set(fault, FAULT_SHAPE,
                         "%s has %" PRId64 " bytes, but %s, valid over %dx%d, calls for %" PRId64,
                         op_operand_name(op, view), room, op_operand_name(op, like),
                         op->view[like].rows, op->view[like].cols, bytes);
    view_flatten(&op->view[view], count);
    return true;
}

void use_scratch_rows(struct op *op, int view, int64_t rows, int64_t row_bytes, struct fault *fault)
{
    const struct view *tile = &op->view[view];
    if (rows == 0 || row_bytes == 0)
        return;
    int64_t bytes = (rows - 1) * tile->pitch + row_bytes;
    if (rows > 1 && (tile->pitch < row_bytes || view_room_bytes(tile) < bytes) && !op->flawed) {
        op->flawed = true;
        int64_t cols = in_whole_units(row_bytes, BLOCK_BYTES) * 8 / dtype_bits(tile->dtype);
        fault_set(fault, FAULT_SCRATCH,
                  "%s is %dx%d, and %s needs %" PRId64 " rows of %" PRId64 " bytes here (%" PRId64
                  " bytes)",
                  op_operand_name(op, view), tile->capacity_rows, tile->capacity_cols,
                  op->rules->device_name, rows, row_bytes, rows * row_bytes);
        fault_mend(fault, "make %s at least %" PRId64 "x%" PRId64, op_operand_name(op, view), rows,
                   cols);
    }
    use_scratch(op, view, bytes, fault);
}

void access_apart(struct op *op, int last, struct fault *fault)
{
    op_access(op, 0, ACCESS_WRITE);
    for (int source = 1; source <= last; source++) {
        op_access(op, source, ACCESS_READ);
        forbid_overlap(op, 0, source, fault);
    }
}

void forbid_overlap_but_in_place(struct op *op, int dst, int src, struct fault *fault)
{
    const struct view *to = &op->view[dst], *from = &op->view[src];
    if (to->address != from->address || dtype_bits(to->dtype) > dtype_bits(from->dtype) ||
        (to->rows > 1 && view_row_step(to) > from->pitch))
        forbid_overlap(op, dst, src, fault);
}

void op_stream(struct op *op, enum unit unit, int from, int to, int64_t rows, int64_t cols,
               int64_t times)
{
    if (rows > 0 && cols > 0 && times > 0)
        op_add_pass(op, (struct pass){.unit = unit,
                                      .dtype = op->dtype,
                                      .reads = from == NO_VIEW ? 0 : VIEW_BIT(from),
                                      .writes = to == NO_VIEW ? 0 : VIEW_BIT(to),
                                      .rows = (int32_t)rows,
                                      .cols = (int32_t)cols,
                                      .times = (int32_t)times});
}
