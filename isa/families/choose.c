/* Instructions that take each element from one of two sources. Only the one taken need
 * be defined. */
#include "isa/simd/partial.h"
#include "isa/simd/predicate.h"

enum { ON_A2A3 = FLOATS | INT16S | INT32S };

/* ---- By a mask ---- */

ALWAYS_INLINE vu8 mask_of(struct place at, int source)
{
    uint64_t bits = 0;
    memcpy(&bits, source_chunk(at, source), sizeof bits);
    return bits_to_mask(bits >> at.offset / lane_bytes(at.type), at.type);
}

ALWAYS_INLINE vu8 select_bits(struct place at)
{
    return SELECT(mask_of(at, 0), bits_of(at, 1), bits_of(at, 2));
}

static void sweep_select(const struct sweep *sweep)
{
    sweep_by_width(sweep, select_bits);
}

ALWAYS_INLINE vu8 select_marks(struct place at)
{
    return mask_of(at, 0) | SELECT(mask_of(at, 3), bits_of(at, 1), bits_of(at, 2));
}

static void sweep_select_marks(const struct sweep *sweep)
{
    sweep_by_width(sweep, select_marks);
}

/* a2a3 passes the address of each row's mask through tmp, or else the scalar. */
static int64_t select_scratch_bytes(const struct op *op)
{
    return plan_of(op)->source[2].is_number ? dtype_bytes(op->dtype, 1) : 16;
}

#define SELECTING \
    sweep_select, .flow = sweep_select_marks, .unit = UNIT_SELECT, \
                  .scratch_bytes = select_scratch_bytes

static const struct lanewise of_tiles = {SELECTING, .by_row = true};
static const struct lanewise of_tile_and_scalar = {SELECTING};

static bool prepare_select(struct op *op, struct fault *fault)
{
    struct plan *plan = lanewise_plan(op);
    plan->source[0].reach = REACH_BIT;
    if (!lanewise_prepare(op, fault))
        return false;
    op->borrows_flag = op->rules->multi_pass && plan->source[2].is_number && op->access_count;
    return true;
}

static const struct family selecting = {"Comparing and selecting", prepare_select};

INSTRUCTION(
    TSEL, .family = &selecting, .detail = &of_tiles, .forms = "dst mask src0 src1 tmp",
    .types = {ON_A2A3, ALL_NUMBERS},
    .meaning =
        "dst[i, j] = src0[i, j] where bit j of the mask's row i is set, and src1[i, j] elsewhere.",
    .constraints =
        "All are PTO_ND tiles in PTO_VEC. The mask is as TCMP makes it. On a2a3 tmp is 16 bytes.");
INSTRUCTION(TSELS, .family = &selecting, .detail = &of_tile_and_scalar,
            .forms = "dst mask src tmp s:value", .types = {ON_A2A3, ALL_NUMBERS & ~BF16},
            .meaning = "TSEL with the scalar s for src1.",
            .constraints = "On a2a3 tmp holds one element.");

/* ---- By value, with an index ---- */

enum { DST_IDX = 3, IDX0, IDX1 };

/* src1 wins if the sweep's first source is less than its second. The third and fourth are what
 * src0 and src1 bring: their values or their indices. A U32 sweep has f16 values. */
ALWAYS_INLINE vu8 take_winner(struct place at, bool nan_favours_src1)
{
    bool widens = at.type == PTO_U32;
    vu8 a = widens ? (vu8)f16_to_f32(narrow_bits_of(at, 0)) : bits_of(at, 0);
    vu8 b = widens ? (vu8)f16_to_f32(narrow_bits_of(at, 1)) : bits_of(at, 1);
    pto_dtype type = widens ? PTO_F32 : at.type;
    if (nan_favours_src1)
        return SELECT(lanes_at_most(b, a, type), bits_of(at, 2), bits_of(at, 3));
    return SELECT(lanes_less(a, b, type), bits_of(at, 3), bits_of(at, 2));
}

ALWAYS_INLINE void sweep_winners(const struct sweep *sweep, bits_maker *make)
{
    if (sweep->dtype == PTO_U32)
        sweep_as(sweep, PTO_U32, NULL, make);
    else
        sweep_float_bits(sweep, make);
}

ALWAYS_INLINE vu8 unless_src0_holds(struct place at)
{
    return take_winner(at, true);
}

static void sweep_unless_src0_holds(const struct sweep *sweep)
{
    sweep_winners(sweep, unless_src0_holds);
}

ALWAYS_INLINE vu8 if_src1_wins(struct place at)
{
    return take_winner(at, false);
}

static void sweep_if_src1_wins(const struct sweep *sweep)
{
    sweep_winners(sweep, if_src1_wins);
}

ALWAYS_INLINE vu8 widened_smear(struct place at)
{
    vu32 values = widen_16_bits(narrow_bits_of(at, 0) | narrow_bits_of(at, 1));
    return (vu8)((values | (vu32)bits_of(at, 2)) != 0);
}

static void sweep_widened_smear(const struct sweep *sweep)
{
    sweep_as(sweep, PTO_U32, NULL, widened_smear);
}

enum { VALUES, INDICES };

static void run_merge(const struct plan *plan, const struct op *op, const struct op *marks)
{
    lanewise_run(plan, op, marks,
                 op->rules->set == SET_A2A3 ? sweep_unless_src0_holds : sweep_if_src1_wins);
}

/* Indices come first, since dst may be a source. */
static void compute_merge(const struct op *op)
{
    run_merge(&plan_of(op)[INDICES], op, NULL);
    run_merge(&plan_of(op)[VALUES], op, NULL);
    partial_copy(op, DST_IDX, IDX0);
    partial_copy(op, 0, 1);
}

/* Both results depend on both values, and an index on the index that is taken. */
static void flow_merge(const struct op *op, const struct op *marks)
{
    struct plan indices = plan_of(op)[INDICES], values = plan_of(op)[VALUES];
    indices.source[2].is_marks = indices.source[3].is_marks = true;
    run_merge(&indices, op, marks);
    indices.source[2].operand = DST_IDX;
    indices.count = 3;
    lanewise_run_flow(&indices, op, marks, indices.dtype == PTO_U32 ? sweep_widened_smear : NULL);
    values.count = 2;
    lanewise_run_flow(&values, op, marks, NULL);
    partial_copy(marks, DST_IDX, IDX0);
    partial_copy(marks, 0, 1);
}

static bool check_merge(struct op *op, struct plan *values, struct fault *fault)
{
    const struct view *dst = &op->view[0];
    return require_all_in_vec(op, fault) && require_plain(op, 0, fault) &&
           require_type(op, DST_IDX, op->dtype == PTO_F32 ? INT32S : INT16S | INT32S, fault) &&
           require_layout(op, DST_IDX, dst->layout, fault) &&
           require_valid(op, DST_IDX, dst->rows, dst->cols, 0, fault) &&
           partial_narrow(op, values, fault) && partial_read(op, 0, 1, fault) &&
           partial_read(op, DST_IDX, IDX0, fault) &&
           lanewise_write(op, 0, dst->rows, dst->cols, VIEW_BIT(1) | VIEW_BIT(2), fault) &&
           lanewise_write(op, DST_IDX, dst->rows, dst->cols, VIEW_BIT(IDX0) | VIEW_BIT(IDX1),
                          fault);
}

/* a2a3 has one repeat's worth of comparison bits, so it goes a repeat at a time. */
static void add_merge_pass(struct op *op, const struct plan *plan, struct pass pass)
{
    int32_t each = repeat_elements(&op->view[plan->dst]);
    bool by_repeat = op->rules->multi_pass;
    pass.dtype = plan->dtype;
    pass.rows = by_repeat ? 1 : plan->rows;
    pass.cols = by_repeat ? MIN(plan->cols, each) : plan->cols;
    pass.times = by_repeat ? plan->rows * count_of_units(plan->cols, each) : 1;
    if (plan->rows)
        op_add_pass(op, pass);
}

struct contest {
    uint8_t lesser, greater; /* the operands as they stand when src1 wins */
};

static bool prepare_merge(struct op *op, struct fault *fault)
{
    const struct contest *contest = op->detail;
    struct plan *values = &plan_of(op)[VALUES], *indices = &plan_of(op)[INDICES];
    *values = (struct plan){.dtype = op->dtype,
                            .count = 4,
                            .source = {{contest->lesser}, {contest->greater}, {1}, {2}}};
    if (!check_merge(op, values, fault))
        return false;
    if (!op->access_count)
        return true;

    *indices = *values;
    indices->dst = DST_IDX;
    indices->source[2].operand = IDX0;
    indices->source[3].operand = IDX1;
    if (dtype_bits(op->view[DST_IDX].dtype) != dtype_bits(op->dtype)) {
        indices->dtype = PTO_U32;
        indices->source[0].reach = indices->source[1].reach = REACH_NARROW;
    }
    partial_add_copy(op, 0, 1, fault);
    partial_add_copy(op, DST_IDX, IDX0, fault);
    add_merge_pass(op, indices, (struct pass){UNIT_COMPARE, .reads = VIEW_BIT(1) | VIEW_BIT(2)});
    add_merge_pass(op, indices,
                   (struct pass){UNIT_SELECT, .reads = VIEW_BIT(1) | VIEW_BIT(2), .writes = 1});
    add_merge_pass(op, indices,
                   (struct pass){UNIT_SELECT, .reads = VIEW_BIT(IDX0) | VIEW_BIT(IDX1),
                                 .writes = VIEW_BIT(DST_IDX)});
    lanewise_fold(op, values);
    lanewise_fold(op, indices);
    op->compute = compute_merge;
    op->flow = flow_merge;
    return true;
}

static const struct family merging = {
    .name = "Merging values with indices",
    .prepare = prepare_merge,
    .constraints = "Valid regions are as for TPARTMAX, and each index tile has that of its values. "
                   "Indices have one integer type, of 32 bits or, for f16, of 16. src0 wins a tie. "
                   "If either value is a NaN, src1 wins on a2a3 and src0 on a5."};

INSTRUCTION(TPARTARGMAX, .family = &merging, .detail = &(const struct contest){1, 2},
            .forms = "dst src0 src1 dst_idx idx0 idx1", .types = {F32 | F16, F32 | F16},
            .meaning = "Keeps the larger value and its index where both sources are valid, and "
                       "elsewhere the one that is.");
INSTRUCTION(TPARTARGMIN, .family = &merging, .detail = &(const struct contest){2, 1},
            .forms = "dst src0 src1 dst_idx idx0 idx1", .types = {F32 | F16, F32 | F16},
            .meaning = "Keeps the smaller value and its index where both sources are valid, and "
                       "elsewhere the one that is.");
