/* Conversions, alone and after a little arithmetic. */
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/copy.h"
#include "isa/simd/produce.h"
#include "isa/simd/real.h"

enum { DST, SRC, TMP };
enum { ROUNDING, SATURATES };

/* What each type converts to. */
static const uint32_t targets[PTO_DTYPE_COUNT][SET_COUNT] = {
    [PTO_F32] = {FLOATS | I16 | I32 | I64, FLOATS | I16 | I32 | I64 | FLOAT8S},
    [PTO_F16] = {F32 | INT8S | I16 | I32 | I4, F32 | INT8S | I16 | I32 | HIF8},
    [PTO_BF16] = {F32 | I32, F32 | I32 | F16 | FLOAT4S},
    [PTO_I8] = {F16, F16 | I16 | I32},
    [PTO_U8] = {F16, F16 | U16},
    [PTO_I16] = {F32 | F16, F32 | F16 | U8 | INT32S},
    [PTO_I32] = {F32 | I16 | I64 | F16, F32 | INT16S | I64 | U8},
    [PTO_U32] = {0, U8 | INT16S},
    [PTO_I64] = {F32 | I32, F32 | I32},
    [PTO_F8E4M3] = {0, F32},
    [PTO_F8E5M2] = {0, F32},
    [PTO_HIF8] = {0, F32},
    [PTO_F4E2M1] = {0, BF16},
    [PTO_F4E1M2] = {0, BF16},
    [PTO_I4] = {F16, 0},
};

/* The pairs that wrap unless they are told to saturate. */
static const uint32_t wrapping_targets[PTO_DTYPE_COUNT] = {
    [PTO_F32] = I16, [PTO_F16] = INT8S | I16, [PTO_I32] = I16, [PTO_I64] = I32};

static bool check_pair(const struct op *op, struct fault *fault)
{
    pto_dtype from = op->view[SRC].dtype, to = op->view[DST].dtype;
    enum instruction_set set = op->rules->set, other = set == SET_A5 ? SET_A2A3 : SET_A5;
    if (targets[from][set] >> to & 1)
        return true;
    g_autoptr(GString) taken = g_string_new(targets[from][set] ? "" : "nothing");
    describe_types(taken, targets[from][set]);
    if (targets[from][other] >> to & 1)
        g_string_append_printf(taken, "; %s has this pair", instruction_set_name(other));
    return fault_set(fault, FAULT_TYPE, "src is %s and dst is %s, but %s converts %s to %s",
                     dtype_name(from), dtype_name(to), op->rules->device_name, dtype_name(from),
                     taken->str);
}

static enum rounding rounding_of(const struct op *op)
{
    if (op->option[GROUP_ROUND] > PTO_OPTION_CAST_NONE)
        return (enum rounding)(op->option[GROUP_ROUND] - PTO_OPTION_CAST_RINT);
    return dtype_is_float(op->view[DST].dtype) ? ROUND_EVEN : ROUND_TRUNC;
}

static bool saturates(const struct op *op)
{
    bool wraps_by_default = wrapping_targets[op->view[SRC].dtype] >> op->view[DST].dtype & 1;
    if (!op->option[GROUP_SAT])
        return !wraps_by_default;
    bool forced = op->rules->set == SET_A2A3 && op->form->count <= TMP && !wraps_by_default;
    return forced || op_has(op, GROUP_SAT, PTO_OPTION_SAT_ON);
}

static bool rows_adjoin(const struct view *view)
{
    return (int64_t)view->cols * dtype_bits(view->dtype) == view->pitch * 8;
}

static void compute_conversion(const struct op *op)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    struct cast cast = {(enum rounding)op->parameter[ROUNDING], op->parameter[SATURATES], true};
    bool one_run = rows_adjoin(dst) && rows_adjoin(src);
    int64_t count = one_run ? (int64_t)dst->rows * dst->cols : dst->cols;
    for (int32_t row = 0; row < (one_run ? 1 : dst->rows); row++)
        convert_on_chip(view_row(dst, row), dst->dtype, view_row(src, row), src->dtype, count,
                        cast);
}

/* a5 makes 4-bit floats in pairs, in rows that it has cleared: an odd last column stays 0. */
static void clear_rest_of_rows(const struct view *dst)
{
    fill_view(dst, 0, dst->cols, dst->rows, dst->capacity_cols - dst->cols, 0);
}

static void compute_pairs(const struct op *op)
{
    compute_conversion(op);
    clear_rest_of_rows(&op->view[DST]);
}

static void flow_pairs(const struct op *op, const struct op *marks)
{
    flow_by_element(op, marks);
    clear_rest_of_rows(&marks->view[DST]);
}

static void add_conversion(struct op *op, int from, int to, pto_dtype wider, int64_t times)
{
    op_stream(op, UNIT_CONVERT, from, to, op->view[DST].rows, op->view[DST].cols, times);
    op->work.pass[op->work.count - 1].dtype = wider;
}

/* With tmp, a2a3 wraps floats by way of i32: f32 by whole repeats of a row and then by the ends of
 * all rows, f16 by 64 elements. */
static void plan_wrapping(struct op *op, struct fault *fault)
{
    enum { MOST_REPEATS = 255, STEP = REPEAT_BYTES / 4 };
    const struct view *src = &op->view[SRC];
    int64_t bytes = in_whole_units(MIN(src->cols, STEP) * 4, BLOCK_BYTES);
    if (op->dtype == PTO_I8)
        bytes = MAX(bytes, REPEAT_BYTES / 2 + in_whole_units(bytes / 2, BLOCK_BYTES));
    if (src->dtype == PTO_F32) {
        int64_t end = in_whole_units(src->cols % STEP * 4, BLOCK_BYTES);
        bytes = MAX(MIN(src->cols / STEP, MOST_REPEATS) * REPEAT_BYTES,
                    end ? (MIN(src->rows, MOST_REPEATS) - 1) * src->pitch + end : 0);
    }
    add_conversion(op, SRC, TMP, PTO_I32, 1);
    add_conversion(op, TMP, DST, PTO_I32, op->dtype == PTO_I8 ? 3 : 1);
    use_scratch(op, TMP, bytes, fault);
}

static bool prepare_conversion(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST], *src = &op->view[SRC];
    bool in_pairs = FLOAT4S >> dst->dtype & 1;
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) || !check_pair(op, fault) ||
        !take_part(op, SRC, dst->rows, dst->cols, DST, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    op->parameter[ROUNDING] = rounding_of(op);
    op->parameter[SATURATES] = saturates(op);
    op_access(op, SRC, ACCESS_READ);
    op_access_part(op, DST, dst->rows, in_pairs ? dst->capacity_cols : dst->cols, ACCESS_WRITE);
    (op->rules->multi_pass || in_pairs ? forbid_overlap : forbid_overlap_but_in_place)(op, DST, SRC,
                                                                                       fault);
    op->compute = in_pairs ? compute_pairs : compute_conversion;
    op->flow = in_pairs ? flow_pairs : flow_by_element;

    if (op->rules->multi_pass && op->form->count > TMP && !saturates(op) &&
        dtype_is_float(src->dtype) && (dst->dtype == PTO_I8 || dst->dtype == PTO_I16))
        plan_wrapping(op, fault);
    else
        add_conversion(op, SRC, DST,
                       dtype_bits(dst->dtype) > dtype_bits(src->dtype) ? dst->dtype : src->dtype,
                       1);
    dst->cols -= in_pairs ? dst->cols % 2 : 0;
    return true;
}

static const struct family conversions = {.name = "Conversions", .prepare = prepare_conversion};

INSTRUCTION(
    TCVT, .family = &conversions,
    .forms = "dst src [round] [sat] [set_ctrl] | dst src tmp [round] [sat] [set_ctrl]",
    .types = {FLOATS | INT8S | I16 | I32 | I64 | I4, FLOATS | INTS | I64 | FLOAT8S | FLOAT4S},
    .meaning = "dst is src in another type. From f32 to f32 it rounds to a whole number.",
    .constraints =
        "The tiles are row-major. Both sets convert f32 to f32 f16 bf16 i16 i32 i64; f16 to f32 i8 "
        "u8 i16 i32; bf16 to f32 i32; i8 and u8 to f16; i16 to f32 f16; i32 to f32 i16 i64; i64 to "
        "f32 i32. a2a3 adds f16 to and from i4, and i32 to f16. a5 adds f32 to and from the 8-bit "
        "floats; bf16 to and from the 4-bit floats; f16 to hif8; bf16 to f16; i8 to i16 i32; u8 to "
        "u16; i16 to u8 i32 u32; i32 to u8 u16; u32 to u8 i16 u16. No mode, or PTO_CAST_NONE, "
        "truncates to an integer and goes to the nearest float. It saturates by default, except "
        "from f16 to i8 u8 i16, from f32 and i32 to i16, and from i64 to i32; without tmp, a2a3 "
        "saturates all other pairs even with PTO_SAT_OFF. A NaN gives the integer 0, which the "
        "hardware is known to do only without saturation. PTO_KEEP_CTRL changes nothing. dst may "
        "not overlap src, except in place on a5 if it is no wider and has 8 bits or more. 4-bit "
        "floats are made in pairs, and the rest of each row of dst, from an odd last column to its "
        "capacity, becomes 0. tmp is used only by a2a3, to "
        "wrap a float to i8 or i16: 256 bytes for f16, and at most src's size for f32.");

/* ---- Add or subtract, drop what is negative, and narrow ---- */

enum { SRC0 = 1, SRC1, SCALE, SUM_TMP };

static const struct cast saturating = {.saturate = true};

static void produce_sums(const struct op *op, struct piece piece, vf32 *values)
{
    vf32 room[PIECE / LANES];
    const vf32 *a = piece_values(&op->view[SRC0], piece, values);
    const vf32 *b = piece_values(&op->view[SRC1], piece, room);
    float sign = *(const float *)op->detail;
    for (int i = 0; i * LANES < piece.count; i++)
        values[i] = rectified(a[i] + b[i] * sign);
}

static void produce_scaled_sums(const struct op *op, struct piece piece, vf32 *values)
{
    const vu32 *a = piece_start(&op->view[SRC0], piece), *b = piece_start(&op->view[SRC1], piece);
    float scale = (float)number_real(op->number[SCALE]);
    for (int i = 0; i * LANES < piece.count; i++)
        values[i] = rectified(__builtin_convertvector((vi32)(a[i] + b[i]), vf32) * scale);
}

static void compute_sums(const struct op *op)
{
    produce_all(op, saturating, produce_sums);
}

static void compute_scaled_sums(const struct op *op)
{
    produce_all(op, saturating, produce_scaled_sums);
}

/* a2a3 works in tmp, and then in both sources. */
static void plan_scaled_sums(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    op_stream(op, UNIT_CONVERT, SUM_TMP, SRC0, dst->rows, dst->cols, 1);
    op_stream(op, UNIT_MUL, SRC0, SRC0, dst->rows, dst->cols, 3);
    op_stream(op, UNIT_ADD, SRC0, SRC1, dst->rows, dst->cols, 2);
    if (!op->rules->multi_pass)
        return;
    op_access(op, SRC0, ACCESS_WRITE | ACCESS_CLOBBER);
    op_access(op, SRC1, ACCESS_WRITE | ACCESS_CLOBBER);
    forbid_overlap(op, DST, SRC0, fault);
    forbid_overlap(op, DST, SRC1, fault);
    use_scratch_rows(op, SUM_TMP, dst->rows, dtype_bytes(PTO_I32, dst->cols), fault);
}

static bool prepare_sums(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    bool scales = op->form->count > SCALE;
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC0) | VIEW_BIT(SRC1), fault) ||
        !require_same_type(op, SRC1, SRC0, fault) ||
        !require_type(op, DST, dtype_bits(op->dtype) == 32 ? F16 : I8, fault) ||
        !take_part(op, SRC0, dst->rows, dst->cols, DST, fault) ||
        !take_part(op, SRC1, dst->rows, dst->cols, DST, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    op_access(op, DST, ACCESS_WRITE);
    for (int src = SRC0; src <= SRC1; src++) {
        op_access(op, src, ACCESS_READ);
        forbid_overlap_but_in_place(op, DST, src, fault);
    }
    op->compute = scales ? compute_scaled_sums : compute_sums;
    op->flow = flow_by_element;

    /* Without a scale, a2a3 has one instruction for all of it. */
    op_stream(op, UNIT_ADD, SRC1, NO_VIEW, dst->rows, dst->cols, scales || !op->rules->multi_pass);
    if (scales)
        plan_scaled_sums(op, fault);
    op_stream(op, UNIT_CONVERT, SRC0, DST, dst->rows, dst->cols, 1);
    return true;
}

static const struct family narrowed_sums = {
    .name = "Sums with ReLU and conversion",
    .prepare = prepare_sums,
    .constraints = "The tiles are row-major. 32-bit sources give f16, and 16-bit sources i8. The "
                   "value is worked out in f32, rounded to the nearest and saturated. A NaN stays, "
                   "or gives the integer 0."};

#define NARROWED_SUM(sign) \
    .family = &narrowed_sums, .detail = &(const float){sign}, .forms = "dst src0* src1", \
    .types = {F32 | F16 | I16, F32 | F16 | I16}

INSTRUCTION(TADDRELUCONV, NARROWED_SUM(1), .meaning = "dst = max(src0 + src1, 0), narrowed.");
INSTRUCTION(TSUBRELUCONV, NARROWED_SUM(-1), .meaning = "dst = max(src0 - src1, 0), narrowed.");
INSTRUCTION(TADDDEQRELU, .family = &narrowed_sums, .forms = "dst src0* src1 scale:value tmp",
            .types = {I32, I32}, .meaning = "dst = max((src0 + src1) * scale, 0), as f16.",
            .constraints =
                "The sum wraps in i32. a5 ignores tmp. On a2a3 it has src0's valid size, "
                "and both sources are undefined afterwards.");
