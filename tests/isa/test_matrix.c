#include "tests/isa/matrices.h"

struct operands {
    pto_tile c, a, b, a_scale, b_scale, bias;
    int64_t m, k, n;
    int fraction_bits; /* of TF32, or 0 */
    pto_option tie;
};

enum start { FROM_ZERO, FROM_OLD, FROM_BIAS };

static uint64_t scale_bits(pto_dtype dtype)
{
    (void)dtype;
    return (uint64_t)(random_between(0, 300) ? random_between(120, 134)
                                             : random_between(0, 1) * 255);
}

/* Few enough specials that most sums stay finite. */
static uint64_t factor_bits(pto_dtype dtype)
{
    return dtype != PTO_I8 && random_between(0, 150) ? tame_bits(dtype) : awkward_bits(dtype);
}

static struct operands any_operands(pto_dtype dtype, int64_t m, int64_t k, int64_t n)
{
    pto_dtype sum = dtype == PTO_I8 ? PTO_I32 : PTO_F32;
    struct operands x = {.m = m, .k = k, .n = n};
    x.c = tile_fill(any_tile(PTO_ACC, sum, PTO_NZ, m, n), factor_bits);
    x.a = tile_fill(any_tile(PTO_LEFT, dtype, rig_rules()->left_layout, m, k), factor_bits);
    x.b = tile_fill(any_tile(PTO_RIGHT, dtype, PTO_ZN, k, n), factor_bits);
    x.bias = tile_fill(any_tile(PTO_BIAS, sum, PTO_ND, 1, n), factor_bits);
    return x;
}

static float input(const struct operands *x, long double value)
{
    if (!x->fraction_bits || !isfinite(value) || value == 0)
        return (float)value;
    int step = MAX(ilogbl(value), -126) - x->fraction_bits;
    return (float)ldexpl(value_round(ldexpl(value, -step), x->tie), step);
}

static uint64_t expected_sum(const struct operands *x, const float *a, const float *b,
                             long double start)
{
    float sum = (float)start;
    int64_t whole = x->c.dtype == PTO_I32 ? (int64_t)start : 0;
    for (int64_t i = 0; i < x->k; i++)
        if (x->c.dtype == PTO_I32)
            whole += (int64_t)a[i] * (int64_t)b[i];
        else
            sum += a[i] * b[i];
    return value_encode(x->c.dtype == PTO_I32 ? (long double)whole
                        : isnan(sum)          ? NAN
                                              : sum,
                        x->c.dtype);
}

static pto_tile expected_product(const struct operands *x, enum start start)
{
    g_autofree float *a = g_new(float, x->m * x->k), *b = g_new(float, x->n * x->k);
    FOR_EACH_PLACE (x->m, x->k)
        a[row * x->k + col] =
            input(x, tile_value(x->a, row, col) *
                         (x->a_scale.rows ? tile_value(x->a_scale, row, col / 32) : 1));
    FOR_EACH_PLACE (x->k, x->n)
        b[col * x->k + row] =
            input(x, tile_value(x->b, row, col) *
                         (x->b_scale.rows ? tile_value(x->b_scale, row / 32, col) : 1));
    pto_tile expected = tile_twin(x->c);
    FOR_EACH_PLACE (x->m, x->n)
        tile_put(expected, row, col,
                 expected_sum(x, a + row * x->k, b + col * x->k,
                              start == FROM_OLD    ? tile_value(x->c, row, col)
                              : start == FROM_BIAS ? tile_value(x->bias, 0, col)
                                                   : 0));
    return expected;
}

#define assert_product(x, start, call) \
    do { \
        pto_tile expected = expected_product(&(x), start); \
        call; \
        assert_tiles_equal((x).c, expected); \
    } while (0)

TEST(tmatmul_adds_products_in_ascending_k)
{
    FOR_EACH_TYPE ("TMATMUL", each) {
        int64_t m = random_between(2, 40), k = random_between(1, 70), n = random_between(1, 50);
        struct operands x = any_operands(each.dtype, m, k, n);
        assert_product(x, FROM_OLD, TMATMUL_ACC(x.c, x.c, x.a, x.b));
        assert_product(x, FROM_BIAS, TMATMUL_BIAS(x.c, x.a, x.b, x.bias));
        assert_product(x, FROM_OLD, TMATMUL_ACC(x.c, x.a, x.b));
        assert_product(x, FROM_ZERO, TMATMUL(x.c, x.a, x.b));
        assert_route(PIPE_M, UNIT_MATMUL);
        assert_int_equal(rig_last_op()->work.pass[0].depth, k);
    }
}

TEST(tmatmul_takes_any_number_of_rows_and_more_than_one_block)
{
    for (int m = 1; m <= 26; m++) {
        rig_reset(SET_A5);
        struct operands x = any_operands(m % 2 ? PTO_F16 : PTO_I8, m, 5, 17);
        assert_product(x, FROM_ZERO, TMATMUL(x.c, x.a, x.b));
    }
    static const struct {
        pto_dtype dtype;
        int m, k, n;
    } sizes[] = {{PTO_F16, 270, 20, 18}, {PTO_BF16, 7, 530, 18}, {PTO_I8, 7, 1025, 18}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        rig_reset(SET_A2A3);
        struct operands x = any_operands(sizes[i].dtype, sizes[i].m, sizes[i].k, sizes[i].n);
        tile_fill(x.a, tame_bits);
        tile_fill(x.b, tame_bits);
        assert_product(x, FROM_BIAS, TMATMUL_BIAS(x.c, x.a, x.b, x.bias));
    }
}

/* Their products are subnormal or overflow, so a fused multiply-add would give other sums. */
static uint64_t extreme_bits(pto_dtype dtype)
{
    static const int exponents[] = {-70, -70, -70, -70, -72, 64};
    return value_encode(ldexpl(value_decode(tame_bits(dtype), dtype),
                               exponents[random_between(0, random_between(0, 9) ? 4 : 5)]),
                        dtype);
}

TEST(tmatmul_rounds_each_product_of_bf16)
{
    rig_reset(SET_A2A3);
    struct operands x = any_operands(PTO_BF16, 32, 9, 32);
    tile_fill(x.a, extreme_bits);
    tile_fill(x.b, extreme_bits);
    assert_product(x, FROM_ZERO, TMATMUL(x.c, x.a, x.b));
}

TEST(tgemv_multiplies_one_row_and_takes_k_from_b)
{
    FOR_EACH_TYPE ("TGEMV", each) {
        struct operands x = any_operands(each.dtype, 1, 45, 37);
        x.a = tile_fill(PTO_TILE(PTO_LEFT, each.dtype, 1, 64), factor_bits);
        assert_product(x, FROM_OLD, TGEMV_ACC(x.c, x.c, x.a, x.b));
        assert_product(x, FROM_BIAS, TGEMV_BIAS(x.c, x.a, x.b, x.bias));
        assert_product(x, FROM_ZERO, TGEMV(x.c, x.a, x.b));
    }
}

TEST(a2a3_runs_a_tmatmul_of_one_row_as_16)
{
    rig_reset(SET_A2A3);
    struct operands x = any_operands(PTO_F16, 16, 20, 20);
    assert_product(x, FROM_ZERO, TMATMUL(pto_valid(x.c, 1, 20), pto_valid(x.a, 1, 20), x.b));
}

static struct operands scaled_operands(pto_dtype dtype, int64_t m, int64_t k, int64_t n)
{
    struct operands x = any_operands(dtype, m, k, n);
    x.a = tile_fill(PTO_TILE(PTO_LEFT, dtype, 48, 320, .valid = {m, k}), factor_bits);
    x.b.dtype = (pto_dtype)(dtype_bits(dtype) == 8 ? random_between(PTO_F8E4M3, PTO_F8E5M2)
                                                   : random_between(PTO_F4E2M1, PTO_F4E1M2));
    tile_fill(x.b, factor_bits);
    x.a_scale =
        tile_fill(any_tile(PTO_LEFT_SCALE, PTO_F8E8M0, PTO_ZZ, m, (k + 31) / 32), scale_bits);
    x.b_scale =
        tile_fill(any_tile(PTO_RIGHT_SCALE, PTO_F8E8M0, PTO_NN, (k + 31) / 32, n), scale_bits);
    return x;
}

TEST(mx_products_scale_each_32_elements)
{
    FOR_EACH_TYPE ("TMATMUL_MX", each) {
        struct operands x = scaled_operands(each.dtype, 35, 290, 21);
        assert_product(x, FROM_OLD, TMATMUL_MX(x.c, x.c, x.a, x.a_scale, x.b, x.b_scale));
        assert_product(x, FROM_BIAS, TMATMUL_MX(x.c, x.a, x.a_scale, x.b, x.b_scale, x.bias));
        assert_product(x, FROM_ZERO, TMATMUL_MX(x.c, x.a, x.a_scale, x.b, x.b_scale));
        rig_reset(SET_A5);
        x = scaled_operands(each.dtype, 1, 70, 40);
        assert_product(x, FROM_OLD, TGEMV_MX(x.c, x.c, x.a, x.a_scale, x.b, x.b_scale));
        assert_product(x, FROM_BIAS, TGEMV_MX(x.c, x.a, x.a_scale, x.b, x.b_scale, x.bias));
        assert_product(x, FROM_ZERO, TGEMV_MX(x.c, x.a, x.a_scale, x.b, x.b_scale));
    }
}

/* Often exactly halfway between two TF32 numbers. */
static uint64_t near_tie_bits(pto_dtype dtype)
{
    return factor_bits(dtype) & (random_between(0, 1) ? 0xfffff800 : 0xffffffff);
}

TEST(tf32_rounds_the_inputs_first)
{
    for (int run = 0; run < 4; run++) {
        rig_reset(run / 2 ? SET_A5 : SET_A2A3);
        struct operands x = any_operands(PTO_F32, 19, 13, 21);
        tile_fill(x.a, near_tie_bits);
        tile_fill(x.b, near_tie_bits);
        assert_product(x, FROM_ZERO, TMATMUL(x.c, x.a, x.b, PTO_TF32_OFF));
        x.fraction_bits = run / 2 ? 10 : 11;
        x.tie = run % 2 ? PTO_CAST_ROUND : PTO_CAST_RINT;
        assert_product(x, FROM_ZERO,
                       TMATMUL(x.c, x.a, x.b, run % 2 ? PTO_TF32_ROUND : PTO_TF32_RINT));
        assert_route(PIPE_M, UNIT_MATMUL_TF32);
    }
}

TEST(an_undefined_input_spoils_one_row_or_column_and_padding_spoils_nothing)
{
    rig_reset(SET_A2A3);
    struct operands x = any_operands(PTO_F16, 19, 21, 23);
    TMATMUL_BIAS(x.c, x.a, x.b, x.bias);
    mark_undefined(x.a, 3, 20);
    mark_undefined(x.b, 20, 17);
    mark_undefined(x.bias, 0, 2);
    mark_undefined(x.a, 4, 21);
    mark_undefined(x.a, 19, 0);
    mark_undefined(x.b, 21, 5);
    mark_undefined(x.b, 0, 23);
    mark_undefined(x.c, 7, 7);
    mark_undefined(x.c, 7, 23);
    rig_run_flow();
    FOR_EACH_PLACE (20, 24) {
        bool spoilt = row < 19 && col < 23 ? row == 3 || col == 17 || col == 2 : row == 7;
        assert_int_equal(array_get(rig_marks(x.c), PTO_F32, tile_index(x.c, row, col)) != 0,
                         spoilt);
    }
}

TEST(the_accumulator_s_access_says_how_it_is_ordered)
{
    rig_reset(SET_A2A3);
    struct operands x = any_operands(PTO_F16, 48, 16, 48);
    TMATMUL(x.c, x.a, x.b);
    assert_int_equal(access_modes(0), ACCESS_WRITE);
    x = any_operands(PTO_F16, 32, 16, 80);
    TMATMUL_ACC(x.c, x.a, x.b, PTO_PHASE_PARTIAL);
    assert_int_equal(access_modes(0),
                     ACCESS_READ | ACCESS_WRITE | ACCESS_IN_ORDER | ACCESS_UNIT_FLAG);
}

TEST(products_refuse_operands_that_disagree)
{
    rig_reset(SET_A5);
    struct operands x = any_operands(PTO_F16, 16, 32, 16);
    assert_fault(TYPE, "b is bf16", TMATMUL(x.c, x.a, PTO_TILE(PTO_RIGHT, PTO_BF16, 32, 16)));
    assert_fault(TYPE, "c is i32", TMATMUL(PTO_TILE(PTO_ACC, PTO_I32, 16, 16), x.a, x.b));
    assert_fault(TYPE, "a is a PTO_RIGHT tile", TMATMUL(x.c, x.b, x.b));
    assert_fault(TYPE, "only for f32", TMATMUL(x.c, x.a, x.b, PTO_TF32_RINT));
    assert_fault(SHAPE, "b is valid over 31x16", TMATMUL(x.c, x.a, pto_valid(x.b, 31, 16)));
    assert_fault(
        SHAPE, "c has room for 16x16, and needs 16x32",
        TMATMUL(PTO_TILE(PTO_ACC, PTO_F32, 16, 16), x.a, PTO_TILE(PTO_RIGHT, PTO_F16, 32, 32)));
    assert_fault(ALIAS, "adds into c_out", TMATMUL_ACC(x.c, tile_twin(x.c), x.a, x.b));
    assert_fault(TYPE, "bias is f16",
                 TMATMUL_BIAS(x.c, x.a, x.b, PTO_TILE(PTO_BIAS, PTO_F16, 1, 32)));
    TMATMUL(x.c, pto_valid(x.a, 0, 32), x.b);
    assert_int_equal(rig_last_op()->access_count, 0);

    rig_reset(SET_A5);
    pto_tile c = PTO_TILE(PTO_ACC, PTO_I32, 16, 16), a = PTO_TILE(PTO_LEFT, PTO_I8, 1, 4096),
             b = PTO_TILE(PTO_RIGHT, PTO_I8, 4096, 16);
    TGEMV(c, a, pto_valid(b, 4095, 16));
    assert_fault(SHAPE, "at most 4095", TGEMV(c, a, b));

    rig_reset(SET_A5);
    x = scaled_operands(PTO_F8E4M3, 16, 32, 16);
    assert_fault(
        ALIGNMENT, "multiple of 64",
        TMATMUL_MX(x.c, PTO_TILE(PTO_LEFT, PTO_F8E4M3, 16, 32), x.a_scale, x.b, x.b_scale));
    assert_fault(TYPE, "a_scale is a PTO_RIGHT_SCALE tile",
                 TMATMUL_MX(x.c, x.a, x.b_scale, x.b, x.b_scale));
}
