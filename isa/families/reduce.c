/* Reductions along rows and along columns. */
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/fold.h"

#include <inttypes.h>

#define FOLDS(name) \
    .detail = &(const enum fold) \
    { \
        FOLD_##name \
    }

static enum fold fold_of(const struct op *op)
{
    return *(const enum fold *)op->detail;
}

static enum unit unit_of(const struct op *op)
{
    return fold_of(op) == FOLD_PRODUCT ? UNIT_MUL : UNIT_ADD;
}

/* The results come first, and src is the operand whose type the row lists. */
static void access_all(struct op *op, struct fault *fault)
{
    int src = op->form->typed;
    op_access(op, src, ACCESS_READ);
    for (int result = 0; result < src; result++) {
        op_access(op, result, ACCESS_WRITE);
        forbid_overlap_but_in_place(op, result, src, fault);
    }
    if (src == 2)
        forbid_overlap(op, 0, 1, fault);
}

/* ---- One value from each row, or each column ---- */

enum { DST, SRC, TMP, IS_BINARY };

static void compute_rows(const struct op *op)
{
    struct grid grid = grid_of(&op->view[SRC]);
    fold_rows(op->view[DST].data, view_row_step(&op->view[DST]), &grid, fold_of(op));
}

/* Block by block into one block of tmp, which the scalar unit finishes. */
static void plan_rows_by_blocks(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    int64_t block = block_elements(src), steps = count_of_units(src->cols, block);
    op_stream(op, UNIT_FILL, NO_VIEW, TMP, 1, block, src->rows);
    op_stream(op, unit_of(op), SRC, TMP, 1, block, src->rows * steps);
    op_stream(op, UNIT_SCALAR_LOOP, TMP, DST, src->rows, block, 1);
    op->borrows_flag = true;
    use_scratch(op, TMP, BLOCK_BYTES, fault);
}

/* The device's library has a shorter sequence for whole 32 KiB tiles of four shapes. */
static bool reduces_by_blocks(const struct view *src, const struct view *dst)
{
    return src->dtype == PTO_F32 && dst->layout == PTO_DN && src->rows == src->capacity_rows &&
           src->cols == src->capacity_cols && src->rows * src->cols == 8192 && src->cols >= 128 &&
           src->cols <= 1024;
}

static void plan_whole_tile(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    int64_t block = block_elements(src), cols = src->cols;
    for (int from = SRC; cols > block; from = TMP) {
        bool by_blocks = cols >= block * block;
        op_stream(op, by_blocks ? UNIT_REDUCE_BLOCKS : UNIT_ADD, from, TMP, 1,
                  src->rows * cols / (by_blocks ? 1 : 2), 1);
        cols /= by_blocks ? block : 2;
    }
    op_stream(op, UNIT_REDUCE_BLOCKS, TMP, DST, 1, src->rows * block, 1);
    use_scratch(op, TMP, src->rows * src->pitch / block, fault);
}

/* Repeats are combined in tmp, a sum's pairwise, until one is left to reduce. */
static void plan_rows_by_repeats(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    int64_t repeat = repeat_elements(src), whole = src->cols / repeat;
    if (src->cols <= repeat) {
        op_stream(op, UNIT_REDUCE, SRC, DST, src->rows, src->cols, 1);
        return;
    }
    op_stream(op, UNIT_COPY, SRC, TMP, src->rows, repeat, whole == 1);
    op_stream(op, UNIT_ADD, SRC, TMP, src->rows, repeat, count_of_units(src->cols, repeat) - 1);
    op_stream(op, UNIT_REDUCE, TMP, DST, src->rows, repeat, 1);
    int64_t repeats = fold_of(op) == FOLD_SUM ? MAX(whole / 2, 1) : 1;
    use_scratch_rows(op, TMP, src->rows, repeats * REPEAT_BYTES, fault);
}

static bool prepare_rows(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    if (!require_rows(op, VIEW_BIT(SRC), fault) || !require_same_type(op, DST, SRC, fault) ||
        !take_column(op, DST, SRC, fault))
        return false;
    if (view_is_empty(src))
        return true;
    access_all(op, fault);
    op->compute = compute_rows;
    op->flow = flow_by_row;

    if (!op->rules->multi_pass)
        op_stream(op, UNIT_REDUCE, SRC, DST, src->rows, src->cols, 1);
    else if (!dtype_is_float(op->dtype) || fold_of(op) == FOLD_PRODUCT)
        plan_rows_by_blocks(op, fault);
    else if (reduces_by_blocks(src, &op->view[DST]))
        plan_whole_tile(op, fault);
    else
        plan_rows_by_repeats(op, fault);
    return true;
}

static const struct family row_reductions = {
    .name = "Row reductions",
    .prepare = prepare_rows,
    .constraints =
        "src is row-major. dst has its type, and gets one element for each of its valid rows, in "
        "column 0. a5 ignores tmp. On a2a3 integers and products use one block of tmp and borrow "
        "flag 0 between V and S; other rows of more than 256 bytes use as many rows of tmp, and a "
        "tile of src's shape is always enough. Integers wrap."};

#define ROW_REDUCTION .family = &row_reductions, .forms = "dst src* tmp"
#define SUM_ORDER \
    "The hardware's order is not established. Element j joins partial result j mod 32, and those " \
    "are folded in halves; f16 is computed in f32 and rounded once."
#define NAN_WINS "As in IEEE 754, a NaN wins and -0 is less than +0."

enum { BASIC = F32 | F16 | I16 | I32 };

INSTRUCTION(TROWSUM, ROW_REDUCTION, FOLDS(SUM), .types = {BASIC, BASIC | INT64S},
            .meaning = "dst[i, 0] is the sum of row i.", .constraints = SUM_ORDER);
INSTRUCTION(TROWPROD, ROW_REDUCTION, FOLDS(PRODUCT), .types = {BASIC, BASIC},
            .meaning = "dst[i, 0] is the product of row i.", .constraints = SUM_ORDER);
INSTRUCTION(TROWMAX, ROW_REDUCTION, FOLDS(MAX), .types = {BASIC, BASIC | INT8S | INT64S},
            .meaning = "dst[i, 0] is the maximum of row i.", .constraints = NAN_WINS);
INSTRUCTION(TROWMIN, ROW_REDUCTION, FOLDS(MIN), .types = {BASIC, BASIC | INT8S | INT64S},
            .meaning = "dst[i, 0] is the minimum of row i.", .constraints = NAN_WINS);

static void compute_columns(const struct op *op)
{
    struct grid grid = grid_of(&op->view[SRC]);
    fold_columns(op->view[DST].data, &grid, fold_of(op));
}

static void compute_tree(const struct op *op)
{
    struct grid grid = grid_of(&op->view[SRC]);
    sum_columns_as_tree(op->view[DST].data, &grid, op->rules->set == SET_A2A3);
}

static void plan_tree(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    int64_t pairs = src->rows / 2, row_bytes = dtype_bytes(op->dtype, src->cols);
    int64_t later = src->rows - 1 - pairs;
    op_stream(op, UNIT_ADD, SRC, TMP, 1, src->cols, pairs);
    op_stream(op, UNIT_ADD, TMP, TMP, 1, src->cols, later);
    op_stream(op, UNIT_COPY, TMP, DST, 1, src->cols, 1);
    use_scratch_rows(op, TMP, pairs,
                     op->rules->multi_pass ? row_bytes : MIN(row_bytes, REPEAT_BYTES), fault);
    op->compute = compute_tree;
}

static bool prepare_columns(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) ||
        !require_same_type(op, DST, SRC, fault) ||
        !take_part(op, DST, src->rows > 0, src->cols, SRC, fault))
        return false;
    if (view_is_empty(src))
        return true;
    access_all(op, fault);
    op->compute = compute_columns;
    op->flow = flow_by_column;

    if (op->form->count > IS_BINARY && op->number[IS_BINARY].integer) {
        plan_tree(op, fault);
    } else if (op->rules->multi_pass) {
        op_stream(op, UNIT_COPY, SRC, DST, 1, src->cols, 1);
        op_stream(op, unit_of(op), SRC, DST, 1, src->cols, src->rows - 1);
    } else {
        op_stream(op, unit_of(op), SRC, NO_VIEW, src->rows, src->cols, 1);
    }
    return true;
}

static const struct family column_reductions = {
    .name = "Column reductions",
    .prepare = prepare_columns,
    .constraints = "Both tiles are row-major and of one type. dst gets one element for each valid "
                   "column of src, in row 0. Rows are taken from the top down, and each step is "
                   "rounded to the type. Integers wrap."};

#define COLUMN_REDUCTION .family = &column_reductions, .forms = "dst src*"

INSTRUCTION(TCOLSUM, .family = &column_reductions, FOLDS(SUM),
            .forms = "dst src* | dst src* tmp is_binary:int",
            .types = {BASIC, FLOATS | INTS | INT64S},
            .meaning = "dst[0, j] is the sum of column j.",
            .constraints =
                "With is_binary, rows 2i and 2i + 1 are added, level by level; an odd last row "
                "joins the first sum of its level on a2a3, and the last on a5. tmp then needs half "
                "of src's valid rows, as wide as they are (a5: at most 256 bytes).");
INSTRUCTION(TCOLPROD, COLUMN_REDUCTION, FOLDS(PRODUCT), .types = {BASIC, FLOATS | INT16S | INT32S},
            .meaning = "dst[0, j] is the product of column j.");
INSTRUCTION(TCOLMAX, COLUMN_REDUCTION, FOLDS(MAX), .types = {BASIC, FLOATS | INTS | INT64S},
            .meaning = "dst[0, j] is the maximum of column j.", .constraints = NAN_WINS);
INSTRUCTION(TCOLMIN, COLUMN_REDUCTION, FOLDS(MIN), .types = {BASIC, FLOATS | INTS | INT64S},
            .meaning = "dst[0, j] is the minimum of column j.", .constraints = NAN_WINS);

/* ---- Where the maximum or minimum is: "idx src tmp", with `val` before them or not ---- */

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
    int64_t parts = element_bytes(view) == 2 && !gives_values(op) ? 3 : 1;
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
    "as wide as val, which is not 8 bits. On a2a3 tmp holds a row of src, up to 256 bytes; three "
    "times that for a 16-bit src without val."};

#define COLUMN_SEARCH \
    .family = &column_searches, SEARCH_FORMS, .types = {F32 | F16 | U16 | U32, F32 | F16 | INTS}

INSTRUCTION(TCOLARGMAX, COLUMN_SEARCH, FOLDS(MAX),
            .meaning = "idx[0, j] is the row of column j's maximum, and val[0, j] that maximum.");
INSTRUCTION(TCOLARGMIN, COLUMN_SEARCH, FOLDS(MIN),
            .meaning = "idx[0, j] is the row of column j's minimum, and val[0, j] that minimum.");
