/* Launching the kernels that work element by element, or row by row. */
#include "launching.h"

PTO_DECLARE_KERNEL(add, (pto_tensor, out), (pto_tensor, x), (pto_tensor, y));
PTO_DECLARE_KERNEL(power, (pto_tensor, out), (pto_tensor, base), (pto_tensor, exponent));
PTO_DECLARE_KERNEL(gelu, (pto_tensor, out), (pto_tensor, x));
PTO_DECLARE_KERNEL(softmax, (pto_tensor, out), (pto_tensor, x));
PTO_DECLARE_KERNEL(rms_norm, (pto_tensor, out), (pto_tensor, x), (pto_tensor, gain),
                   (float, epsilon));
PTO_DECLARE_KERNEL(layer_norm, (pto_tensor, out), (pto_tensor, x), (pto_tensor, gain),
                   (pto_tensor, bias), (float, epsilon));
PTO_DECLARE_KERNEL(row_argmin, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x));
PTO_DECLARE_KERNEL(row_argmax, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x));
PTO_DECLARE_KERNEL(transpose, (pto_tensor, out), (pto_tensor, x));
PTO_DECLARE_KERNEL(embedding, (pto_tensor, out), (pto_tensor, table), (pto_tensor, ids));

#define REQUIRE_COUNT(n) REQUIRE((n) >= 0 && (n) <= INT64_C(1) << 46, "a count from 0 to 2^46")
#define REQUIRE_MATRIX(rows, cols) \
    REQUIRE(SIZES_FIT(0, rows, cols), "rows and columns from 0 to 2^31 - 1")
#define REQUIRE_BYTES(dtype) \
    REQUIRE(pto_dtype_bits(dtype) >= 8 && (dtype) < PTO_F64, "a device type of 8 bits or more")

static pto_tensor floats(const float *data, int64_t rows, int64_t cols)
{
    return PTO_TENSOR(data, PTO_F32, rows, cols);
}

aclError pto_add(const void *x, const void *y, int64_t n, pto_dtype dtype, void *out,
                 aclrtStream stream)
{
    REQUIRE_COUNT(n);
    REQUIRE_BYTES(dtype);
    return PTO_LAUNCH(add, vector_cores(), stream, PTO_TENSOR(out, dtype, 1, n),
                      PTO_TENSOR(x, dtype, 1, n), PTO_TENSOR(y, dtype, 1, n));
}

aclError pto_power(const void *base, const void *exponent, int64_t n, pto_dtype dtype, void *out,
                   aclrtStream stream)
{
    REQUIRE_COUNT(n);
    REQUIRE_BYTES(dtype);
    return PTO_LAUNCH(power, vector_cores(), stream, PTO_TENSOR(out, dtype, 1, n),
                      PTO_TENSOR(base, dtype, 1, n), PTO_TENSOR(exponent, dtype, 1, n));
}

aclError pto_gelu(const float *x, int64_t n, float *out, aclrtStream stream)
{
    REQUIRE_COUNT(n);
    return PTO_LAUNCH(gelu, vector_cores(), stream, floats(out, 1, n), floats(x, 1, n));
}

aclError pto_softmax(const float *x, int64_t rows, int64_t cols, float *out, aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    return PTO_LAUNCH(softmax, vector_cores(), stream, floats(out, rows, cols),
                      floats(x, rows, cols));
}

aclError pto_rms_norm(const float *x, const float *gain, int64_t rows, int64_t cols, float epsilon,
                      float *out, aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    return PTO_LAUNCH(rms_norm, vector_cores(), stream, floats(out, rows, cols),
                      floats(x, rows, cols), floats(gain, 1, cols), epsilon);
}

aclError pto_layer_norm(const float *x, const float *gain, const float *bias, int64_t rows,
                        int64_t cols, float epsilon, float *out, aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    return PTO_LAUNCH(layer_norm, vector_cores(), stream, floats(out, rows, cols),
                      floats(x, rows, cols), floats(gain, 1, cols), floats(bias, 1, cols), epsilon);
}

aclError pto_row_argmin(const float *x, int64_t rows, int64_t cols, float *values, int32_t *indices,
                        aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    REQUIRE(cols > 0, "at least one column");
    return PTO_LAUNCH(row_argmin, vector_cores(), stream, floats(values, 1, rows),
                      PTO_TENSOR(indices, PTO_I32, 1, rows), floats(x, rows, cols));
}

aclError pto_row_argmax(const float *x, int64_t rows, int64_t cols, float *values, int32_t *indices,
                        aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    REQUIRE(cols > 0, "at least one column");
    return PTO_LAUNCH(row_argmax, vector_cores(), stream, floats(values, 1, rows),
                      PTO_TENSOR(indices, PTO_I32, 1, rows), floats(x, rows, cols));
}

aclError pto_transpose(const void *x, int64_t rows, int64_t cols, pto_dtype dtype, void *out,
                       aclrtStream stream)
{
    int bits = pto_dtype_bits(dtype);
    REQUIRE_MATRIX(rows, cols);
    REQUIRE(bits >= 8 && bits <= 32, "a type of 8, 16 or 32 bits");
    pto_dtype word = bits == 8 ? PTO_U8 : bits == 16 ? PTO_U16 : PTO_U32;
    pto_tensor turned = PTO_TENSOR(out, word, cols, rows);
    return PTO_LAUNCH(transpose, vector_cores(), stream, turned, PTO_TENSOR(x, word, rows, cols));
}

aclError pto_embedding(const void *table, int64_t rows, int64_t cols, pto_dtype dtype,
                       const int32_t *ids, int64_t count, void *out, aclrtStream stream)
{
    REQUIRE_MATRIX(rows, cols);
    REQUIRE_MATRIX(count, cols);
    REQUIRE_BYTES(dtype);
    return PTO_LAUNCH(embedding, vector_cores(), stream, PTO_TENSOR(out, dtype, count, cols),
                      PTO_TENSOR(table, dtype, rows, cols), PTO_TENSOR(ids, PTO_I32, 1, count));
}
