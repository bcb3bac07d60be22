#include "memory/dtype.h"
#include "sim/case/fill.h"
#include "sim/trace/trace.h"
#include "tests/support/test.h"

#include <math.h>

enum { COUNT = 200000 };

static struct fill real_fill(enum fill_kind kind, double first, double second)
{
    return (struct fill){kind, number_of_real(first), number_of_real(second), 7};
}

static struct fill whole_fill(enum fill_kind kind, int64_t first, int64_t second)
{
    return (struct fill){kind, number_of_integer(first), number_of_integer(second), 7};
}

/* One more byte follows, which must stay. */
static void *filled(struct fill fill, pto_dtype dtype, int64_t count)
{
    int64_t bytes = dtype_bytes(dtype, count);
    uint8_t *data = g_malloc0((size_t)bytes + 1);
    data[bytes] = 0xa5;
    fill_elements(&fill, dtype, data, count, 3);
    assert_int_equal(data[bytes], 0xa5);
    return data;
}

static int ascending(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Kolmogorov's test, at a level of one in a thousand. It sorts the values. */
static void assert_distribution(float *values, double (*share_below)(double))
{
    qsort(values, COUNT, sizeof *values, ascending);
    for (int i = 0; i < COUNT; i++)
        assert_true(fabs(share_below(values[i]) - (double)i / COUNT) < 1.95 / sqrt(COUNT));
}

static double below_uniform(double x)
{
    return (x + 1) / 4;
}

static double below_normal(double x)
{
    return erfc(-(x - 10) / 2 / M_SQRT2) / 2;
}

TEST(uniform_and_normal_have_their_distributions)
{
    g_autofree float *even = filled(real_fill(FILL_UNIFORM, -1, 3), PTO_F32, COUNT);
    assert_distribution(even, below_uniform);
    assert_true(even[0] >= -1 && even[COUNT - 1] < 3);
    g_autofree float *bell = filled(real_fill(FILL_NORMAL, 10, 2), PTO_F32, COUNT);
    assert_distribution(bell, below_normal);
    assert_true(bell[0] < 10 - 2 * 3.8 && bell[COUNT - 1] > 10 + 2 * 3.8);
    g_autofree float *wide = filled(real_fill(FILL_UNIFORM, -3e38, 3e38), PTO_F32, 100);
    for (int i = 0; i < 100; i++)
        assert_true(fabsf(wide[i]) <= 3e38F);
}

TEST(neighbours_and_seeds_are_unrelated)
{
    struct fill fill = real_fill(FILL_NORMAL, 0, 1);
    g_autofree float *a = filled(fill, PTO_F32, COUNT + FILL_RUN_ELEMENTS);
    fill.seed++;
    g_autofree float *b = filled(fill, PTO_F32, COUNT);
    const float *others[] = {a + 1, a + 2, a + 64, a + FILL_RUN_ELEMENTS, b};
    for (size_t other = 0; other < G_N_ELEMENTS(others); other++) {
        double sum = 0;
        for (int i = 0; i < COUNT; i++)
            sum += a[i] * others[other][i];
        assert_true(fabs(sum) < 4 * sqrt(COUNT));
    }
}

TEST(integers_reach_both_ends_in_every_type)
{
    static const pto_dtype dtypes[] = {PTO_I4, PTO_I8, PTO_I16, PTO_I32, PTO_I64, PTO_F16, PTO_F64};
    for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++) {
        g_autofree void *data = filled(whole_fill(FILL_INTEGERS, -3, 3), dtypes[i], 7001);
        int counts[7] = {0};
        for (int at = 0; at < 7001; at++) {
            int64_t value =
                number_integer(number_decode(element_load(data, dtypes[i], at), dtypes[i]));
            assert_in_range(value + 3, 0, 6);
            counts[value + 3]++;
        }
        for (int value = 0; value < 7; value++)
            assert_in_range(counts[value], 880, 1120);
    }
    g_autofree uint64_t *any =
        filled(whole_fill(FILL_INTEGERS, INT64_MIN, INT64_MAX), PTO_I64, 1000);
    for (int bit = 0; bit < 64; bit++) {
        int ones = 0;
        for (int i = 0; i < 1000; i++)
            ones += any[i] >> bit & 1;
        assert_in_range(ones, 430, 570);
    }
}

TEST(iota_and_constants_are_exact_across_threads_parts)
{
    enum { LONG = 5000001 };
    g_autofree uint8_t *wrapping = filled(whole_fill(FILL_IOTA, 5, -3), PTO_U8, LONG);
    g_autofree uint16_t *ones = filled(real_fill(FILL_CONSTANT, 1, 0), PTO_F16, LONG);
    int wrong = 0;
    for (int i = 0; i < LONG; i++)
        wrong += wrapping[i] != (uint8_t)(5 - 3 * i) || ones[i] != 0x3c00;
    assert_int_equal(wrong, 0);
    g_autofree float *steps = filled(real_fill(FILL_IOTA, -1, 0.25), PTO_F32, 3000);
    for (int i = 0; i < 3000; i++)
        assert_true(steps[i] == -1 + 0.25F * (float)i);
}

/* Users' recorded traces depend on these bits, so the digests pin them on every host. */
TEST(fills_keep_their_bits_at_every_level_and_length)
{
    const struct {
        struct fill fill;
        pto_dtype dtype;
        uint64_t digest;
    } pinned[] = {{real_fill(FILL_UNIFORM, -1, 1), PTO_F32, 0x349ab029a6059bce},
                  {real_fill(FILL_NORMAL, 0, 1), PTO_F32, 0x5bbc3b00f3697244},
                  {real_fill(FILL_NORMAL, 0, 1), PTO_BF16, 0x8a63ded4aa159fe5},
                  {whole_fill(FILL_INTEGERS, -100, 100), PTO_I8, 0x6ac73b9200db8895}};
    for (int level = 0; level_name(level); level++) {
        assert_true(level_choose(level_name(level)));
        for (size_t i = 0; i < G_N_ELEMENTS(pinned); i++) {
            g_autofree void *data =
                filled(pinned[i].fill, pinned[i].dtype, random_between(3000, 5000));
            assert_int_equal(trace_digest(data, (size_t)dtype_bytes(pinned[i].dtype, 3000)),
                             pinned[i].digest);
        }
    }
    level_choose(NULL);
}
