/* Keeping, or spreading to, one column or row in each two or four. */
#include "isa/composite.h"
#include "isa/simd/gather.h"
#include "isa/simd/indexing.h"

enum { DST, SRC };

struct pattern {
    int period, phase;
};

static struct pattern pattern_of(const struct op *op)
{
    static const struct pattern patterns[] = {{2, 0}, {2, 1}, {4, 0}, {4, 1},
                                              {4, 2}, {4, 3}, {1, 0}};
    int code = op->option[GROUP_PATTERN] ? op->option[GROUP_PATTERN] : PTO_OPTION_P1111;
    return patterns[code - PTO_OPTION_P0101];
}

static bool picks_rows(const struct op *op)
{
    return op_has(op, GROUP_AXIS, PTO_OPTION_AXIS_COL);
}

static int32_t count_kept(int32_t count, struct pattern pattern)
{
    return (count + pattern.period - 1 - pattern.phase) / pattern.period;
}

static void compute_kept_columns(const struct op *op)
{
    const struct view *src = &op->view[SRC];
    struct pattern pattern = pattern_of(op);
    int64_t count = count_kept(src->cols, pattern), rows = src->rows;
    int bytes = element_bytes(src);
    if (src->pitch == count * pattern.period * bytes) {
        count *= rows;
        rows = 1;
    }
    for (int64_t row = 0; row < rows; row++)
        pick_elements(op->view[DST].data + row * count * bytes, view_row(src, row), count, bytes,
                      pattern.period, pattern.phase);
}

static void compute_kept_rows(const struct op *op)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    struct pattern pattern = pattern_of(op);
    for (int64_t row = 0; row < dst->rows; row++)
        memmove(view_row(dst, row), view_row(src, row * pattern.period + pattern.phase),
                (size_t)dtype_bytes(dst->dtype, dst->cols));
}

static bool prepare_kept_rows(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *dst = &op->view[DST];
    struct pattern pattern = pattern_of(op);
    if (!require_type(op, SRC, ~INT64S & op->instruction->types[op->rules->set], fault) ||
        !take_part(op, DST, count_kept(src->rows, pattern), src->cols, SRC, fault))
        return false;
    op_access_region(op, SRC,
                     region_make(src->address + (uint64_t)(pattern.phase * src->pitch),
                                 (uint64_t)dtype_bytes(src->dtype, src->cols), (uint64_t)dst->rows,
                                 (uint64_t)(pattern.period * src->pitch)),
                     ACCESS_READ);
    op->compute = compute_kept_rows;
    op_stream(op, UNIT_COPY, SRC, DST, dst->rows, dst->cols, 1);
    return true;
}

static bool prepare_kept_columns(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *dst = &op->view[DST];
    int64_t count = (int64_t)src->rows * count_kept(src->cols, pattern_of(op));
    if (!take_flat(op, DST, count, SRC, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    op_access(op, SRC, ACCESS_READ);
    op->compute = compute_kept_columns;
    op_stream(op, UNIT_COMPRESS, SRC, DST, src->rows, src->cols, 1);
    return true;
}

bool prepare_pattern_gather(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *dst = &op->view[DST];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault))
        return false;
    if (dtype_bits(dst->dtype) != dtype_bits(src->dtype))
        return fault_set(fault, FAULT_TYPE, "dst is %s and src is %s; they must be equally wide",
                         dtype_name(dst->dtype), dtype_name(src->dtype));
    if (!(picks_rows(op) ? prepare_kept_rows : prepare_kept_columns)(op, fault))
        return false;
    op_access(op, DST, ACCESS_WRITE);
    forbid_overlap_but_in_place(op, DST, SRC, fault);
    op->flow = flow_by_moving;
    return true;
}

static void compute_spread(const struct op *op)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    struct pattern pattern = pattern_of(op),
                   along = picks_rows(op) ? (struct pattern){1, 0} : pattern;
    bool fills_all =
        src->rows == dst->capacity_rows && src->cols * along.period == dst->capacity_cols;
    for (int64_t row = 0; pattern.period > 1 && !fills_all && row < dst->rows; row++)
        memset(view_row(dst, row), 0, (size_t)dtype_bytes(dst->dtype, dst->cols));
    for (int64_t row = 0; row < src->rows; row++)
        spread_elements(view_row(dst, picks_rows(op) ? row * pattern.period + pattern.phase : row),
                        view_row(src, row), src->cols, element_bytes(src), along.period,
                        along.phase);
}

bool prepare_pattern_scatter(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    struct view *dst = &op->view[DST];
    int period = pattern_of(op).period;
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) ||
        !require_same_type(op, DST, SRC, fault) ||
        !take_part(op, DST, src->rows * (picks_rows(op) ? period : 1),
                   src->cols * (picks_rows(op) ? 1 : period), SRC, fault))
        return false;
    if (view_is_empty(src))
        return true;
    if (period > 1) {
        dst->rows = dst->capacity_rows;
        dst->cols = dst->capacity_cols;
        op_stream(op, UNIT_FILL, NO_VIEW, DST, 1, (int64_t)dst->rows * dst->cols, 1);
    }
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    (period > 1 ? forbid_overlap : forbid_overlap_but_in_place)(op, DST, SRC, fault);
    op->compute = compute_spread;
    op->flow = flow_by_moving;
    op->borrows_flag = op->rules->multi_pass && period > 1;
    op_stream(op, op->borrows_flag && !picks_rows(op) ? UNIT_SCALAR_LOOP : UNIT_COPY, SRC, DST,
              src->rows, src->cols, 1);
    return true;
}
