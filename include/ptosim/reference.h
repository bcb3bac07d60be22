/* For the plain C function that a case names as its reference. It needs no library.
 *
 *     void reference(const pto_case *c)
 *     {
 *         pto_data x = pto_input(c, "x"), out = pto_output(c, "out");
 *         double factor = pto_number(c, "factor");
 *         for (int64_t row = 0; row < x.rows; row++)
 *             for (int64_t col = 0; col < x.cols; col++)
 *                 pto_put(out, row, col, pto_at(x, row, col) * factor);
 *     }
 */
#ifndef PTOSIM_REFERENCE_H
#define PTOSIM_REFERENCE_H

#include <ptosim/types.h>

typedef struct pto_case pto_case;

/* A tensor of the case in host memory, packed in row-major order. */
typedef struct pto_data {
    const char *name;
    void *data;
    pto_dtype dtype;
    int rank;
    const int64_t *shape;
    int64_t rows, cols;   /* `cols` is the last dimension, and `rows` the product of the others */
    const float *values_; /* of each bit pattern, in a type of 8 or 16 bits */
    const pto_case *case_;
} pto_data;

/* What ptosim lends to the functions below. */
struct pto_case {
    pto_data (*array_)(const pto_case *c, const char *name, bool is_output);
    double (*number_)(const pto_case *c, const char *name);
    int64_t (*integer_)(const pto_case *c, const char *name);
    double (*get_)(const void *data, pto_dtype dtype, int64_t index);
    int64_t (*get_int_)(const void *data, pto_dtype dtype, int64_t index);
    void (*set_)(void *data, pto_dtype dtype, int64_t index, double value);
    void (*set_int_)(void *data, pto_dtype dtype, int64_t index, int64_t value);
    void (*outside_)(const pto_case *c, const char *name, int64_t row, int64_t col,
                     const char *file, int line);
};

#define PTO_INLINE_ static inline __attribute__((always_inline))

/* A tensor as it is before the run. */
PTO_INLINE_ pto_data pto_input(const pto_case *c, const char *name)
{
    return c->array_(c, name, false);
}

/* What a tensor must hold after the run. It starts as the input does, or as zeros. */
PTO_INLINE_ pto_data pto_output(const pto_case *c, const char *name)
{
    return c->array_(c, name, true);
}

/* A scalar argument, rounded as the kernel's parameter rounds it. */
PTO_INLINE_ double pto_number(const pto_case *c, const char *name)
{
    return c->number_(c, name);
}

PTO_INLINE_ int64_t pto_integer(const pto_case *c, const char *name)
{
    return c->integer_(c, name);
}

/* The nearest value that a type has, for following a kernel's own roundings. */
PTO_INLINE_ double pto_rounded(const pto_case *c, pto_dtype dtype, double value)
{
    if (dtype == PTO_F32)
        return (float)value;
    uint64_t element = 0;
    c->set_(&element, dtype, 0, value);
    return c->get_(&element, dtype, 0);
}

/* One element. A value is rounded to the nearest, ties to even, and an integer wraps. The _int
 * forms are exact beyond 2^53. An element outside the tensor is an error that names its line. */
#define pto_at(x, row, col) pto_at_(x, pto_index_(x, row, col, __FILE__, __LINE__))
#define pto_at_int(x, row, col) pto_at_int_(x, pto_index_(x, row, col, __FILE__, __LINE__))
#define pto_put(x, row, col, value) pto_put_(x, pto_index_(x, row, col, __FILE__, __LINE__), value)
#define pto_put_int(x, row, col, value) \
    pto_put_int_(x, pto_index_(x, row, col, __FILE__, __LINE__), value)

PTO_INLINE_ int64_t pto_index_(pto_data x, int64_t row, int64_t col, const char *file, int line)
{
    if ((uint64_t)row >= (uint64_t)x.rows || (uint64_t)col >= (uint64_t)x.cols) {
        x.case_->outside_(x.case_, x.name, row, col, file, line);
        __builtin_unreachable();
    }
    return row * x.cols + col;
}

PTO_INLINE_ double pto_at_(pto_data x, int64_t index)
{
    if (x.dtype == PTO_F32)
        return ((const float *)x.data)[index];
    if (x.dtype == PTO_F16 || x.dtype == PTO_BF16 || x.dtype == PTO_I16 || x.dtype == PTO_U16)
        return x.values_[((const uint16_t *)x.data)[index]];
    return x.values_ ? x.values_[((const uint8_t *)x.data)[index]]
                     : x.case_->get_(x.data, x.dtype, index);
}

PTO_INLINE_ int64_t pto_at_int_(pto_data x, int64_t index)
{
    if (x.dtype == PTO_I8)
        return ((const int8_t *)x.data)[index];
    if (x.dtype == PTO_I32)
        return ((const int32_t *)x.data)[index];
    return x.case_->get_int_(x.data, x.dtype, index);
}

PTO_INLINE_ void pto_put_(pto_data x, int64_t index, double value)
{
    if (x.dtype == PTO_F32)
        ((float *)x.data)[index] = (float)value;
    else
        x.case_->set_(x.data, x.dtype, index, value);
}

PTO_INLINE_ void pto_put_int_(pto_data x, int64_t index, int64_t value)
{
    if (x.dtype == PTO_I32)
        ((int32_t *)x.data)[index] = (int32_t)value;
    else
        x.case_->set_int_(x.data, x.dtype, index, value);
}

#endif
