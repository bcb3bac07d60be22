#include "isa/simd/microscaling.h"

#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/float_codes.h"
#include "isa/simd/produce.h"

#include <math.h>

enum { DST, SRC, EXP, MAXIMA, SCALING, EXP_ZZ };
enum { FORMAT };
enum { GROUP = 32, GROUP_VECTORS = GROUP / LANES, PIECE_VECTORS = PIECE / LANES };

static bool groups_go_down(const struct op *op)
{
    return op_has(op, GROUP_AXIS, PTO_OPTION_AXIS_COL);
}

static bool interleaves(const struct op *op)
{
    return op_has(op, GROUP_INTERLEAVE, PTO_OPTION_INTERLEAVE);
}

static bool writes_boxes(const struct op *op)
{
    return op->form->count > EXP_ZZ && !op_has(op, GROUP_STORE_MODE, PTO_OPTION_STORE_ND);
}

/* The f8e8m0 codes for groups with these greatest sizes. */
ALWAYS_INLINE vi32 shared_exponents(const struct op *op, vi32 sizes)
{
    bool wide = op->parameter[FORMAT] == PTO_F8E4M3;
    vi32 codes = larger_lanes((sizes >> F32_FRACTION_BITS) - (wide ? 8 : 2), lanes_of(0));
    if (op_has(op, GROUP_SCALE_ALG, PTO_OPTION_SCALE_NV))
        codes =
            encode_f8e8m0((vf32)sizes * (wide ? 1.0F / 448 : 1.0F / 6), (struct cast){ROUND_CEIL});
    return SELECT(sizes > F32_INFINITY, lanes_of(0xff), codes);
}

/* Where a group's exponent goes; the group is named by its place in max. */
static uint8_t *exponent_at(const struct op *op, int32_t row, int32_t col)
{
    if (interleaves(op))
        return (uint8_t *)view_row(&op->view[EXP], row / 2) + 2 * col + row % 2;
    return (uint8_t *)view_row(&op->view[EXP], row) + col;
}

/* Writes what is known of a run of groups, and turns their greatest sizes into multipliers. */
static void settle_groups(const struct op *op, struct piece groups, vi32 *sizes)
{
    const struct cast exact = {0};
    vi32 codes[PIECE_VECTORS];
    /* The OCP rule reads a bf16's exponent field, so the hardware cuts f16 to bf16 first. */
    bool as_bf16 = op->dtype == PTO_F16 && !op_has(op, GROUP_SCALE_ALG, PTO_OPTION_SCALE_NV);
    convert_on_chip(piece_start(&op->view[MAXIMA], groups), as_bf16 ? PTO_BF16 : op->dtype, sizes,
                    PTO_F32, groups.count, as_bf16 ? (struct cast){ROUND_TRUNC} : exact);
    for (int i = 0; i * LANES < groups.count; i++) {
        codes[i] = shared_exponents(op, sizes[i]);
        sizes[i] = (vi32)decode_f8e8m0((254 - codes[i]) & 0xff);
    }
    convert_on_chip(piece_start(&op->view[SCALING], groups),
                    op->dtype == PTO_F32 ? PTO_F32 : PTO_BF16, sizes, PTO_F32, groups.count, exact);
    uint8_t *to = exponent_at(op, groups.row, groups.col);
    for (int64_t i = 0, step = interleaves(op) ? 2 : 1; i < groups.count; i++)
        to[i * step] = (uint8_t)((const int32_t *)codes)[i];
}

static void store_scaled(const struct op *op, struct piece piece, vf32 *values)
{
    pto_dtype format = (pto_dtype)op->parameter[FORMAT];
    /* f4e2m1 has no NaN, and the hardware gives its largest number. */
    for (int i = 0; format == PTO_F4E2M1 && i * LANES < piece.count; i++)
        values[i] = SELECT(values[i] != values[i], SPLAT(vf32, INFINITY), values[i]);
    convert_on_chip(piece_start(&op->view[DST], piece), format, values, PTO_F32, piece.count,
                    (struct cast){.saturate = true});
}

static void quantise_along(const struct op *op, struct piece piece)
{
    vf32 room[PIECE_VECTORS];
    const vf32 *values = piece_values(&op->view[SRC], piece, room);
    struct piece groups = {piece.row, piece.col / GROUP, count_of_units(piece.count, GROUP)};
    int32_t sizes[MAX(PIECE / GROUP, (int)LANES)] = {0};
    for (int group = 0; group < groups.count; group++) {
        vi32 greatest = {0};
        for (int i = group * GROUP_VECTORS;
             i < (group + 1) * GROUP_VECTORS && i * LANES < piece.count; i++)
            greatest = larger_lanes(greatest, (vi32)values[i] & INT32_MAX &
                                                  (LANE_NUMBERS < piece.count - i * LANES));
        sizes[group] = largest_lane(greatest);
    }
    settle_groups(op, groups, (vi32 *)sizes);
    for (int i = 0; i * LANES < piece.count; i++)
        room[i] = values[i] * ((const float *)sizes)[i / GROUP_VECTORS];
    store_scaled(op, piece, room);
}

static void quantise_down(const struct op *op, struct piece piece)
{
    const struct view *src = &op->view[SRC];
    int32_t first = piece.row, end = MIN(first + GROUP, src->rows);
    vf32 room[PIECE_VECTORS];
    vi32 sizes[PIECE_VECTORS] = {0};
    for (piece.row = first; piece.row < end; piece.row++) {
        const vf32 *values = piece_values(src, piece, room);
        for (int i = 0; i * LANES < piece.count; i++)
            sizes[i] = larger_lanes(sizes[i], (vi32)values[i] & INT32_MAX);
    }
    settle_groups(op, (struct piece){first / GROUP, piece.col, piece.count}, sizes);
    for (piece.row = first; piece.row < end; piece.row++) {
        const vf32 *values = piece_values(src, piece, room);
        for (int i = 0; i * LANES < piece.count; i++)
            room[i] = values[i] * (vf32)sizes[i];
        store_scaled(op, piece, room);
    }
}

/* Boxes of 16 rows by 2 exponents, as the cube takes its left scales. */
static void copy_to_boxes(const struct op *op)
{
    const struct view *exp = &op->view[EXP];
    uint16_t *to = (uint16_t *)op->view[EXP_ZZ].data;
    for (int32_t top = 0; top < exp->rows; top += BOX_SIDE)
        for (int32_t col = 0; col < exp->cols; col += 2)
            for (int32_t row = top; row < top + BOX_SIDE; row++)
                memcpy(to++, (uint8_t *)view_row(exp, row) + col, sizeof *to);
}

static void compute_groups(const struct op *op)
{
    const struct view *src = &op->view[SRC];
    bool down = groups_go_down(op);
    for (int32_t row = 0; row < src->rows; row += down ? GROUP : 1)
        for (int32_t col = 0; col < src->cols; col += PIECE)
            (down ? quantise_down
                  : quantise_along)(op, (struct piece){row, col, MIN(PIECE, src->cols - col)});
    if (writes_boxes(op))
        copy_to_boxes(op);
}

static void flow_groups(const struct op *op, const struct op *marks)
{
    const struct view *src = &marks->view[SRC], *groups = &marks->view[MAXIMA];
    int32_t height = groups_go_down(op) ? GROUP : 1, width = GROUP / height;
    for (int32_t row = 0; row < groups->rows; row++)
        for (int32_t col = 0; col < groups->cols; col++) {
            int32_t top = row * height, rows = MIN(height, src->rows - top);
            int32_t left = col * width, cols = MIN(width, src->cols - left);
            bool undefined = marks_any(src, top, left, rows, cols);
            marks_set(&marks->view[DST], top, left, rows, cols, undefined);
            marks_set(groups, row, col, 1, 1, undefined);
            marks_set(&marks->view[SCALING], row, col, 1, 1, undefined);
            *exponent_at(marks, row, col) = undefined ? 0xff : 0;
        }
    if (writes_boxes(op))
        copy_to_boxes(marks);
}

/* The view becomes rows x cols that are `stride` elements apart in its storage. */
static bool take_packed(struct op *op, int view, int32_t rows, int32_t cols, int64_t stride,
                        struct fault *fault)
{
    struct view *tile = &op->view[view];
    if (!take_flat(op, view, (rows - 1) * stride + cols, SRC, fault))
        return false;
    tile->rows = tile->capacity_rows = rows;
    tile->cols = tile->capacity_cols = cols;
    tile->pitch = dtype_bytes(tile->dtype, stride);
    return true;
}

static bool require_multiples(const struct op *op, int32_t rows, int32_t cols, const char *what,
                              struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    return (src->rows % rows == 0 && src->cols % cols == 0) ||
           fault_set(fault, FAULT_SHAPE,
                     "src is valid over %dx%d, and %s takes whole parts of %dx%d", src->rows,
                     src->cols, what, rows, cols);
}

static bool take_group_tiles(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *exp = &op->view[EXP];
    bool down = groups_go_down(op);
    int32_t rows = count_of_units(src->rows, down ? GROUP : 1),
            cols = count_of_units(src->cols, down ? 1 : GROUP);
    int64_t stride = down ? src->capacity_cols : cols;
    if (!take_packed(op, MAXIMA, rows, cols, stride, fault) ||
        !take_packed(op, SCALING, rows, cols, stride, fault))
        return false;
    if (writes_boxes(op) && (!require_multiples(op, BOX_SIDE, 2 * GROUP, "exp_zz", fault) ||
                             !take_flat(op, EXP_ZZ, (int64_t)rows * cols, SRC, fault)))
        return false;
    if (interleaves(op))
        return require_multiples(op, 2 * GROUP, 1, "PTO_INTERLEAVE", fault) &&
               take_part(op, EXP, rows / 2, 2 * cols, SRC, fault);
    return exp->capacity_rows > 1 ? take_part(op, EXP, rows, cols, SRC, fault)
                                  : take_packed(op, EXP, rows, cols, stride, fault);
}

static bool check_microscaling(const struct op *op, pto_dtype format, struct fault *fault)
{
    if (interleaves(op) && !groups_go_down(op))
        return fault_set(fault, FAULT_TYPE, "PTO_INTERLEAVE goes only with PTO_AXIS_COL");
    return require_set(op, SET_A5, "the MX forms", fault) &&
           require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC) | VIEW_BIT(EXP), fault) &&
           require_type(op, DST, format == PTO_F4E2M1 ? F4E2M1 : F8E4M3 | INT8S, fault) &&
           require_type(op, SRC, format == PTO_F4E2M1 ? F16 | BF16 : FLOATS, fault) &&
           require_type(op, EXP, F8E8M0 | U8, fault) && require_same_type(op, MAXIMA, SRC, fault) &&
           require_same_type(op, SCALING, SRC, fault) &&
           (op->form->count <= EXP_ZZ || require_same_type(op, EXP_ZZ, EXP, fault));
}

bool prepare_microscaling(struct op *op, pto_dtype format, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *groups = &op->view[MAXIMA];
    if (!check_microscaling(op, format, fault) ||
        !take_part(op, DST, src->rows, src->cols, SRC, fault))
        return false;
    if (view_is_empty(src))
        return true;
    if (!take_group_tiles(op, fault))
        return false;
    op_access(op, DST, ACCESS_WRITE);
    op_access(op, SRC, ACCESS_READ);
    (groups_go_down(op) ? forbid_overlap : forbid_overlap_but_in_place)(op, DST, SRC, fault);
    for (int result = EXP; result <= (writes_boxes(op) ? EXP_ZZ : SCALING); result++) {
        op_access(op, result, ACCESS_WRITE);
        for (int other = DST; other < result; other++)
            forbid_overlap(op, result, other, fault);
    }
    op->parameter[FORMAT] = format;
    op->compute = compute_groups;
    op->flow = flow_groups;

    op_stream(op, groups_go_down(op) ? UNIT_ADD : UNIT_REDUCE_BLOCKS, SRC, MAXIMA, src->rows,
              src->cols, 1);
    op_stream(op, UNIT_LOGIC, MAXIMA, SCALING, 1, (int64_t)groups->rows * groups->cols, 1);
    op_stream(op, UNIT_MUL, SRC, NO_VIEW, src->rows, src->cols, 1);
    op_stream(op, UNIT_CONVERT, NO_VIEW, DST, src->rows, src->cols, 1);
    return true;
}
