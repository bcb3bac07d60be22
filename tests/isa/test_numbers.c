#include "isa/simd/convert.h"
#include "tests/isa/values.h"

static const pto_option modes[] = {{PTO_OPTION_CAST_RINT},  {PTO_OPTION_CAST_ROUND},
                                   {PTO_OPTION_CAST_FLOOR}, {PTO_OPTION_CAST_CEIL},
                                   {PTO_OPTION_CAST_TRUNC}, {PTO_OPTION_CAST_ODD}};

static float float_of_bits(uint64_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(the_reference_knows_the_published_corners_of_each_format)
{
    static const struct {
        pto_dtype dtype;
        uint64_t bits;
        long double value;
    } corners[] = {{PTO_F16, 0x7bff, 65504},
                   {PTO_F16, 1, 0x1p-24},
                   {PTO_BF16, 0xc049, -3.140625},
                   {PTO_F8E4M3, 0x7e, 448},
                   {PTO_F8E4M3, 1, 0x1p-9},
                   {PTO_F8E5M2, 0x7b, 57344},
                   {PTO_F8E5M2, 1, 0x1p-16},
                   {PTO_F8E8M0, 0, 0x1p-127},
                   {PTO_F8E8M0, 127, 1},
                   {PTO_HIF8, 0x6e, 32768},
                   {PTO_HIF8, 0x7e, 0x1p-15},
                   {PTO_HIF8, 1, 0x1p-22},
                   {PTO_HIF8, 0x08, 1},
                   {PTO_HIF8, 0xef, -INFINITY},
                   {PTO_F4E2M1, 15, -6},
                   {PTO_F4E1M2, 7, 1.75},
                   {PTO_I4, 8, -8},
                   {PTO_U64, UINT64_MAX, 0x1p64L - 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        assert_true(value_decode(corners[i].bits, corners[i].dtype) == corners[i].value);
        assert_int_equal(value_encode(corners[i].value, corners[i].dtype), corners[i].bits);
    }
}

TEST(every_code_of_every_type_widens_exactly)
{
    static uint64_t codes[1 << 16];
    static float values[1 << 16];
    for (pto_dtype dtype = 0; dtype <= PTO_I4; dtype++) {
        int count = dtype_bits(dtype) > 16 ? 999 : 1 << dtype_bits(dtype);
        for (int i = 0; i < count; i++)
            array_put(codes, dtype, i, dtype_bits(dtype) > 16 ? awkward_bits(dtype) : (uint64_t)i);
        for (int level = 0; level_name(level); level++) {
            level_choose(level_name(level));
            AT_LEVEL(convert_to_f32)(values, codes, dtype, count);
            for (int i = 0; i < count; i++)
                assert_int_equal(
                    array_get(values, PTO_F32, i),
                    value_encode(value_decode(array_get(codes, dtype, i), dtype), PTO_F32));
        }
    }
}

/* Values of the type, the halfway points between them, and the f32s next to both. */
static float near_a_boundary(pto_dtype dtype)
{
    uint64_t bits = awkward_bits(dtype);
    long double value = value_decode(bits, dtype);
    float near =
        (float)(random_between(0, 1) ? value : (value + value_decode(bits ^ 1, dtype)) / 2);
    return random_between(0, 1) ? near
                                : nextafterf(near, random_between(0, 1) ? INFINITY : -INFINITY);
}

static void check_narrowing(pto_dtype dtype, struct cast cast)
{
    enum { COUNT = 1501 };
    static float values[COUNT];
    static uint64_t expected[COUNT + 16], actual[COUNT + 16];
    memset(expected, 0xa5, sizeof expected);
    for (int i = 0; i < COUNT; i++) {
        values[i] = i % 2 ? near_a_boundary(dtype) : float_of_bits(awkward_bits(PTO_F32));
        array_put(expected, dtype, i,
                  value_convert(values[i], dtype, modes[cast.rounding], cast.saturate));
    }
    for (int level = 0; level_name(level); level++) {
        level_choose(level_name(level));
        memset(actual, 0xa5, sizeof actual);
        AT_LEVEL(convert_from_f32)(actual, dtype, values, COUNT, cast);
        for (int i = 0; i < COUNT + 16; i++)
            if (array_get(actual, dtype, i) != array_get(expected, dtype, i))
                fail_msg("element %d, %a, to %s in mode %d, saturation %d: 0x%lx, not 0x%lx", i,
                         values[i % COUNT], dtype_name(dtype), cast.rounding, cast.saturate,
                         array_get(actual, dtype, i), array_get(expected, dtype, i));
    }
}

TEST(f32_narrows_to_every_type_in_every_mode_and_touches_nothing_after_the_run)
{
    for (pto_dtype dtype = PTO_F16; dtype <= PTO_I4; dtype++)
        for (int rounding = ROUND_EVEN; rounding <= ROUND_ODD; rounding++)
            for (int saturate = 0; saturate < 2; saturate++)
                check_narrowing(dtype, (struct cast){rounding, saturate});
}

TEST(a_number_is_rounded_once_on_its_way_to_an_element)
{
    for (pto_dtype dtype = 0; dtype <= PTO_I4; dtype++)
        for (int i = 0; dtype_is_float(dtype) && i < 1000; i++) {
            double value = near_a_boundary(dtype) * (1 + random_between(-1, 1) * 0x1p-40);
            uint64_t bits = value_encode(value, dtype);
            assert_int_equal(number_encode(number_of_real(value), dtype), bits);
            double back = number_real(number_decode(bits, dtype));
            assert_true(back == value_decode(bits, dtype) || (isnan(back) && isnan(value)));
        }
}
