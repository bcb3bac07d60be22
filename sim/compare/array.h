/* The layout of a pto_array. A line is a row, or with PTO_DN a column. */
#ifndef SIM_COMPARE_ARRAY_H
#define SIM_COMPARE_ARRAY_H

#include "sim/files/shape.h"

#include <ptosim/compare.h>

/* Fills in the defaults, and refuses a layout that makes no sense. `role` starts the message. The
 * functions below take settled arrays. */
bool array_settle(pto_array *array, const char *role, GError **error);

static inline int64_t array_lines(const pto_array *array)
{
    return array->layout == PTO_DN ? array->cols : array->rows;
}

static inline int64_t array_line_length(const pto_array *array)
{
    return array->layout == PTO_DN ? array->rows : array->cols;
}

/* From the first element to the last, and the same with the padding after the last. */
int64_t array_span(const pto_array *array);
int64_t array_padded_span(const pto_array *array);

/* An element, as an index from a pointer: 4-bit elements have no address of their own. */
struct element {
    const void *base;
    int64_t index;
};

struct element array_element(const pto_array *array, int64_t batch, int64_t row, int64_t col);

/* These two are each other's reverse; all dimensions before the last two make the batch. */
pto_array array_of_shape(const struct shape *shape, const void *data);
struct shape array_shape(const pto_array *array);

#endif
