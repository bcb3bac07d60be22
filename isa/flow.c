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

/* The bytes of a part, counted from the view's data, if they are whole and in runs. */
static bool part_as_runs(const struct view *view, int32_t row, int32_t col, int32_t rows,
                         int32_t cols, struct region *runs)
{
    if (layout_is_fractal(view->layout) || view->scattered || dtype_bits(view->dtype) < 8)
        return false;
    bool by_rows = view->layout == PTO_ND;
    int64_t start =
        (by_rows ? row : col) * view->pitch + dtype_bytes(view->dtype, by_rows ? col : row);
    *runs = region_make((uint64_t)start, (uint64_t)dtype_bytes(view->dtype, by_rows ? cols : rows),
                        (uint64_t)(by_rows ? rows : cols), (uint64_t)view->pitch);
    return true;
}

bool marks_any(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols)
{
    struct region part;
    if (part_as_runs(marks, row, col, rows, cols, &part)) {
        for (uint64_t run = 0; run < part.runs; run++)
            if (bytes_any(marks->data + part.start + run * part.pitch, part.run_bytes))
                return true;
        return false;
    }
    for (int64_t r = row; r < row + rows; r++)
        for (int64_t c = col; c < col + cols; c++)
            if (element_load(marks->data, marks->dtype, view_offset(marks, r, c)))
                return true;
    return false;
}

void marks_set(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols,
               bool undefined)
{
    struct region part;
    if (part_as_runs(marks, row, col, rows, cols, &part)) {
        for (uint64_t run = 0; run < part.runs; run++)
            memset(marks->data + part.start + run * part.pitch, undefined ? 0xff : 0,
                   part.run_bytes);
        return;
    }
    for (int64_t r = row; r < row + rows; r++)
        for (int64_t c = col; c < col + cols; c++)
            element_store(marks->data, marks->dtype, view_offset(marks, r, c),
                          undefined ? UINT64_MAX : 0);
}

/* Part of a row, with a byte for each element that is all ones if the element is undefined. */
enum { SPAN_COLS = 1024 };

struct span {
    int32_t col, cols;
    int8_t undefined[SPAN_COLS];
};

static void span_start(struct span *span, int32_t col, int32_t all_cols)
{
    span->col = col;
    span->cols = MIN(SPAN_COLS, all_cols - col);
    memset(span->undefined, 0, (size_t)span->cols);
}

/* The compiler makes vector code of these loops. */
#define WIDTHS(X) \
    X(8) \
    X(16) \
    X(32) \
    X(64)

static void span_add(struct span *span, const struct view *source, int32_t row)
{
    int32_t cols = MIN(span->cols, source->cols - span->col);
    int8_t *restrict undefined = span->undefined;
    if (!has_byte_rows(source)) {
        for (int32_t i = 0; i < cols; i++)
            undefined[i] |= (int8_t)-marks_any(source, row, span->col + i, 1, 1);
        return;
    }
    const void *marks = view_row(source, row);
#define ADD_MARKS(bits) \
    if (dtype_bits(source->dtype) == bits) \
        for (int64_t i = 0, first = span->col; i < cols; i++) \
            undefined[i] |= (int8_t) - (((const int##bits##_t *)marks)[first + i] != 0);
    WIDTHS(ADD_MARKS)
}

static void span_write(const struct span *span, const struct view *result, int32_t row)
{
    int32_t cols = span->cols;
    const int8_t *restrict undefined = span->undefined;
    if (!has_byte_rows(result)) {
        for (int32_t i = 0; i < cols; i++)
            marks_set(result, row, span->col + i, 1, 1, undefined[i]);
        return;
    }
    void *marks = view_row(result, row);
#define WRITE_MARKS(bits) \
    if (dtype_bits(result->dtype) == bits) \
        for (int64_t i = 0, first = span->col; i < cols; i++) \
            ((int##bits##_t *)marks)[first + i] = undefined[i];
    WIDTHS(WRITE_MARKS)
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

static void span_add_sources(struct span *span, const struct op *marks, unsigned sources,
                             int32_t row)
{
    FOR_EACH_VIEW (source, marks, sources) {
        int32_t from = source->rows == 1 ? 0 : row;
        if (from >= source->rows)
            continue;
        if (source->cols != 1)
            span_add(span, source, from);
        else if (marks_any(source, from, 0, 1, 1))
            memset(span->undefined, 0xff, (size_t)span->cols);
    }
}

void flow_by_element(const struct op *op, const struct op *marks)
{
    unsigned sources = views_with(op, ACCESS_READ);
    struct span span;
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE))
        for (int32_t row = 0; row < result->rows; row++)
            for (int32_t col = 0; col < result->cols; col += SPAN_COLS) {
                span_start(&span, col, result->cols);
                span_add_sources(&span, marks, sources, row);
                span_write(&span, result, row);
            }
}

/* A result cut down to the corner that is written: a reduction leaves the rest of a larger tile
 * alone. */
static struct view written_part(const struct op *op, const struct op *marks,
                                const struct view *result)
{
    struct view part = *result;
    const struct access *write = op->access;
    while (write->view != result - marks->view || !(write->mode & ACCESS_WRITE))
        write++;
    if (layout_is_fractal(part.layout))
        return part;

    int64_t bytes = (int64_t)write->region.run_bytes;
    int64_t lines = MAX((int64_t)write->region.runs, bytes / part.pitch);
    int64_t length = MIN(bytes, part.pitch) * 8 / dtype_bits(part.dtype);
    part.rows = (int32_t)MIN(part.rows, part.layout == PTO_ND ? lines : length);
    part.cols = (int32_t)MIN(part.cols, part.layout == PTO_ND ? length : lines);
    return part;
}

void flow_by_row(const struct op *op, const struct op *marks)
{
    unsigned sources = views_with(op, ACCESS_READ);
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE)) {
        struct view part = written_part(op, marks, result);
        for (int32_t row = 0; row < part.rows; row++) {
            bool undefined = false;
            FOR_EACH_VIEW (source, marks, sources)
                undefined |= row < source->rows && marks_any(source, row, 0, 1, source->cols);
            marks_set(&part, row, 0, 1, part.cols, undefined);
        }
    }
}

void flow_by_column(const struct op *op, const struct op *marks)
{
    unsigned sources = views_with(op, ACCESS_READ);
    struct span span;
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE)) {
        struct view part = written_part(op, marks, result);
        for (int32_t col = 0; col < part.cols; col += SPAN_COLS) {
            span_start(&span, col, part.cols);
            FOR_EACH_VIEW (source, marks, sources)
                for (int32_t row = 0; row < source->rows; row++)
                    span_add(&span, source, row);
            for (int32_t row = 0; row < part.rows; row++)
                span_write(&span, &part, row);
        }
    }
}

void flow_by_all(const struct op *op, const struct op *marks)
{
    bool undefined = false;
    FOR_EACH_VIEW (source, marks, views_with(op, ACCESS_READ))
        undefined |= marks_any(source, 0, 0, source->rows, source->cols);
    FOR_EACH_VIEW (result, marks, views_with(op, ACCESS_WRITE))
        marks_set(result, 0, 0, result->rows, result->cols, undefined);
}
