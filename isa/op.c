#include "isa/op.h"

#include "isa/form.h"

const char *op_operand_name(const struct op *op, int operand)
{
    if (operand < op->form->count)
        return op->form->operand[operand].name;
    /* An added view is either the second vector core's half of the result, or hidden scratch. */
    return op->crosses_cores ? op->form->operand[0].name : "the hidden scratch";
}

void op_access_region(struct op *op, int view, struct region region, unsigned mode)
{
    if (region_is_empty(&region))
        return;
    g_assert(op->access_count < MAX_ACCESSES);
    op->access[op->access_count++] = (struct access){
        .region = region, .space = op->view[view].space, .mode = mode, .view = (uint8_t)view};
}

void op_access_part(struct op *op, int view, int32_t rows, int32_t cols, unsigned mode)
{
    struct view part = op->view[view];
    part.rows = rows;
    part.cols = cols;
    if ((mode & ACCESS_WRITE) && !view_region_is_exact(&part))
        mode |= ACCESS_PARTIAL;
    op_access_region(op, view, view_region(&part), mode);
}

void op_access(struct op *op, int view, unsigned mode)
{
    op_access_part(op, view, op->view[view].rows, op->view[view].cols, mode);
}

void op_add_pass(struct op *op, struct pass pass)
{
    g_assert(op->work.count < MAX_PASSES);
    op->work.pass[op->work.count++] = pass;
}

int op_add_hidden_scratch(struct op *op)
{
    g_assert(op->view_count < MAX_VIEWS);
    struct view *view = &op->view[op->view_count];
    *view = (struct view){.address = (uint64_t)op->rules->hidden_scratch_offset,
                          .space = op->view[0].space,
                          .dtype = PTO_U8,
                          .layout = PTO_ND};
    view->rows = view->capacity_rows = 1;
    view->cols = view->capacity_cols = (int32_t)op->rules->hidden_scratch_bytes;
    view_lay_out_tile(view);
    return op->view_count++;
}

int op_list_accesses(const struct op *op, struct access *accesses)
{
    int count = op->access_count;
    unsigned listed = 0;
    memcpy(accesses, op->access, (size_t)count * sizeof *accesses);
    for (int i = 0; i < count; i++)
        listed |= 1U << accesses[i].view;
    for (int i = 0; op->locate && i < op->view_count; i++) {
        const struct view *view = &op->view[i];
        if (!(listed >> i & 1) && view->capacity_rows && view->capacity_cols)
            accesses[count++] = (struct access){.region = view_capacity_region(view),
                                                .space = view->space,
                                                .mode = i == 0 ? ACCESS_WRITE : ACCESS_READ};
    }
    return count;
}
