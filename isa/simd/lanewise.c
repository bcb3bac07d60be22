/* Checking the operands of a lanewise instruction, and declaring its accesses and work. */
#include "isa/simd/lanewise.h"

#include "isa/form.h"

#include <inttypes.h>

_Static_assert(2 * sizeof(struct plan) <= sizeof((struct op *)0)->parameter, "two plans fit");

struct plan *lanewise_plan(struct op *op)
{
    const struct lanewise *how = op->detail;
    if (how->variant)
        op->detail = how = how->variant(op);

    const struct view *dst = &op->view[0];
    bool transposed = dst->layout == PTO_DN;
    struct plan *plan = plan_of(op);
    *plan = (struct plan){.rows = transposed ? dst->cols : dst->rows,
                          .cols = transposed ? dst->rows : dst->cols,
                          .dtype = dst->dtype};
    int tmp = form_find(op->form, "tmp");
    for (uint8_t i = 1; i < op->form->count && plan->count < MAX_STREAMS; i++) {
        bool is_number = op->form->operand[i].role == ROLE_VALUE;
        if (i != tmp)
            plan->source[plan->count++] =
                (struct source){i, is_number ? REACH_SCALAR : REACH_SAME, is_number};
    }
    if (how->narrow_first)
        plan->source[0].reach = REACH_NARROW;
    if (how->reads_dst)
        plan->source[plan->count++] = (struct source){0, REACH_SAME};
    return plan;
}

bool require_plain(const struct op *op, int view, struct fault *fault)
{
    return !layout_is_fractal(op->view[view].layout) || require_layout(op, view, PTO_ND, fault);
}

static bool require_same_layout(const struct op *op, int view, int like, struct fault *fault)
{
    return op->view[view].layout == op->view[like].layout ||
           fault_set(fault, FAULT_SHAPE, "%s is %s and %s is %s; they must be the same",
                     op_operand_name(op, view), layout_name(op->view[view].layout),
                     op_operand_name(op, like), layout_name(op->view[like].layout)) ||
           fault_mend(fault, "a one-column tile is PTO_DN; TRESHAPE views it as one row");
}

static bool check_kind(const struct op *op, struct source source, int like, struct fault *fault)
{
    int view = source.operand;
    switch (source.reach) {
    case REACH_SAME:
        return require_same_type(op, view, like, fault) &&
               require_same_layout(op, view, like, fault);
    case REACH_NARROW:
        return require_same_layout(op, view, like, fault);
    case REACH_BIT:
        return require_type(op, view, INTS | INT64S, fault) &&
               require_layout(op, view, PTO_ND, fault) && require_layout(op, like, PTO_ND, fault);
    case REACH_SCALAR:
        return require_same_type(op, view, like, fault);
    default:
        return require_same_type(op, view, like, fault) &&
               require_layout(op, like, PTO_ND, fault) &&
               (source.reach == REACH_COLUMN ? require_plain(op, view, fault)
                                             : require_layout(op, view, PTO_ND, fault));
    }
}

static int32_t cols_reached(const struct view *view, enum reach reach, int32_t cols)
{
    if (reach == REACH_SCALAR || reach == REACH_COLUMN)
        return 1;
    if (reach == REACH_BIT)
        return count_of_units(cols, dtype_bits(view->dtype));
    return reach == REACH_BLOCK ? MIN(cols, block_elements(view)) : cols;
}

bool lanewise_read(struct op *op, struct source source, int like, struct fault *fault)
{
    if (source.is_number)
        return true;
    if (!check_kind(op, source, like, fault))
        return false;
    const struct view *whole = &op->view[like];
    if (view_is_empty(whole))
        return true;

    int32_t rows = source.reach == REACH_SCALAR || source.reach == REACH_ROW ? 1 : whole->rows;
    int32_t cols = cols_reached(&op->view[source.operand], source.reach, whole->cols);
    if (!require_valid_covers(op, source.operand, rows, cols, like, fault))
        return false;
    op_access_part(op, source.operand, rows, cols, ACCESS_READ);
    return true;
}

static bool are_same_elements(const struct view *a, const struct view *b)
{
    int32_t lines = a->layout == PTO_ND ? a->rows : a->cols;
    return a->address == b->address && a->layout == b->layout &&
           (a->pitch == b->pitch || lines == 1);
}

bool lanewise_write(struct op *op, int view, int32_t rows, int32_t cols, unsigned in_place,
                    struct fault *fault)
{
    int earlier = op->access_count;
    op_access_part(op, view, rows, cols, ACCESS_WRITE);
    if (op->access_count == earlier)
        return true;

    const struct region *written = &op->access[earlier].region;
    for (const struct access *other = op->access; other < op->access + earlier; other++) {
        if (!regions_meet(written, &other->region) ||
            ((in_place >> other->view & 1) &&
             are_same_elements(&op->view[view], &op->view[other->view])))
            continue;
        struct overlap shared = regions_overlap(written, &other->region);
        return fault_set(fault, FAULT_ALIAS,
                         "%s and %s share bytes 0x%" PRIx64 "..0x%" PRIx64
                         " but not element for element, so the result depends on the order of work",
                         op_operand_name(op, view), op_operand_name(op, other->view), shared.first,
                         shared.last) ||
               fault_mend(fault, "give %s room of its own", op_operand_name(op, view));
    }
    return true;
}

/* The views that a step streams, a bit for each. */
static uint16_t streamed_views(const struct op *op, const struct plan *plan, unsigned operands)
{
    int tmp = op->rules->multi_pass ? form_find(op->form, "tmp") : -1;
    unsigned views = operands & DST ? 1U << plan->dst : 0;
    if ((operands & TMP) && tmp >= 0)
        views |= 1U << tmp;
    for (int i = 0; i < plan->count; i++)
        if ((operands >> i & 1) && plan->source[i].reach == REACH_SAME)
            views |= 1U << plan->source[i].operand;
    return (uint16_t)views;
}

static void add_step(struct op *op, const struct plan *plan, struct step step)
{
    const struct lanewise *how = op->detail;
    bool by_row = how->by_row && op->rules->multi_pass;
    op_add_pass(op, (struct pass){.unit = step.unit,
                                  .dtype = plan->dtype,
                                  .reads = streamed_views(op, plan, step.reads),
                                  .writes = streamed_views(op, plan, step.writes),
                                  .rows = by_row ? 1 : plan->rows,
                                  .cols = plan->cols,
                                  .times = MAX(step.times, 1) * (by_row ? plan->rows : 1)});
    op->borrows_flag |= step.unit == UNIT_SCALAR_LOOP;
}

/* An instruction with one source has its scalar built in. */
static bool spreads_scalar(const struct op *op, const struct plan *plan)
{
    const struct lanewise *how = op->detail;
    return op->rules->multi_pass && how->spreads_scalar &&
           (plan->count == 1 || plan->source[0].is_number || plan->source[1].is_number);
}

void lanewise_add_work(struct op *op, const struct plan *plan)
{
    const struct lanewise *how = op->detail;
    const struct step *steps = op->rules->multi_pass ? how->steps : how->in_registers;
    unsigned sources = FIRST | SECOND | THIRD;
    if (spreads_scalar(op, plan)) {
        add_step(op, plan, (struct step){UNIT_FILL, DST});
        sources |= DST;
    }
    if (!steps->writes)
        add_step(op, plan, (struct step){how->unit, DST, (uint8_t)sources});
    for (int i = 0; i < MAX_PASSES && steps[i].writes; i++)
        add_step(op, plan, steps[i]);
}

static bool has_no_gaps(const struct view *view, const struct plan *plan)
{
    return view->pitch == dtype_bytes(view->dtype, plan->cols);
}

void lanewise_fold(const struct op *op, struct plan *plan)
{
    if (!has_no_gaps(&op->view[plan->dst], plan))
        return;
    for (const struct source *source = plan->source; source < plan->source + plan->count; source++)
        if (source->reach != REACH_SCALAR &&
            !((source->reach == REACH_SAME || source->reach == REACH_NARROW) &&
              has_no_gaps(&op->view[source->operand], plan)))
            return;
    plan->cols *= plan->rows;
    plan->rows = 1;
}

int64_t scratch_rows(const struct op *op, int64_t rows, int64_t row_bytes)
{
    const struct view *tmp = &op->view[form_find(op->form, "tmp")];
    int64_t pitch = in_whole_units(row_bytes, BLOCK_BYTES);
    if (tmp->layout == PTO_ND && tmp->capacity_rows >= rows && tmp->pitch > pitch)
        return (rows - 1) * tmp->pitch + pitch;
    return rows * pitch;
}

int64_t scratch_like_dst(const struct op *op)
{
    const struct plan *plan = plan_of(op);
    return scratch_rows(op, plan->rows, dtype_bytes(plan->dtype, plan->cols));
}

static void apply_multi_pass_rules(struct op *op, const struct plan *plan, struct fault *fault)
{
    const struct lanewise *how = op->detail;
    for (int i = 0; i < plan->count; i++) {
        struct source source = plan->source[i];
        if (source.is_number)
            continue;
        if ((how->apart >> i & 1) || spreads_scalar(op, plan))
            forbid_overlap(op, 0, source.operand, fault);
        if (how->damage)
            op_access_part(op, source.operand, op->view[0].rows, op->view[0].cols, ACCESS_WRITE);
    }
    if (how->scratch_bytes)
        use_scratch(op, form_find(op->form, "tmp"), how->scratch_bytes(op), fault);
}

/* A copy may spread a row or column of dst over the rest: that part keeps its values. */
static unsigned sources_in_place(const struct op *op, const struct plan *plan)
{
    const struct lanewise *how = op->detail;
    unsigned views = 0;
    for (int i = 0; i < plan->count; i++) {
        enum reach reach = plan->source[i].reach;
        if (reach == REACH_SAME || reach == REACH_COLUMN || reach == REACH_BLOCK ||
            (reach == REACH_ROW && (how->sweep == sweep_copy || plan->rows == 1)))
            views |= 1U << plan->source[i].operand;
    }
    return views;
}

bool lanewise_prepare(struct op *op, struct fault *fault)
{
    struct plan *plan = plan_of(op);
    if (!require_all_in_vec(op, fault) || !require_plain(op, 0, fault))
        return false;
    for (int i = 0; i < plan->count; i++)
        if (!lanewise_read(op, plan->source[i], 0, fault))
            return false;
    if (!plan->rows || !plan->cols)
        return true;
    if (!lanewise_write(op, 0, op->view[0].rows, op->view[0].cols, sources_in_place(op, plan),
                        fault))
        return false;

    if (op->rules->multi_pass)
        apply_multi_pass_rules(op, plan, fault);
    lanewise_add_work(op, plan);
    lanewise_fold(op, plan);
    op->compute = lanewise_compute;
    op->flow = lanewise_flow;
    return true;
}

static bool prepare_elementwise(struct op *op, struct fault *fault)
{
    lanewise_plan(op);
    return lanewise_prepare(op, fault);
}

const struct family tile_by_tile = {
    .name = "Element by element",
    .prepare = prepare_elementwise,
    .constraints =
        "All are PTO_VEC tiles of one type, and all PTO_ND or all PTO_DN. Each source's valid "
        "region covers dst's. A source may be dst itself, but may not overlap it otherwise. Floats "
        "follow IEEE 754: results round to nearest, ties to even, subnormals are kept, and every "
        "NaN comes out as the one quiet NaN. Integers wrap. [precision] changes a result only "
        "where an instruction says so. Only a2a3 uses tmp, and leaves it undefined."};

const struct family tile_by_scalar = {
    .name = "Tile and scalar",
    .prepare = prepare_elementwise,
    .constraints = "The scalar is first made an element of the tile's type: rounded to nearest "
                   "or, for an integer, truncated and wrapped. The rest is as for the instruction "
                   "on two tiles."};
