#include "tests/isa/formula.h"

#define FOR_EACH_ELEMENT(tile) \
    for (int row = 0; row < (tile).valid[0]; row++) \
        for (int col = 0; col < (tile).valid[1]; col++)

TEST(texpands_fills_the_valid_region_in_any_layout)
{
    FOR_EACH_TYPE ("TEXPANDS", each)
        for (pto_layout layout = PTO_ND; layout <= PTO_NZ; layout++) {
            pto_tile dst =
                PTO_TILE(PTO_VEC, each.dtype, 32, 96, .valid = {19, 70}, .layout = layout);
            TEXPANDS(dst, -77);
            FOR_EACH_ELEMENT (dst)
                assert_element(dst, row, col, value_encode(-77, each.dtype));
            assert_int_equal(rig_last_op()->pipe, PIPE_V);
        }
}

TEST(texpands_fills_a_mat_tile_or_image_to_capacity)
{
    FOR_EACH_TYPE ("TEXPANDS", each) {
        pto_tile dst = PTO_TILE(PTO_MAT, each.dtype, 32, 64, .valid = {1, 1});
        TEXPANDS(dst, 3);
        assert_int_equal(rig_last_op()->pipe, PIPE_MTE2);
        FOR_EACH_ELEMENT (pto_valid(dst, 32, 64))
            assert_element(dst, row, col, value_encode(3, each.dtype));
        TEXPANDS((pto_image){dst}, 0);
        FOR_EACH_ELEMENT (pto_valid(dst, 32, 64))
            assert_element(dst, row, col, 0);
    }
    rig_expect_fault(FAULT_TYPE, "dst is a PTO_ACC tile");
    TEXPANDS(PTO_TILE(PTO_ACC, PTO_F32, 16, 16), 0);
}

TEST(tcolexpand_repeats_the_first_row)
{
    FOR_EACH_TYPE ("TCOLEXPAND", each) {
        pto_tile dst = ragged_tile(each.dtype, 5, 77, awkward_bits),
                 src = ragged_tile(each.dtype, 2, 77, awkward_bits);
        TCOLEXPAND(dst, src);
        TCOLEXPAND(src, src);
        FOR_EACH_ELEMENT (dst)
            assert_int_equal(tile_get(dst, row, col), tile_get(src, row % 2, col));
    }
}

TEST(trowexpand_repeats_the_first_column)
{
    FOR_EACH_TYPE ("TROWEXPAND", each) {
        pto_tile dst = ragged_tile(each.dtype, 37, 21, awkward_bits);
        pto_tile column = column_tile(each.dtype, 37, awkward_bits),
                 wide = ragged_tile(each.dtype, 37, 3, awkward_bits);
        TROWEXPAND(dst, column);
        assert_int_equal(rig_last_op()->borrows_flag, on_a2a3());
        FOR_EACH_ELEMENT (dst)
            assert_int_equal(tile_get(dst, row, col), tile_get(column, row, 0));
        TROWEXPAND(dst, wide);
        TROWEXPAND(wide, wide);
        FOR_EACH_ELEMENT (dst)
            assert_int_equal(tile_get(dst, row, col), tile_get(wide, row, col % 3));
    }
}

TEST(trowexpand_makes_blocks_of_a_packed_row_on_a2a3)
{
    rig_reset(SET_A2A3);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_F32, 40, 8),
             src = packed_tile(PTO_F32, 1, 40, awkward_bits);
    TROWEXPAND(dst, src);
    assert_false(rig_last_op()->borrows_flag);
    FOR_EACH_ELEMENT (dst)
        assert_int_equal(tile_get(dst, row, col), tile_get(src, 0, row));
    rig_expect_fault(FAULT_SHAPE, "src is valid over 1x40");
    TROWEXPAND(PTO_TILE(PTO_VEC, PTO_F32, 40, 16), src);
}

TEST(tci_counts_up_on_the_scalar_pipe_or_with_tmp_on_the_vector_pipe)
{
    FOR_EACH_TYPE ("TCI", each) {
        pto_tile dst = ragged_tile(each.dtype, 1, 301, awkward_bits);
        TCI(dst, -40);
        assert_int_equal(rig_last_op()->pipe, PIPE_S);
        FOR_EACH_ELEMENT (dst)
            assert_element(dst, row, col, value_encode(col - 40, each.dtype));
        TCI(dst, 100, scratch_tile(), PTO_COUNT_DOWN);
        assert_int_equal(rig_last_op()->pipe, PIPE_V);
        FOR_EACH_ELEMENT (dst)
            assert_element(dst, row, col, value_encode(100 - col, each.dtype));
    }
}

TEST(ttri_marks_either_side_of_a_diagonal)
{
    static const int64_t diagonals[] = {0, -3, 30, 70, -5, INT64_MIN, INT64_MAX};
    FOR_EACH_TYPE ("TTRI", each)
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(diagonals); i++) {
            rig_reset(each.set);
            pto_tile dst = ragged_tile(each.dtype, 5, 70, awkward_bits);
            int64_t diagonal = diagonals[i / 2];
            TTRI(dst, diagonal, i % 2 ? PTO_UPPER : PTO_LOWER);
            FOR_EACH_ELEMENT (dst)
                assert_element(dst, row, col,
                               value_encode(i % 2 ? col - row >= diagonal : col - row <= diagonal,
                                            each.dtype));
        }
}

/* The known answers of the Random123 library. */
TEST(trandom_gives_the_published_philox_words)
{
    rig_reset(SET_A5);
    pto_tile dst = row_of(PTO_U32, 0, 0, 0, 0);
    TRANDOM(dst, 0, 0);
    assert_row(dst, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8);
    TRANDOM(dst, 0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e);
    assert_row(dst, 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1);
    TRANDOM(dst, 0, 0, PTO_ROUNDS_7);
    assert_row(dst, 0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48);
}

static uint32_t philox_word(unsigned __int128 counter, uint64_t key, int word)
{
    uint32_t x[4], k[2] = {(uint32_t)key, (uint32_t)(key >> 32)};
    memcpy(x, &counter, sizeof x);
    for (int round = 0; round < 10; round++) {
        uint64_t p = x[0] * UINT64_C(0xd2511f53), q = x[2] * UINT64_C(0xcd9e8d57);
        uint32_t next[4] = {(uint32_t)(q >> 32) ^ x[1] ^ k[0], (uint32_t)q,
                            (uint32_t)(p >> 32) ^ x[3] ^ k[1], (uint32_t)p};
        memcpy(x, next, sizeof x);
        k[0] += 0x9e3779b9;
        k[1] += 0xbb67ae85;
    }
    return x[word];
}

TEST(trandom_counts_along_rows_and_carries_into_the_high_words)
{
    static const struct {
        int cols, row_step;
    } shapes[] = {{256, 64}, {7, 7}, {301, 64 + 45}};
    FOR_EACH_TYPE ("TRANDOM", each)
        for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
            pto_tile dst = ragged_tile(each.dtype, 3, shapes[i].cols, awkward_bits);
            unsigned __int128 start = ((unsigned __int128)6 << 64) - 10;
            TRANDOM(dst, 0x123456789a, (uint64_t)start, 5);
            FOR_EACH_ELEMENT (dst)
                assert_element(dst, row, col,
                               philox_word(start + (unsigned)(row * shapes[i].row_step + col / 4),
                                           0x123456789a, col % 4));
        }
}
