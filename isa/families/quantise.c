/* To and from 8-bit integers by a scale for each row, and to the MX formats. */
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/microscaling.h"
#include "isa/simd/produce.h"

/* The offset, if there is one, is the last operand. */
enum { DST, SRC, SCALE, TMP };
enum { OFFSET };

static float number_for_row(const struct op *op, int64_t view, int32_t row)
{
    return *(const float *)(op->view[view].data + row * view_row_step(&op->view[view]));
}

static void produce_quantised(const struct op *op, struct piece piece, vf32 *values)
{
    const vf32 *from = piece_start(&op->view[SRC], piece);
    float scale = number_for_row(op, SCALE, piece.row);
    float offset = op->parameter[OFFSET] ? number_for_row(op, op->parameter[OFFSET], piece.row) : 0;
    for (int i = 0; i * LANES < piece.count; i++)
        values[i] = from[i] * scale + offset;
}

static void produce_dequantised(const struct op *op, struct piece piece, vf32 *values)
{
    float scale = number_for_row(op, SCALE, piece.row);
    float offset = number_for_row(op, op->parameter[OFFSET], piece.row);
    piece_values(&op->view[SRC], piece, values);
    for (int i = 0; i * LANES < piece.count; i++)
        values[i] = (values[i] - offset) * scale;
}

static void compute_quantised(const struct op *op)
{
    produce_all(op, (struct cast){.saturate = true}, produce_quantised);
}

static void compute_dequantised(const struct op *op)
{
    produce_all(op, (struct cast){0}, produce_dequantised);
}

static bool read_column(struct op *op, int view, int like, struct fault *fault)
{
    if (!require_type(op, view, F32, fault) || !take_column(op, view, like, fault))
        return false;
    op_access(op, view, ACCESS_READ);
    forbid_overlap(op, DST, view, fault);
    return true;
}

/* `lead` is the operand whose valid size counts. */
static bool prepare_affine(struct op *op, int lead, struct fault *fault)
{
    int offset = form_find(op->form, "offset"), other = lead == DST ? SRC : DST;
    op->parameter[OFFSET] = MAX(offset, 0);
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) ||
        !take_part(op, other, op->view[lead].rows, op->view[lead].cols, lead, fault) ||
        !read_column(op, SCALE, lead, fault) ||
        (offset >= 0 && !read_column(op, offset, lead, fault)))
        return false;
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    (op->rules->multi_pass ? forbid_overlap : forbid_overlap_but_in_place)(op, DST, SRC, fault);
    op->flow = flow_by_element;
    return true;
}

/* a2a3 scales src in place, and converts it by way of i32 in tmp and f16 in src. */
static bool prepare_integers(struct op *op, bool has_sign, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    bool stepwise = op->rules->multi_pass;
    if (!require_type(op, SRC, F32, fault) || !require_type(op, DST, has_sign ? I8 : U8, fault) ||
        (form_find(op->form, "tmp") < 0 &&
         !require_set(op, SET_A5, "the forms without tmp", fault)) ||
        !prepare_affine(op, SRC, fault))
        return false;
    op->compute = compute_quantised;
    if (view_is_empty(src))
        return true;
    op_stream(op, UNIT_BROADCAST, SCALE, TMP, 1, (int64_t)src->rows * block_elements(src),
              stepwise ? 2 - has_sign : 0);
    op_stream(op, UNIT_MUL, SRC, SRC, src->rows, src->cols, 1);
    op_stream(op, UNIT_ADD, SRC, SRC, src->rows, src->cols, !has_sign);
    op_stream(op, UNIT_CONVERT, SRC, DST, src->rows, src->cols, stepwise ? 3 : 1);
    if (stepwise && form_find(op->form, "tmp") >= 0) {
        op_access(op, SRC, ACCESS_WRITE | ACCESS_CLOBBER);
        use_scratch(op, TMP, (src->rows - 1) * src->pitch + dtype_bytes(PTO_I32, src->cols), fault);
    }
    return true;
}

/* Forms of one length look alike, and differ by the kind of quantisation. */
enum { SCALED, SCALED_WITH_TMP, SHIFTED, MICROSCALED, SHIFTED_WITH_TMP, MICROSCALED_TO_BOXES };

static int kind_of(const struct op *op)
{
    pto_dtype dtype = op->view[DST].dtype;
    return op->option[GROUP_QUANT] ? op->option[GROUP_QUANT]
           : dtype == PTO_U8       ? PTO_OPTION_QUANT_U8_ASYM
           : dtype == PTO_F8E4M3   ? PTO_OPTION_QUANT_MXFP8
           : dtype == PTO_F4E2M1   ? PTO_OPTION_QUANT_MXFP4
                                   : PTO_OPTION_QUANT_I8_SYM;
}

static bool wrong_form(const struct op *op, const char *operands, struct fault *fault)
{
    return fault_set(fault, FAULT_TYPE, "%s takes the operands %s", option_name(kind_of(op)),
                     operands);
}

static bool prepare_quantise(struct op *op, struct fault *fault)
{
    int kind = kind_of(op), form = op->form->index;
    if (kind == PTO_OPTION_QUANT_MXFP8 || kind == PTO_OPTION_QUANT_MXFP4)
        return form < MICROSCALED
                   ? wrong_form(op, "dst, src, exp, max, scaling", fault)
                   : prepare_microscaling(
                         op, kind == PTO_OPTION_QUANT_MXFP8 ? PTO_F8E4M3 : PTO_F4E2M1, fault);
    if (kind == PTO_OPTION_QUANT_I8_SYM)
        return form > SCALED_WITH_TMP
                   ? wrong_form(op, "dst, src, mult and perhaps tmp, but no offset", fault)
                   : prepare_integers(op, true, fault);
    if (form == SCALED || form == MICROSCALED_TO_BOXES)
        return wrong_form(op, "dst, src, mult, perhaps tmp, and offset", fault);
    op->form =
        &instruction_forms(op->instruction)->form[form == MICROSCALED ? SHIFTED_WITH_TMP : SHIFTED];
    return prepare_integers(op, false, fault);
}

static const struct family quantisers = {.name = "Quantisation", .prepare = prepare_quantise};

INSTRUCTION(
    TQUANT, .family = &quantisers,
    .forms =
        "dst src* mult [quant] | dst src* mult tmp [quant] | dst src* mult offset [quant] | dst "
        "src* exp max scaling [quant] [scale_alg] [axis] [interleave] | dst src* mult tmp offset "
        "[quant] | dst src* exp max scaling exp_zz [quant] [scale_alg] [store_mode]",
    .types = {F32, FLOATS},
    .meaning =
        "dst[i, j] = src[i, j] * mult[i] + offset[i], rounded and saturated to 8 bits; or src "
        "in an MX format, with an exponent for each 32 values.",
    .constraints =
        "dst and src are row-major, and the kind follows dst's type unless an option names it. "
        "From f32, i8 takes no offset and u8 needs one; a NaN gives 0. a2a3 needs tmp, of src's "
        "size, and leaves src undefined. Only a5 has MX: f8e4m3 from any float, and f4e2m1 from "
        "16 bits. Groups run along rows or, with PTO_AXIS_COL, down columns. With "
        "PTO_SCALE_OCP, the default, a group's exponent is that of its greatest size less 8 "
        "(f4e2m1: 2); PTO_SCALE_NV rounds that size over 448 (6) up to a power of two. A NaN "
        "makes it 255. An exp of one row holds the groups packed, as max and scaling always do: "
        "they have src's type, and get each group's greatest size and its multiplier. In 16 "
        "bits both are bf16, cut toward zero, but PTO_SCALE_NV keeps an f16 size. "
        "PTO_INTERLEAVE puts the exponents of two groups of a column side by side. exp_zz gets "
        "exp in boxes of 16 by 2, unless the mode is PTO_STORE_ND.");

/* On a2a3 the scalar unit fetches the two numbers of each row. */
static bool prepare_dequantise(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    if (!require_type(op, DST, F32, fault) || !prepare_affine(op, DST, fault))
        return false;
    bool stepwise = op->borrows_flag = op->rules->multi_pass && !view_is_empty(dst);
    int64_t rows = stepwise ? 1 : dst->rows, times = stepwise ? dst->rows : 1;
    op_stream(op, UNIT_CONVERT, SRC, DST, dst->rows, dst->cols, op->dtype == PTO_I8 ? 2 : 1);
    op_stream(op, UNIT_SCALAR_LOOP, SCALE, NO_VIEW, dst->rows, 2, stepwise);
    op_stream(op, UNIT_ADD, DST, DST, rows, dst->cols, times);
    op_stream(op, UNIT_MUL, DST, DST, rows, dst->cols, times);
    for (int i = 0; i < op->work.count; i++)
        op->work.pass[i].dtype = PTO_F32;
    op->compute = compute_dequantised;
    return true;
}

static const struct family dequantisers = {.name = "Quantisation", .prepare = prepare_dequantise};

INSTRUCTION(
    TDEQUANT, .family = &dequantisers, .forms = "dst src* scale offset",
    .types = {I8 | I16, I8 | I16}, .meaning = "dst[i, j] = (src[i, j] - offset[i]) * scale[i].",
    .constraints =
        "dst and src are row-major, and all but src are f32. a2a3 borrows flag 0 between V and S.");
