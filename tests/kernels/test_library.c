/* Every library kernel, on sizes drawn from the seed. */
#include "tests/kernels/references.h"
#include "tests/kernels/trial.h"

#include <math.h>

static pto_dtype draw_type(pto_dtype a, pto_dtype b, pto_dtype c)
{
    return (pto_dtype[]){a, b, c}[random_between(0, 2)];
}

/* Many short rows, or a few that are longer than any tile. */
static const int64_t *draw_matrix(void)
{
    static int64_t shape[6];
    bool is_long = random_between(0, 2) == 0;
    shape[0] = draw_size(is_long ? 5 : 700);
    shape[1] = is_long ? random_between(4000, 30000) : draw_size(300);
    return shape;
}

static void try_element_wise(void)
{
    int64_t n = draw_size(random_between(0, 3) ? 30000 : 700000);
    pto_dtype dtype = draw_type(PTO_F32, PTO_F16, PTO_I16);
    judge(pto_add(input("x", dtype, SHAPE(n), -900, 900), input("y", dtype, SHAPE(n), -900, 900), n,
                  dtype, output("out", dtype, SHAPE(n)), NULL),
          add_reference, 0, 0);
    dtype = draw_type(PTO_F32, PTO_F32, PTO_I32);
    judge(pto_power(input("base", dtype, SHAPE(n), 1, 20), input("exponent", dtype, SHAPE(n), 0, 7),
                    n, dtype, output("out", dtype, SHAPE(n)), NULL),
          power_reference, 0, dtype == PTO_F32 ? 0x1p-23 : 0);
    judge(
        pto_gelu(input("x", PTO_F32, SHAPE(n), -15, 15), n, output("out", PTO_F32, SHAPE(n)), NULL),
        gelu_reference, 1e-7, 1e-5);
}

TEST(add_power_and_gelu)
{
    on_both_chips(6, try_element_wise);
}

static void try_softmax(void)
{
    const int64_t *shape = draw_matrix();
    float *x = input("x", PTO_F32, shape, -30, 30);
    for (int64_t col = 0; col < shape[1] / 2; col++)
        x[col] = -INFINITY;
    judge(pto_softmax(x, shape[0], shape[1], output("out", PTO_F32, shape), NULL),
          softmax_reference, 0, 2e-5);
}

TEST(softmax_with_masked_columns)
{
    on_both_chips(14, try_softmax);
}

static void try_norms(void)
{
    const int64_t *shape = draw_matrix();
    int64_t rows = shape[0], cols = shape[1];
    judge(pto_rms_norm(input("x", PTO_F32, shape, -3, 3),
                       input("gain", PTO_F32, SHAPE(cols), -2, 2), rows, cols,
                       (float)number("epsilon", 0x1p-10), output("out", PTO_F32, shape), NULL),
          rms_reference, 0, 1e-5);
    judge(pto_layer_norm(input("x", PTO_F32, shape, 3, 9),
                         input("gain", PTO_F32, SHAPE(cols), -2, 2),
                         input("bias", PTO_F32, SHAPE(cols), -2, 2), rows, cols,
                         (float)number("epsilon", 0x1p-10), output("out", PTO_F32, shape), NULL),
          layer_reference, 1e-4, 1e-5);
}

TEST(rms_norm_and_layer_norm)
{
    on_both_chips(12, try_norms);
}

static float *with_ties(float *x, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        x[i] = floorf(x[i]);
    return x;
}

static void try_search(void)
{
    const int64_t *shape = draw_matrix();
    bool greatest = random_between(0, 1);
    float *x = with_ties(input("x", PTO_F32, shape, -3000, 3000), shape[0] * shape[1]);
    judge((greatest ? pto_row_argmax : pto_row_argmin)(
              x, shape[0], shape[1], output("values", PTO_F32, SHAPE(shape[0])),
              output("indices", PTO_I32, SHAPE(shape[0])), NULL),
          greatest ? max_reference : min_reference, 0, 0);
}

TEST(row_argmin_and_argmax)
{
    on_both_chips(20, try_search);
}

/* Row r has NaNs in columns 10000 r + 5 and 25000. */
static void try_search_with_nans(void)
{
    enum { ROWS = 3, COLS = 40000 };
    float *x = input("x", PTO_F32, SHAPE(ROWS, COLS), -1, 1);
    int32_t *indices = output("indices", PTO_I32, SHAPE(ROWS));
    for (int64_t row = 0; row < ROWS; row++)
        x[row * COLS + 10000 * row + 5] = x[row * COLS + 25000] = NAN;
    judge(pto_row_argmax(x, ROWS, COLS, output("values", PTO_F32, SHAPE(ROWS)), indices, NULL),
          max_reference, 0, 0);
}

TEST(the_first_nan_of_a_long_row_wins)
{
    on_both_chips(1, try_search_with_nans);
}

static void try_moves(void)
{
    const int64_t *shape = draw_matrix();
    int64_t rows = shape[0], cols = shape[1], count = draw_size(cols > 1000 ? 10 : 500);
    pto_dtype dtype = draw_type(PTO_F32, PTO_BF16, PTO_I8);
    judge(pto_transpose(input("x", dtype, shape, -100, 100), rows, cols, dtype,
                        output("out", dtype, SHAPE(cols, rows)), NULL),
          transpose_reference, 0, 0);
    judge(pto_embedding(input("table", dtype, shape, -100, 100), rows, cols, dtype,
                        input("ids", PTO_I32, SHAPE(count), 0, (double)rows), count,
                        output("out", dtype, SHAPE(count, cols)), NULL),
          embedding_reference, 0, 0);
}

TEST(transpose_and_embedding)
{
    on_both_chips(12, try_moves);
}

static void try_topk(void)
{
    const int64_t *shape = draw_matrix();
    int64_t rows = shape[0], n = shape[1], k = random_between(0, 3) ? draw_size(n) : n;
    float *x = with_ties(input("x", PTO_F32, shape, -500, 500), rows * n);
    for (int64_t i = 0; i < rows * n; i += random_between(1, 60))
        x[i] = (float[]){NAN, INFINITY, -INFINITY, -0.0F}[random_between(0, 3)];
    pto_order order =
        number("ascending", random_between(0, 1)) != 0 ? PTO_ASCENDING : PTO_DESCENDING;
    judge(pto_topk_rows(x, rows, n, k, order, output("values", PTO_F32, SHAPE(rows, k)),
                        output("indices", PTO_I64, SHAPE(rows, k)), NULL),
          topk_reference, 0, 0);
}

TEST(topk_with_ties_infinities_and_nans)
{
    on_both_chips(24, try_topk);
}

/* A copy of each k x n matrix as n x k, with rows `ld` apart. */
static void *stored_transposed(const uint8_t *b, const pto_gemm_shape *s, int64_t matrices)
{
    int64_t bytes = s->dtype == PTO_I8 ? 1 : 2;
    uint8_t *stored = input("stored", s->dtype, SHAPE(matrices * s->n, s->ldb), 0, 1);
    for (int64_t i = 0; i < matrices * s->k * s->n; i++)
        memcpy(stored + ((i / (s->k * s->n) * s->n + i % s->n) * s->ldb + i / s->n % s->k) * bytes,
               b + i * bytes, (size_t)bytes);
    return stored;
}

static void try_gemm(void)
{
    pto_gemm_shape s = {draw_size(200), draw_size(300), draw_size(560), .batches = draw_size(2)};
    s.dtype = draw_type(PTO_F16, PTO_BF16, PTO_I8);
    s.c_dtype = s.dtype == PTO_I8 ? draw_type(PTO_I32, PTO_F16, PTO_F16)
                                  : draw_type(PTO_F32, PTO_F32, s.dtype);
    s.scale = (float)number("scale", s.dtype == PTO_I8 && s.c_dtype == PTO_F16 ? 0x1.4p-6 : 1);
    s.b_transposed = random_between(0, 1);
    s.ldb = s.b_transposed ? s.k + random_between(0, 5) : s.n;
    int64_t b_count = random_between(0, 1) ? s.batches : 1;
    s.a_stride = s.m * s.k;
    s.b_stride = b_count == 1 ? 0 : s.ldb * (s.b_transposed ? s.n : s.k);
    s.c_stride = s.m * s.n;
    number("m", (double)s.m);

    double range = s.dtype == PTO_I8 ? 128 : 1;
    void *b = input("b", s.dtype, SHAPE(b_count, s.k, s.n), -range, range);
    judge(pto_gemm(input("a", s.dtype, SHAPE(s.batches, s.m, s.k), -range, range),
                   s.b_transposed ? stored_transposed(b, &s, b_count) : b, &s,
                   output("c", s.c_dtype, SHAPE(s.batches, s.m, s.n)), NULL),
          batched_reference, 1e-4,
          s.c_dtype == PTO_F16    ? 0x1p-10
          : s.c_dtype == PTO_BF16 ? 0x1p-7
                                  : 0);
}

TEST(gemm_in_every_type_and_layout)
{
    on_both_chips(14, try_gemm);
}

static void try_conv2d(void)
{
    bool is_wide = random_between(0, 3) == 0;
    pto_conv2d_shape s = {.images = draw_size(2), .groups = draw_size(2), .filter = draw_size(5)};
    s.stride = draw_size(3);
    s.padding = random_between(0, (int32_t)s.filter - 1);
    s.height = MAX(s.filter - 2 * s.padding, 1) + draw_size(is_wide ? 2 : 16) - 1;
    s.width = MAX(s.filter - 2 * s.padding, 1) + (is_wide ? 400 : draw_size(16) - 1);
    s.filters = s.filter == 1 ? draw_size(300) : draw_size(20);
    number("filter", (double)s.filter);
    number("stride", (double)s.stride);
    number("padding", (double)s.padding);
    const int64_t *out_shape =
        SHAPE(s.images, (s.height + 2 * s.padding - s.filter) / s.stride + 1,
              (s.width + 2 * s.padding - s.filter) / s.stride + 1, s.filters);
    judge(pto_conv2d(
              input("x", PTO_F16, SHAPE(s.images, s.groups, s.height, s.width, 16), -1, 1),
              input("weights", PTO_F16, SHAPE(s.groups, s.filter, s.filter, 16, s.filters), -1, 1),
              &s, output("out", PTO_F32, out_shape), NULL),
          conv2d_reference, 1e-4, 0);
}

TEST(conv2d_with_any_stride_and_padding)
{
    on_both_chips(14, try_conv2d);
}

static void try_attention(void)
{
    bool many_heads = random_between(0, 4) == 0;
    pto_attention_shape s = {many_heads ? 70 : draw_size(2), draw_size(many_heads ? 5 : 280),
                             draw_size(many_heads ? 140 : 800), draw_size(many_heads ? 16 : 128)};
    s.causal = number("causal", s.keys >= s.queries && random_between(0, 2)) != 0;
    s.scale = (float)number("scale", 0.25);
    number("heads", (double)s.heads);
    const int64_t *queries = SHAPE(s.heads, s.queries, s.width),
                  *keys = SHAPE(s.heads, s.keys, s.width);
    judge(pto_attention(input("q", PTO_F16, queries, -2, 2), input("k", PTO_F16, keys, -2, 2),
                        input("v", PTO_F16, keys, -1, 1), &s, output("out", PTO_F32, queries),
                        NULL),
          attention_reference, 1e-3, 0);
}

TEST(flash_attention_full_and_causal)
{
    on_both_chips(10, try_attention);
}

static void try_bad_arguments(void)
{
    const aclError refused[] = {
        pto_add(NULL, NULL, -1, PTO_F32, NULL, NULL),
        pto_add(NULL, NULL, 1, PTO_I4, NULL, NULL),
        pto_softmax(NULL, 1, INT64_MAX, NULL, NULL),
        pto_row_argmin(NULL, 1, 0, NULL, NULL, NULL),
        pto_topk(NULL, 5, 6, PTO_ASCENDING, NULL, NULL, NULL),
        pto_topk_host(NULL, 5, 0, PTO_ASCENDING, NULL, NULL, NULL),
        pto_gemm(NULL, NULL, &(pto_gemm_shape){1, 1, 1, PTO_F32, PTO_F32}, NULL, NULL),
        pto_conv2d(NULL, NULL, &(pto_conv2d_shape){1, 1, 2, 2, 1, 3, 1, 0}, NULL, NULL),
        pto_attention(NULL, NULL, NULL, &(pto_attention_shape){1, 1, 1, 129}, NULL, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_int_equal(refused[i], ACL_ERROR_INVALID_PARAM);
    assert_int_equal(pto_softmax(NULL, 0, 0, NULL, NULL), ACL_SUCCESS);
    assert_int_equal(pto_gelu(NULL, 0, NULL, NULL), ACL_SUCCESS);
    assert_int_equal(aclrtSynchronizeStream(NULL), ACL_SUCCESS);
}

TEST(senseless_sizes_are_refused_and_empty_ones_do_nothing)
{
    on_both_chips(1, try_bad_arguments);
}
