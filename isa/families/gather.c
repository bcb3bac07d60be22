/* Gathers and scatters inside the tile buffer. */
#include "isa/simd/gather.h"
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/indexing.h"

#include <inttypes.h>
#include <ptosim/tile.h>

enum { DST, SRC, IDX, TMP };

/* Where an index may point: from 0 to `last`, at a multiple of `unit`. */
struct table {
    int view;
    int64_t last;
    uint32_t unit;
};

static bool report_index(const struct op *op, struct table table, struct fault *fault)
{
    const struct view *idx = &op->view[IDX];
    for (int32_t row = 0; row < idx->rows; row++)
        for (int32_t col = 0; col < idx->cols; col++) {
            int64_t index =
                number_decode(element_load(view_row(idx, row), idx->dtype, col), idx->dtype)
                    .integer;
            if (index < 0 || index > table.last)
                return fault_set(fault, FAULT_BOUNDS,
                                 "%s[%d, %d] is %" PRId64 ", and %s takes 0 to %" PRId64,
                                 op_operand_name(op, IDX), row, col, index,
                                 op_operand_name(op, table.view), table.last);
            if (index % table.unit)
                return fault_set(fault, FAULT_ALIGNMENT,
                                 "%s[%d, %d] is %" PRId64 ", which is no multiple of %u",
                                 op_operand_name(op, IDX), row, col, index, table.unit);
        }
    return true;
}

static bool check_indices(const struct op *op, struct table table, struct index_range *range,
                          struct fault *fault)
{
    const struct view *idx = &op->view[IDX];
    *range = range_of_indices(idx);
    if (idx->dtype == PTO_I16)
        table.last = MIN(table.last, INT16_MAX);
    return (range->greatest <= table.last && range->any_bits % table.unit == 0) ||
           report_index(op, table, fault);
}

/* The read is from the first byte that is picked to the last. */
static bool locate_reads(const struct op *op, struct table table, int scale, int bytes,
                         GArray *accesses, struct fault *fault)
{
    struct index_range range;
    if (!check_indices(op, table, &range, fault))
        return false;
    const struct view *src = &op->view[SRC];
    uint64_t first = (uint64_t)range.least * scale, end = (uint64_t)range.greatest * scale + bytes;
    struct access read = {region_span(src->address + first, end - first), .space = src->space,
                          .mode = ACCESS_READ, .view = SRC};
    g_array_append_val(accesses, read);
    return true;
}

/* Indices that changed after they were checked could point anywhere, so this stops the run. */
static bool keep_indices_apart(struct op *op, bool may_be_in_place, struct fault *fault)
{
    op_access(op, IDX, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    (may_be_in_place ? forbid_overlap_but_in_place : forbid_overlap)(op, DST, IDX, fault);
    if (op->flawed)
        return false;
    forbid_overlap(op, DST, SRC, fault);
    return true;
}

/* ---- TGATHER ---- */

static bool locate_elements(const struct op *op, GArray *accesses, struct fault *fault)
{
    int bytes = element_bytes(&op->view[SRC]);
    return locate_reads(op, (struct table){SRC, op->view[SRC].cols - 1, 1}, bytes, bytes, accesses,
                        fault);
}

static void compute_gather(const struct op *op)
{
    gather_elements(&op->view[DST], op->view[SRC].data, &op->view[IDX]);
}

static void flow_gather(const struct op *op, const struct op *marks)
{
    const struct view *dst = &marks->view[DST], *idx = &marks->view[IDX];
    if (!marks_any(idx, 0, 0, idx->rows, idx->cols)) {
        gather_elements(dst, marks->view[SRC].data, &op->view[IDX]);
        return;
    }
    for (int32_t row = 0; row < dst->rows; row++)
        for (int32_t col = 0; col < dst->cols; col++) {
            int64_t index = (int64_t)element_load(view_row(&op->view[IDX], row), idx->dtype, col);
            bool undefined = element_load(view_row(idx, row), idx->dtype, col);
            element_store(view_row(dst, row), dst->dtype, col,
                          undefined ? UINT64_MAX
                                    : element_load(marks->view[SRC].data, dst->dtype, index));
        }
}

static bool prepare_index_gather(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    bool stepwise = op->rules->multi_pass, narrow = element_bytes(dst) < 4;
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(IDX), fault) ||
        !require_same_type(op, DST, SRC, fault) ||
        !require_type(op, IDX, op->rules->set == SET_A5 && narrow ? INT16S | INT32S : INT32S,
                      fault) ||
        !take_part(op, IDX, dst->rows, dst->cols, DST, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    view_flatten(&op->view[SRC], PTO_WHOLE);
    if (!keep_indices_apart(op, true, fault))
        return false;
    op->locate = locate_elements;
    op->compute = compute_gather;
    op->flow = flow_gather;

    /* a2a3 turns indices into byte offsets, row by row: in dst if they fit there, else in tmp. */
    op_stream(op, UNIT_MUL, IDX, narrow ? TMP : DST, 1, dst->cols * (narrow ? 2 : 1),
              stepwise ? dst->rows : 0);
    op_stream(op, UNIT_GATHER, IDX, DST, stepwise ? 1 : dst->rows, dst->cols,
              stepwise ? dst->rows : 1);
    if (stepwise && narrow)
        use_scratch(op, TMP, 4 * ((int64_t)(dst->rows - 1) * dst->capacity_cols + dst->cols),
                    fault);
    return true;
}

static bool prepare_gather(struct op *op, struct fault *fault)
{
    if (op->form->count == IDX)
        return prepare_pattern_gather(op, fault);
    return op->form->count == TMP + 1 ? prepare_index_gather(op, fault)
                                      : prepare_compare_gather(op, fault);
}

static const struct family gathers = {.name = "Gathers and scatters", .prepare = prepare_gather};

#define PATTERNS \
    "A pattern reads from right to left: PTO_P0101 is positions 0, 2, 4 and so on, PTO_P1000 is " \
    "3, " \
    "7, 11, and PTO_P1111, the default, is all. "

INSTRUCTION(
    TGATHER, .family = &gathers,
    .forms =
        "dst src* idx tmp | dst src* [pattern] [axis] | dst src* k counts tmp offset:value [cmp]",
    .types = {FLOATS | INT16S | INT32S, FLOATS | INTS | INT64S | FLOAT8S},
    .meaning =
        "dst[i, j] is element idx[i, j] of src; or dst is the columns or rows of src that a "
        "pattern keeps; or row i of dst lists where row i of src is greater than k[i], or equal.",
    .constraints =
        "An index counts elements through src's whole storage. It has 32 bits, or on a5 16 for "
        "narrower data. a2a3 needs tmp, 4 bytes for each element of dst, only for 16-bit "
        "data. " PATTERNS "PTO_AXIS_ROW, the default, keeps columns and packs them into dst with "
        "no gaps between rows; PTO_AXIS_COL keeps rows. dst may have another type of the same "
        "width. The comparison is PTO_CMP_GT, the default, or PTO_CMP_EQ, by value, with an "
        "integer k that has a sign if src has. A position is offset plus the element's index in "
        "src. counts[i] gets the number of matches on a2a3, and four times that on a5. src is "
        "f32, f16 or an integer of up to 32 bits; a2a3 compares integers only as i32 and for "
        "equality, borrows flag 0 between V and S, and needs tmp for a bit and 4 bytes per "
        "element and for a threshold per row.");

/* ---- TGATHERB ---- */

static bool locate_blocks(const struct op *op, GArray *accesses, struct fault *fault)
{
    struct table table = {SRC, op->view[SRC].pitch - BLOCK_BYTES, BLOCK_BYTES};
    return locate_reads(op, table, 1, BLOCK_BYTES, accesses, fault);
}

struct block {
    uint8_t bytes[BLOCK_BYTES];
};

static void copy_blocks(const struct view *dst, const uint8_t *table, const struct view *idx)
{
    size_t bytes = (size_t)dtype_bytes(dst->dtype, dst->cols), whole = bytes / BLOCK_BYTES;
    for (int32_t row = 0; row < dst->rows; row++) {
        const uint32_t *offsets = view_row(idx, row);
        uint8_t *to = view_row(dst, row);
        for (size_t block = 0; block < whole; block++, to += BLOCK_BYTES)
            *(struct block *)to = *(const struct block *)(table + offsets[block]);
        if (bytes % BLOCK_BYTES)
            memmove(to, table + offsets[whole], bytes % BLOCK_BYTES);
    }
}

static void compute_blocks(const struct op *op)
{
    copy_blocks(&op->view[DST], op->view[SRC].data, &op->view[IDX]);
}

static void flow_blocks(const struct op *op, const struct op *marks)
{
    const struct view *dst = &marks->view[DST], *idx = &marks->view[IDX];
    int32_t width = block_elements(dst);
    copy_blocks(dst, marks->view[SRC].data, &op->view[IDX]);
    for (int32_t row = 0; row < idx->rows; row++)
        for (int32_t block = 0; block < idx->cols; block++)
            if (((const uint32_t *)view_row(idx, row))[block])
                marks_set(dst, row, block * width, 1, MIN(width, dst->cols - block * width), true);
}

static bool prepare_blocks(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(IDX), fault) ||
        !require_type(op, IDX, INT32S, fault) ||
        !take_part(op, IDX, dst->rows, count_of_units(dst->cols, block_elements(dst)), DST, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    view_flatten(&op->view[SRC], PTO_WHOLE);
    op->locate = locate_blocks;
    op->compute = compute_blocks;
    op->flow = flow_blocks;
    op_stream(op, UNIT_GATHER_BLOCKS, IDX, DST, dst->rows, dst->cols, 1);
    return keep_indices_apart(op, false, fault);
}

static const struct family block_gathers = {.name = "Gathers and scatters",
                                            .prepare = prepare_blocks};

INSTRUCTION(TGATHERB, .family = &block_gathers, .forms = "dst src offsets",
            .types = {FLOATS | INTS, FLOATS | INTS},
            .meaning = "Block b of row i of dst is the 32 bytes of src from byte offsets[i, b].",
            .constraints =
                "dst and offsets are row-major. An offset has 32 bits, and is a multiple of 32.");

/* ---- TSCATTER ---- */

static bool check_targets(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)accesses;
    struct index_range range;
    return check_indices(op, (struct table){DST, op->view[DST].cols - 1, 1}, &range, fault);
}

static void scatter(const struct op *op, const struct view *idx)
{
    memset(op->view[DST].data, 0, (size_t)op->view[DST].pitch);
    scatter_elements(op->view[DST].data, &op->view[SRC], idx);
}

static void compute_scatter(const struct op *op)
{
    scatter(op, &op->view[IDX]);
}

static void flow_scatter(const struct op *op, const struct op *marks)
{
    const struct view *idx = &marks->view[IDX];
    if (marks_any(idx, 0, 0, idx->rows, idx->cols))
        marks_set(&marks->view[DST], 0, 0, 1, marks->view[DST].cols, true);
    else
        scatter(marks, &op->view[IDX]);
}

static bool prepare_scatter(struct op *op, struct fault *fault)
{
    if (op->form->count == IDX)
        return prepare_pattern_scatter(op, fault);
    const struct view *idx = &op->view[IDX];
    if (!require_rows(op, VIEW_BIT(SRC) | VIEW_BIT(IDX), fault) ||
        !require_same_type(op, DST, SRC, fault) ||
        !require_type(op, IDX, dtype_bits(op->dtype) < 32 ? INT16S : INT32S, fault) ||
        !take_part(op, SRC, idx->rows, idx->cols, IDX, fault))
        return false;
    if (view_is_empty(idx))
        return true;
    view_flatten(&op->view[DST], PTO_WHOLE);
    op_access(op, SRC, ACCESS_READ);
    op->locate = check_targets;
    op->compute = compute_scatter;
    op->flow = flow_scatter;
    op->borrows_flag = op->rules->multi_pass;
    op_stream(op, UNIT_FILL, NO_VIEW, DST, 1, op->view[DST].cols, 1);
    op_stream(op, op->borrows_flag ? UNIT_SCALAR_LOOP : UNIT_GATHER, SRC, DST, idx->rows, idx->cols,
              1);
    return keep_indices_apart(op, false, fault);
}

static const struct family scatters = {.name = "Gathers and scatters", .prepare = prepare_scatter};

INSTRUCTION(
    TSCATTER, .family = &scatters, .forms = "dst src* idx | dst src* [pattern] [axis]",
    .types = {FLOATS | INTS, FLOATS | INTS | INT64S},
    .meaning = "Clears all of dst; then element idx[i, j] of dst is src[i, j], or the columns "
               "or rows of dst that a pattern names are those of src.",
    .constraints =
        "An index counts elements through dst's whole storage, and of equal ones the last in "
        "row order wins. It has 32 bits for data of 32 or more, else 16. " PATTERNS
        "That one only copies. PTO_AXIS_ROW, the default, spreads columns, and PTO_AXIS_COL "
        "rows. a2a3 borrows flag 0 between V and S, and places single elements with the scalar "
        "unit.");
