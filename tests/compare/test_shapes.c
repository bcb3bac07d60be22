#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/files/tensor_file.h"
#include "tests/support/command.h"

#include <math.h>
#include <ptosim/compare.h>

enum { MAX_BATCHES = 3, MAX_SIDE = 80, SIDE = 64 };

static pto_comparison result;

/* An array of any layout, with noise in its padding. */
struct sample {
    pto_array array;
    const void *pointers[MAX_BATCHES];
    int64_t stride;
    uint64_t bytes[MAX_BATCHES * (MAX_SIDE + 4) * (MAX_SIDE + 4)];
};

static void lay_out(struct sample *sample, pto_array array)
{
    bool by_columns = random_between(0, 1);
    array.layout = by_columns ? PTO_DN : PTO_ND;
    array.ld = (by_columns ? array.rows : array.cols) + random_between(0, 1) * random_between(1, 3);
    sample->stride = (by_columns ? array.cols : array.rows) * array.ld + random_between(0, 3);
    random_bytes(sample->bytes, (size_t)dtype_bytes(array.dtype, sample->stride * array.batches));
    if (dtype_bits(array.dtype) >= 8 && random_between(0, 1)) {
        for (int64_t batch = 0; batch < array.batches; batch++)
            sample->pointers[batch] =
                (char *)sample->bytes + dtype_bytes(array.dtype, batch * sample->stride);
        array.pointers = sample->pointers;
    } else {
        array.data = sample->bytes;
        array.batch_stride = sample->stride;
    }
    sample->array = array;
}

static void put(struct sample *sample, int64_t batch, int64_t row, int64_t col, int value)
{
    const pto_array *array = &sample->array;
    int64_t index = array->layout == PTO_DN ? col * array->ld + row : row * array->ld + col;
    element_store(sample->bytes, array->dtype, batch * sample->stride + index,
                  number_encode(number_of_integer(value), array->dtype));
}

TEST(every_layout_finds_its_wrong_elements_and_skips_its_padding)
{
    static const pto_dtype dtypes[] = {PTO_F32, PTO_F16, PTO_I8, PTO_F64, PTO_I4, PTO_C64};
    static struct sample golden, actual;
    for (int round = 0; round < 200; round++) {
        pto_array array = {.dtype = dtypes[round % G_N_ELEMENTS(dtypes)],
                           .rows = random_between(1, MAX_SIDE),
                           .cols = round % 7 ? random_between(1, MAX_SIDE) : 1,
                           .batches = random_between(1, MAX_BATCHES)};
        lay_out(&golden, array);
        lay_out(&actual, array);
        int64_t wrong = 0, first[PTO_FIRST_MISMATCHES], worst = 0, most = 0;
        int rarity = (int[]){0, 1, 499}[random_between(0, 2)];
        static int64_t by_row[MAX_BATCHES * MAX_SIDE][MAX_SIDE];
        for (int64_t i = 0; i < array.batches * array.rows * array.cols; i++) {
            int value = random_between(0, 4),
                off = random_between(0, rarity) ? 0 : random_between(1, 3);
            int64_t batch = i / array.cols / array.rows, row = i / array.cols % array.rows;
            put(&golden, batch, row, i % array.cols, value);
            put(&actual, batch, row, i % array.cols, value + off);
            if (off && wrong++ < PTO_FIRST_MISMATCHES)
                first[wrong - 1] = i;
            if (off > most)
                most = off, worst = i;
            by_row[i / array.cols][i % array.cols] = off > 0;
        }
        assert_int_equal(pto_compare(&golden.array, &actual.array, &(pto_tolerance){0}, &result),
                         !wrong);
        assert_int_equal(result.mismatches, wrong);
        for (int i = 0; i < MIN(wrong, PTO_FIRST_MISMATCHES); i++) {
            const pto_mismatch *found = &result.first[i];
            assert_int_equal((found->batch * array.rows + found->row) * array.cols + found->col,
                             first[i]);
        }
        assert_int_equal((result.worst.batch * array.rows + result.worst.row) * array.cols +
                             result.worst.col,
                         worst);
        /* `put` gives a complex element the bits of the number. */
        assert_true(result.worst.error == (array.dtype == PTO_C64 ? most * 0x1p-149 : most));
        int64_t cells[PTO_MAP_SIDE][PTO_MAP_SIDE] = {0};
        for (int64_t row = 0; row < array.batches * array.rows; row++)
            for (int64_t col = 0; col < array.cols; col++)
                cells[row / result.map.cell_rows][col / result.map.cell_cols] += by_row[row][col];
        assert_memory_equal(result.map.wrong, cells, sizeof cells);
    }
}

static float ones[SIDE][SIDE], spoilt[SIDE][SIDE];

#define SPOIL(where, value) \
    for (int row = 0; row < SIDE; row++) \
        for (int col = 0; col < SIDE; col++) \
    ones[row][col] = 1, spoilt[row][col] = (where) ? (value) : 1

static const char *report(void)
{
    pto_array golden = pto_matrix(ones, PTO_F32, SIDE, SIDE, 0);
    pto_array actual = pto_matrix(spoilt, PTO_F32, SIDE, SIDE, 0);
    pto_compare(&golden, &actual, NULL, &result);
    return result.text;
}

TEST(a_failure_shows_the_count_the_worst_the_first_and_the_place)
{
    SPOIL(col == 63, row == 40 ? 3 : 2);
    assert_contains(report(), "64 of 4096 elements differ (rule: within 4 ulp)\n"
                              "  worst: [40, 63] is 3, golden 1: off by 2 (12582912 ulp)\n"
                              "  first: [0, 63] is 2, golden 1: off by 1 (8388608 ulp)\n"
                              "         [1, 63] is 2,");
    assert_contains(result.text, "\n  where: all in the last column (63)");
    assert_true(result.map.rows == 32 && result.map.cell_cols == 2);
    for (int row = 0; row < result.map.rows; row++)
        for (int col = 0; col < result.map.cols; col++)
            assert_int_equal(result.map.wrong[row][col], col == 31 ? 2 : 0);
}

TEST(clusters_are_named)
{
    SPOIL(row >= 60, 0);
    assert_contains(report(), "all in the last 4 rows (60 to 63); each is zero");
    SPOIL(row == 3 && col >= 8 && col < 16, NAN);
    assert_contains(report(), "all in row 3, columns 8 to 15; each is NaN");
    SPOIL(col % 16 == 15, 2);
    assert_contains(report(), "all in columns 15 to 63 in steps of 16");
    SPOIL(col == 63 || row == 63, 2);
    assert_contains(report(), "all in the last row or the last column");
    SPOIL(col == 63 || (row == 1 && col < 2), 2);
    assert_contains(report(), "64 in the last column");
    SPOIL((row < 2 && col < 2) || (row == 50 && col == 50), 2);
    assert_contains(report(), "4 in rows 0 to 1, columns 0 to 1");
    SPOIL((row + col) % 7 == 0, 2);
    assert_contains(report(), "scattered");
    SPOIL(true, 2);
    assert_contains(report(), "everywhere");
}

TEST(one_wrong_element_is_never_forgiven)
{
    SPOIL(row == 63 && col == 63, NAN);
    assert_contains(report(), "1 of 4096 elements differs");
    assert_int_equal(result.verdict, PTO_MISMATCH);
}

TEST(arrays_that_make_no_sense_are_errors)
{
    const void *holes[] = {ones, NULL};
    const struct {
        pto_array array;
        const char *message;
    } cases[] = {
        {{0}, "there is no data"},
        {{ones, PTO_F32, 2, 3}, "the golden data is f32 [3, 2], and the result is f32 [2, 3]"},
        {{ones, PTO_F32, 3, 2, .ld = 1}, "ld is 1, but a row has 2"},
        {{ones, PTO_F32, -3, 2}, "negative"},
        {{ones, PTO_F32, INT64_MAX, INT64_MAX}, "2^40"},
        {{ones, PTO_F32, 3, 2, .layout = PTO_NZ}, "PTO_ND or PTO_DN"},
        {{ones, PTO_DTYPE_COUNT, 3, 2}, "no element type"},
        {{NULL, PTO_F32, 3, 2, .batches = 2, .pointers = holes}, "pointer 1 is NULL"}};
    pto_array golden = pto_matrix(ones, PTO_F32, 3, 2, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(pto_compare(&golden, &cases[i].array, NULL, &result));
        assert_int_equal(result.verdict, PTO_INCOMPARABLE);
        assert_contains(result.text, cases[i].message);
    }
}

TEST(a_golden_file_is_packed_npy_or_raw_like_the_result)
{
    enter_new_folder();
    const float padded[] = {1, 2, 99, 3, 4, 99};
    pto_array actual = pto_matrix(padded, PTO_F32, 2, 2, 3);
    assert_true(tensor_file_write("g.npy", &(struct shape){PTO_F64, 2, {2, 2}},
                                  (double[]){1, 2, 3, 4}, NULL));
    assert_true(pto_compare_file("g.npy", &actual, NULL, NULL));
    for (size_t count = 0; count <= 7; count++) {
        write_bytes("g.bin", (float[]){1, 2, 0, 3, 4, 0, 0}, count * sizeof(float));
        pto_compare_file("g.bin", &actual, NULL, &result);
        assert_int_equal(result.verdict, count == 5 || count == 6 ? PTO_MATCH : PTO_INCOMPARABLE);
    }
    actual.layout = PTO_DN;
    assert_false(pto_compare_file("g.npy", &actual, NULL, &result));
    assert_int_equal(result.mismatches, 2);
    assert_false(pto_compare_file("none.bin", &actual, NULL, &result));
    assert_contains(result.text, "none.bin: cannot read");
}
