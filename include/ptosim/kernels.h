/* The kernel library. Pointers are device or managed memory, and matrices are packed row-major
 * unless a field says otherwise. A call queues its kernel on all cores and returns, as PTO_LAUNCH
 * does; those that need a workspace also wait for the stream, so that they can free it. A size or
 * type that a kernel does not take gives ACL_ERROR_INVALID_PARAM, and a line on standard error. */
#ifndef PTOSIM_KERNELS_H
#define PTOSIM_KERNELS_H

#include <acl/acl.h>
#include <ptosim/types.h>

/* In any type that the device's TADD, or TPOW, takes. */
PTO_API aclError pto_add(const void *x, const void *y, int64_t n, pto_dtype dtype, void *out,
                         aclrtStream stream);
PTO_API aclError pto_power(const void *base, const void *exponent, int64_t n, pto_dtype dtype,
                           void *out, aclrtStream stream);
/* The tanh form. */
PTO_API aclError pto_gelu(const float *x, int64_t n, float *out, aclrtStream stream);

/* Along each row. `gain` and `bias` have `cols` elements. */
PTO_API aclError pto_softmax(const float *x, int64_t rows, int64_t cols, float *out,
                             aclrtStream stream);
PTO_API aclError pto_rms_norm(const float *x, const float *gain, int64_t rows, int64_t cols,
                              float epsilon, float *out, aclrtStream stream);
PTO_API aclError pto_layer_norm(const float *x, const float *gain, const float *bias, int64_t rows,
                                int64_t cols, float epsilon, float *out, aclrtStream stream);
/* One value and one column for each row. The lowest column wins a tie, and the first NaN beats any
 * number. */
PTO_API aclError pto_row_argmin(const float *x, int64_t rows, int64_t cols, float *values,
                                int32_t *indices, aclrtStream stream);
PTO_API aclError pto_row_argmax(const float *x, int64_t rows, int64_t cols, float *values,
                                int32_t *indices, aclrtStream stream);

/* `out` is cols x rows. Elements have 1, 2 or 4 bytes. */
PTO_API aclError pto_transpose(const void *x, int64_t rows, int64_t cols, pto_dtype dtype,
                               void *out, aclrtStream stream);
/* Row i of `out` is row ids[i] of the table. An id outside it is a `bounds` fault. */
PTO_API aclError pto_embedding(const void *table, int64_t rows, int64_t cols, pto_dtype dtype,
                               const int32_t *ids, int64_t count, void *out, aclrtStream stream);

typedef enum pto_order { PTO_ASCENDING, PTO_DESCENDING } pto_order;

/* The k least or greatest of n values, in order, with their places; 1 <= k <= n < 2^31 - 2048.
 * Equal values keep their order, and NaN comes last in both orders. These wait for the stream. */
PTO_API aclError pto_topk(const float *data, int64_t n, int64_t k, pto_order order, float *values,
                          int64_t *indices, aclrtStream stream);
/* For each row: `values` and `indices` are rows x k. */
PTO_API aclError pto_topk_rows(const float *data, int64_t rows, int64_t n, int64_t k,
                               pto_order order, float *values, int64_t *indices,
                               aclrtStream stream);
/* For plain host memory, which it copies to the device and back. */
PTO_API aclError pto_topk_host(const float *data, int64_t n, int64_t k, pto_order order,
                               float *values, int64_t *indices, aclrtStream stream);

/* c[m, n] = a[m, k] @ b[k, n]. f16 and bf16 give f32, f16 or bf16; i8 gives i32, or f16 times
 * `scale`, of which 10 fraction bits count. */
typedef struct pto_gemm_shape {
    int64_t m, n, k;
    pto_dtype dtype, c_dtype;
    bool b_transposed;                    /* b is stored n x k */
    float scale;                          /* for i8 to f16 */
    int64_t lda, ldb, ldc;                /* elements from one stored row to the next; 0 packs */
    int64_t batches;                      /* 0 is 1 */
    int64_t a_stride, b_stride, c_stride; /* elements from one matrix to the next; 0 shares one */
} pto_gemm_shape;

PTO_API aclError pto_gemm(const void *a, const void *b, const pto_gemm_shape *shape, void *c,
                          aclrtStream stream);

/* f16 channels come in groups of 16, padded with zeros. x is [images, groups, height, width, 16],
 * weights is [groups, filter, filter, 16, filters], and out is [images, out height, out width,
 * filters]. `padding` is less than `filter`, which is at most 63. */
typedef struct pto_conv2d_shape {
    int64_t images, groups, height, width, filters;
    int64_t filter, stride, padding;
} pto_conv2d_shape;

PTO_API aclError pto_conv2d(const void *x, const void *weights, const pto_conv2d_shape *shape,
                            float *out, aclrtStream stream);

/* softmax(scale * q @ k^T) @ v. q and out are [heads, queries, width], and k and v are [heads,
 * keys, width]; q, k and v are f16, and width is at most 128. A causal query i sees keys up to i +
 * keys - queries, so there must be no fewer keys than queries. It waits for the stream. */
typedef struct pto_attention_shape {
    int64_t heads, queries, keys, width;
    float scale;
    bool causal;
} pto_attention_shape;

PTO_API aclError pto_attention(const void *q, const void *k, const void *v,
                               const pto_attention_shape *shape, float *out, aclrtStream stream);

#endif
