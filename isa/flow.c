#include "isa/flow.h"

static bool bytes_any(const uint8_t *bytes, uint64_t count)
{
    return count && (bytes[0] || memcmp(bytes, bytes + 1, count - 1) != 0);
}

/* Whether the rows of a part are runs of whole bytes. */
static bool has_byte_rows(const struct view *view)
{
    return view->layout == PTO_ND && !view->scattered && dtype_bits(view->dtype) >= 8;
}

bool marks_any(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols)
{
    for (int64_t r = row; r < row + rows; r++) {
        if (has_byte_rows(marks)) {
            if (bytes_any((uint8_t *)view_row(marks, r) + dtype_bytes(marks->dtype, col),
                          (uint64_t)dtype_bytes(marks->dtype, cols)))
                return true;
            continue;
        }
        for (int64_t c = col; c < col + cols; c++)
            if (element_load(marks->data, marks->dtype, view_offset(marks, r, c)))
                return true;
    }
    return false;
}

void marks_set(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols,
               bool undefined)
{
    for (int64_t r = row; r < row + rows; r++) {
        if (has_byte_rows(marks)) {
            memset((uint8_t *)view_row(marks, r) + dtype_bytes(marks->dtype, col),
                   undefined ? 0xff : 0, (size_t)dtype_bytes(marks->dtype, cols));
            continue;
        }
        for (int64_t c = col; c < col + cols; c++)
            element_store(marks->data, marks->dtype, view_offset(marks, r, c),
                          undefined ? UINT64_MAX : 0);
    }
}

/* Bit i is view i. Scratch is neither read nor written in this sense. */
static unsigned views_with(const struct op *op, unsigned mode)
{
    unsigned views = 0;
    for (int i = 0; i < op->access_count; i++)
        if ((op->access[i].mode & mode) && !(op->access[i].mode & ACCESS_CLOBBER))
            views |= 1U << op->access[i].view;
    return views;
}

#define FOR_EACH_VIEW(each, op, set) \
    for (const struct view *each = (op)->view; each < (op)->view + (op)->view_count; each++) \
        if ((set) >> (each - (op)->view) & 1)

void flow_by_moving(const struct op *op, const struct op *marks)
{
    op->compute(marks);
}

/* Whether any source is marked at the elements that a run in one row of the result depends on. */
static bool sources_marked(const struct op *marks, unsigned sources, int32_t row, int32_t col,
                           int32_t cols)
{
    FOR_EACH_VIEW (source, marks, sources) {
        int32_t r = source->rows == 1 ? 0 : row, c = source->cols == 1 ? 0 : col;
        if (r < source->rows && marks_any(source, r, c, 1, MAX(MIN(cols, source->cols - c), 0)))
            return true;
    }
    return false;
}

void flow_by_element(const struct op *op, const struct op *marks)
{
    unsigned sources = views_with(op, ACCESS_READ);
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE))
        for (int32_t row = 0; row < result->rows; row++) {
            int32_t run = sources_marked(marks, sources, row, 0, result->cols) ? 1 : result->cols;
            for (int32_t col = 0; col < result->cols; col += run)
                marks_set(result, row, col, 1, run, sources_marked(marks, sources, row, col, run));
        }
}

/* The written part of a result: a reduction leaves the rest of a wider tile alone. */
static struct region written_region(const struct op *op, int view)
{
    for (int i = 0; i < op->access_count; i++)
        if (op->access[i].view == view && (op->access[i].mode & ACCESS_WRITE))
            return op->access[i].region;
    return (struct region){0};
}

static bool is_written(const struct view *view, const struct region *written, int32_t row,
                       int32_t col)
{
    int64_t byte = view_offset(view, row, col) * dtype_bits(view->dtype) >> 3;
    struct region element = region_span(view->address + (uint64_t)byte, 1);
    return region_covers(written, &element);
}

static void flow_by_line(const struct op *op, const struct op *marks, bool by_row)
{
    unsigned sources = views_with(op, ACCESS_READ);
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE)) {
        struct region written = written_region(op, (int)(result - marks->view));
        for (int32_t line = 0; line < (by_row ? result->rows : result->cols); line++) {
            bool undefined = false;
            FOR_EACH_VIEW (source, marks, sources)
                undefined |=
                    by_row ? line < source->rows && marks_any(source, line, 0, 1, source->cols)
                           : line < source->cols && marks_any(source, 0, line, source->rows, 1);
            for (int32_t along = 0; along < (by_row ? result->cols : result->rows); along++) {
                int32_t row = by_row ? line : along, col = by_row ? along : line;
                if (is_written(result, &written, row, col))
                    marks_set(result, row, col, 1, 1, undefined);
            }
        }
    }
}

void flow_by_row(const struct op *op, const struct op *marks)
{
    flow_by_line(op, marks, true);
}

void flow_by_column(const struct op *op, const struct op *marks)
{
    flow_by_line(op, marks, false);
}

void flow_by_all(const struct op *op, const struct op *marks)
{
    bool undefined = false;
    FOR_EACH_VIEW (source, marks, views_with(op, ACCESS_READ))
        undefined |= marks_any(source, 0, 0, source->rows, source->cols);
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE))
        marks_set(result, 0, 0, result->rows, result->cols, undefined);
}
