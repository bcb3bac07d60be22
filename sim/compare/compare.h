/* Comparison for those who know a tensor's own dimensions. */
#ifndef SIM_COMPARE_COMPARE_H
#define SIM_COMPARE_COMPARE_H

#include "sim/compare/array.h"
#include "sim/compare/rule.h"
#include "sim/files/tensor_file.h"

/* As pto_compare, with the text's coordinates in the dimensions of `shape`, which may be NULL. */
bool compare_arrays(const pto_array *golden, const pto_array *actual, const struct shape *shape,
                    const pto_tolerance *tolerance, pto_comparison *result);

/* How many of the elements from `first` up to `end` of two packed arrays fail. Each range starts on
 * a byte. */
int64_t count_wrong(const struct rule *rule, const void *golden, const void *actual, int64_t first,
                    int64_t end);

/* Opens a file as `array`, whose type, sizes and layout are given, and sets its data. A .npy file
 * of the extents of `shape` is packed; any other file has the array's padding. */
struct tensor_file *array_open(pto_array *array, const struct shape *shape, const char *path,
                               GError **error);
/* The type to read a golden file in, for a result of type `actual`. */
pto_dtype golden_file_dtype(const char *path, pto_dtype actual);

/* Returns false. */
bool comparison_refuse(pto_comparison *result, const GError *error);

#endif
