#include "sim/compare/array.h"

#include <inttypes.h>

pto_array pto_matrix(const void *data, pto_dtype dtype, int64_t rows, int64_t cols, int64_t ld)
{
    return (pto_array){.data = data, .dtype = dtype, .rows = rows, .cols = cols, .ld = ld};
}

static bool within_limit(int64_t count, int64_t each)
{
    return MAX(count, 1) <= SHAPE_MAX_ELEMENTS / MAX(each, 1);
}

bool array_settle(pto_array *array, const char *role, GError **error)
{
    if (array->dtype >= PTO_DTYPE_COUNT)
        return file_fail(error, role, "%d is no element type", array->dtype);
    if (array->layout > PTO_DN)
        return file_fail(error, role, "the layout must be PTO_ND or PTO_DN");
    if ((array->rows | array->cols | array->ld | array->batches | array->batch_stride) < 0)
        return file_fail(error, role, "a size or a stride is negative");
    array->layout = array->layout ?: PTO_ND;
    array->batches = array->batches ?: 1;
    array->ld = array->ld ?: array_line_length(array);
    if (array->ld < array_line_length(array))
        return file_fail(error, role, "ld is %" PRId64 ", but a %s has %" PRId64 " elements",
                         array->ld, array->layout == PTO_DN ? "column" : "row",
                         array_line_length(array));
    if (!within_limit(array_lines(array), array->ld))
        return file_fail(error, role, SHAPE_LIMITS);
    array->batch_stride = array->batch_stride ?: array_lines(array) * array->ld;
    /* The matrices of a batch may interleave, so a short stride is allowed. */
    return (within_limit(array->batches, array->batch_stride) &&
            within_limit(array->batches, MAX(array->rows, 1) * MAX(array->cols, 1))) ||
           file_fail(error, role, SHAPE_LIMITS);
}

int64_t array_span(const pto_array *array)
{
    if (!array->rows || !array->cols)
        return 0;
    return array_element(array, array->batches - 1, array->rows - 1, array->cols - 1).index + 1;
}

int64_t array_padded_span(const pto_array *array)
{
    return (array->batches - 1) * array->batch_stride +
           MAX(array->batch_stride, array_lines(array) * array->ld);
}

struct element array_element(const pto_array *array, int64_t batch, int64_t row, int64_t col)
{
    int64_t index = array->layout == PTO_DN ? col * array->ld + row : row * array->ld + col;
    return array->pointers ? (struct element){array->pointers[batch], index}
                           : (struct element){array->data, batch * array->batch_stride + index};
}

pto_array array_of_shape(const struct shape *shape, const void *data)
{
    int rank = shape->rank;
    pto_array array = pto_matrix(data, shape->dtype, rank > 1 ? shape->extents[rank - 2] : 1,
                                 rank > 0 ? shape->extents[rank - 1] : 1, 0);
    array.batches = 1;
    for (int i = 0; i < rank - 2; i++)
        array.batches *= shape->extents[i];
    if (!array.batches)
        array.rows = 0;
    return array;
}

struct shape array_shape(const pto_array *array)
{
    return array->batches > 1
               ? (struct shape){array->dtype, 3, {array->batches, array->rows, array->cols}}
               : (struct shape){array->dtype, 2, {array->rows, array->cols}};
}
