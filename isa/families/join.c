/* Joining two tiles row by row: end to end, or element by element. */
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/copy.h"
#include "isa/simd/lines.h"

#include <inttypes.h>

static bool check_alike(const struct op *op, int count, struct fault *fault)
{
    for (int i = 0; i < count; i++)
        if (!require_layout(op, i, PTO_ND, fault) || !require_same_type(op, i, 0, fault))
            return false;
    return require_all_in_vec(op, fault);
}

/* ---- TCONCAT ---- */

enum { DST, SRC0, SRC1, LEN_OUT };

static void concatenate(const struct op *op)
{
    const struct view *dst = &op->view[DST], *src0 = &op->view[SRC0], *src1 = &op->view[SRC1];
    struct view part = view_window(dst, 0, 0, dst->rows, src0->cols);
    copy_view(&part, src0);
    part = view_window(dst, 0, src0->cols, dst->rows, src1->cols);
    copy_view(&part, src1);
}

static int length_view(const struct op *op, int source)
{
    return op->form->count - 2 + source;
}

/* A length tile holds each count times the size of its own elements. */
static int64_t given_length(const struct op *op, int source, int32_t row)
{
    const struct view *lengths = &op->view[length_view(op, source)];
    return (int64_t)element_load(lengths->data, lengths->dtype, view_offset(lengths, row, 0)) /
           dtype_bytes(lengths->dtype, 1);
}

static void row_lengths(const struct op *op, int32_t row, int64_t length[2])
{
    length[0] = MIN(given_length(op, 0, row), op->view[DST].cols);
    length[1] = MIN(given_length(op, 1, row), op->view[DST].cols - length[0]);
}

static bool locate_rows(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)accesses;
    for (int32_t row = 0; row < op->view[DST].rows; row++) {
        int64_t length[2];
        row_lengths(op, row, length);
        for (int i = 0; i < 2; i++)
            if (length[i] > op->view[SRC0 + i].cols)
                return fault_set(fault, FAULT_BOUNDS,
                                 "len%d asks for %" PRId64 " elements in row %d, and src%d has %d",
                                 i, length[i], row, i, op->view[SRC0 + i].cols);
    }
    return true;
}

/* `measured` has the lengths, and `op` the bytes or marks that move. */
static void concatenate_row(const struct op *measured, const struct op *op, int32_t row)
{
    int64_t length[2], size = dtype_bytes(op->dtype, 1);
    row_lengths(measured, row, length);
    uint8_t *out = view_row(&op->view[DST], row);
    copy_bytes(out, view_row(&op->view[SRC0], row), length[0] * size);
    copy_bytes(out + length[0] * size, view_row(&op->view[SRC1], row), length[1] * size);
    const struct view *total = &op->view[LEN_OUT];
    if (length_view(op, 0) > LEN_OUT)
        element_store(total->data, total->dtype, view_offset(total, row, 0),
                      op == measured ? (uint64_t)dtype_bytes(total->dtype, length[0] + length[1])
                                     : 0);
}

static void concatenate_rows(const struct op *op)
{
    for (int32_t row = 0; row < op->view[DST].rows; row++)
        concatenate_row(op, op, row);
}

static void concatenate_marks(const struct op *op, const struct op *marks)
{
    for (int32_t row = 0; row < op->view[DST].rows; row++) {
        bool unknown = marks_any(&marks->view[length_view(op, 0)], row, 0, 1, 1) ||
                       marks_any(&marks->view[length_view(op, 1)], row, 0, 1, 1);
        concatenate_row(op, marks, row);
        if (unknown)
            marks_set(&marks->view[DST], row, 0, 1, op->view[DST].cols, true);
        if (unknown && length_view(op, 0) > LEN_OUT)
            marks_set(&marks->view[LEN_OUT], row, 0, 1, 1, true);
    }
}

static bool use_lengths(struct op *op, struct fault *fault)
{
    int32_t rows = op->view[DST].rows;
    for (int i = LEN_OUT; i < op->form->count; i++) {
        if (!require_type(op, i, INTS, fault) || !require_same_type(op, i, LEN_OUT, fault) ||
            !require_layout(op, i, op->view[i].layout == PTO_DN ? PTO_DN : PTO_ND, fault) ||
            !require_room(op, i, 0, 0, rows, 1, fault))
            return false;
        op_access_part(op, i, rows, 1, i < length_view(op, 0) ? ACCESS_WRITE : ACCESS_READ);
        if (i >= length_view(op, 0))
            forbid_overlap(op, DST, i, fault);
    }
    op_add_pass(op,
                (struct pass){UNIT_SCALAR_LOOP, op->view[LEN_OUT].dtype, .rows = rows, .cols = 2});
    op->locate = locate_rows;
    op->compute = concatenate_rows;
    op->flow = concatenate_marks;
    return true;
}

static bool prepare_concat(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    const struct view *src0 = &op->view[SRC0], *src1 = &op->view[SRC1];
    bool has_lengths = op->form->count > LEN_OUT;
    if (!check_alike(op, LEN_OUT, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    if (!require_valid(op, SRC0, dst->rows, src0->cols, DST, fault) ||
        !require_valid(op, SRC1, dst->rows, src1->cols, DST, fault))
        return false;
    op->compute = concatenate;
    op->flow = flow_by_moving;
    if (!has_lengths)
        dst->cols = src0->cols + src1->cols;
    if (has_lengths ? !use_lengths(op, fault)
                    : !require_room(op, DST, 0, 0, dst->rows, dst->cols, fault))
        return false;

    op_access(op, DST, ACCESS_WRITE | (has_lengths ? ACCESS_PARTIAL : 0));
    for (int i = SRC0; i <= SRC1; i++) {
        op_access(op, i, ACCESS_READ);
        op_add_pass(op, (struct pass){UNIT_COPY, op->dtype, 1U << i, 1U << DST, dst->rows,
                                      op->view[i].cols});
        if (i == SRC1 || src0->address != dst->address || src0->pitch != dst->pitch)
            forbid_overlap(op, DST, i, fault);
    }
    return true;
}

static const struct family concatenating = {.name = "Rearranging", .prepare = prepare_concat};

INSTRUCTION(
    TCONCAT, .family = &concatenating, .types = {FLOATS | INTS, FLOATS | INTS},
    .forms = "dst src0 src1 | dst src0 src1 len0 len1 | dst src0 src1 len_out len0 len1",
    .meaning = "Each row of dst is src0's row, then src1's. With lengths, it takes that many "
               "elements of each, as far as dst is valid, and len_out gets their total.",
    .constraints = "All are PTO_VEC tiles with the same valid rows. Column 0 of a length tile "
                   "holds each count times the size of the length's own type.");

/* ---- TINTERLEAVE and TDEINTERLEAVE ---- */

enum { DST1, DST0, SECOND, FIRST };

/* The compiler makes shuffles of these loops. */
#define WEAVERS(bits) \
    static void weave_##bits(void *restrict to, const void *restrict even, \
                             const void *restrict odd, int64_t pairs) \
    { \
        for (int64_t i = 0; i < pairs; i++) { \
            ((uint##bits##_t *)to)[2 * i] = ((const uint##bits##_t *)even)[i]; \
            ((uint##bits##_t *)to)[2 * i + 1] = ((const uint##bits##_t *)odd)[i]; \
        } \
    } \
    static void unweave_##bits(void *restrict even, void *restrict odd, const void *restrict from, \
                               int64_t pairs) \
    { \
        for (int64_t i = 0; i < pairs; i++) { \
            ((uint##bits##_t *)even)[i] = ((const uint##bits##_t *)from)[2 * i]; \
            ((uint##bits##_t *)odd)[i] = ((const uint##bits##_t *)from)[2 * i + 1]; \
        } \
    }
WEAVERS(8)
WEAVERS(16)
WEAVERS(32)

static void interleave(const struct op *op)
{
    int64_t size = dtype_bytes(op->dtype, 1), half = op->view[DST0].cols / 2;
    __auto_type weave = size == 1 ? weave_8 : size == 2 ? weave_16 : weave_32;
    for (int32_t row = 0; row < op->view[DST0].rows; row++) {
        const uint8_t *even = view_row(&op->view[FIRST], row),
                      *odd = view_row(&op->view[SECOND], row);
        weave(view_row(&op->view[DST0], row), even, odd, half);
        weave(view_row(&op->view[DST1], row), even + half * size, odd + half * size, half);
        if (op->view[DST0].cols % 2) {
            int64_t last = 2 * half * size;
            memcpy(view_row(&op->view[DST0], row) + last, even + half * size, (size_t)size);
            memcpy(view_row(&op->view[DST1], row) + last, even + last, (size_t)size);
        }
    }
}

static void deinterleave(const struct op *op)
{
    int64_t size = dtype_bytes(op->dtype, 1), cols = op->view[DST0].cols, half = cols / 2 * size;
    __auto_type unweave = size == 1 ? unweave_8 : size == 2 ? unweave_16 : unweave_32;
    for (int32_t row = 0; row < op->view[DST0].rows; row++) {
        uint8_t *even = view_row(&op->view[DST0], row), *odd = view_row(&op->view[DST1], row);
        const uint8_t *second = view_row(&op->view[SECOND], row);
        if (op->form->count == FIRST) {
            unweave(even, odd, second, cols);
            continue;
        }
        /* With odd rows, one pair has an element in each source. */
        const uint8_t *first = view_row(&op->view[FIRST], row);
        int64_t shared = cols % 2 * size;
        unweave(even, odd, first, cols / 2);
        copy_bytes(even + half, first + 2 * half, shared);
        copy_bytes(odd + half, second, shared);
        unweave(even + half + shared, odd + half + shared, second + shared, cols / 2);
    }
}

static bool prepare_weave(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST0];
    int count = op->form->count;
    op->compute = *(void (*const *)(const struct op *))op->detail;
    op->flow = flow_by_moving;
    if (!check_alike(op, count, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    for (int i = 0; i < count; i++) {
        if (!require_valid(op, i, dst->rows,
                           (int64_t)dst->cols * (count == FIRST && i == SECOND ? 2 : 1), DST0,
                           fault))
            return false;
        op_access(op, i, i < SECOND ? ACCESS_WRITE : ACCESS_READ);
        for (int result = 0; result < MIN(i, SECOND); result++)
            forbid_overlap(op, result, i, fault);
    }
    op_add_pass(op, (struct pass){UNIT_COPY, op->dtype, (1U << count) - (1U << SECOND),
                                  1U << DST0 | 1U << DST1, dst->rows, 2 * dst->cols});
    return true;
}

static const struct family weaving = {
    .name = "Rearranging",
    .prepare = prepare_weave,
    .constraints = "All are PTO_VEC tiles, and no result overlaps another operand."};

#define WEAVING(function) \
    .family = &weaving, .types = {[SET_A5] = FLOATS | INTS}, \
    .detail = &(void (*const)(const struct op *)) \
    { \
        function \
    }

INSTRUCTION(
    TINTERLEAVE, WEAVING(interleave), .forms = "dst1 dst0 src1 src0",
    .meaning = "In each row, dst0 and then dst1 hold src0[0], src1[0], src0[1], src1[1], ...",
    .constraints = "All have one valid region. With an odd number of columns C, dst1 starts again "
                   "from column (C-1)/2 of src0, and src1's last column is lost.");
INSTRUCTION(TDEINTERLEAVE, WEAVING(deinterleave), .forms = "dst1 dst0 src1 src0 | dst1 dst0 src",
            .meaning = "In each row, dst0 gets the even elements and dst1 the odd ones of src0 "
                       "followed by src1, or of src.",
            .constraints = "All have one valid region, but src has twice the columns.");
