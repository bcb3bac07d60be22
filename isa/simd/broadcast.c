/* The families that spread one column or one row over a tile. */
#include "isa/simd/lanewise.h"

#include "isa/form.h"

/* a2a3 spreads a column to a block for each row: 8 rows in a repeat, and a long column in turns. */
enum { SPREAD_ROWS = 8, LONG_COLUMN_ROWS = 256, TURN_ROWS = 240 };

static bool covers_dst(const struct op *op, int view)
{
    const struct view *source = &op->view[view], *dst = &op->view[0];
    return source->layout == PTO_ND && source->rows >= dst->rows && source->cols >= dst->cols;
}

/* It is src1, unless only src0 can be. */
static struct source *small_source(const struct op *op)
{
    bool first = covers_dst(op, 2) && (!covers_dst(op, 1) || op->view[1].pitch < op->view[2].pitch);
    return &plan_of(op)->source[first ? 0 : 1];
}

static bool check_blocks(const struct op *op, int view, struct fault *fault)
{
    const struct view *small = &op->view[view];
    const char *name = op_operand_name(op, view);
    if (small->cols != block_elements(small))
        return fault_set(fault, FAULT_SHAPE,
                         "%s is PTO_ND and valid over %dx%d; it must have %d columns, or be one "
                         "PTO_DN column",
                         name, small->rows, small->cols, block_elements(small));
    if (!op->rules->multi_pass)
        return true;
    if (form_find(op->form, "tmp") >= 0)
        return fault_set(fault, FAULT_SHAPE, "%s is PTO_ND; with tmp it must be one PTO_DN column",
                         name);
    return small->pitch == BLOCK_BYTES || op->view[0].rows == 1 ||
           fault_set(fault, FAULT_SHAPE, "%s has rows of %d bytes; %s takes them to be %d apart",
                     name, (int)small->pitch, op->rules->device_name, BLOCK_BYTES);
}

static int32_t spread_rows(const struct op *op)
{
    return (int32_t)in_whole_units(op->view[0].rows, SPREAD_ROWS);
}

static bool prepare_by_column(struct op *op, struct fault *fault)
{
    const struct plan *plan = lanewise_plan(op);
    struct source *small = small_source(op);
    small->reach = op->view[small->operand].layout == PTO_ND ? REACH_BLOCK : REACH_COLUMN;
    if (!plan->rows || !plan->cols)
        return lanewise_prepare(op, fault);
    if (small->reach == REACH_BLOCK)
        return require_same_type(op, small->operand, 0, fault) &&
               check_blocks(op, small->operand, fault) && lanewise_prepare(op, fault);
    if (!op->rules->multi_pass)
        return lanewise_prepare(op, fault);

    int tmp = form_find(op->form, "tmp");
    if (tmp < 0 && op->rules->hidden_scratch_bytes)
        tmp = op_add_hidden_scratch(op);
    op_add_pass(op, (struct pass){.unit = UNIT_BROADCAST,
                                  .dtype = op->dtype,
                                  .rows = 1,
                                  .cols = spread_rows(op) * block_elements(&op->view[0])});
    if (!lanewise_prepare(op, fault))
        return false;
    int64_t rows = op->view[0].rows < LONG_COLUMN_ROWS ? spread_rows(op) : TURN_ROWS;
    if (tmp >= 0)
        use_scratch(op, tmp, rows * BLOCK_BYTES, fault);
    return true;
}

const struct family tile_by_column = {
    .name = "Tile and column",
    .prepare = prepare_by_column,
    .constraints =
        "dst and one source are PTO_ND, as for the instruction on two tiles. The other source, "
        "either one, has an entry for each row: it is one PTO_DN column, or PTO_ND with one block "
        "of B elements in each row, of which element j takes entry j mod B. a2a3 first spreads a "
        "column into tmp, which needs 256 bytes for each 8 rows, or 7680 from 256 rows on. Without "
        "tmp it overwrites the device's hidden scratch."};

static bool prepare_by_row(struct op *op, struct fault *fault)
{
    struct plan *plan = lanewise_plan(op);
    plan->source[covers_dst(op, 2) && !covers_dst(op, 1) ? 0 : 1].reach = REACH_ROW;
    return lanewise_prepare(op, fault);
}

const struct family tile_by_row = {
    .name = "Tile and row",
    .prepare = prepare_by_row,
    .constraints = "All are PTO_ND. One source, either one, gives only its first row. The rest is "
                   "as for the instruction on two tiles."};
