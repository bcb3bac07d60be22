#include "tests/isa/values.h"

static const struct {
    pto_option option;
    int period, phase;
} patterns[] = {{{PTO_OPTION_P0101}, 2, 0}, {{PTO_OPTION_P1010}, 2, 1}, {{PTO_OPTION_P0001}, 4, 0},
                {{PTO_OPTION_P0010}, 4, 1}, {{PTO_OPTION_P0100}, 4, 2}, {{PTO_OPTION_P1000}, 4, 3},
                {{PTO_OPTION_P1111}, 1, 0}};

static pto_tile index_tile(pto_dtype dtype, int rows, int cols, int count, int unit)
{
    pto_tile idx = ragged_tile(dtype, rows, cols, small_bits);
    for (int i = 0; i < rows * cols; i++)
        tile_put(idx, i / cols, i % cols, (uint64_t)random_between(0, count - 1) * unit);
    return idx;
}

static uint64_t flat_get(pto_tile tile, uint64_t index)
{
    return array_get(rig_data(tile), tile.dtype, (int64_t)index);
}

TEST(tgather_picks_elements_by_flat_index)
{
    FOR_EACH_TYPE ("TGATHER", each)
        for (int narrow = 0; narrow <= (each.set == SET_A5 && dtype_bits(each.dtype) < 32);
             narrow++) {
            pto_tile src = ragged_tile(each.dtype, 5, 50, awkward_bits),
                     dst = ragged_tile(each.dtype, 3, 43, tame_bits);
            pto_tile idx = index_tile(narrow ? PTO_U16 : PTO_I32, 3, 43, src.rows * src.cols, 1);
            TGATHER(dst, src, idx, PTO_TILE(PTO_VEC, PTO_I32, 3, 64));
            for (int i = 0; i < 3 * 43; i++)
                assert_int_equal(tile_get(dst, i % 3, i / 3),
                                 flat_get(src, tile_get(idx, i % 3, i / 3)));
        }
}

TEST(an_index_outside_its_table_is_a_bounds_fault)
{
    rig_reset(SET_A2A3);
    pto_tile table = PTO_TILE(PTO_VEC, PTO_F32, 4, 16),
             few = ragged_tile(PTO_F32, 2, 11, tame_bits);
    pto_tile idx = index_tile(PTO_I32, 2, 11, 64, 1), tmp = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    for (int index = -1; index <= 64; index += index == 0 ? 63 : 1) {
        tile_put(idx, 1, 10, (uint64_t)index);
        g_autofree char *text = g_strdup_printf("idx[1, 10] is %d", index);
        if (index < 0 || index > 63)
            rig_expect_fault(FAULT_BOUNDS, text);
        TGATHER(few, table, idx, tmp);
        if (index < 0 || index > 63)
            rig_expect_fault(FAULT_BOUNDS, text);
        TSCATTER(table, few, idx);
    }
}

TEST(tgather_refuses_overlap_and_too_little_scratch)
{
    rig_reset(SET_A2A3);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F16, 2, 32), dst = PTO_TILE(PTO_VEC, PTO_F16, 2, 32);
    pto_tile idx = index_tile(PTO_U32, 2, 32, 64, 1), tmp = PTO_TILE(PTO_VEC, PTO_U32, 2, 32);
    TGATHER(dst, src, idx, tmp);
    rig_expect_fault(FAULT_SCRATCH, "needs 256");
    TGATHER(dst, src, idx, PTO_TILE(PTO_VEC, PTO_U32, 1, 56));
    rig_expect_fault(FAULT_ALIAS, "dst and src");
    TGATHER(src, src, idx, tmp);
    rig_expect_fault(FAULT_TYPE, "idx is u16");
    TGATHER(dst, src, index_tile(PTO_U16, 2, 32, 64, 1), tmp);
    dst.offset = idx.offset + 32;
    rig_expect_fault(FAULT_ALIAS, "dst and idx");
    TGATHER(dst, src, idx, tmp);
}

TEST(tgather_keeps_the_columns_or_rows_of_a_pattern)
{
    FOR_EACH_TYPE ("TGATHER", each)
        for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
            rig_reset(each.set);
            int rows = random_between(4, 6),
                cols = random_between(0, 2) ? random_between(4, 150) : 64, packed = 0;
            pto_tile src = ragged_tile(each.dtype, rows, cols, small_bits);
            random_bytes(rig_data(src),
                         (size_t)dtype_bytes(each.dtype, (int64_t)src.rows * src.cols));
            pto_tile dst =
                PTO_TILE(PTO_VEC, each.dtype == PTO_F32 ? PTO_U32 : each.dtype, rows, src.cols);
            TGATHER(dst, src, patterns[i].option);
            for (int row = 0; row < rows; row++)
                for (int col = patterns[i].phase; col < cols; col += patterns[i].period)
                    assert_int_equal(flat_get(dst, (uint64_t)packed++), tile_get(src, row, col));

            if (dtype_bits(each.dtype) == 64)
                rig_expect_fault(FAULT_TYPE, "src is");
            TGATHER(dst, src, patterns[i].option, PTO_AXIS_COL);
            for (int row = patterns[i].phase; dtype_bits(each.dtype) < 64 && row < rows;
                 row += patterns[i].period)
                for (int col = 0; col < cols; col++)
                    assert_int_equal(tile_get(dst, row / patterns[i].period, col),
                                     tile_get(src, row, col));
        }
}

static void check_matches(enum instruction_set set, pto_dtype dtype, bool equal)
{
    rig_reset(set);
    pto_tile src = ragged_tile(dtype, 3, 300, awkward_bits),
             dst = ragged_tile(PTO_U32, 3, 300, small_bits);
    pto_tile k = column_tile(dtype_bits(dtype) == 32 ? PTO_U32 : PTO_U16, 3, small_bits);
    pto_tile counts = column_tile(PTO_U32, 3, small_bits), tmp = PTO_TILE(PTO_VEC, PTO_U8, 4, 1408);
    int thresholds[] = {0, 2, value_least(dtype) < 0 ? -1 : 100};
    for (int row = 0; row < 3; row++)
        tile_put(k, row, 0, (uint64_t)thresholds[row]);
    bool refused = set == SET_A2A3 && !dtype_is_float(dtype) && !(equal && dtype == PTO_I32);
    if (refused)
        rig_expect_fault(FAULT_TYPE, "a5 has it");
    TGATHER(dst, src, k, counts, tmp, 1000, equal ? PTO_CMP_EQ : PTO_CMP_GT);
    for (int row = 0; row < 3 && !refused; row++) {
        int count = 0;
        for (int col = 0; col < 300; col++)
            if (equal ? tile_value(src, row, col) == thresholds[row]
                      : tile_value(src, row, col) > thresholds[row])
                assert_element(dst, row, count++, 1000 + (uint64_t)row * src.cols + col);
        assert_element(counts, row, 0, (uint64_t)count * (set == SET_A5 ? 4 : 1));
    }
}

TEST(tgather_lists_where_a_row_passes_its_threshold)
{
    FOR_EACH_TYPE ("TGATHER", each)
        for (int equal = 0; equal < 2 && ((F32 | F16 | INTS) >> each.dtype & 1); equal++)
            check_matches(each.set, each.dtype, equal);
}

TEST(more_matches_than_dst_holds_are_a_bounds_fault)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_I32, 1, 16), dst = PTO_TILE(PTO_VEC, PTO_U32, 1, 8);
    pto_tile k = column_tile(PTO_U32, 1, small_bits), counts = column_tile(PTO_U32, 1, small_bits);
    for (int col = 0; col < 16; col++)
        tile_put(src, 0, col, (uint64_t)col);
    tile_put(k, 0, 0, 7);
    TGATHER(dst, src, k, counts, k, 0);
    assert_element(dst, 0, 7, 15);
    tile_put(k, 0, 0, 6);
    rig_expect_fault(FAULT_BOUNDS, "9 matches");
    TGATHER(dst, src, k, counts, k, 0);
    rig_expect_fault(FAULT_TYPE, "PTO_CMP_LT");
    TGATHER(dst, src, k, counts, k, 0, PTO_CMP_LT);
}

TEST(tgatherb_picks_whole_blocks_by_byte_offset)
{
    FOR_EACH_TYPE ("TGATHERB", each) {
        int block = 256 / dtype_bits(each.dtype), cols = 3 * block - 1;
        pto_tile src = PTO_TILE(PTO_VEC, each.dtype, 5, 2 * block),
                 dst = ragged_tile(each.dtype, 4, cols, tame_bits);
        pto_tile offsets = index_tile(PTO_U32, 4, 3, 10, 32);
        tile_put(offsets, 3, 2, 288);
        TGATHERB(dst, src, offsets);
        for (int row = 0; row < 4; row++)
            for (int col = 0; col < cols; col++)
                assert_int_equal(
                    tile_get(dst, row, col),
                    flat_get(src, tile_get(offsets, row, col / block) / 32 * block + col % block));
        tile_put(offsets, 3, 2, 320);
        rig_expect_fault(FAULT_BOUNDS, "offsets[3, 2] is 320");
        TGATHERB(dst, src, offsets);
        tile_put(offsets, 3, 2, 16);
        rig_expect_fault(FAULT_ALIGNMENT, "no multiple of 32");
        TGATHERB(dst, src, offsets);
    }
}

static void check_whole_tile(pto_tile tile, const uint64_t *expected)
{
    for (int i = 0; i < tile.rows * tile.cols; i++)
        assert_int_equal(flat_get(tile, (uint64_t)i), expected[i]);
}

TEST(tscatter_clears_dst_and_lets_the_last_of_equal_indices_win)
{
    FOR_EACH_TYPE ("TSCATTER", each) {
        pto_tile dst = ragged_tile(each.dtype, 3, 40, tame_bits),
                 src = ragged_tile(each.dtype, 4, 29, awkward_bits);
        pto_tile idx = index_tile(dtype_bits(each.dtype) < 32 ? PTO_I16 : PTO_U32, 4, 29,
                                  dst.rows * dst.cols, 1);
        uint64_t expected[4 * 96] = {0};
        for (int i = 0; i < 4 * 29; i++)
            expected[tile_get(idx, i / 29, i % 29)] = tile_get(src, i / 29, i % 29);
        TSCATTER(dst, src, idx);
        check_whole_tile(dst, expected);
        rig_expect_fault(FAULT_ALIAS, "dst and src");
        TSCATTER(src, src, idx);
    }
}

TEST(tscatter_spreads_columns_or_rows_by_a_pattern)
{
    FOR_EACH_TYPE ("TSCATTER", each)
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(patterns); i++) {
            rig_reset(each.set);
            int period = patterns[i / 2].period, phase = patterns[i / 2].phase,
                cols = random_between(0, 1) ? 32 : 37;
            bool by_rows = i % 2;
            pto_tile src = ragged_tile(each.dtype, 2, cols, awkward_bits);
            pto_tile dst = ragged_tile(each.dtype, by_rows ? 2 * period : 2,
                                       by_rows ? cols : cols * period, small_bits);
            uint64_t expected[9 * 96] = {0};
            for (int j = 0; period == 1 && j < dst.rows * dst.cols; j++)
                expected[j] = flat_get(dst, (uint64_t)j);
            for (int row = 0; row < 2; row++)
                for (int col = 0; col < cols; col++)
                    expected[by_rows ? tile_index(dst, row * period + phase, col)
                                     : tile_index(dst, row, col * period + phase)] =
                        tile_get(src, row, col);
            TSCATTER(dst, src, patterns[i / 2].option, by_rows ? PTO_AXIS_COL : PTO_AXIS_ROW);
            check_whole_tile(dst, expected);
        }
}
