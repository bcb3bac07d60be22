#include "tests/isa/formula.h"

static long double real_quotient(struct reals in)
{
    return in.a / in.b;
}

static __int128 whole_quotient(struct wholes in)
{
    return in.b ? in.a / in.b : 0;
}

TEST(tdiv_and_its_kin_divide)
{
    check_formula("TDIV TDIVS TROWEXPANDDIV TCOLEXPANDDIV",
                  (struct formula){real_quotient, whole_quotient, .draw_second = tame_bits});
}

TEST(every_pair_of_bytes_divides_exactly)
{
    for (pto_dtype dtype = PTO_I8; dtype <= PTO_U8; dtype++) {
        rig_reset(SET_A5);
        pto_tile all = PTO_TILE(PTO_VEC, dtype, 256, 256),
                 divisors = PTO_TILE(PTO_VEC, dtype, 256, 1);
        for (int at = 0; at < 256 * 256; at++)
            rig_data(all)[at] = rig_data(divisors)[at % 256] = (uint8_t)at;
        TROWEXPANDDIV(all, all, divisors);
        for (int at = 0; at < 256 * 256; at++) {
            int a = (int)tile_value(divisors, at % 256, 0),
                b = (int)tile_value(divisors, at / 256, 0);
            assert_int_equal(rig_data(all)[at], (uint8_t)(b ? a / b : 0));
        }
    }
}

TEST(tdivs_in_place_multiplies_by_the_reciprocal_on_a2a3)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile tile = FLOAT_ROW(5);
        TDIVS(tile, tile, 3);
        assert_row(tile, on_a2a3() ? 5 * (1 / 3.0F) : 5 / 3.0F);
        if (on_a2a3())
            rig_expect_fault(FAULT_ALIAS, "dst and src share");
        TDIVS(tile, 3, tile);
    }
}

static long double real_reciprocal(struct reals in)
{
    return 1 / in.a;
}

static __int128 whole_reciprocal(struct wholes in)
{
    return in.a ? 1 / in.a : 0;
}

TEST(trecip_inverts)
{
    check_formula("TRECIP", (struct formula){real_reciprocal, whole_reciprocal});
}

static long double in_steps(struct reals in, float (*to_whole)(float))
{
    float a = (float)in.a, b = (float)in.b, rest = a - to_whole(a / b) * b;
    return value_decode(value_convert(rest, in.dtype, PTO_CAST_TRUNC, false), in.dtype);
}

static long double real_fmod(struct reals in)
{
    return in_steps(in, truncf);
}

static __int128 whole_fmod(struct wholes in)
{
    return in.b ? in.a % in.b : 0;
}

TEST(tfmod_and_tfmods_keep_the_sign_of_the_dividend)
{
    check_formula("TFMOD TFMODS",
                  (struct formula){real_fmod, whole_fmod, .draw_second = tame_bits});
}

static long double exact_fmod(struct reals in)
{
    return !on_a2a3() && in.dtype == PTO_F32 ? fmodl(in.a, in.b) : real_fmod(in);
}

TEST(tfmod_is_exact_at_high_precision)
{
    check_formula("TFMOD TFMODS", (struct formula){exact_fmod, whole_fmod, .precise = true});
}

static long double real_rem(struct reals in)
{
    long double rest = in_steps(in, floorf);
    return rounded(rest * in.b, in.dtype) < 0 ? rest + in.b : rest;
}

static int64_t to_i32(float x)
{
    return (int64_t)CLAMP((double)x, INT32_MIN, INT32_MAX);
}

static int64_t rem_through_f32(float a, float b)
{
    float rest = (float)(int32_t)(to_i32(a) - to_i32(floorf(a / b)) * to_i32(b));
    return to_i32(rest * b < 0 ? rest + b : rest);
}

static __int128 whole_rem(struct wholes in)
{
    __int128 rest = whole_fmod(in);
    if (on_a2a3() && in.b)
        return rem_through_f32((float)in.a, (float)in.b);
    return rest && (rest < 0) != (in.b < 0) && in.dtype != PTO_I64 ? rest + in.b : rest;
}

TEST(trem_and_trems_take_the_sign_of_the_divisor)
{
    check_formula("TREM TREMS", (struct formula){real_rem, whole_rem, .draw_second = tame_bits});
}

static long double exact_rem(struct reals in)
{
    if (on_a2a3() || in.dtype != PTO_F32)
        return real_rem(in);
    long double rest = fmodl(in.a, in.b);
    if (rest == 0)
        return copysignl(0, in.b);
    return (rest < 0) != (in.b < 0) ? rest + in.b : rest;
}

TEST(trem_is_exact_at_high_precision)
{
    check_formula("TREM TREMS", (struct formula){exact_rem, whole_rem, .precise = true});
}

TEST(trem_of_minus_seven_by_three_is_two_but_in_i64)
{
    FOR_EACH_TYPE ("TREM", each) {
        if (!dtype_is_signed(each.dtype) && !dtype_is_float(each.dtype))
            continue;
        pto_tile dst = row_of(each.dtype, 0, 0);
        TREM(dst, row_of(each.dtype, -7, 7), row_of(each.dtype, 3, -3), scratch_tile());
        assert_row(dst, each.dtype == PTO_I64 ? -1 : 2, each.dtype == PTO_I64 ? 1 : -2);
    }
}

TEST(trem_rounds_large_i32_sources_on_a2a3)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile dst = row_of(PTO_I32, 0, 0), src = row_of(PTO_I32, 16777215, 16777217);
        TREMS(dst, src, 10, scratch_tile());
        assert_row(dst, 5, on_a2a3() ? 6 : 7);
        assert_row(src, 16777215, on_a2a3() ? 16777216 : 16777217);
    }
}
