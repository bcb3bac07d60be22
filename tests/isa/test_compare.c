#include "tests/isa/formula.h"

static bool holds(long double a, int mode, long double b)
{
    bool each[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    return each[mode - PTO_OPTION_CMP_EQ];
}

static bool mask_bit(pto_tile mask, int row, int col)
{
    int bits = dtype_bits(mask.dtype);
    return tile_get(mask, row, col / bits) >> col % bits & 1;
}

static pto_tile mask_for(pto_tile tile, pto_dtype dtype)
{
    int bits = dtype_bits(dtype);
    return ragged_tile(dtype, tile.valid[0], (tile.valid[1] + bits - 1) / bits, awkward_bits);
}

/* `b` is a tile of a's size, or one element. */
static void assert_mask(pto_tile mask, pto_tile a, int mode, pto_tile b, pto_dtype compared_as)
{
    bool is_scalar = b.valid[1] == 1;
    for (int row = 0; row < a.valid[0]; row++)
        for (int col = 0; col < mask.valid[1] * dtype_bits(mask.dtype); col++)
            assert_int_equal(
                mask_bit(mask, row, col),
                col < a.valid[1] &&
                    holds(value_decode(tile_get(a, row, col), compared_as), mode,
                          value_decode(tile_get(b, is_scalar ? 0 : row, is_scalar ? 0 : col),
                                       compared_as)));
}

static int last_mode(pto_dtype dtype)
{
    return on_a2a3() && dtype == PTO_I32 ? PTO_OPTION_CMP_NE : PTO_OPTION_CMP_GE;
}

static pto_tile random_tile(pto_dtype dtype, int turn)
{
    static const int cols[] = {13, 64, 127, 150};
    return ragged_tile(dtype, 3, cols[turn], turn == 2 ? small_bits : awkward_bits);
}

TEST(tcmp_sets_a_bit_for_each_element)
{
    FOR_EACH_TYPE ("TCMP", each)
        for (int mode = PTO_OPTION_CMP_EQ; mode <= last_mode(each.dtype); mode++)
            for (int turn = 0; turn < 4; turn++) {
                rig_reset(each.set);
                pto_tile a = random_tile(each.dtype, turn), b = random_tile(each.dtype, turn);
                pto_tile mask = mask_for(a, turn == 3 ? PTO_U32 : PTO_U8);
                TCMP(mask, a, b, (pto_option){mode});
                assert_mask(mask, a, mode, b, each.dtype);
            }
}

TEST(tcmps_compares_with_a_number_or_a_first_element)
{
    FOR_EACH_TYPE ("TCMPS", each)
        for (int mode = PTO_OPTION_CMP_EQ; mode <= last_mode(each.dtype); mode++) {
            rig_reset(each.set);
            pto_dtype compared_as =
                on_a2a3() && dtype_bits(each.dtype) == 16 ? PTO_F16 : each.dtype;
            pto_tile a = random_tile(each.dtype, 2), b = random_tile(each.dtype, 3);
            pto_tile mask = mask_for(a, PTO_U8);
            TCMPS(mask, a, 2, (pto_option){mode});
            assert_mask(mask, a, mode, row_of(each.dtype, 2), compared_as);
            mask = mask_for(b, PTO_U8);
            TCMPS(mask, b, b, (pto_option){mode});
            assert_mask(mask, b, mode, pto_valid(b, 1, 1), compared_as);
        }
}

TEST(a_comparison_needs_a_mode_that_works_and_room_for_its_bits)
{
    rig_reset(SET_A2A3);
    pto_tile a = packed_tile(PTO_I32, 2, 24, tame_bits), mask = mask_for(a, PTO_U8);
    rig_expect_fault(FAULT_TYPE, "needs a mode");
    TCMP(mask, a, a);
    rig_expect_fault(FAULT_TYPE, "a2a3 takes PTO_CMP_LT on i32 for PTO_CMP_EQ");
    TCMP(mask, a, a, PTO_CMP_LT);
    rig_expect_fault(FAULT_SHAPE, "calls for at least 2x3");
    TCMP(pto_valid(mask, 2, 2), a, a, PTO_CMP_EQ);
    rig_expect_fault(FAULT_TYPE, "mask is f32");
    TCMP(packed_tile(PTO_F32, 2, 8, tame_bits), a, a, PTO_CMP_EQ);
}

TEST(a2a3_spoils_the_mask_to_the_end_of_the_repeat_or_for_ne_of_the_row)
{
    rig_reset(SET_A2A3);
    pto_tile a = ragged_tile(PTO_F32, 2, 13, tame_bits), mask = PTO_TILE(PTO_VEC, PTO_U8, 2, 32);
    const struct op *op = rig_last_op();
    TCMPS(mask, a, 0, PTO_CMP_LT);
    const struct access *rest = &op->access[op->access_count - 1];
    assert_true(rest->mode & ACCESS_CLOBBER);
    assert_true(region_equal(&rest->region, &(struct region){(uint64_t)mask.offset + 2, 6, 2, 32}));
    TCMPS(mask, a, 0, PTO_CMP_NE);
    assert_int_equal(rest->region.run_bytes, 30);
}

TEST(an_undefined_element_spoils_one_bit_of_a_mask)
{
    rig_reset(SET_A5);
    pto_tile a = ragged_tile(PTO_F32, 1, 13, tame_bits), mask = mask_for(a, PTO_U8);
    TCMPS(mask, a, 0, PTO_CMP_NE);
    rig_marks(a)[4 * 9] = rig_marks(a)[4 * 13] = rig_marks(mask)[0] = rig_marks(mask)[1] = 0xff;
    rig_run_flow();
    assert_int_equal(array_get(rig_marks(mask), PTO_U16, 0), 1 << 9);
}

TEST(tsel_and_tsels_follow_the_mask)
{
    FOR_EACH_TYPE ("TSEL", each)
        for (int turn = 0; turn < 4; turn++) {
            rig_reset(each.set);
            pto_tile dst = random_tile(each.dtype, turn), a = random_tile(each.dtype, turn),
                     b = random_tile(each.dtype, turn);
            pto_tile mask = mask_for(dst, turn == 3 ? PTO_U32 : PTO_U8);
            random_bytes(rig_data(mask), (size_t)dtype_bytes(mask.dtype, mask.rows * mask.cols));
            bool has_scalar_form = on_a2a3() || each.dtype != PTO_BF16;
            TSEL(dst, mask, a, b, scratch_tile());
            if (has_scalar_form)
                TSELS(pto_valid(a, 3, dst.valid[1]), mask, a, scratch_tile(), 5);
            for (int row = 0; row < 3; row++)
                for (int col = 0; col < dst.valid[1]; col++) {
                    bool set = mask_bit(mask, row, col);
                    assert_int_equal(tile_get(dst, row, col), tile_get(set ? a : b, row, col));
                    if (!set && has_scalar_form)
                        assert_element(a, row, col, value_encode(5, each.dtype));
                }
        }
}

TEST(tsel_takes_marks_only_from_the_chosen_side_and_the_bits_in_use)
{
    rig_reset(SET_A5);
    pto_tile dst = row_of(PTO_U8, 0, 0, 0, 0), a = row_of(PTO_U8, 1, 2, 3, 4),
             mask = row_of(PTO_U8, 0x05);
    TSELS(dst, mask, a, scratch_tile(), 9);
    assert_row(dst, 1, 9, 3, 9);
    rig_marks(a)[0] = rig_marks(a)[1] = 0x0f;
    *rig_marks(mask) = 0xf8;
    rig_run_flow();
    assert_memory_equal(rig_marks(dst), ((uint8_t[]){0x0f, 0, 0, 0xff, 0}), 5);
}

struct entries {
    pto_tile value, index;
};

static struct entries make_entries(pto_dtype dtype, pto_dtype index_dtype, int rows, int cols,
                                   int turn)
{
    pto_tile (*make)(pto_dtype, int64_t, int64_t, uint64_t(*)(pto_dtype)) =
        cols == 64 && rows ? packed_tile : ragged_tile;
    return (struct entries){make(dtype, rows, cols, turn % 3 ? awkward_bits : small_bits),
                            make(index_dtype, rows, cols, awkward_bits)};
}

static bool has_element(pto_tile tile, int row, int col)
{
    return row < tile.valid[0] && col < tile.valid[1];
}

/* `sign` is 1 for the maximum and -1 for the minimum. */
static void assert_merged(struct entries dst, const struct entries src[2], int sign)
{
    for (int row = 0; row < dst.value.valid[0]; row++)
        for (int col = 0; col < dst.value.valid[1]; col++) {
            bool second = !has_element(src[0].value, row, col);
            if (!second && has_element(src[1].value, row, col)) {
                long double a = sign * tile_value(src[0].value, row, col),
                            b = sign * tile_value(src[1].value, row, col);
                second = isnan(a) || isnan(b) ? on_a2a3() : b > a;
            }
            assert_int_equal(tile_get(dst.value, row, col), tile_get(src[second].value, row, col));
            assert_int_equal(tile_get(dst.index, row, col), tile_get(src[second].index, row, col));
        }
}

TEST(tpartargmax_and_tpartargmin_keep_the_winner_with_its_index)
{
    /* dst's columns, and the smaller source's rows and columns. dst has 4 rows. */
    static const int shapes[][3] = {{64, 4, 64}, {64, 3, 64}, {45, 4, 45}, {45, 4, 19},
                                    {45, 2, 44}, {45, 0, 45}, {45, 4, 0}};
    static const pto_dtype index_dtypes[] = {PTO_U32, PTO_I32, PTO_U16, PTO_I16};
    FOR_EACH_TYPE ("TPARTARGMAX", each)
        for (int turn = 0; turn < 8 * (int)G_N_ELEMENTS(shapes); turn++) {
            rig_reset(each.set);
            const int *shape = shapes[turn / 8];
            pto_dtype index = index_dtypes[turn / 2 % (each.dtype == PTO_F16 ? 4 : 2)];
            struct entries dst = make_entries(each.dtype, index, 4, shape[0], turn), src[2];
            src[turn % 2] = make_entries(each.dtype, index, 4, shape[0], turn);
            src[!(turn % 2)] = make_entries(each.dtype, index, shape[1], shape[2], turn);
            TPARTARGMAX(dst.value, src[0].value, src[1].value, dst.index, src[0].index,
                        src[1].index);
            assert_merged(dst, src, 1);
            TPARTARGMIN(dst.value, src[0].value, src[1].value, dst.index, src[0].index,
                        src[1].index);
            assert_merged(dst, src, -1);
        }
}

TEST(a_running_best_is_merged_in_place)
{
    rig_reset(SET_A2A3);
    pto_tile best = FLOAT_ROW(1, 5, 3, 7), where = row_of(PTO_U32, 0, 1, 2, 3);
    pto_tile next = FLOAT_ROW(2, 4, 3), next_where = row_of(PTO_U32, 10, 11, 12);
    TPARTARGMIN(best, best, next, where, where, next_where);
    assert_row(best, 1, 4, 3, 7);
    assert_row(where, 0, 11, 2, 3);
}

TEST(index_tiles_must_match_their_values)
{
    rig_reset(SET_A5);
    pto_tile value = FLOAT_ROW(1, 2), index = row_of(PTO_U32, 1, 2), narrow = row_of(PTO_U16, 1, 2);
    rig_expect_fault(FAULT_TYPE, "dst_idx is u16");
    TPARTARGMAX(value, value, value, narrow, narrow, narrow);
    rig_expect_fault(FAULT_SHAPE, "idx1 is valid over 1x1, but src1, valid over 1x2");
    TPARTARGMAX(value, value, value, index, index, pto_valid(index, 1, 1));
    pto_tile on_value = index;
    on_value.offset = value.offset;
    rig_expect_fault(FAULT_ALIAS, "dst_idx and src0 share");
    TPARTARGMAX(value, value, value, on_value, index, index);
}
