/* Launching the kernels that multiply matrices. */
#include "../attention/work.h"
#include "launching.h"

PTO_DECLARE_KERNEL(gemm_batched, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b), (int64_t, m),
                   (int64_t, batches), (int64_t, c_stride), (int64_t, a_stride),
                   (int64_t, b_stride), (float, scale));
PTO_DECLARE_KERNEL(conv2d, (pto_tensor, out), (pto_tensor, x), (pto_tensor, weights),
                   (int64_t, height), (int64_t, width), (int64_t, filter), (int64_t, stride),
                   (int64_t, padding));
PTO_DECLARE_KERNEL(attention, (pto_tensor, out), (pto_tensor, q), (pto_tensor, k), (pto_tensor, v),
                   (pto_tensor, work), (int64_t, heads), (float, scale), (bool, causal));

static bool has_types(const pto_gemm_shape *s)
{
    if (s->dtype == PTO_I8)
        return s->c_dtype == PTO_I32 || s->c_dtype == PTO_F16;
    return (s->dtype == PTO_F16 || s->dtype == PTO_BF16) &&
           (s->c_dtype == PTO_F32 || s->c_dtype == PTO_F16 || s->c_dtype == PTO_BF16);
}

static bool holds_row(int64_t ld, int64_t cols)
{
    return ld == 0 || (ld >= cols && ld <= INT32_MAX);
}

static bool is_stride(int64_t stride, int64_t batches)
{
    return stride >= 0 && (double)stride * (double)batches <= 0x1p46;
}

aclError pto_gemm(const void *a, const void *b, const pto_gemm_shape *shape, void *c,
                  aclrtStream stream)
{
    REQUIRE(shape, "a shape");
    pto_gemm_shape s = *shape;
    s.batches += s.batches == 0;
    REQUIRE(SIZES_FIT(1, s.m, s.n, s.batches) && SIZES_FIT(1, s.k), "sizes from 1 to 2^31 - 1");
    REQUIRE(has_types(&s), "f16 or bf16 into f32, f16 or bf16, or i8 into i32 or f16");
    REQUIRE(s.dtype != PTO_I8 || s.c_dtype == PTO_I32 || s.scale != 0, "a scale for i8 into f16");
    REQUIRE(holds_row(s.lda, s.k) && holds_row(s.ldb, s.b_transposed ? s.k : s.n) &&
                holds_row(s.ldc, s.n),
            "leading dimensions that are 0 or hold a row");
    REQUIRE(is_stride(s.a_stride, s.batches) && is_stride(s.b_stride, s.batches) &&
                is_stride(s.c_stride, s.batches) && (s.c_stride > 0 || s.batches == 1),
            "strides that are not negative, and a c for each batch");
    return PTO_LAUNCH(
        gemm_batched, cube_cores(), stream, PTO_TENSOR(c, s.c_dtype, s.m, s.n, .ld = s.ldc),
        PTO_TENSOR(a, s.dtype, s.m, s.k, .ld = s.lda),
        PTO_TENSOR(b, s.dtype, s.k, s.n, .ld = s.ldb, .layout = s.b_transposed ? PTO_DN : PTO_ND),
        s.m, s.batches, s.c_stride, s.a_stride, s.b_stride, s.scale);
}

aclError pto_conv2d(const void *x, const void *weights, const pto_conv2d_shape *shape, float *out,
                    aclrtStream stream)
{
    enum { GROUP = 16, LARGEST_FILTER = 63 };
    REQUIRE(shape, "a shape");
    pto_conv2d_shape s = *shape;
    REQUIRE(SIZES_FIT(1, s.images, s.groups, s.height, s.width) && SIZES_FIT(1, s.filters),
            "sizes from 1 to 2^31 - 1");
    REQUIRE(s.filter >= 1 && s.filter <= LARGEST_FILTER && s.stride >= 1 &&
                s.stride <= LARGEST_FILTER,
            "a filter and a stride from 1 to 63");
    REQUIRE(s.padding >= 0 && s.padding < s.filter, "padding that is less than the filter");
    int64_t down = s.height + 2 * s.padding - s.filter, across = s.width + 2 * s.padding - s.filter;
    REQUIRE(down >= 0 && across >= 0, "a padded image that holds the filter");
    int64_t pixels = s.images * (down / s.stride + 1) * (across / s.stride + 1);
    return PTO_LAUNCH(
        conv2d, cube_cores(), stream, PTO_TENSOR(out, PTO_F32, pixels, s.filters),
        PTO_TENSOR(x, PTO_F16, s.images * s.groups * s.height * s.width, GROUP),
        PTO_TENSOR(weights, PTO_F16, s.groups * s.filter * s.filter * GROUP, s.filters), s.height,
        s.width, s.filter, s.stride, s.padding);
}

aclError pto_attention(const void *q, const void *k, const void *v,
                       const pto_attention_shape *shape, float *out, aclrtStream stream)
{
    REQUIRE(shape, "a shape");
    pto_attention_shape s = *shape;
    REQUIRE(SIZES_FIT(1, s.heads, s.queries) && SIZES_FIT(1, s.heads, s.keys),
            "sizes from 1 to 2^31 - 1");
    REQUIRE(s.width >= 1 && s.width <= SIDE, "a width from 1 to 128");
    REQUIRE(!s.causal || s.keys >= s.queries, "no fewer keys than causal queries");
    int64_t blocks = cube_cores(), queries = s.heads * s.queries, keys = s.heads * s.keys;
    void *work = NULL;
    aclError error = aclrtMalloc(&work, (size_t)blocks * WORK_BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    if (error)
        return error;
    error = PTO_LAUNCH(attention, blocks, stream, PTO_TENSOR(out, PTO_F32, queries, s.width),
                       PTO_TENSOR(q, PTO_F16, queries, s.width),
                       PTO_TENSOR(k, PTO_F16, keys, s.width), PTO_TENSOR(v, PTO_F16, keys, s.width),
                       PTO_TENSOR(work, PTO_U8, blocks, WORK_BYTES), s.heads, s.scale, s.causal);
    return finish_with_workspace(error, work, stream);
}
