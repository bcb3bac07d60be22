#include "tests/isa/values.h"

enum fold { SUM, PRODUCT, MAXIMUM, MINIMUM };

static const int widths[] = {1, 7, 32, 45, 129, 300};

/* Half of the rounds have no NaNs or overflows to hide a wrong order. */
static uint64_t (*const draws[])(pto_dtype) = {awkward_bits, tame_bits, awkward_bits_but_nan,
                                               small_bits};

static uint64_t combine(uint64_t a, uint64_t b, pto_dtype dtype, enum fold fold)
{
    long double x = value_decode(a, dtype), y = value_decode(b, dtype);
    if (fold >= MAXIMUM) {
        bool less = x == y ? signbit(x) : x < y;
        return isnan(x) ? a : isnan(y) || less == (fold == MAXIMUM) ? b : a;
    }
    if (!dtype_is_float(dtype))
        return (fold == SUM ? a + b : a * b) & (UINT64_MAX >> (64 - dtype_bits(dtype)));
    return value_encode(fold == SUM ? (double)x + (double)y : x * y, dtype);
}

static uint64_t fold_row(pto_tile src, int row, enum fold fold)
{
    pto_dtype dtype = dtype_is_float(src.dtype) ? PTO_F32 : src.dtype;
    uint64_t partial[32] = {0};
    int count = MIN(src.valid[1], 32);
    for (int col = 0; col < src.valid[1]; col++) {
        uint64_t bits = value_encode(tile_value(src, row, col), dtype);
        partial[col % 32] = col < 32 ? bits : combine(partial[col % 32], bits, dtype, fold);
    }
    for (int half = 16; half; half /= 2)
        for (int i = 0; i < half && i + half < count; i++)
            partial[i] = combine(partial[i], partial[i + half], dtype, fold);
    return value_encode(value_decode(partial[0], dtype), src.dtype);
}

static pto_tile result_column(pto_dtype dtype, int rows)
{
    return random_between(0, 1) ? column_tile(dtype, rows, tame_bits)
                                : ragged_tile(dtype, rows, 1, tame_bits);
}

static pto_tile shaped_like(pto_tile tile)
{
    return PTO_TILE(PTO_VEC, tile.dtype, tile.rows, tile.cols);
}

static void check_rows(const char *mnemonic, enum fold fold)
{
    FOR_EACH_TYPE (mnemonic, each)
        for (int round = 0; round < 12; round++) {
            rig_reset(each.set);
            int rows = random_between(1, 5);
            pto_tile src =
                ragged_tile(each.dtype, rows, widths[round / 2], draws[(round + round / 4) % 4]);
            pto_tile dst = result_column(each.dtype, rows), tmp = shaped_like(src);
            PTO_ISSUE(mnemonic, dst, src, tmp);
            for (int row = 0; row < rows; row++)
                assert_element(dst, row, 0, fold_row(src, row, fold));
        }
}

TEST(trowsum_adds_each_row_in_the_stated_order)
{
    check_rows("TROWSUM", SUM);
}

TEST(trowprod_multiplies_each_row_in_the_stated_order)
{
    check_rows("TROWPROD", PRODUCT);
}

TEST(trowmax_and_trowmin_take_each_rows_extreme)
{
    check_rows("TROWMAX", MAXIMUM);
    check_rows("TROWMIN", MINIMUM);
}

static uint64_t fold_column(pto_tile src, int col, enum fold fold)
{
    uint64_t result = tile_get(src, 0, col);
    for (int row = 1; row < src.valid[0]; row++)
        result = combine(result, tile_get(src, row, col), src.dtype, fold);
    return result;
}

static void check_columns(const char *mnemonic, enum fold fold)
{
    FOR_EACH_TYPE (mnemonic, each)
        for (int round = 0; round < 6; round++) {
            rig_reset(each.set);
            pto_tile src =
                ragged_tile(each.dtype, random_between(1, 9), widths[round], draws[round % 4]);
            pto_tile dst = ragged_tile(each.dtype, 1, widths[round], tame_bits);
            PTO_ISSUE(mnemonic, dst, src);
            for (int col = 0; col < widths[round]; col++)
                assert_element(dst, 0, col, fold_column(src, col, fold));
        }
}

TEST(tcolsum_and_tcolprod_round_after_each_row)
{
    check_columns("TCOLSUM", SUM);
    check_columns("TCOLPROD", PRODUCT);
}

TEST(tcolmax_and_tcolmin_take_each_columns_extreme)
{
    check_columns("TCOLMAX", MAXIMUM);
    check_columns("TCOLMIN", MINIMUM);
}

static uint64_t sum_as_tree(pto_tile src, int col, enum instruction_set set)
{
    uint64_t sums[32] = {0};
    for (int row = 0; row < src.valid[0]; row++)
        sums[row] = tile_get(src, row, col);
    for (int count = src.valid[0]; count > 1; count /= 2) {
        for (int i = 0; i < count / 2; i++)
            sums[i] = combine(sums[2 * i], sums[2 * i + 1], src.dtype, SUM);
        int joined = set == SET_A2A3 ? 0 : count / 2 - 1;
        if (count % 2)
            sums[joined] = combine(sums[joined], sums[count - 1], src.dtype, SUM);
    }
    return sums[0];
}

TEST(tcolsum_adds_as_each_sets_tree_when_asked)
{
    FOR_EACH_TYPE ("TCOLSUM", each)
        for (int rows = 1; rows < 32; rows += random_between(1, 7)) {
            rig_reset(each.set);
            int cols = rows == 1 ? 40 : widths[random_between(0, rows < 12 ? 5 : 3)];
            pto_tile src = ragged_tile(each.dtype, rows, cols, tame_bits), tmp = shaped_like(src);
            pto_tile dst = ragged_tile(each.dtype, 1, cols, tame_bits);
            bool binary = rows % 5;
            TCOLSUM(dst, src, tmp, binary);
            for (int col = 0; col < cols; col++)
                assert_element(dst, 0, col,
                               binary ? sum_as_tree(src, col, each.set)
                                      : fold_column(src, col, SUM));
        }
}

static bool beats(long double value, long double best, enum fold fold)
{
    return !isnan(best) && (isnan(value) || (fold == MAXIMUM ? value > best : value < best));
}

static void check_row_search(const char *mnemonic, enum fold fold, pto_tile *val, pto_tile idx,
                             pto_tile src, pto_tile tmp)
{
    if (val)
        PTO_ISSUE(mnemonic, *val, idx, src, tmp);
    else
        PTO_ISSUE(mnemonic, idx, src, tmp);
    for (int row = 0; row < src.valid[0]; row++) {
        int best = 0;
        for (int col = 1; col < src.valid[1]; col++)
            best = beats(tile_value(src, row, col), tile_value(src, row, best), fold) ? col : best;
        assert_element(idx, row, 0, (uint64_t)best);
        if (val)
            assert_element(*val, row, 0, fold_row(src, row, fold));
    }
}

static void check_row_searches(const char *mnemonic, enum fold fold)
{
    FOR_EACH_TYPE (mnemonic, each)
        for (int round = 0; round < 12; round++) {
            rig_reset(each.set);
            int rows = round ? random_between(1, 5) : 200;
            pto_tile src =
                ragged_tile(each.dtype, rows, widths[round / 2], draws[random_between(0, 3)]);
            bool narrow = round % 4 == 1 && dtype_bits(each.dtype) == 16;
            pto_tile idx = result_column(narrow ? PTO_U16 : round % 3 ? PTO_U32 : PTO_I32, rows);
            pto_tile val = result_column(each.dtype, rows);
            check_row_search(mnemonic, fold, round % 2 ? &val : NULL, idx, src, shaped_like(src));
        }
}

TEST(trowargmax_and_trowargmin_find_the_first_extreme)
{
    check_row_searches("TROWARGMAX", MAXIMUM);
    check_row_searches("TROWARGMIN", MINIMUM);
}

static uint64_t random_finite_bits(pto_dtype dtype)
{
    return (uint64_t)random_between(1, 0x7bff) << (dtype_bits(dtype) - 16);
}

TEST(trowargmin_takes_tall_and_very_wide_tiles)
{
    static const struct {
        pto_dtype dtype;
        int index_rows, index_cols, rows, cols, valid_cols;
    } shapes[] = {{PTO_F32, 1024, 1, 1023, 24, 17},  {PTO_F32, 8, 1, 3, 4096, 4095},
                  {PTO_F32, 8, 1, 2, 16384, 16381},  {PTO_F32, 3, 8, 3, 3480, 3473},
                  {PTO_F32, 260, 8, 260, 64, 64},    {PTO_F16, 16, 1, 1, 32768, 32761},
                  {PTO_F16, 1023, 16, 1023, 32, 17}, {PTO_F16, 16, 1, 13, 16, 13}};
    for (size_t i = 0; i < SET_COUNT * G_N_ELEMENTS(shapes); i++) {
        rig_reset(i % SET_COUNT);
        __auto_type shape = shapes[i / SET_COUNT];
        pto_tile src = PTO_TILE(PTO_VEC, shape.dtype, shape.rows, shape.cols,
                                .valid = {shape.rows, shape.valid_cols});
        pto_tile idx = PTO_TILE(PTO_VEC, PTO_U32, shape.index_rows, shape.index_cols);
        pto_tile tmp = PTO_TILE(PTO_VEC, shape.dtype, MIN(shape.rows, 3), 1024);
        check_row_search("TROWARGMIN", MINIMUM, NULL, idx, tile_fill(src, random_finite_bits), tmp);
    }
}

static void check_column_searches(const char *mnemonic, enum fold fold)
{
    FOR_EACH_TYPE (mnemonic, each)
        for (int round = 0; round < 6; round++) {
            rig_reset(each.set);
            int cols = widths[round], bits = dtype_bits(each.dtype);
            bool with_values = round % 2 && bits > 8;
            pto_tile src = ragged_tile(each.dtype, round == 1 ? 300 : random_between(1, 9), cols,
                                       draws[random_between(0, 3)]);
            pto_tile idx =
                ragged_tile(with_values && bits == 16 ? PTO_I16 : PTO_U32, 1, cols, tame_bits);
            pto_tile val = ragged_tile(each.dtype, 1, cols, tame_bits),
                     tmp = PTO_TILE(PTO_VEC, each.dtype, 1, 384);
            if (with_values)
                PTO_ISSUE(mnemonic, val, idx, src, tmp);
            else
                PTO_ISSUE(mnemonic, idx, src, tmp);
            for (int col = 0; col < cols; col++) {
                int best = 0;
                for (int row = 1; row < src.valid[0]; row++)
                    best = beats(tile_value(src, row, col), tile_value(src, best, col), fold)
                               ? row
                               : best;
                assert_element(idx, 0, col, (uint64_t)best);
                if (with_values)
                    assert_element(val, 0, col, fold_column(src, col, fold));
            }
        }
}

TEST(tcolargmax_and_tcolargmin_find_the_first_extreme)
{
    check_column_searches("TCOLARGMAX", MAXIMUM);
    check_column_searches("TCOLARGMIN", MINIMUM);
}

static pto_tile f32_tile(int rows, int cols)
{
    return tile_fill(PTO_TILE(PTO_VEC, PTO_F32, rows, cols), tame_bits);
}

TEST(row_reductions_ask_for_the_scratch_that_a2a3_uses)
{
    rig_reset(SET_A2A3);
    pto_tile src = f32_tile(8, 512), dst = f32_tile(8, 8), idx = PTO_TILE(PTO_VEC, PTO_U32, 8, 1);
    TROWMAX(dst, src, f32_tile(8, 64));
    rig_expect_fault(FAULT_SCRATCH, "8 rows of 256 bytes");
    TROWMAX(dst, src, f32_tile(16, 56));
    rig_expect_fault(FAULT_SCRATCH, "8 rows of 256 bytes");
    TROWMAX(dst, src, f32_tile(7, 64));
    TROWSUM(dst, src, f32_tile(8, 256));
    rig_expect_fault(FAULT_SCRATCH, "8 rows of 1024 bytes");
    TROWSUM(dst, src, f32_tile(8, 248));
    TROWSUM(dst, pto_valid(src, 8, 64), f32_tile(1, 8));
    assert_false(rig_last_op()->borrows_flag);
    TROWPROD(dst, src, f32_tile(1, 8));
    assert_true(rig_last_op()->borrows_flag);
    TROWARGMAX(idx, src, f32_tile(8, 24));
    rig_expect_fault(FAULT_SCRATCH, "8 rows of 96 bytes");
    TROWARGMAX(idx, src, f32_tile(8, 16));
    TROWSUM(f32_tile(64, 1), f32_tile(64, 128), f32_tile(1, 1024));

    rig_reset(SET_A5);
    TROWSUM(f32_tile(8, 1), f32_tile(8, 512), f32_tile(1, 8));
}

TEST(column_reductions_ask_for_the_scratch_that_is_used)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile src = f32_tile(9, 128), dst = f32_tile(1, 128);
        TCOLSUM(dst, src, f32_tile(4, set == SET_A5 ? 64 : 128), true);
        rig_expect_fault(FAULT_SCRATCH, "4 rows");
        TCOLSUM(dst, src, f32_tile(3, 128), true);
        if (set == SET_A2A3)
            rig_expect_fault(FAULT_SCRATCH, "needs 512");
        TCOLARGMAX(PTO_TILE(PTO_VEC, PTO_U32, 1, 128), src, f32_tile(1, 120));
        TCOLARGMAX(PTO_TILE(PTO_VEC, PTO_U32, 1, 128), src, pto_valid(f32_tile(1, 128), 9, 128));
    }
}

TEST(reductions_refuse_operands_that_disagree)
{
    rig_reset(SET_A5);
    pto_tile src = f32_tile(16, 64), tmp = f32_tile(16, 64);
    rig_expect_fault(FAULT_SHAPE, "at least 16x1");
    TROWSUM(f32_tile(8, 1), src, tmp);
    rig_expect_fault(FAULT_TYPE, "dst is f16");
    TROWMIN(PTO_TILE(PTO_VEC, PTO_F16, 16, 1), src, tmp);
    rig_expect_fault(FAULT_TYPE, "idx is u16");
    TROWARGMIN(PTO_TILE(PTO_VEC, PTO_U16, 16, 1), src, tmp);
    rig_expect_fault(FAULT_SHAPE, "at least 1x64");
    TCOLMAX(f32_tile(1, 56), src);
    rig_expect_fault(FAULT_SHAPE, "src is PTO_DN");
    TCOLMAX(f32_tile(1, 8), f32_tile(8, 1));

    pto_tile wide = PTO_TILE(PTO_VEC, PTO_F16, 1, 32784), val = PTO_TILE(PTO_VEC, PTO_F16, 16, 1);
    TROWARGMIN(val, PTO_TILE(PTO_VEC, PTO_I16, 16, 1), pto_valid(wide, 1, 32768), tmp);
    rig_expect_fault(FAULT_SHAPE, "counts 32768");
    TROWARGMIN(val, PTO_TILE(PTO_VEC, PTO_I16, 16, 1), pto_valid(wide, 1, 32769), tmp);
}

TEST(a_reduction_works_in_place_but_not_into_the_middle_of_its_source)
{
    rig_reset(SET_A5);
    pto_tile src = f32_tile(8, 64), tmp = f32_tile(8, 64), inside = f32_tile(8, 1);
    uint64_t last = fold_row(src, 7, SUM);
    TROWSUM(src, src, tmp);
    assert_element(src, 7, 0, last);
    inside.offset = src.offset + 256;
    rig_expect_fault(FAULT_ALIAS, "dst and src");
    TROWSUM(inside, src, tmp);
}

TEST(a_reduction_of_nothing_does_nothing)
{
    rig_reset(SET_A2A3);
    pto_tile src = f32_tile(8, 128), dst = f32_tile(8, 128);
    TROWSUM(dst, pto_valid(src, 8, 0), src);
    assert_int_equal(rig_last_op()->access_count, 0);
    TCOLSUM(dst, pto_valid(src, 0, 128));
    assert_int_equal(rig_last_op()->access_count, 0);
}
