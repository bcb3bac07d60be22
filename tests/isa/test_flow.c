/* The shared flows, on ops that are put together by hand. */
#include "isa/flow.h"
#include "tests/isa/values.h"

enum { ROWS = 32, COLS = 1056, RESULT = 0, SOURCE = 1 };

static uint8_t shadow[2][ROWS * COLS * 8];

static struct op make_op(pto_dtype to, pto_layout to_layout, pto_dtype from, int rows, int cols)
{
    struct op op = {.view_count = 2};
    for (int i = 0; i < 2; i++) {
        op.view[i] = (struct view){.data = shadow[i],
                                   .dtype = i == RESULT ? to : from,
                                   .layout = i == RESULT ? to_layout : PTO_ND,
                                   .rows = 3,
                                   .cols = COLS - 5,
                                   .capacity_rows = ROWS,
                                   .capacity_cols = COLS};
        view_lay_out_tile(&op.view[i]);
    }
    memset(shadow, 0, sizeof shadow);
    op_access(&op, SOURCE, ACCESS_READ);
    op_access_part(&op, RESULT, rows, cols, ACCESS_WRITE);
    return op;
}

static void mark(const struct view *view, int row, int col)
{
    array_put(view->data, view->dtype, view_offset(view, row, col), 2);
}

/* The one marked element of the result. */
static void assert_only_marked(const struct op *op, int row, int col)
{
    const struct view *view = &op->view[RESULT];
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < COLS; c++)
            assert_int_equal(array_get(view->data, view->dtype, view_offset(view, r, c)),
                             r == row && c == col ? UINT64_MAX >> (64 - dtype_bits(view->dtype))
                                                  : 0);
}

static const pto_dtype widths[] = {PTO_I4, PTO_I8, PTO_F16, PTO_F32, PTO_I64};

TEST(a_mark_reaches_its_own_element_between_any_two_widths)
{
    for (int turn = 0; turn < 25; turn++) {
        pto_layout layout = turn % 6 ? PTO_ND : PTO_DN;
        struct op op = make_op(widths[turn / 5], layout, widths[turn % 5], 3, COLS - 5);
        int col = turn % 2 ? COLS - 6 : random_between(0, 1023);
        mark(&op.view[SOURCE], 1, col);
        mark(&op.view[SOURCE], 2, COLS - 5);
        mark(&op.view[RESULT], 0, 0);
        flow_by_element(&op, &op);
        assert_only_marked(&op, 1, col);
    }
}

TEST(a_mark_reaches_the_written_element_of_its_row_or_column)
{
    for (int turn = 0; turn < 10; turn++) {
        pto_layout layout = turn % 2 ? PTO_ND : PTO_DN;
        struct op op = make_op(PTO_U32, layout, widths[turn / 2], 3, 1);
        mark(&op.view[SOURCE], 2, 1030);
        flow_by_row(&op, &op);
        assert_only_marked(&op, 2, 0);

        op = make_op(PTO_U32, layout, widths[turn / 2], 1, COLS - 5);
        mark(&op.view[SOURCE], 2, 1030);
        flow_by_column(&op, &op);
        assert_only_marked(&op, 0, 1030);
    }
}
