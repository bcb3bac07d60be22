/* Reductions along rows and along columns. */
#include "isa/simd/reduction.h"

static enum unit unit_of(const struct op *op)
{
    return fold_of(op) == FOLD_PRODUCT ? UNIT_MUL : UNIT_ADD;
}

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
