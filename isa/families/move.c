/* From one on-chip buffer to another: whole tiles, windows of a source and windows of a result. */
#include "isa/fixpipe.h"
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/image.h"
#include "isa/instruction.h"
#include "isa/require.h"
#include "isa/route.h"
#include "isa/simd/convert.h"
#include "isa/simd/copy.h"
#include "isa/simd/fixpipe.h"

#include <inttypes.h>

enum { DST, SRC, TMP };

enum motion { MOVE = 1, EXTRACT = 2, INSERT = 4, ANY_MOTION = MOVE | EXTRACT | INSERT };

#define IN(layout) (1U << PTO_##layout)
/* As the layouts of a destination: whichever the source has. */
enum { AS_SOURCE = 1U << PTO_DEFAULT_LAYOUT, AS_DEVICE_WANTS = 1U << PTO_LAYOUT_COUNT };

struct route {
    pto_buffer from, to;
    pto_pipe pipe;
    enum unit unit;
    unsigned from_layouts;
    struct {
        unsigned motions;
        uint32_t types;
        unsigned to_layouts;
    } on[SET_COUNT];
};

enum {
    A2A3_FEED = FLOATS | I8,
    A5_FEED = FLOATS | INTS | FLOAT8S | FLOAT4S,
    PLAIN = IN(ND) | IN(DN),
    ANY_LAYOUT = PLAIN | IN(NZ) | IN(ZN) | IN(ZZ) | IN(NN)
};

/* clang-format off */
static const struct route routes[] = {
    {PTO_MAT, PTO_LEFT, PIPE_MTE1, UNIT_MAT_TO_LEFT, IN(NZ) | IN(ZN),
     {{MOVE | EXTRACT, A2A3_FEED, AS_DEVICE_WANTS}, {MOVE | EXTRACT, A5_FEED, AS_DEVICE_WANTS}}},
    {PTO_MAT, PTO_RIGHT, PIPE_MTE1, UNIT_MAT_TO_RIGHT, IN(NZ) | IN(ZN),
     {{MOVE | EXTRACT, A2A3_FEED, IN(ZN)}, {MOVE | EXTRACT, A5_FEED, IN(ZN)}}},
    {PTO_MAT, PTO_LEFT_SCALE, PIPE_MTE1, UNIT_MAT_TO_SCALE, IN(ZZ),
     {[SET_A5] = {MOVE | EXTRACT, F8E8M0, IN(ZZ)}}},
    {PTO_MAT, PTO_RIGHT_SCALE, PIPE_MTE1, UNIT_MAT_TO_SCALE, IN(NN),
     {[SET_A5] = {MOVE | EXTRACT, F8E8M0, IN(NN)}}},
    {PTO_MAT, PTO_BIAS, PIPE_MTE1, UNIT_MAT_TO_BIAS, IN(ND),
     {{MOVE, F32 | F16 | I32, IN(ND)}, {MOVE, FLOATS | I32, IN(ND)}}},
    {PTO_MAT, PTO_SCALING, PIPE_FIX, UNIT_MAT_TO_SCALING, IN(ND),
     {{MOVE, INT64S, IN(ND)}, {MOVE, INT64S, IN(ND)}}},
    {PTO_VEC, PTO_VEC, PIPE_V, UNIT_COPY, ANY_LAYOUT,
     {{ANY_MOTION, ANY_TYPE, AS_SOURCE}, {ANY_MOTION, ANY_TYPE, AS_SOURCE}}},
    {PTO_VEC, PTO_MAT, PIPE_MTE3, UNIT_VEC_TO_MAT, ANY_LAYOUT,
     {[SET_A5] = {ANY_MOTION, ANY_TYPE, AS_SOURCE}}},
    {PTO_ACC, PTO_MAT, PIPE_FIX, UNIT_ACC_TO_MAT, IN(NZ),
     {{ANY_MOTION, F32 | I32, IN(NZ)}, {ANY_MOTION, F32 | I32, PLAIN | IN(NZ)}}},
    {PTO_ACC, PTO_VEC, PIPE_FIX, UNIT_ACC_TO_VEC, IN(NZ),
     {[SET_A5] = {ANY_MOTION, F32 | I32, PLAIN | IN(NZ)}}},
};
/* clang-format on */

static enum motion motion_of(const struct op *op)
{
    return *(const enum motion *)op->detail;
}

static void move(const struct op *op)
{
    copy_view(&op->view[DST], &op->view[SRC]);
}

static void widen_row(const struct op *op)
{
    const struct view *src = &op->view[SRC];
    convert_to_f32((float *)op->view[DST].data, src->data, src->dtype, src->cols);
}

static const struct route *find_route(const struct op *op, struct fault *fault)
{
    pto_buffer from = space_buffer(op->view[SRC].space), to = space_buffer(op->view[DST].space);
    g_autoptr(GString) reached = g_string_new(NULL);
    bool a5_has_it = false;
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        bool is_open = route->from == from && route->on[op->rules->set].motions & motion_of(op);
        if (is_open && route->to == to)
            return route;
        if (is_open)
            g_string_append_printf(reached, " %s", buffer_name(route->to));
        a5_has_it |=
            route->from == from && route->to == to && route->on[SET_A5].motions & motion_of(op);
    }
    fault_set(fault, FAULT_TYPE, "%s has no such route from a %s tile to a %s tile%s",
              op->rules->device_name, buffer_name(from), buffer_name(to),
              a5_has_it ? "; a5 has" : "");
    if (reached->len)
        fault_mend(fault, "from %s this instruction reaches:%s", buffer_name(from), reached->str);
    return NULL;
}

static bool require_layouts(const struct op *op, int view, unsigned layouts, struct fault *fault)
{
    if (layouts >> op->view[view].layout & 1)
        return true;
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (; layouts; layouts &= layouts - 1)
        g_string_append_printf(wanted, "%s%s", wanted->len ? " or " : "",
                               layout_name((pto_layout)__builtin_ctz(layouts)));
    return fault_set(fault, FAULT_SHAPE, "%s is %s; on this route it must be %s",
                     op_operand_name(op, view), layout_name(op->view[view].layout), wanted->str);
}

static bool check_layouts(const struct op *op, const struct route *route, struct fault *fault)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    unsigned from = route->from_layouts, to = route->on[op->rules->set].to_layouts;
    if (route->from == PTO_MAT && src->capacity_rows == 1)
        from |= IN(ND);
    if (to == AS_DEVICE_WANTS)
        to = 1U << op->rules->left_layout | (dst->capacity_rows == 1 ? IN(ND) : 0);
    if (to == AS_SOURCE)
        to = 1U << src->layout;
    if (route->pipe == PIPE_V && op->rules->set == SET_A5 && motion_of(op) == MOVE &&
        src->layout == PTO_ND)
        to |= IN(NZ) | IN(ZN);
    if (route->unit == UNIT_VEC_TO_MAT && motion_of(op) == INSERT && src->layout == PTO_ND)
        to |= IN(NZ);
    return require_layouts(op, SRC, from, fault) && require_layouts(op, DST, to, fault);
}

static bool check_types(const struct op *op, const struct route *route, struct fault *fault)
{
    if (!require_type(op, SRC, route->on[op->rules->set].types, fault))
        return false;
    if (route->to == PTO_BIAS)
        return require_type(op, DST, op->view[SRC].dtype == PTO_I32 ? I32 : F32, fault);
    if (route->pipe == PIPE_V && motion_of(op) == MOVE)
        return require_same_size(op, DST, SRC, fault);
    return route->from == PTO_ACC || require_same_type(op, DST, SRC, fault);
}

static bool check_options(const struct op *op, const struct route *route, struct fault *fault)
{
    if (route->from != PTO_ACC && (form_find(op->form, "acc") >= 0))
        return require_buffer(op, SRC, PTO_ACC, fault);
    return (route->from == PTO_ACC || (forbid_option(op, GROUP_PHASE, "a PTO_ACC source", fault) &&
                                       forbid_option(op, GROUP_RELU, "a PTO_ACC source", fault))) &&
           (route->unit == UNIT_ACC_TO_VEC ||
            forbid_option(op, GROUP_ACC_TO_VEC, "the route from PTO_ACC to PTO_VEC", fault)) &&
           (route->unit == UNIT_VEC_TO_MAT ||
            forbid_option(op, GROUP_PIECES, "the route from PTO_VEC to PTO_MAT", fault));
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

struct window {
    int64_t row, col;
    int32_t rows, cols;
};

/* How finely a route can place a window. */
enum grain { ON_BOXES, ON_BLOCKS, ON_ELEMENTS };

static bool check_corner(const struct op *op, int view, struct window window, enum grain grain,
                         struct fault *fault)
{
    const struct view *whole = &op->view[view];
    int32_t along = grain == ON_ELEMENTS ? MAX(8 / dtype_bits(whole->dtype), 1)
                                         : BLOCK_BYTES * 8 / dtype_bits(whole->dtype);
    int32_t row_unit = whole->box_rows, col_unit = whole->box_cols;
    if (!layout_is_fractal(whole->layout))
        *(whole->layout == PTO_ND ? &col_unit : &row_unit) = along;
    else if (grain != ON_BOXES && (whole->layout == PTO_NZ || whole->layout == PTO_ZN))
        *(whole->layout == PTO_NZ ? &row_unit : &col_unit) = 1;
    return (window.row % row_unit == 0 && window.col % col_unit == 0) ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "the window starts at (%" PRId64 ", %" PRId64 ") of %s; on this route its row "
                     "must be a multiple of %d and its column of %d",
                     window.row, window.col, op_operand_name(op, view), row_unit, col_unit);
}

static bool cut_window(const struct op *op, int view, struct window window, enum grain grain,
                       struct view *cut, struct fault *fault)
{
    if (!require_room(op, view, window.row, window.col, window.rows, window.cols, fault) ||
        !check_corner(op, view, window, grain, fault))
        return false;
    *cut = view_window(&op->view[view], (int32_t)window.row, (int32_t)window.col, window.rows,
                       window.cols);
    return true;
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

/* The size of what moves, and its corner in the tile that is cut. */
static struct window window_of(const struct op *op, const struct route *route)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    if (motion_of(op) == MOVE && route->pipe == PIPE_V)
        return (struct window){0, 0, MIN(dst->rows, src->rows), MIN(dst->cols, src->cols)};
    if (motion_of(op) == MOVE && route->from != PTO_ACC)
        return (struct window){0, 0, MAX(dst->rows, src->rows), MAX(dst->cols, src->cols)};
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
    if (!require_layouts(op, DST, IN(ND) | IN(NZ), fault))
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
    return cut_window(op, SRC, from, grain, &op->view[SRC], fault) &&
           cut_window(op, DST, to, grain, &op->view[DST], fault);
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

/* The vector unit works upwards, so elements may move down within one tile. */
static void declare_vector_copy(struct op *op, int dst, int src, struct fault *fault)
{
    const struct view *to = &op->view[dst], *from = &op->view[src];
    op_add_pass(op, (struct pass){UNIT_COPY, to->dtype, 1U << src, 1U << dst, to->rows, to->cols});
    bool alike = to->layout == from->layout && to->pitch == from->pitch;
    if (!alike || to->address > from->address ||
        (to->address < from->address && layout_is_fractal(to->layout)))
        forbid_overlap(op, dst, src, fault);
}

static void declare_copy(struct op *op)
{
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    op->compute = move;
    op->flow = flow_by_moving;
}

/* TMOV(dst, src, tmp) */
static bool prepare_scale_relayout(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST], *src = &op->view[SRC];
    if (!require_set(op, SET_A5, "the form with tmp", fault) || !require_all_in_vec(op, fault) ||
        !require_type(op, DST, F8E8M0, fault) || !require_same_size(op, SRC, DST, fault) ||
        !require_layout(op, DST, PTO_ZZ, fault) || !require_layout(op, SRC, PTO_ND, fault))
        return false;
    bool groups_in_columns = op_has(op, GROUP_AXIS, PTO_OPTION_AXIS_COL);
    if (groups_in_columns)
        *src = view_transposed(src);
    if (view_is_empty(src))
        return true;
    if (!cut_window(op, DST, (struct window){0, 0, src->rows, src->cols}, ON_BOXES, dst, fault))
        return false;
    declare_copy(op);
    declare_vector_copy(op, DST, SRC, fault);
    if (!groups_in_columns)
        use_scratch(op, TMP, (int64_t)view_capacity_region(&op->view[TMP]).run_bytes, fault);
    return true;
}

/* TEXTRACT(dst0, dst1, src, row0, col0, row1, col1) */
enum { PAIR_SRC = 2, PAIR_CORNERS };

static struct window paired_window(const struct op *op, int dst)
{
    const struct number *corner = &op->number[PAIR_CORNERS + 2 * dst];
    return (struct window){corner[0].integer, corner[1].integer, op->view[dst].rows,
                           op->view[dst].cols};
}

static void extract_pair(const struct op *op)
{
    for (int dst = 0; dst < PAIR_SRC; dst++) {
        struct window window = paired_window(op, dst);
        if (view_is_empty(&op->view[dst]))
            continue;
        struct view from = view_window(&op->view[PAIR_SRC], (int32_t)window.row,
                                       (int32_t)window.col, window.rows, window.cols);
        copy_view(&op->view[dst], &from);
    }
}

static bool prepare_pair(struct op *op, struct fault *fault)
{
    if (!require_all_in_vec(op, fault) || !require_layout(op, PAIR_SRC, PTO_ND, fault))
        return false;
    bool widens = false;
    for (int dst = 0; dst < PAIR_SRC; dst++) {
        struct window window = paired_window(op, dst);
        struct view from;
        if (!require_layout(op, dst, PTO_NZ, fault) || !require_same_type(op, dst, PAIR_SRC, fault))
            return false;
        if (view_is_empty(&op->view[dst]))
            continue;
        if (!cut_window(op, PAIR_SRC, window, ON_ELEMENTS, &from, fault))
            return false;
        op_access_region(op, PAIR_SRC, view_region(&from), ACCESS_READ);
        op_access(op, dst, ACCESS_WRITE);
        declare_vector_copy(op, dst, PAIR_SRC, fault);
        bool is_aligned = from.address % BLOCK_BYTES == 0;
        if (!is_aligned && op->rules->set == SET_A2A3)
            op->work.pass[op->work.count - 1].unit = UNIT_SCALAR_LOOP;
        widens |= is_aligned && dtype_bits(op->dtype) == 8 && window.cols % 2;
    }
    if (widens && op->rules->hidden_scratch_bytes)
        use_scratch(op, op_add_hidden_scratch(op), op->rules->hidden_scratch_bytes, fault);
    op->compute = extract_pair;
    op->flow = flow_by_moving;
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
    const struct route *route = find_route(op, fault);
    if (!route || !check_types(op, route, fault) || !check_layouts(op, route, fault) ||
        !check_options(op, route, fault))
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
        "buffers "
        "on MTE1; PTO_MAT to PTO_SCALING, and PTO_ACC to PTO_MAT or (a5) PTO_VEC, on FIX; PTO_VEC "
        "to "
        "PTO_VEC on V, and to PTO_MAT (a5) on MTE3. Only the fixpipe and the bias route change the "
        "type. A window lies in its tile's capacity, and starts a box or a 32-byte block."};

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
        "PTO_NZ or PTO_ZN there and, with tmp, f8e8m0 scales into PTO_ZZ (PTO_AXIS_COL "
        "transposes them). From PTO_ACC it moves src's valid region, and elsewhere the "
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
INSTRUCTION(TEXTRACT_FP, MOTION(EXTRACT), BY_COLUMN,
            .forms = "dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
            .meaning = "TEXTRACT from an accumulator, with dst's column j quantised by fp[0, j].");
INSTRUCTION(TINSERT, MOTION(INSERT), .types = {FLOATS | INTS, FLOATS | I8 | I32 | A5_SMALL},
            .pipes = ON(V) | ON(MTE3) | ON(FIX),
            .forms = "dst src* row:int col:int [pieces]" FIXPIPE_OPTIONS
                     " | dst acc* quant_word:value row:int col:int" FIXPIPE_OPTIONS
                     " | dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
            .meaning = "dst[row + i, col + j] = src[i, j], over src's valid region.");
INSTRUCTION(TINSERT_FP, MOTION(INSERT), BY_COLUMN,
            .forms = "dst acc* fp row:int col:int" FIXPIPE_OPTIONS,
            .meaning = "TINSERT from an accumulator, with its column j quantised by fp[0, j].");
