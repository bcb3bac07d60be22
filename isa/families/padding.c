/* Filling what lies outside a valid region. */
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/copy.h"

enum { DST, SRC };
enum { PAD_BITS }; /* in op->parameter */

static bool is_in_place(const struct op *op)
{
    return op->view[DST].address == op->view[SRC].address &&
           op->view[DST].pitch == op->view[SRC].pitch;
}

static void fill_with(const struct op *op, uint64_t bits)
{
    const struct view *dst = &op->view[DST];
    if (!is_in_place(op))
        copy_view(dst, &op->view[SRC]);
    fill_view(dst, 0, dst->cols, dst->rows, dst->capacity_cols - dst->cols, bits);
    fill_view(dst, dst->rows, 0, dst->capacity_rows - dst->rows, dst->capacity_cols, bits);
}

static void fill(const struct op *op)
{
    fill_with(op, (uint64_t)op->parameter[PAD_BITS]);
}

static void fill_marks(const struct op *op, const struct op *marks)
{
    (void)op;
    fill_with(marks, 0);
}

/* Either inside one strip of boxes, or from the start of one. */
static void declare_padding(struct op *op, int32_t row, int32_t col, int32_t rows, int32_t cols)
{
    struct view part = view_window(&op->view[DST], row, col, rows, cols);
    struct region region = view_region(&part);
    if (col % part.box_cols)
        region = region_make(part.address, (uint64_t)dtype_bytes(part.dtype, cols), (uint64_t)rows,
                             BLOCK_BYTES);
    op_access_region(op, DST, region, ACCESS_WRITE);
}

static void declare_accesses(struct op *op)
{
    const struct view *dst = &op->view[DST];
    if (!is_in_place(op)) {
        op_access(op, SRC, ACCESS_READ);
        op_access_part(op, DST, dst->capacity_rows, dst->capacity_cols, ACCESS_WRITE);
        return;
    }
    int32_t rest_of_box = -dst->cols & (dst->box_cols - 1), next_box = dst->cols + rest_of_box;
    declare_padding(op, 0, dst->cols, dst->rows, rest_of_box);
    declare_padding(op, 0, next_box, dst->rows, dst->capacity_cols - next_box);
    declare_padding(op, dst->rows, 0, dst->capacity_rows - dst->rows, dst->capacity_cols);
}

static void declare_work(struct op *op, enum unit fill_unit)
{
    const struct view *dst = &op->view[DST];
    struct pass passes[] = {
        {UNIT_COPY, dst->dtype, 1U << SRC, 1U << DST, is_in_place(op) ? 0 : dst->rows, dst->cols},
        {fill_unit, dst->dtype, 0, 1U << DST, dst->rows, dst->capacity_cols - dst->cols},
        {fill_unit, dst->dtype, 0, 1U << DST, dst->capacity_rows - dst->rows, dst->capacity_cols}};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (passes[i].rows && passes[i].cols)
            op_add_pass(op, passes[i]);
}

static bool require_in_place(const struct op *op, const char *what, struct fault *fault)
{
    return is_in_place(op) ||
           fault_set(fault, FAULT_ALIAS, "dst and src are different bytes, and %s works in place",
                     what) ||
           fault_mend(fault, "pass one tile as both");
}

static bool check_mat(struct op *op, struct fault *fault)
{
    pto_pad pad = op->view[DST].pad;
    op->pipe = PIPE_MTE2;
    if (pad != PTO_PAD_NONE && pad != PTO_PAD_ZERO)
        return fault_set(fault, FAULT_TYPE,
                         "dst has a pad other than PTO_PAD_ZERO, and a PTO_MAT tile can only be "
                         "filled with zeros");
    return require_buffer(op, SRC, PTO_MAT, fault) && require_layout(op, DST, PTO_NZ, fault) &&
           require_layout(op, SRC, PTO_NZ, fault) &&
           require_in_place(op, "the PTO_MAT form", fault);
}

static bool check_vec(const struct op *op, enum pto_option_code mode, struct fault *fault)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    if (!require_all_in_vec(op, fault) || !require_type(op, DST, FLOATS | INTS, fault) ||
        !forbid_option(op, GROUP_FILL_WITH, "PTO_MAT tiles", fault) ||
        !require_layout(op, DST, dst->layout == PTO_DN ? PTO_DN : PTO_ND, fault) ||
        !require_layout(op, SRC, dst->layout, fault))
        return false;
    if (dst->pad == PTO_PAD_NONE)
        return fault_set(fault, FAULT_TYPE, "dst has no pad") ||
               fault_mend(fault, "make it with .pad = PTO_PAD_ZERO, PTO_PAD_MIN or PTO_PAD_MAX");
    if (mode == PTO_OPTION_FILL_EXPAND)
        return require_room(op, DST, 0, 0, src->capacity_rows, src->capacity_cols, fault);
    if (dst->capacity_rows != src->capacity_rows || dst->capacity_cols != src->capacity_cols)
        return fault_set(fault, FAULT_SHAPE,
                         "dst has room for %dx%d and src for %dx%d; they must be the same",
                         dst->capacity_rows, dst->capacity_cols, src->capacity_rows,
                         src->capacity_cols) ||
               fault_mend(fault, "TFILLPAD_EXPAND fills a larger tile");
    return mode != PTO_OPTION_FILL_INPLACE || require_in_place(op, "this mode", fault);
}

static bool prepare_fill(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST], *src = &op->view[SRC];
    enum pto_option_code mode =
        op->detail ? *(const enum pto_option_code *)op->detail : op->option[GROUP_FILL];
    bool in_mat = dst->space == (enum space)PTO_MAT && !op->detail;
    if (!require_same_size(op, DST, SRC, fault) ||
        !(in_mat ? check_mat(op, fault) : check_vec(op, mode, fault)))
        return false;

    dst->rows = src->rows;
    dst->cols = src->cols;
    if (dst->layout == PTO_DN) {
        *dst = view_transposed(dst);
        *src = view_transposed(src);
    }
    op->parameter[PAD_BITS] = (int64_t)pad_bits(dst);
    declare_accesses(op);
    declare_work(op, in_mat ? UNIT_MAT_FILL : UNIT_FILL);
    if (!is_in_place(op))
        forbid_overlap(op, DST, SRC, fault);
    op->compute = fill;
    op->flow = fill_marks;
    return true;
}

static const struct family padding = {
    .name = "Padding",
    .prepare = prepare_fill,
    .constraints = "Both are PTO_VEC tiles of one plain layout, and dst has a pad. All of dst's "
                   "capacity is filled, whatever its valid region."};

#define PADDING(more_on_a5) \
    .family = &padding, .types = {FLOATS | INTS, FLOATS | INTS | (more_on_a5)}

INSTRUCTION(TFILLPAD, PADDING(FLOAT8S | FLOAT4S), .pipes = ON(V) | ON(MTE2),
            .forms = "dst src [fill] [fill_with]",
            .meaning = "dst = src inside src's valid region, and dst's pad outside it.",
            .constraints = "The tiles have one capacity, unless PTO_FILL_EXPAND is given. One "
                           "PTO_NZ tile in PTO_MAT, passed as both, is filled with zeros on MTE2; "
                           "only it may hold 8-bit and 4-bit floats.");
INSTRUCTION(TFILLPAD_INPLACE, PADDING(0), .forms = "dst src",
            .detail = &(const enum pto_option_code){PTO_OPTION_FILL_INPLACE},
            .meaning = "TFILLPAD where dst and src are the same bytes: only the pad is written.");
INSTRUCTION(TFILLPAD_EXPAND, PADDING(0), .forms = "dst src",
            .detail = &(const enum pto_option_code){PTO_OPTION_FILL_EXPAND},
            .meaning = "TFILLPAD into a tile with more room than src.");
