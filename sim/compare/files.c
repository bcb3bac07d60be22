#include "sim/compare/compare.h"

#include "memory/dtype.h"
#include "sim/files/npy.h"

#include <inttypes.h>

pto_dtype golden_file_dtype(const char *path, pto_dtype actual)
{
    pto_dtype stored = tensor_file_dtype(path);
    if (stored == DTYPE_UNKNOWN || (actual != DTYPE_UNKNOWN && npy_holds(stored, actual)))
        return actual;
    return stored;
}

static bool check_span(const pto_array *array, const struct shape *stored, const char *path,
                       GError **error)
{
    int64_t least = array_span(array), most = array_padded_span(array);
    if (shape_elements(stored) >= least && shape_bytes(stored) <= dtype_bytes(array->dtype, most))
        return true;
    return file_fail(error, path,
                     "has %" PRId64
                     " elements of %s, but this shape with these strides takes %" PRId64
                     ", or %" PRId64 " with its last padding",
                     shape_elements(stored), dtype_name(array->dtype), least, most);
}

struct tensor_file *array_open(pto_array *array, const struct shape *shape, const char *path,
                               GError **error)
{
    struct shape named = tensor_file_peek(path), wanted = *shape;
    wanted.dtype = array->dtype;
    if (!array_settle(array, path, error))
        return NULL;
    bool padded =
        array->ld != array_line_length(array) || array->batch_stride != array->rows * array->cols;
    if (named.rank != RANK_UNKNOWN && (!padded || shape_same_extents(&named, shape))) {
        array->layout = PTO_ND;
        array->ld = array->cols;
        array->batch_stride = array->rows * array->cols;
        padded = false;
    }
    if (padded)
        wanted.rank = RANK_UNKNOWN;

    g_autoptr(tensor_file) file = tensor_file_open(path, &wanted, error);
    if (!file || (padded && !check_span(array, tensor_file_shape(file), path, error)))
        return NULL;
    array->data = tensor_file_view(file, error);
    return array->data ? g_steal_pointer(&file) : NULL;
}

/* A file's own dimensions serve if they make the same rows. */
static struct shape shape_in_file(const char *path, const pto_array *array)
{
    struct shape named = tensor_file_peek(path), own = array_shape(array);
    if (named.rank == RANK_UNKNOWN || shape_elements(&named) != shape_elements(&own))
        return own;
    pto_array stored = array_of_shape(&named, NULL);
    return stored.cols == array->cols && (array->batches == 1 || stored.rows == array->rows) ? named
                                                                                             : own;
}

bool pto_compare_file(const char *golden_path, const pto_array *actual,
                      const pto_tolerance *tolerance, pto_comparison *comparison)
{
    if (!golden_path || !actual)
        return pto_compare(NULL, NULL, tolerance, comparison);
    g_autoptr(GError) error = NULL;
    pto_array result = *actual;
    if (!array_settle(&result, "the result", &error))
        return comparison_refuse(comparison, error);

    pto_array golden = result;
    golden.pointers = NULL;
    golden.dtype = golden_file_dtype(golden_path, result.dtype);
    struct shape shape = shape_in_file(golden_path, &result);
    g_autoptr(tensor_file) file = array_open(&golden, &shape, golden_path, &error);
    if (!file)
        return comparison_refuse(comparison, error);
    pto_comparison unwanted;
    return compare_arrays(&golden, &result, &shape, tolerance, comparison ? comparison : &unwanted);
}
