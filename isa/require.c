#include "isa/require.h"

#include "isa/form.h"

#include <inttypes.h>

bool require_buffer(const struct op *op, int view, pto_buffer buffer, struct fault *fault)
{
    pto_buffer actual = space_buffer(op->view[view].space);
    return actual == buffer ||
           fault_set(fault, FAULT_TYPE, "%s is a %s tile; it must be a %s tile",
                     op_operand_name(op, view), buffer_name(actual), buffer_name(buffer));
}

bool require_layout(const struct op *op, int view, pto_layout layout, struct fault *fault)
{
    return op->view[view].layout == layout ||
           fault_set(fault, FAULT_SHAPE, "%s is %s; it must be %s", op_operand_name(op, view),
                     layout_name(op->view[view].layout), layout_name(layout));
}

bool require_all_in_vec(const struct op *op, struct fault *fault)
{
    for (int i = 0; i < op->form->count; i++)
        if (op->form->operand[i].role == ROLE_TILE && !require_buffer(op, i, PTO_VEC, fault))
            return false;
    return true;
}

void describe_types(GString *text, uint32_t types)
{
    for (; types; types &= types - 1)
        g_string_append_printf(text, "%s%s", dtype_name((pto_dtype)__builtin_ctz(types)),
                               types & (types - 1) ? " " : "");
}

bool require_type(const struct op *op, int view, uint32_t types, struct fault *fault)
{
    if (types >> op->view[view].dtype & 1)
        return true;
    g_autoptr(GString) wanted = g_string_new(types & (types - 1) ? "one of " : "");
    describe_types(wanted, types);
    return fault_set(fault, FAULT_TYPE, "%s is %s; it must be %s", op_operand_name(op, view),
                     dtype_name(op->view[view].dtype), wanted->str);
}

bool require_same_type(const struct op *op, int view, int like, struct fault *fault)
{
    return op->view[view].dtype == op->view[like].dtype ||
           fault_set(fault, FAULT_TYPE, "%s is %s and %s is %s; they must be the same",
                     op_operand_name(op, view), dtype_name(op->view[view].dtype),
                     op_operand_name(op, like), dtype_name(op->view[like].dtype));
}

static bool wrong_valid(const struct op *op, int view, const char *bound, int64_t rows,
                        int64_t cols, int like, struct fault *fault)
{
    return fault_set(fault, FAULT_SHAPE,
                     "%s is valid over %dx%d, but %s, valid over %dx%d, calls for %s%" PRId64
                     "x%" PRId64,
                     op_operand_name(op, view), op->view[view].rows, op->view[view].cols,
                     op_operand_name(op, like), op->view[like].rows, op->view[like].cols, bound,
                     rows, cols) ||
           fault_mend(fault, "pto_valid(tile, rows, cols) gives a tile another valid region");
}

bool require_valid(const struct op *op, int view, int64_t rows, int64_t cols, int like,
                   struct fault *fault)
{
    return (op->view[view].rows == rows && op->view[view].cols == cols) ||
           wrong_valid(op, view, "", rows, cols, like, fault);
}

bool require_valid_covers(const struct op *op, int view, int64_t rows, int64_t cols, int like,
                          struct fault *fault)
{
    return (op->view[view].rows >= rows && op->view[view].cols >= cols) ||
           wrong_valid(op, view, "at least ", rows, cols, like, fault);
}

bool require_set(const struct op *op, enum instruction_set set, const char *what,
                 struct fault *fault)
{
    return op->rules->set == set ||
           fault_set(fault, FAULT_TYPE, "%s lacks %s; %s has it", op->rules->device_name, what,
                     instruction_set_name(set));
}

static void forbid_meeting(struct op *op, int view, const struct region *region, int other,
                           const struct region *other_region, struct fault *fault)
{
    if (op->flawed || op->view[view].space != op->view[other].space ||
        !regions_meet(region, other_region))
        return;
    struct overlap shared = regions_overlap(region, other_region);
    op->flawed = true;
    fault_set(fault, FAULT_ALIAS,
              "%s and %s share bytes 0x%" PRIx64 "..0x%" PRIx64 ", which gives wrong results on %s",
              op_operand_name(op, view), op_operand_name(op, other), shared.first, shared.last,
              op->rules->device_name);
    fault_mend(fault, "give %s room of its own", op_operand_name(op, view));
}

void forbid_overlap(struct op *op, int view, int other, struct fault *fault)
{
    struct region first = view_region(&op->view[view]), second = view_region(&op->view[other]);
    forbid_meeting(op, view, &first, other, &second, fault);
}

void use_scratch(struct op *op, int view, int64_t bytes, struct fault *fault)
{
    struct region room = view_capacity_region(&op->view[view]);
    int64_t has = (int64_t)(region_end(&room) - room.start);
    if (has < bytes && !op->flawed) {
        op->flawed = true;
        fault_set(fault, FAULT_SCRATCH, "%s has %" PRId64 " bytes, and %s needs %" PRId64 " here",
                  op_operand_name(op, view), has, op->rules->device_name, bytes);
        fault_mend(fault, "make %s a tile of at least %" PRId64 " bytes", op_operand_name(op, view),
                   bytes);
    }

    struct region used = region_span(room.start, (uint64_t)MIN(has, bytes));
    for (int i = 0; i < op->access_count; i++)
        forbid_meeting(op, view, &used, op->access[i].view, &op->access[i].region, fault);
    op_access_region(op, view, used, ACCESS_WRITE | ACCESS_CLOBBER);
}
