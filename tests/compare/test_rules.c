#include "isa/level.h"
#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/compare/rule.h"
#include "tests/support/test.h"

#include <float.h>
#include <math.h>

#define TOLERANCE(...) (&(pto_tolerance){__VA_ARGS__})
#define F32(value) \
    PTO_F32, &(float) \
    { \
        value \
    }
#define F64(value) \
    PTO_F64, &(double) \
    { \
        value \
    }
#define BITS(dtype, bits) \
    dtype, &(uint64_t) \
    { \
        (uint64_t)(bits) \
    }

static pto_comparison result;

static bool passes(pto_dtype golden_dtype, const void *golden, pto_dtype actual_dtype,
                   const void *actual, const pto_tolerance *tolerance)
{
    pto_array wanted = pto_matrix(golden, golden_dtype, 1, 1, 0);
    pto_array found = pto_matrix(actual, actual_dtype, 1, 1, 0);
    return pto_compare(&wanted, &found, tolerance, &result);
}

TEST(integers_must_be_equal)
{
    for (pto_dtype dtype = PTO_I8; dtype <= PTO_U64; dtype++) {
        assert_true(passes(BITS(dtype, 100), BITS(dtype, 100), NULL));
        assert_false(passes(BITS(dtype, 100), BITS(dtype, 101), NULL));
        assert_true(passes(BITS(dtype, 100), BITS(dtype, 101), TOLERANCE(.ulp = 1)));
        assert_false(passes(BITS(dtype, 100), BITS(dtype, 98), TOLERANCE(.abs = 1)));
    }
    assert_false(passes(BITS(PTO_I64, INT64_MAX), BITS(PTO_I64, INT64_MAX - 1), NULL));
    assert_contains(result.text, "is 9223372036854775806, golden 9223372036854775807: off by 1");
    assert_false(passes(BITS(PTO_I64, INT64_MIN), BITS(PTO_I64, INT64_MAX), TOLERANCE(.ulp = 1)));
}

TEST(integers_of_two_types_compare_by_value)
{
    assert_true(passes(BITS(PTO_I64, 7), BITS(PTO_U32, 7), NULL));
    assert_false(passes(BITS(PTO_I64, -1), BITS(PTO_U64, -1), NULL));
    assert_false(passes(BITS(PTO_I32, 256), BITS(PTO_U8, 0), NULL));
}

TEST(f32_and_f64_pass_within_four_ulp)
{
    assert_true(passes(F32(1), F32(1 + 4 * FLT_EPSILON), NULL));
    assert_false(passes(F32(1), F32(1 + 5 * FLT_EPSILON), NULL));
    assert_int_equal(result.worst.ulp, 5);
    assert_true(passes(F32(1), F32(1 - 2 * FLT_EPSILON), NULL));
    assert_false(passes(F32(1), F32(1 - 2.5F * FLT_EPSILON), NULL));
    assert_true(passes(F64(-1), F64(-1 - 4 * DBL_EPSILON), NULL));
    assert_false(passes(F64(-1), F64(-1 - 5 * DBL_EPSILON), NULL));
    assert_true(passes(F32(-2 * FLT_TRUE_MIN), F32(2 * FLT_TRUE_MIN), NULL));
    assert_false(passes(F32(-2 * FLT_TRUE_MIN), F32(3 * FLT_TRUE_MIN), NULL));
    assert_true(passes(F32(-1), F32(1), TOLERANCE(.ulp = 2 * 0x3f800000)));
    assert_false(passes(F32(-1), F32(1), TOLERANCE(.ulp = 2 * 0x3f800000 - 1)));
}

TEST(narrow_floats_must_be_equal_and_ulp_counts_their_own_steps)
{
    static const struct {
        pto_dtype dtype;
        uint64_t one, sign;
    } types[] = {{PTO_F16, 0x3c00, 0x8000},
                 {PTO_BF16, 0x3f80, 0x8000},
                 {PTO_F8E4M3, 0x38, 0x80},
                 {PTO_F8E5M2, 0x3c, 0x80},
                 {PTO_F4E2M1, 2, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        pto_dtype dtype = types[i].dtype;
        uint64_t one = types[i].one;
        assert_false(passes(BITS(dtype, one), BITS(dtype, one + 1), NULL));
        assert_true(passes(BITS(dtype, one - 1), BITS(dtype, one + 1), TOLERANCE(.ulp = 2)));
        assert_false(passes(BITS(dtype, one - 1), BITS(dtype, one + 2), TOLERANCE(.ulp = 2)));
        assert_true(passes(BITS(dtype, 0), BITS(dtype, types[i].sign), NULL));
        assert_false(passes(BITS(dtype, 1), BITS(dtype, types[i].sign + 1), NULL));
        assert_int_equal(result.worst.ulp, 2);
    }
}

TEST(nan_and_infinity_match_only_themselves_under_every_tolerance)
{
    const pto_tolerance loosest = {UINT64_MAX, INFINITY, DBL_MAX};
    const float values[] = {NAN, INFINITY, -INFINITY, FLT_MAX};
    for (size_t a = 0; a < G_N_ELEMENTS(values); a++) {
        for (size_t b = 0; b < G_N_ELEMENTS(values); b++) {
            assert_int_equal(passes(F32(values[a]), F32(values[b]), NULL), a == b);
            assert_int_equal(passes(F32(values[a]), F32(values[b]), &loosest), a == b);
            assert_int_equal(passes(F64(values[a]), F32(values[b]), &loosest), a == b);
        }
    }
    assert_true(passes(BITS(PTO_F16, 0x7e00), BITS(PTO_F16, 0xfc01), NULL));
    assert_true(passes(F32(0), F32(-0.0F), TOLERANCE(0)));
}

TEST(bf16_may_be_an_f32_golden_rounded_or_truncated)
{
    assert_true(passes(BITS(PTO_F32, 0x3f80c000), BITS(PTO_BF16, 0x3f81), NULL));
    assert_true(passes(BITS(PTO_F32, 0x3f80c000), BITS(PTO_BF16, 0x3f80), NULL));
    assert_true(passes(BITS(PTO_F32, 0xbf7fffff), BITS(PTO_BF16, 0xbf7f), NULL));
    assert_false(passes(BITS(PTO_F32, 0x3f804000), BITS(PTO_BF16, 0x3f81), NULL));
    assert_false(passes(BITS(PTO_F32, 0x3f800000), BITS(PTO_BF16, 0x3f7f), NULL));
}

TEST(other_results_must_be_a_wider_golden_rounded)
{
    assert_true(passes(F32(1 + 0x1.8p-11F), BITS(PTO_F16, 0x3c01), NULL));
    assert_false(passes(F32(1 + 0x1.8p-11F), BITS(PTO_F16, 0x3c00), NULL));
    assert_true(passes(F32(1 + 0x1p-11F), BITS(PTO_F16, 0x3c00), NULL));
    assert_true(passes(F32(65519), BITS(PTO_F16, 0x7bff), NULL));
    assert_false(passes(F32(1e9F), BITS(PTO_F16, 0x7bff), TOLERANCE(.ulp = 4)));
    assert_false(passes(F64(1e300), BITS(PTO_F8E4M3, 0x7e), TOLERANCE(.ulp = 4)));
    assert_true(passes(F64(0.1), F32(0.1F), TOLERANCE(0)));
}

TEST(abs_and_rel_add_up_and_rel_is_of_the_golden_value)
{
    assert_true(passes(F32(-8), F32(-11), TOLERANCE(.abs = 1, .rel = 0.25)));
    assert_false(passes(F32(-8), F32(-11.001F), TOLERANCE(.abs = 1, .rel = 0.25)));
    assert_true(passes(F32(2), F32(1), TOLERANCE(.rel = 0.5)));
    assert_false(passes(F32(1), F32(2), TOLERANCE(.rel = 0.5)));
}

TEST(each_part_of_a_complex_number_is_judged_by_itself)
{
    assert_true(
        passes(PTO_C64, (float[]){1e9F, 1}, PTO_C64, (float[]){1e9F, 1 + FLT_EPSILON}, NULL));
    assert_false(
        passes(PTO_C64, (float[]){1e9F, 1}, PTO_C64, (float[]){1e9F, 2}, TOLERANCE(.rel = 0.1)));
    assert_contains(result.text, "imaginary part is 2, golden 1");
    assert_false(passes(PTO_C128, (double[]){1, 2}, PTO_C128, (double[]){3, 9}, NULL));
    assert_true(result.mismatches == 1 && result.worst.error == 7);
}

TEST(unlike_types_and_bad_tolerances_are_errors)
{
    assert_false(passes(F32(0), BITS(PTO_I32, 0), NULL));
    assert_int_equal(result.verdict, PTO_INCOMPARABLE);
    assert_false(passes(BITS(PTO_F16, 0), BITS(PTO_BF16, 0), NULL));
    assert_false(passes(F32(0), F64(0), NULL));
    assert_false(passes(F64(0), BITS(PTO_C64, 0), NULL));
    assert_false(passes(F32(0), F32(0), TOLERANCE(.abs = -1)));
    assert_false(passes(F32(0), F32(0), TOLERANCE(.rel = NAN)));
}

/* Results that lie a few steps from random golden values. Returns how many the rule fails. */
static int64_t fill_near(const struct rule *rule, uint64_t *golden, uint64_t *actual, int count)
{
    int64_t wrong = 0;
    for (int i = 0; i < count; i++) {
        uint64_t bits;
        random_bytes(&bits, sizeof bits);
        element_store(actual, rule->actual, i, bits);
        struct number near = number_decode(element_load(actual, rule->actual, i), rule->actual);
        element_store(actual, rule->actual, i, bits + (uint64_t)random_between(-3, 3));
        int spare_bits = MAX(dtype_bits(rule->golden) - dtype_bits(rule->actual), 0);
        element_store(golden, rule->golden, i,
                      number_encode(near, rule->golden) +
                          (bits * 0x9e3779b97f4a7c15 >> 8 & ((1ULL << spare_bits) - 1)));
        pto_mismatch unused;
        wrong += !rule_passes(rule, element_load(golden, rule->golden, i),
                              element_load(actual, rule->actual, i), &unused);
    }
    return wrong;
}

TEST(the_vector_screen_hides_nothing_that_the_rule_fails)
{
    enum { COUNT = 701 };
    const pto_tolerance tolerances[] = {{0}, {1}, {2}, {.abs = 1}, {.rel = 1e-3}};
    for (pto_dtype golden_dtype = 0; golden_dtype <= PTO_F64; golden_dtype++) {
        for (pto_dtype dtype = 0; dtype <= PTO_F64; dtype++) {
            for (size_t t = 0;
                 t < G_N_ELEMENTS(tolerances) && types_comparable(golden_dtype, dtype); t++) {
                uint64_t golden[COUNT] = {0}, actual[COUNT] = {0};
                struct rule rule;
                rule_init(&rule, golden_dtype, dtype, tolerances[t]);
                int64_t wrong = fill_near(&rule, golden, actual, COUNT);
                pto_array wanted = pto_matrix(golden, golden_dtype, 1, COUNT, 0);
                pto_array found = pto_matrix(actual, dtype, 1, COUNT, 0);
                for (int level = 0; level_name(level); level++) {
                    level_choose(level_name(level));
                    pto_compare(&wanted, &found, &tolerances[t], &result);
                    if (result.mismatches != wrong)
                        fail_msg("%s against %s, tolerance %zu", dtype_name(dtype),
                                 dtype_name(golden_dtype), t);
                }
            }
        }
    }
}
