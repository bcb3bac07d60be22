#include "sim/files/shape.h"
#include "sim/files/spelling.h"
#include "tests/support/test.h"

#include <math.h>

TEST(integers_are_read_as_people_type_them)
{
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {{"196608", 196608},
                 {"192KiB", 196608},
                 {"192 kib", 196608},
                 {"0x30000", 196608},
                 {"196_608", 196608},
                 {"0XaB", 171},
                 {"1.5MiB", 1572864},
                 {"4096.0", 4096},
                 {"1e3", 1000},
                 {"+7", 7},
                 {"-7", -7},
                 {"010", 10},
                 {"0o17", 15},
                 {"0b101", 5},
                 {"0B", 0},
                 {"64GiB", 1LL << 36},
                 {"9223372036854775807", INT64_MAX},
                 {"-9223372036854775808", INT64_MIN}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int64_t value = -1;
        assert_true(parse_integer(cases[i].text, &value));
        assert_int_equal(value, cases[i].value);
    }
}

TEST(doubtful_integers_are_refused)
{
    static const char *const texts[] = {"",
                                        "-",
                                        "1.5",
                                        "192KB",
                                        "192K",
                                        "1,024",
                                        "12 34",
                                        "0x",
                                        "0x-1",
                                        "--1",
                                        "_1",
                                        "1_",
                                        "inf",
                                        "nan",
                                        "1e30",
                                        "0b2",
                                        "KiB",
                                        "9223372036854775808",
                                        "16777216TiB",
                                        "9007199254740993.0"};
    int64_t value;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (parse_integer(texts[i], &value))
            fail_msg("`%s` was read", texts[i]);
    assert_contains(number_advice("192KB"), "KiB");
    assert_contains(number_advice("0,5"), "point");
}

TEST(unsigned_integers_reach_64_bits)
{
    uint64_t value = 0;
    assert_true(parse_unsigned("18446744073709551615", &value));
    assert_true(value == UINT64_MAX);
    assert_false(parse_unsigned("18446744073709551616", &value));
    assert_false(parse_unsigned("-1", &value));
}

TEST(reals_are_read_as_people_type_them)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"5e-1", 0.5}, {".5", 0.5},        {"-5E-1", -0.5},      {"1_000.25", 1000.25},
                 {"0x10", 16},  {".inf", INFINITY}, {"-.Inf", -INFINITY}, {"2.", 2}};
    double value;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_true(parse_real(cases[i].text, &value) && value == cases[i].value);
    assert_true(parse_real(".nan", &value) && isnan(value));
    assert_true(parse_real("-0", &value) && signbit(value));
    assert_false(parse_real("0,5", &value));
    assert_false(parse_real("1e999", &value));
}

TEST(printed_numbers_read_back)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 1000; i++) {
        double real = ldexp(g_rand_double(test_random()), random_between(-80, 80)), real_back;
        append_real(g_string_truncate(text, 0), real);
        assert_true(parse_real(text->str, &real_back) && real_back == real);
        int64_t size = (int64_t)random_between(0, 2000) << random_between(0, 50), size_back;
        append_size(g_string_truncate(text, 0), size);
        assert_true(parse_integer(text->str, &size_back) && size_back == size);
    }
}

TEST(types_have_their_usual_names)
{
    static const struct {
        const char *text;
        pto_dtype dtype;
    } cases[] = {{"float32", PTO_F32},   {"half", PTO_F16},     {"F16", PTO_F16},
                 {"PTO_BF16", PTO_BF16}, {"np.int64", PTO_I64}, {"torch.bfloat16", PTO_BF16},
                 {"i8", PTO_I8},         {"double", PTO_F64},   {"complex64", PTO_C64}};
    pto_dtype dtype;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_true(parse_dtype(cases[i].text, &dtype) && dtype == cases[i].dtype);
    assert_false(parse_dtype("f8", &dtype));
    g_autofree char *advice = dtype_advice("flaot32");
    assert_string_equal(advice, "; did you mean `float32`?");
}

TEST(advice_gives_a_near_name_or_else_all)
{
    static const char *const names[] = {"blocks", "clock_mhz", "source", NULL};
    g_autofree char *swapped = name_advice("suorce", names), *unit = name_advice("clock", names);
    g_autofree char *far = name_advice("temperature", names);
    assert_contains(swapped, "`source`");
    assert_contains(unit, "`clock_mhz`");
    assert_string_equal(far, "; choose from blocks, clock_mhz, source");
}

TEST(shapes_are_read_within_their_limits)
{
    static const char *const texts[] = {"16,64", "16x64", "[16, 64]", "(16, 64)", "0x10,64"};
    struct shape shape = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_true(parse_shape(texts[i], &shape) && shape.rank == 2 && shape.extents[0] == 16 &&
                    shape.extents[1] == 64);
    assert_true(parse_shape("1048576,1048576", &shape));
    assert_false(parse_shape("1048576,1048577", &shape));
    assert_false(parse_shape("0,4294967296,4294967296", &shape));
    assert_true(parse_shape("1,1,1,1,1,1,1,1", &shape));
    assert_false(parse_shape("1,1,1,1,1,1,1,1,1", &shape));
    assert_false(parse_shape("16,-1", &shape));
    assert_false(parse_shape("", &shape));
}
