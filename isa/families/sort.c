/* Sorting runs of 32 values into records. */
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/keys.h"
#include "isa/simd/sorting.h"

enum { DST, SRC, IDX, TMP };

/* The most that the device's library pads in one piece. */
enum { LONGEST_PADDED_ROW = 255 * RUN_LENGTH };

static struct run run_of(const struct op *op, int32_t row, uint32_t pad)
{
    const struct view *src = &op->view[SRC], *idx = &op->view[IDX];
    return (struct run){view_row(src, row), view_row(idx, idx->rows > 1 ? row : 0), src->cols,
                        idx->cols, pad};
}

static struct run padded_run(const struct op *op, int32_t row)
{
    return run_of(op, row, canonical_nan_bits(op->dtype) | 1U << (dtype_bits(op->dtype) - 1));
}

static void compute_runs(const struct op *op)
{
    for (int32_t row = 0; row < op->view[DST].rows; row++) {
        struct run run = padded_run(op, row);
        sort_runs(view_row(&op->view[DST], row), run, run, op->dtype);
    }
}

/* An undefined index goes where its value goes. An undefined value leaves its run in no order. */
static void flow_runs(const struct op *op, const struct op *marks)
{
    const struct view *src = &marks->view[SRC], *dst = &marks->view[DST];
    for (int32_t row = 0; row < dst->rows; row++) {
        sort_runs(view_row(dst, row), padded_run(op, row), run_of(marks, row, 0), op->dtype);
        for (int32_t col = 0; col < src->cols; col += RUN_LENGTH)
            if (marks_any(src, row, col, 1, MIN(RUN_LENGTH, src->cols - col)))
                marks_set(dst, row, col * record_cols(op), 1, RUN_LENGTH * record_cols(op), true);
    }
}

static bool check_runs(struct op *op, int32_t padded, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    const struct view *src = &op->view[SRC], *idx = &op->view[IDX];
    if (padded != src->cols && op->form->count <= TMP)
        return fault_set(fault, FAULT_SHAPE, "src has %d valid columns, which is no multiple of %d",
                         src->cols, RUN_LENGTH) ||
               fault_mend(fault, "use the form with tmp, which pads the last run");
    if (dst->capacity_cols < padded * record_cols(op))
        return fault_set(fault, FAULT_SHAPE,
                         "dst has %d columns, and the %d records of a row take %d",
                         dst->capacity_cols, padded, padded * record_cols(op));
    dst->cols = padded * record_cols(op);
    return take_part(op, SRC, dst->rows, src->cols, DST, fault) &&
           take_part(op, IDX, idx->rows == 1 ? 1 : dst->rows, CLAMP(idx->cols, src->cols, padded),
                     SRC, fault);
}

static bool prepare_runs(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *dst = &op->view[DST];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC) | VIEW_BIT(IDX), fault) ||
        !require_same_type(op, DST, SRC, fault) || !require_type(op, IDX, U32, fault))
        return false;
    if (dst->rows == 0 || view_is_empty(src))
        return true;
    int32_t padded = (int32_t)in_whole_units(src->cols, RUN_LENGTH);
    if (!check_runs(op, padded, fault))
        return false;
    access_apart(op, IDX, fault);
    op->compute = compute_runs;
    op->flow = flow_runs;

    if (padded != src->cols) {
        int64_t length = op->rules->set == SET_A5 ? dtype_bytes(op->dtype, src->cols) : src->cols;
        int32_t copied = length > LONGEST_PADDED_ROW ? RUN_LENGTH : padded;
        op_stream(op, UNIT_COPY, SRC, TMP, 1, copied, dst->rows);
        op_stream(op, UNIT_FILL, NO_VIEW, TMP, 1, RUN_LENGTH, dst->rows);
        use_scratch(op, TMP, dtype_bytes(op->dtype, copied), fault);
    }
    op_stream(op, UNIT_SORT, SRC, DST, 1, padded, dst->rows);
    return true;
}

static const struct family sorts = {.name = "Sorting", .prepare = prepare_runs};

INSTRUCTION(
    TSORT32, .family = &sorts, .forms = "dst src* idx | dst src* idx tmp",
    .types = {F32 | F16, F32 | F16},
    .meaning = "Sorts each run of 32 values of a row, and writes them as records with their idx.",
    .constraints = RECORDS
    "Equal values keep their order. dst gives the rows and src the columns; an idx with one "
    "valid row serves all. A last run of fewer than 32 needs tmp, of a row rounded up to 32 "
    "values; it is padded with NaNs, and all 32 records are written.");
