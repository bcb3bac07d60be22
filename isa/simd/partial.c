#include "isa/simd/partial.h"

/* The part of dst where both sources are valid, as lines of elements. */
struct common {
    int32_t lines, length;
    int32_t all_lines, all_length;
};

static struct common common_part(const struct op *op)
{
    const struct view *dst = &op->view[0], *small = &op->view[2 - whole_source(op)];
    struct common part = {small->rows, small->cols, dst->rows, dst->cols};
    if (dst->layout == PTO_DN)
        part = (struct common){small->cols, small->rows, dst->cols, dst->rows};
    if (!part.lines || !part.length)
        return (struct common){0, part.all_length, part.all_lines, part.all_length};
    return part;
}

bool partial_narrow(const struct op *op, struct plan *plan, struct fault *fault)
{
    const struct view *dst = &op->view[0], *first = &op->view[1], *second = &op->view[2];
    const struct view *whole = &op->view[1 + whole_source(op)];
    bool fits = whole->rows == dst->rows && whole->cols == dst->cols &&
                MAX(first->rows, second->rows) == dst->rows &&
                MAX(first->cols, second->cols) == dst->cols;
    if (!fits && !view_is_empty(dst))
        return fault_set(fault, FAULT_SHAPE,
                         "src0 is valid over %dx%d and src1 over %dx%d; one must match dst's "
                         "%dx%d, and the other be no larger",
                         first->rows, first->cols, second->rows, second->cols, dst->rows,
                         dst->cols);
    plan->rows = common_part(op).lines;
    plan->cols = common_part(op).length;
    return true;
}

bool partial_read(struct op *op, int dst, int first, struct fault *fault)
{
    for (int i = 0; i < 2; i++) {
        if (!require_same_type(op, first + i, dst, fault) ||
            !require_layout(op, first + i, op->view[0].layout, fault) ||
            !require_valid(op, first + i, op->view[1 + i].rows, op->view[1 + i].cols, 1 + i, fault))
            return false;
        if (!view_is_empty(&op->view[0]))
            op_access(op, first + i, ACCESS_READ);
    }
    return true;
}

void partial_add_copy(struct op *op, int dst, int first, struct fault *fault)
{
    struct common part = common_part(op);
    int whole = first + whole_source(op), small = first + 1 - whole_source(op);
    /* With shorter lines it copies the whole source before it looks at the other. */
    bool copies_all = part.length < part.all_length;
    if (copies_all && op->rules->multi_pass)
        forbid_overlap(op, dst, small, fault);
    if (copies_all || part.lines < part.all_lines)
        op_add_pass(op, (struct pass){.unit = UNIT_COPY,
                                      .dtype = op->view[dst].dtype,
                                      .reads = VIEW_BIT(whole),
                                      .writes = VIEW_BIT(dst),
                                      .rows = part.all_lines - (copies_all ? 0 : part.lines),
                                      .cols = part.all_length});
}

static void copy_part(const struct view *to, const struct view *from, int64_t line, int64_t start,
                      int64_t lines, int64_t length)
{
    int64_t skipped = dtype_bytes(to->dtype, start);
    if (lines && length)
        sweep_copy(&(struct sweep){
            .data = (uint8_t *)view_row(to, line) + skipped,
            .pitch = to->pitch,
            .rows = lines,
            .row_bytes = dtype_bytes(to->dtype, length),
            .source = {{(uint8_t *)view_row(from, line) + skipped, from->pitch, CHUNK_BYTES}}});
}

void partial_copy(const struct op *op, int dst, int first)
{
    struct common part = common_part(op);
    const struct view *to = &op->view[dst], *from = &op->view[first + whole_source(op)];
    copy_part(to, from, 0, part.length, part.lines, part.all_length - part.length);
    copy_part(to, from, part.lines, 0, part.all_lines - part.lines, part.all_length);
}

static void compute_by_part(const struct op *op)
{
    lanewise_compute(op);
    partial_copy(op, 0, 1);
}

static void flow_by_part(const struct op *op, const struct op *marks)
{
    lanewise_flow(op, marks);
    partial_copy(marks, 0, 1);
}

static bool prepare_by_part(struct op *op, struct fault *fault)
{
    struct plan *plan = lanewise_plan(op);
    const struct view *dst = &op->view[0];
    if (!require_all_in_vec(op, fault) || !require_plain(op, 0, fault) ||
        !partial_narrow(op, plan, fault) || !partial_read(op, 0, 1, fault) ||
        !lanewise_write(op, 0, dst->rows, dst->cols, VIEW_BIT(1) | VIEW_BIT(2), fault))
        return false;
    if (!op->access_count)
        return true;

    partial_add_copy(op, 0, 1, fault);
    if (plan->rows)
        lanewise_add_work(op, plan);
    lanewise_fold(op, plan);
    op->compute = compute_by_part;
    op->flow = flow_by_part;
    return true;
}

const struct family tile_by_part = {
    .name = "Partly valid tiles",
    .prepare = prepare_by_part,
    .constraints = "One source has dst's valid size. The other starts at (0, 0) too, is no larger, "
                   "and may be empty; on a2a3 it may not be dst if its rows are shorter. The rest "
                   "is as for the instruction on two tiles."};
