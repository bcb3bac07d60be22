#include "tests/isa/formula.h"

static long double exponential(struct reals in)
{
    return expl(in.a);
}

TEST(texp_is_within_an_ulp)
{
    check_formula("TEXP", (struct formula){exponential, .ulps = 1});
}

static long double exp_of_difference(struct reals in)
{
    return expl(rounded(in.a - in.b, in.dtype));
}

TEST(expdif_is_the_exponential_of_the_rounded_difference)
{
    check_formula("TROWEXPANDEXPDIF TCOLEXPANDEXPDIF",
                  (struct formula){exp_of_difference, .ulps = 1});
}

static long double logarithm(struct reals in)
{
    return logl(in.a);
}

TEST(tlog_is_within_an_ulp)
{
    check_formula("TLOG", (struct formula){logarithm, .ulps = 1});
}

static long double root(struct reals in)
{
    return sqrtl(in.a);
}

TEST(tsqrt_is_correctly_rounded)
{
    check_formula("TSQRT", (struct formula){root});
}

static long double inverse_root(struct reals in)
{
    return 1 / rounded(sqrtl(in.a), in.dtype);
}

TEST(trsqrt_divides_by_the_rounded_root)
{
    check_formula("TRSQRT", (struct formula){inverse_root});
}

/* As a2a3 goes about it: through the logarithm, and then a few special cases. */
static long double mended_power(long double x, long double y)
{
    if (y == 0 || (x == -1 && isinf(y)))
        return 1;
    if (x == 0)
        return y > 0 ? 0 : INFINITY;
    if (!isfinite(y) || y != truncl(y))
        return expl(y * logl(x));
    return expl(y * logl(fabsl(x))) * (x < 0 && fmodl(y, 2) != 0 ? -1 : 1);
}

static long double real_power(struct reals in)
{
    return on_a2a3() ? mended_power(in.a, in.b) : pow((double)in.a, (double)in.b);
}

static __int128 whole_power(struct wholes in)
{
    if (in.b < 0)
        return in.a == 1 || in.a == -1 ? (in.b % 2 ? in.a : 1) : 0;
    uint64_t result = 1;
    for (int bit = 31; bit >= 0; bit--)
        result *= result * (in.b >> bit & 1 ? (uint64_t)in.a : 1);
    return result;
}

TEST(tpow_and_tpows_raise)
{
    check_formula("TPOW TPOWS", (struct formula){real_power, whole_power, .ulps = 1,
                                                 .precise = true, .draw_second = small_bits});
}

static void assert_within_an_ulp(pto_tile tile, int row, int col, long double exact)
{
    assert_true(llabs((long long)(tile_get(tile, row, col) - value_encode(exact, tile.dtype))) <=
                1);
}

TEST(tpow_has_every_special_case)
{
    static const float special[] = {0,         -0.0F,    1,         -1,    2,       -2,
                                    3,         -3,       0.5F,      -0.5F, 0x1p24F, 0x1p-149F,
                                    -0x1p127F, INFINITY, -INFINITY, NAN};
    enum { COUNT = G_N_ELEMENTS(special) };
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile dst = packed_tile(PTO_F32, COUNT, COUNT, tame_bits),
                 x = packed_tile(PTO_F32, COUNT, COUNT, tame_bits),
                 y = packed_tile(PTO_F32, COUNT, COUNT, tame_bits);
        for (int at = 0; at < COUNT * COUNT; at++) {
            ((float *)rig_data(x))[at] = special[at / COUNT];
            ((float *)rig_data(y))[at] = special[at % COUNT];
        }
        TPOW(dst, x, y, scratch_tile());
        for (int row = 0; row < COUNT; row++)
            for (int col = 0; col < COUNT; col++)
                assert_element(
                    dst, row, col,
                    value_encode(real_power((struct reals){special[row], special[col]}), PTO_F32));
    }
}

/* Errors are largest where the base is near 1 and the result is near either end of the range. */
TEST(tpow_is_within_an_ulp_over_the_whole_range_of_results)
{
    enum { COUNT = 8192 };
    rig_reset(SET_A5);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_F32, 1, COUNT), x = PTO_TILE(PTO_VEC, PTO_F32, 1, COUNT),
             y = PTO_TILE(PTO_VEC, PTO_F32, 1, COUNT);
    float *base = (float *)rig_data(x), *exponent = (float *)rig_data(y);
    for (int i = 0; i < COUNT; i++) {
        base[i] = (float)exp2(
            ldexp(g_rand_double_range(test_random(), -1.1, 0.9), random_between(-8, 7)));
        exponent[i] = (float)(g_rand_double_range(test_random(), -152, 129) / log2f(base[i]));
    }
    TPOW(dst, x, y, scratch_tile());
    for (int i = 0; i < COUNT; i++)
        assert_within_an_ulp(dst, 0, i, powl(base[i], exponent[i]));
}

TEST(tlog_is_within_an_ulp_near_one_and_far_from_it)
{
    enum { COUNT = 8192 };
    rig_reset(SET_A5);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_F32, 1, COUNT), x = PTO_TILE(PTO_VEC, PTO_F32, 1, COUNT);
    for (int i = 0; i < COUNT; i++)
        tile_put(x, 0, i,
                 (uint64_t)(i % 2 ? random_between(1, 0x7f7fffff)
                                  : random_between(0x3f000000, 0x40000000)));
    TLOG(dst, x);
    for (int i = 0; i < COUNT; i++)
        assert_within_an_ulp(dst, 0, i, logl(tile_value(x, 0, i)));
}

static uint64_t positive_bits(pto_dtype dtype)
{
    return value_encode(g_rand_double_range(test_random(), 0.1, 9), dtype);
}

TEST(tpows_leaves_the_rest_of_a_partly_valid_tile_alone)
{
    static const int shapes[][4] = {{16, 64, 15, 63}, {16, 256, 15, 231}, {16, 512, 16, 400}};
    FOR_EACH_TYPE ("TPOWS", each)
        for (size_t i = 0; i < G_N_ELEMENTS(shapes) && each.dtype != PTO_BF16; i++) {
            const int *size = shapes[i];
            rig_reset(each.set);
            pto_tile dst =
                PTO_TILE(PTO_VEC, each.dtype, size[0], size[1], .valid = {size[2], size[3]});
            pto_tile base =
                PTO_TILE(PTO_VEC, each.dtype, size[0], size[1], .valid = {size[2], size[3]});
            uint64_t corner = tile_get(dst, size[0] - 1, size[1] - 1);
            TPOWS(dst, tile_fill(base, positive_bits), 3,
                  PTO_TILE(PTO_VEC, each.dtype, size[0], size[1]));
            for (int row = 0; row < size[2]; row++)
                for (int col = row; col < size[3]; col += 7) {
                    long double x = tile_value(base, row, col);
                    if (dtype_is_float(each.dtype))
                        assert_within_an_ulp(dst, row, col, x * x * x);
                    else
                        assert_element(dst, row, col, value_encode(x * x * x, each.dtype));
                }
            assert_int_equal(tile_get(dst, size[0] - 1, size[1] - 1), corner);
        }
}

TEST(a_bf16_power_needs_high_precision)
{
    rig_reset(SET_A5);
    pto_tile tile = row_of(PTO_BF16, 3);
    rig_expect_fault(FAULT_TYPE, "needs PTO_PRECISION_HIGH");
    TPOWS(tile, tile, 2, scratch_tile());
    TPOWS(tile, tile, 2, scratch_tile(), PTO_PRECISION_HIGH);
    assert_row(tile, 9);
}
