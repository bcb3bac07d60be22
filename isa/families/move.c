/* From one on-chip buffer to another: whole tiles, windows of a source and windows of a result. */
#include "isa/fixpipe.h"
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/image.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/route.h"
#include "isa/simd/convert.h"
#include "isa/simd/fixpipe.h"
#include "isa/simd/tile_copy.h"

#include <inttypes.h>

enum { DST, SRC };

static void widen_row(const struct op *op)
{
    const struct view *src = &op->view[SRC];
    convert_to_f32((float *)op->view[DST].data, src->data, src->dtype, src->cols);
}

/* The bias and scaling buffers are filled in bursts of 64 and 128 bytes. */
static bool check_table_row(const struct op *op, const struct route *route, struct fault *fault)
{
    if (route->to != PTO_BIAS && route->to != PTO_SCALING)
        return true;
    int view = op->rules->set == SET_A5 ? DST : SRC;
    int64_t unit = route->to == PTO_BIAS ? 64 : 128;
    if (op->view[SRC].rows != 1)
        return fault_set(fault, FAULT_SHAPE, "src has %d rows; %s takes one", op->view[SRC].rows,
                         space_name((enum space)route->to));
    return op->view[view].pitch % unit == 0 ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "a row of %s takes %" PRId64
                     " bytes; for %s it must be a multiple of %" PRId64,
                     op_operand_name(op, view), op->view[view].pitch,
                     space_name((enum space)route->to), unit);
}

static enum grain grain_of(const struct op *op, const struct route *route, struct window window)
{
    if (route->pipe != PIPE_V)
        return route->from == PTO_MAT ? ON_BOXES : ON_BLOCKS;
    /* The scalar unit moves a lone element. */
    return op->rules->set == SET_A5 || (window.rows == 1 && window.cols == 1) ? ON_ELEMENTS
                                                                              : ON_BOXES;
}

static bool splits_rows(const struct op *op)
{
    return op_has(op, GROUP_ACC_TO_VEC, PTO_OPTION_TO_BOTH_BY_ROWS);
}

static bool splits(const struct op *op)
{
    return splits_rows(op) || op_has(op, GROUP_ACC_TO_VEC, PTO_OPTION_TO_BOTH_BY_COLS);
}

/* TMOV drains an accumulator to PTO_NZ in whole strips of boxes, valid or not. */
static struct window whole_strips(const struct op *op)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    bool halves_cols = splits(op) && !splits_rows(op);
    int32_t unit = splits(op) ? BOX_SIDE << halves_cols : dst->box_cols;
    int32_t rows = MIN(src->capacity_rows, dst->capacity_rows << splits_rows(op));
    int32_t cols = MIN(src->cols + (-src->cols & (unit - 1)), src->capacity_cols);
    if (form_find(op->form, "fp") >= 0)
        cols = MIN(cols, op->view[FIX_WORDS].capacity_cols);
    return (struct window){0, 0, MAX(rows, src->rows), MAX(cols, src->cols)};
}

/* The size of what moves, and its corner in the tile that is cut. */
static struct window window_of(const struct op *op, const struct route *route)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    if (motion_of(op) == MOVE && route->pipe == PIPE_V)
        return (struct window){0, 0, MIN(dst->rows, src->rows), MIN(dst->cols, src->cols)};
    if (motion_of(op) == MOVE && route->from != PTO_ACC)
        return (struct window){0, 0, MAX(dst->rows, src->rows), MAX(dst->cols, src->cols)};
    if (motion_of(op) == MOVE && dst->layout == PTO_NZ)
        return whole_strips(op);
    const struct view *sized = motion_of(op) == EXTRACT && !splits(op) ? dst : src;
    struct window window = {0, 0, sized->rows, sized->cols};
    if (motion_of(op) != MOVE) {
        window.row = op->number[op->form->count - 2].integer;
        window.col = op->number[op->form->count - 1].integer;
    }
    return window;
}

static bool check_split(const struct op *op, struct window window, struct fault *fault)
{
    const char *name = option_name(op->option[GROUP_ACC_TO_VEC]);
    if (form_find(op->form, "acc") >= 0)
        return fault_set(fault, FAULT_TYPE, "%s cannot quantise", name);
    if (!require_layouts(op, DST, LAYOUT(ND) | LAYOUT(NZ), fault))
        return false;
    return splits_rows(op) || window.cols % (2 * BOX_SIDE) == 0 ||
           fault_set(fault, FAULT_SHAPE, "src has %d columns; %s needs a multiple of %d",
                     window.cols, name, 2 * BOX_SIDE);
}

/* Leaves both views cut to what moves; a split's destination is cut to the first half. */
static bool cut_views(struct op *op, const struct route *route, struct fault *fault)
{
    struct window from = window_of(op, route), to = from;
    enum grain grain = grain_of(op, route, from);
    if (motion_of(op) == INSERT)
        from.row = from.col = 0;
    else
        to.row = to.col = 0;
    if (splits(op) && !check_split(op, from, fault))
        return false;
    if (splits(op))
        *(splits_rows(op) ? &to.rows : &to.cols) -= (splits_rows(op) ? from.rows : from.cols) / 2;
    /* The quant words go with the accumulator's columns. */
    struct window words = {0, from.col, 1, from.cols};
    return cut_window(op, SRC, from, grain, &op->view[SRC], fault) &&
           cut_window(op, DST, to, grain, &op->view[DST], fault) &&
           (form_find(op->form, "fp") < 0 ||
            cut_window(op, FIX_WORDS, words, ON_ELEMENTS, &op->view[FIX_WORDS], fault));
}

static bool prepare_from_accumulator(struct op *op, const struct route *route, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    op->crosses_cores = route->to == PTO_VEC;
    if (op->crosses_cores)
        dst->space =
            op_has(op, GROUP_ACC_TO_VEC, PTO_OPTION_TO_VEC1) ? SPACE_SECOND_VEC : SPACE_VEC;
    if (!fixpipe_prepare(op, fault))
        return false;
    op_access(op, DST, ACCESS_WRITE);
    if (splits(op)) {
        int index = op->view_count++;
        struct view *second = &op->view[index];
        op->parameter[FIX_SECOND_VIEW] = index;
        op->parameter[FIX_SECOND_ROW] = splits_rows(op) ? dst->rows : 0;
        op->parameter[FIX_SECOND_COL] = splits_rows(op) ? 0 : dst->cols;
        *second = *dst;
        second->space = SPACE_SECOND_VEC;
        second->rows = op->view[SRC].rows - (int32_t)op->parameter[FIX_SECOND_ROW];
        op_access(op, index, ACCESS_WRITE);
    }
    op->compute = fixpipe_compute;
    op->flow = fixpipe_flow;
    return true;
}

static bool prepare_move(struct op *op, struct fault *fault)
{
    if (form_find(op->form, "tmp") >= 0)
        return prepare_scale_relayout(op, fault);
    if (form_find(op->form, "dst1") >= 0)
        return prepare_pair(op, fault);
    if (op->form->operand[SRC].role == ROLE_IMAGE && !view_filters_as_matrix(op, SRC, fault))
        return false;

    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    const struct route *route = route_of(op, fault);
    if (!route)
        return false;
    op->pipe = route->pipe;
    if ((motion_of(op) != INSERT && view_is_empty(dst)) ||
        (motion_of(op) != EXTRACT && view_is_empty(src)))
        return true;
    if (!cut_views(op, route, fault) || !check_table_row(op, route, fault))
        return false;
    if (route->from == PTO_ACC)
        return prepare_from_accumulator(op, route, fault);

    declare_copy(op);
    op->crosses_cores = route->unit == UNIT_VEC_TO_MAT;
    if (dtype_bits(dst->dtype) != dtype_bits(src->dtype)) {
        op->compute = widen_row;
        op->flow = flow_by_element;
    }
    bool turns = route->to == PTO_RIGHT && src->layout != PTO_ZN;
    if (route->pipe == PIPE_V)
        declare_vector_copy(op, DST, SRC, fault);
    else
        op_add_pass(op, (struct pass){turns ? UNIT_MAT_TO_RIGHT_TRANSPOSED : route->unit,
                                      dst->dtype, .rows = dst->rows, .cols = dst->cols});
    return true;
}

/* TMOV's forms with fp and with tmp both take three tiles. */
static const struct form *choose_form(const struct form *form, void *const *operands)
{
    bool may_have_tmp = form->index == 2 && form->count == 3;
    return may_have_tmp && ((const pto_tile *)operands[SRC])->where == PTO_VEC ? form + 1 : form;
}

static const struct family moves = {
    .name = "Moves between buffers",
    .prepare = prepare_move,
    .choose_form = choose_form,
    .constraints =
        "The route decides the pipe: PTO_MAT to PTO_LEFT, PTO_RIGHT, PTO_BIAS and the scale "
        "buffers on MTE1; PTO_MAT to PTO_SCALING, and PTO_ACC to PTO_MAT or (a5) PTO_VEC, on "
        "FIX; PTO_VEC to PTO_VEC on V, and to PTO_MAT (a5) on MTE3. Only the fixpipe and the "
        "bias route change the type. A window lies in its tile's capacity, and starts a box or "
        "a 32-byte block."};

#define MOTION(which) \
    .family = &moves, .detail = &(const enum motion) \
    { \
        which \
    }
#define BY_COLUMN .types = {F32 | I32, F32 | I32}, .pipes = ON(FIX)
#define FIXPIPE_OPTIONS " [phase] [acc_to_vec] [relu]"

enum { A5_SMALL = FLOAT8S | F8E8M0 | FLOAT4S };

INSTRUCTION(
    TMOV, MOTION(MOVE), .types = {FLOATS | INTS | INT64S, FLOATS | INTS | INT64S | A5_SMALL},
    .pipes = ON(V) | ON(MTE1) | ON(MTE3) | ON(FIX),
    .forms = "dst src*" FIXPIPE_OPTIONS " | dst acc* quant_word:value" FIXPIPE_OPTIONS
             " | dst acc* fp" FIXPIPE_OPTIONS " | dst src* tmp [axis]",
    .meaning = "dst = src.",
    .constraints =
        "Within the tile buffer it moves what is valid in both; a5 can turn PTO_ND into "
        "PTO_NZ or PTO_ZN there and, with tmp, f8e8m0 scales into PTO_ZZ: they lie packed in src, "
        "or with PTO_AXIS_COL are its transpose. From PTO_ACC it moves src's valid region (to "
        "PTO_NZ: all rows, and whole boxes), and elsewhere the "
        "larger of the two. A bias row is a multiple of 64 bytes, and a scaling row of 128.");
INSTRUCTION(TMOV_FP, MOTION(MOVE), BY_COLUMN, .forms = "dst acc* fp" FIXPIPE_OPTIONS,
            .meaning = "TMOV from an accumulator, with column j quantised by the word fp[0, j].");
INSTRUCTION(TEXTRACT, MOTION(EXTRACT), .types = {FLOATS | INTS, FLOATS | INTS | A5_SMALL},
            .pipes = ON(V) | ON(MTE1) | ON(MTE3) | ON(FIX),
            .forms = "dst src* row:int col:int" FIXPIPE_OPTIONS
                     " | dst acc* quant_word:value row:int col:int" FIXPIPE_OPTIONS
                     " | dst acc* fp row:int col:int" FIXPIPE_OPTIONS
                     " | dst0 dst1 src* row0:int col0:int row1:int col1:int"
                     " | dst src*:image row:int col:int",
            .meaning = "dst[i, j] = src[row + i, col + j], over dst's valid region.",
            .constraints =
                "The form with two results cuts PTO_NZ tiles from a PTO_ND one, at any "
                "corner. An image of filters is a matrix with a column for each filter.");
INSTRUCTION(
    TEXTRACT_FP, MOTION(EXTRACT), BY_COLUMN, .forms = "dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
    .meaning = "TEXTRACT from an accumulator, with dst's column j quantised by fp[0, col + j].");
INSTRUCTION(TINSERT, MOTION(INSERT), .types = {FLOATS | INTS, FLOATS | I8 | I32 | A5_SMALL},
            .pipes = ON(V) | ON(MTE3) | ON(FIX),
            .forms = "dst src* row:int col:int [pieces]" FIXPIPE_OPTIONS
                     " | dst acc* quant_word:value row:int col:int" FIXPIPE_OPTIONS
                     " | dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
            .meaning = "dst[row + i, col + j] = src[i, j], over src's valid region.");
INSTRUCTION(TINSERT_FP, MOTION(INSERT), BY_COLUMN,
            .forms = "dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
            .meaning = "TINSERT from an accumulator, with its column j quantised by fp[0, j].");
