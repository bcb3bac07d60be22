/* Instructions that fill a tile: with a scalar, a row or a column. */
#include "isa/simd/lanewise.h"

static const struct lanewise filling = {sweep_copy, .flow = sweep_copy, .unit = UNIT_FILL};
static const struct lanewise copying = {sweep_copy, .flow = sweep_copy, .unit = UNIT_COPY};

/* Every layout is runs of elements, so it is filled as its region. */
static bool prepare_from_scalar(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[0];
    bool is_mat = space_buffer(dst->space) == PTO_MAT;
    struct plan *plan = lanewise_plan(op);
    if (!is_mat && !layout_is_fractal(dst->layout))
        return lanewise_prepare(op, fault);
    if (!is_mat && !require_all_in_vec(op, fault))
        return false;

    struct region region = is_mat ? view_capacity_region(dst) : view_region(dst);
    if (region_is_empty(&region))
        return true;
    plan->rows = (int32_t)region.runs;
    plan->cols = (int32_t)(region.run_bytes * 8 / (uint64_t)dtype_bits(dst->dtype));
    op_access_region(op, 0, region, ACCESS_WRITE);
    op_add_pass(op, (struct pass){.unit = is_mat ? UNIT_MAT_FILL : UNIT_FILL,
                                  .dtype = dst->dtype,
                                  .writes = 1,
                                  .rows = plan->rows,
                                  .cols = plan->cols});
    op->pipe = is_mat ? PIPE_MTE2 : PIPE_V;
    op->compute = lanewise_compute;
    op->flow = lanewise_flow;
    return true;
}

static bool prepare_from_row(struct op *op, struct fault *fault)
{
    lanewise_plan(op)->source[0].reach = REACH_ROW;
    return lanewise_prepare(op, fault);
}

/* Whether a2a3 can make each element a block in one pass: both tiles are whole and packed. */
static bool spreads_to_blocks(const struct op *op)
{
    const struct view *dst = &op->view[0], *src = &op->view[1];
    bool by_rows = src->layout == PTO_ND;
    return op->rules->set == SET_A2A3 && dtype_bits(op->dtype) >= 16 && dst->pitch == BLOCK_BYTES &&
           dtype_bytes(op->dtype, dst->cols) == BLOCK_BYTES && dst->rows == dst->capacity_rows &&
           (by_rows ? src->capacity_rows : src->capacity_cols) == 1 &&
           src->rows * src->cols == dst->rows;
}

static bool prepare_from_column(struct op *op, struct fault *fault)
{
    static const struct lanewise to_blocks = {sweep_copy, .flow = sweep_copy,
                                              .unit = UNIT_BROADCAST};
    /* The scalar unit fetches each row's element, between two flags. */
    static const struct lanewise fetching = {sweep_copy, .flow = sweep_copy, .unit = UNIT_FILL,
                                             .by_row = true};
    struct view *src = &op->view[1];
    bool in_one_pass = spreads_to_blocks(op);
    if (in_one_pass && src->layout == PTO_ND) {
        src->layout = PTO_DN;
        src->rows = src->capacity_rows = src->cols;
        src->cols = src->capacity_cols = 1;
    }
    op->detail = in_one_pass ? &to_blocks : &fetching;
    lanewise_plan(op)->source[0].reach = REACH_COLUMN;
    if (!lanewise_prepare(op, fault))
        return false;
    op->borrows_flag = op->rules->multi_pass && !in_one_pass && op->access_count;
    if (op->borrows_flag)
        op_add_pass(op, (struct pass){.unit = UNIT_SCALAR_ACCESS,
                                      .dtype = op->dtype,
                                      .rows = 1,
                                      .cols = 1,
                                      .times = op->view[0].rows});
    return true;
}

#define FILLING "Filling a tile"

static const struct family from_scalar = {FILLING, prepare_from_scalar};
static const struct family from_row = {FILLING, prepare_from_row};
static const struct family from_column = {FILLING, prepare_from_column};

INSTRUCTION(TEXPANDS, .family = &from_scalar, .detail = &filling,
            .forms = "dst s:value | dst:image s:value", .types = {FLOATS | INTS, ALL_NUMBERS},
            .pipes = ON(V) | ON(MTE2), .meaning = "dst = s.",
            .constraints = "A PTO_VEC tile is filled over its valid region, in whole boxes if it "
                           "is fractal. A PTO_MAT tile is filled to its capacity, on MTE2.");
INSTRUCTION(TCOLEXPAND, .family = &from_row, .detail = &copying, .forms = "dst src",
            .types = {FLOATS | INTS, ALL_NUMBERS}, .meaning = "dst[i, j] = src[0, j].",
            .constraints = "Both are PTO_ND tiles in PTO_VEC. src may be dst itself.");
INSTRUCTION(TROWEXPAND, .family = &from_column, .forms = "dst src",
            .types = {FLOATS | INTS, ALL_NUMBERS}, .meaning = "dst[i, j] = src[i, 0].",
            .constraints = "Both are PTO_VEC tiles; dst is PTO_ND, and src is PTO_ND or PTO_DN. On "
                           "a2a3 the scalar unit fetches each element, unless dst is whole and one "
                           "block wide and src is a packed column; then src may also be a row.");
