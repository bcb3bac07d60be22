/* Where each row or column has its maximum or minimum: "idx src tmp", with `val` before them or
 * not. */
#include "isa/simd/reduction.h"

#include <inttypes.h>

enum { VAL };

static bool gives_values(const struct op *op)
{
    return op->form->typed == 2;
}

static bool check_results(const struct op *op, uint32_t index_types, int64_t count,
                          struct fault *fault)
{
    int src = op->form->typed, idx = src - 1;
    if (!require_type(op, idx, index_types, fault) ||
        (gives_values(op) && !require_same_type(op, VAL, src, fault)))
        return false;
    pto_dtype dtype = op->view[idx].dtype;
    int64_t limit = INT64_C(1) << (dtype_bits(dtype) - dtype_is_signed(dtype));
    return count <= limit ||
           fault_set(fault, FAULT_SHAPE,
                     "idx is %s, which counts %" PRId64 " elements, and src has %" PRId64,
                     dtype_name(dtype), limit, count);
}

static void compute_search(const struct op *op, __typeof__(find_in_rows) find)
{
    const struct view *src = &op->view[op->form->typed];
    struct grid grid = grid_of(src);
    find(src - 1, gives_values(op) ? &op->view[VAL] : NULL, &grid, fold_of(op));
}

static void compute_row_search(const struct op *op)
{
    compute_search(op, find_in_rows);
}

static void compute_column_search(const struct op *op)
{
    compute_search(op, find_in_columns);
}

/* Each repeat gives a value and an index, which are split and reduced again, row by row. The
 * scalar unit follows the indices back. */
static void plan_long_row_search(struct op *op, struct fault *fault)
{
    int src = op->form->typed, tmp = src + 1;
    const struct view *view = &op->view[src];
    int64_t repeat = repeat_elements(view), block = block_elements(view), rows = view->rows;
    int64_t first = count_of_units(view->cols, repeat), second = count_of_units(first, repeat);
    int64_t elements = in_whole_units(2 * first, block) + in_whole_units(first, block);
    op_stream(op, UNIT_REDUCE, src, tmp, 1, view->cols, rows);
    op_stream(op, UNIT_COMPRESS, tmp, tmp, 1, 2 * first, 2 * rows);
    op_stream(op, UNIT_REDUCE, tmp, tmp, 1, first, rows);
    if (second > 1) {
        op_stream(op, UNIT_COMPRESS, tmp, tmp, 1, 2 * second, 2 * rows);
        op_stream(op, UNIT_REDUCE, tmp, tmp, 1, second, rows);
    }
    op_stream(op, UNIT_SCALAR_LOOP, tmp, src - 1, rows, src + 1, 1);
    op->borrows_flag = true;
    use_scratch_rows(op, tmp, rows, dtype_bytes(op->dtype, elements), fault);
}

/* Pairs of value and index go to tmp, and from there to a column by the vector unit or to a
 * row-major tile by the scalar unit. */
static void plan_short_row_search(struct op *op, struct fault *fault)
{
    int src = op->form->typed, tmp = src + 1;
    int64_t rows = op->view[src].rows;
    for (int result = 0; result < src; result++) {
        bool scalar = op->view[result].layout == PTO_ND;
        op_stream(op, scalar ? UNIT_SCALAR_LOOP : UNIT_COMPRESS, tmp, result, 1,
                  scalar ? rows : 2 * rows, 1);
        op->borrows_flag |= scalar;
    }
    use_scratch(op, tmp, dtype_bytes(op->dtype, 2 * rows), fault);
}

static bool prepare_row_search(struct op *op, struct fault *fault)
{
    int src = op->form->typed, idx = src - 1;
    const struct view *view = &op->view[src];
    bool short_indices = gives_values(op) && element_bytes(view) == 2;
    if (!require_rows(op, VIEW_BIT(src), fault) ||
        !check_results(op, short_indices ? INT16S | INT32S : INT32S, view->cols, fault) ||
        !take_column(op, idx, src, fault) || !take_column(op, VAL, src, fault))
        return false;
    if (view_is_empty(view))
        return true;
    access_all(op, fault);
    op->compute = compute_row_search;
    op->flow = flow_by_row;

    if (op->rules->multi_pass && view->cols > repeat_elements(view)) {
        plan_long_row_search(op, fault);
        return true;
    }
    op_stream(op, UNIT_REDUCE, src, idx, view->rows, view->cols, 1);
    if (op->rules->multi_pass && gives_values(op))
        plan_short_row_search(op, fault);
    return true;
}

#define SEARCH_RULES \
    "The lowest index wins a tie, and -0 ties with +0. The hardware's answer for a NaN is not " \
    "established: here the first NaN wins. val has src's type. a5 ignores tmp. "

static const struct family row_searches = {
    .name = "Row searches",
    .prepare = prepare_row_search,
    .constraints = SEARCH_RULES
    "src is row-major, and the results go to column 0. idx is i32 or u32; beside a 16-bit val it "
    "may be 16 bits too. On a2a3 a row of more than 256 bytes needs a row of tmp and borrows flag "
    "0 between V and S; a tile of src's shape is always enough."};

#define SEARCH_FORMS .forms = "idx src* tmp | val idx src* tmp"
#define ROW_SEARCH .family = &row_searches, SEARCH_FORMS, .types = {BASIC, FLOATS | INT16S | INT32S}

INSTRUCTION(TROWARGMAX, ROW_SEARCH, FOLDS(MAX),
            .meaning = "idx[i, 0] is the column of row i's maximum, and val[i, 0] that maximum.");
INSTRUCTION(TROWARGMIN, ROW_SEARCH, FOLDS(MIN),
            .meaning = "idx[i, 0] is the column of row i's minimum, and val[i, 0] that minimum.");

static void plan_column_search(struct op *op, struct fault *fault)
{
    int src = op->form->typed, idx = src - 1, tmp = src + 1;
    const struct view *view = &op->view[src];
    bool stepwise = op->rules->multi_pass;
    int64_t repeat = repeat_elements(view), rows = stepwise ? 1 : view->rows;
    int64_t cols = stepwise ? MIN(view->cols, repeat) : view->cols;
    int64_t steps = stepwise ? (int64_t)view->rows * count_of_units(view->cols, repeat) : 1;
    op_stream(op, UNIT_COMPARE, src, NO_VIEW, rows, cols, steps);
    op_stream(op, UNIT_SELECT, NO_VIEW, idx, rows, cols, steps);
    op_stream(op, UNIT_ADD, src, NO_VIEW, stepwise ? 2 : rows, cols, steps);
    /* A row counter and the best values so far; 16-bit indices also wait there to be widened. */
    int64_t parts = element_bytes(view) == 2 && !gives_values(op) ? 3 : 2;
    if (stepwise)
        use_scratch(op, tmp, parts * in_whole_units(dtype_bytes(op->dtype, cols), BLOCK_BYTES),
                    fault);
}

static bool prepare_column_search(struct op *op, struct fault *fault)
{
    int src = op->form->typed, idx = src - 1;
    const struct view *view = &op->view[src];
    bool short_indices = gives_values(op) && element_bytes(view) == 2;
    if (!require_rows(op, VIEW_BIT(VAL) | VIEW_BIT(idx) | VIEW_BIT(src), fault) ||
        (gives_values(op) && !require_type(op, src, F32 | F16 | INT16S | INT32S, fault)) ||
        !check_results(op, short_indices ? INT16S : INT32S, view->rows, fault) ||
        !take_part(op, idx, view->rows > 0, view->cols, src, fault) ||
        !take_part(op, VAL, view->rows > 0, view->cols, src, fault))
        return false;
    if (view_is_empty(view))
        return true;
    access_all(op, fault);
    op->compute = compute_column_search;
    op->flow = flow_by_column;
    plan_column_search(op, fault);
    return true;
}

static const struct family column_searches = {
    .name = "Column searches",
    .prepare = prepare_column_search,
    .constraints = SEARCH_RULES
    "The tiles are row-major, and the results go to row 0. idx is i32 or u32, but beside val it is "
    "as wide as val, which is not 8 bits. On a2a3 tmp holds two rows of src, up to 256 bytes each, "
    "and three for a 16-bit src without val."};

#define COLUMN_SEARCH \
    .family = &column_searches, SEARCH_FORMS, .types = {F32 | F16 | U16 | U32, F32 | F16 | INTS}

INSTRUCTION(TCOLARGMAX, COLUMN_SEARCH, FOLDS(MAX),
            .meaning = "idx[0, j] is the row of column j's maximum, and val[0, j] that maximum.");
INSTRUCTION(TCOLARGMIN, COLUMN_SEARCH, FOLDS(MIN),
            .meaning = "idx[0, j] is the row of column j's minimum, and val[0, j] that minimum.");
