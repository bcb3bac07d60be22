#include "tests/isa/formula.h"

static long double real_sum(struct reals in)
{
    return in.a + in.b;
}

static __int128 whole_sum(struct wholes in)
{
    return in.a + in.b;
}

TEST(tadd_and_its_kin_add)
{
    check_formula("TADD TADDS TROWEXPANDADD TCOLEXPANDADD TPARTADD",
                  (struct formula){real_sum, whole_sum});
}

static long double real_difference(struct reals in)
{
    return in.a - in.b;
}

static __int128 whole_difference(struct wholes in)
{
    return in.a - in.b;
}

TEST(tsub_and_its_kin_subtract)
{
    check_formula("TSUB TSUBS TROWEXPANDSUB TCOLEXPANDSUB",
                  (struct formula){real_difference, whole_difference});
}

static long double real_product(struct reals in)
{
    return in.a * in.b;
}

static __int128 whole_product(struct wholes in)
{
    return (uint64_t)in.a * (uint64_t)in.b;
}

TEST(tmul_and_its_kin_multiply)
{
    check_formula("TMUL TMULS TROWEXPANDMUL TCOLEXPANDMUL TPARTMUL",
                  (struct formula){real_product, whole_product});
}

static long double real_larger(struct reals in)
{
    if (isnan(in.a) || isnan(in.b))
        return NAN;
    return in.a > in.b || (in.a == in.b && signbit(in.b)) ? in.a : in.b;
}

static __int128 whole_larger(struct wholes in)
{
    return MAX(in.a, in.b);
}

TEST(tmax_and_its_kin_keep_the_larger)
{
    check_formula("TMAX TMAXS TROWEXPANDMAX TCOLEXPANDMAX TPARTMAX",
                  (struct formula){real_larger, whole_larger});
}

static long double real_smaller(struct reals in)
{
    return -real_larger((struct reals){-in.a, -in.b});
}

static __int128 whole_smaller(struct wholes in)
{
    return MIN(in.a, in.b);
}

TEST(tmin_and_its_kin_keep_the_smaller)
{
    check_formula("TMIN TMINS TROWEXPANDMIN TCOLEXPANDMIN TPARTMIN",
                  (struct formula){real_smaller, whole_smaller});
}

static long double real_size(struct reals in)
{
    return fabsl(in.a);
}

static __int128 whole_size(struct wholes in)
{
    return ABS(in.a);
}

TEST(tabs_drops_the_sign)
{
    check_formula("TABS", (struct formula){real_size, whole_size});
}

static long double real_negative(struct reals in)
{
    return -in.a;
}

static __int128 whole_negative(struct wholes in)
{
    return -in.a;
}

TEST(tneg_flips_the_sign)
{
    check_formula("TNEG", (struct formula){real_negative, whole_negative});
}

static long double relu(long double x)
{
    return real_larger((struct reals){x, 0});
}

static long double real_relu(struct reals in)
{
    return relu(in.a);
}

static __int128 whole_relu(struct wholes in)
{
    return MAX(in.a, 0);
}

TEST(trelu_clears_negatives)
{
    check_formula("TRELU", (struct formula){real_relu, whole_relu});
}

static long double relu_of_difference(struct reals in)
{
    return relu(in.a - in.b);
}

TEST(tsubrelu_clears_negative_differences)
{
    check_formula("TSUBRELU", (struct formula){relu_of_difference});
}

static long double leaky(struct reals in)
{
    return in.a > 0 ? in.a : in.a * in.b;
}

TEST(tlrelu_and_tprelu_scale_negatives)
{
    check_formula("TLRELU TPRELU", (struct formula){leaky});
}

static long double product_plus(long double a, long double b, long double c, pto_dtype dtype)
{
    return on_a2a3() ? rounded(a * b, dtype) + c : fmaf((float)a, (float)b, (float)c);
}

static long double accumulated(struct reals in)
{
    return product_plus(in.a, in.b, in.dst, in.dtype);
}

static long double accumulated_from_tiles(struct reals in)
{
    return in.dtype == PTO_F16 ? rounded(in.a * in.b, PTO_F16) + in.dst : accumulated(in);
}

TEST(tmuladddst_and_taxpy_add_a_product_to_dst)
{
    check_formula("TMULADDDST", (struct formula){accumulated_from_tiles});
    check_formula("TAXPY", (struct formula){accumulated});
}

TEST(taxpy_feeds_an_f32_dst_from_f16)
{
    for (int set = 0; set < SET_COUNT; set++)
        for (int cols = 37; cols <= 48; cols += 11) {
            rig_reset(set);
            pto_tile (*make)(pto_dtype, int64_t, int64_t, uint64_t(*)(pto_dtype)) =
                cols == 48 ? packed_tile : ragged_tile;
            pto_tile dst = make(PTO_F32, 3, cols, awkward_bits),
                     src = make(PTO_F16, 3, cols, awkward_bits);
            long double old[3][48];
            for (int at = 0; at < 3 * cols; at++)
                old[at / cols][at % cols] = tile_value(dst, at / cols, at % cols);
            TAXPY(dst, src, 0.1);
            for (int row = 0; row < 3; row++)
                for (int col = 0; col < cols; col++)
                    assert_element(dst, row, col,
                                   value_encode(tile_value(src, row, col) * rounded(0.1, PTO_F16) +
                                                    old[row][col],
                                                PTO_F32));
        }
}

static long double scaled(struct reals in)
{
    return product_plus(in.a, in.dst, in.b, in.dtype);
}

TEST(tfusedmuladd_scales_dst)
{
    check_formula("TFUSEDMULADD", (struct formula){scaled});
}

static long double scaled_relu(struct reals in)
{
    return relu(scaled(in));
}

TEST(tfusedmuladdrelu_scales_dst_and_clears_negatives)
{
    check_formula("TFUSEDMULADDRELU", (struct formula){scaled_relu});
}

/* The exact sum is just past a tie of f32, by less than a double can hold. */
TEST(a_fused_product_is_rounded_once)
{
    rig_reset(SET_A5);
    pto_tile dst = FLOAT_ROW(0x1p-80, -0x1p-80, 0),
             factor = FLOAT_ROW(0x1.001p0, 0x1.001p0, 0x1.001p0);
    TMULADDDST(dst, factor, factor);
    assert_row(dst, 0x1.002002p0, 0x1.002p0, 0x1.002p0);
}

static long double real_two_sums(struct reals in)
{
    return rounded(in.a + in.b, in.dtype) + in.c;
}

static __int128 whole_two_sums(struct wholes in)
{
    return in.a + in.b + in.c;
}

TEST(taddc_and_taddsc_add_three)
{
    check_formula("TADDC TADDSC", (struct formula){real_two_sums, whole_two_sums});
}

static long double real_less_and_more(struct reals in)
{
    return rounded(in.a - in.b, in.dtype) + in.c;
}

static __int128 whole_less_and_more(struct wholes in)
{
    return in.a - in.b + in.c;
}

TEST(tsubc_and_tsubsc_subtract_and_add)
{
    check_formula("TSUBC TSUBSC", (struct formula){real_less_and_more, whole_less_and_more});
}
