#include "tests/isa/matrices.h"

static int64_t block_of(pto_dtype dtype)
{
    return 256 / dtype_bits(dtype);
}

/* A line of 4-bit elements moves in whole bytes. */
static pto_tile in_whole_bytes(pto_tile tile)
{
    int32_t *length = &tile.valid[tile.layout != PTO_DN && tile.layout != PTO_ZN];
    *length += dtype_bits(tile.dtype) == 4 ? *length % 2 : 0;
    return tile;
}

static pto_tensor as_long_as(pto_tensor gm, pto_tile tile)
{
    if (gm.layout == PTO_ND)
        gm.shape[4] = tile.valid[1];
    if (gm.layout == PTO_DN)
        gm.shape[3] = tile.valid[0];
    return gm;
}

/* `unit` elements is what each line is padded to, with `pad`. */
static void check_load(pto_tile dst, pto_tensor gm, int64_t unit, uint64_t pad)
{
    pto_tile expected = tile_twin(dst);
    bool by_rows = dst.layout == PTO_ND || dst.layout == PTO_NZ || dst.layout == PTO_ZZ;
    int64_t rows = in_whole_bytes(dst).valid[0], cols = in_whole_bytes(dst).valid[1];
    pto_tensor moved = as_long_as(gm, in_whole_bytes(dst));
    FOR_EACH_PLACE (by_rows ? rows : (rows + unit - 1) / unit * unit,
                    by_rows ? (cols + unit - 1) / unit * unit : cols)
        tile_put(expected, row, col, row < rows && col < cols ? tensor_get(moved, row, col) : pad);
    TLOAD(dst, gm);
    assert_tiles_equal(dst, expected);
}

static void check_store(pto_tensor gm, pto_tile src, pto_option atomic)
{
    pto_tile moved = in_whole_bytes(src);
    pto_tensor expected = as_long_as(tensor_twin(gm), moved);
    FOR_EACH_PLACE (moved.valid[0], moved.valid[1])
        tensor_put(expected, row, col,
                   combined_bits(tensor_get(expected, row, col), tile_get(src, row, col), gm.dtype,
                                 atomic));
    TSTORE(gm, src, atomic);
    assert_tensors_equal(gm, expected);
}

static void check_both_ways(pto_buffer where, pto_tensor gm)
{
    check_load(any_tile(where, gm.dtype, gm.layout, pto_rows(gm), pto_cols(gm)), gm, 1, 0);
    assert_route(PIPE_MTE2, where == PTO_VEC ? UNIT_GM_TO_VEC : UNIT_GM_TO_MAT);
    if (where == PTO_MAT && rig_rules()->set == SET_A5)
        return;
    check_store(gm, any_tile(where, gm.dtype, gm.layout, pto_rows(gm), pto_cols(gm)),
                PTO_ATOMIC_NONE);
    assert_route(PIPE_MTE3, where == PTO_VEC ? UNIT_VEC_TO_GM : UNIT_MAT_TO_GM);
}

TEST(tload_and_tstore_keep_any_layout)
{
    FOR_EACH_TYPE ("TLOAD", each) {
        int64_t block = block_of(each.dtype);
        for (pto_layout layout = PTO_ND; layout <= PTO_DN; layout++) {
            int64_t rows = random_between(2, 40), cols = random_between(2, 70);
            check_both_ways(PTO_VEC, any_tensor(each.dtype, layout, rows, cols));
        }
        check_both_ways(PTO_MAT,
                        PTO_TENSOR(rig_global(5 * 96), each.dtype, 5, 2 * block, .ld = 3 * block));
        if (dtype_bits(each.dtype) < 64 || each.set == SET_A5)
            for (pto_buffer where = PTO_VEC; where <= PTO_MAT; where++)
                check_both_ways(where, any_tensor(each.dtype, PTO_NZ, 32, 3 * block));
    }
}

TEST(tload_and_tstore_move_rows_of_every_length)
{
    for (int cols = 1; cols <= 170; cols++) {
        rig_reset(SET_A2A3);
        check_both_ways(PTO_VEC, any_tensor(PTO_U8, PTO_ND, 3, cols));
    }
}

TEST(tload_and_tstore_walk_five_dimensions)
{
    FOR_EACH_TYPE ("TLOAD", each) {
        check_both_ways(PTO_VEC, scattered_tensor(each.dtype, PTO_ND, (int64_t[]){2, 1, 3, 2, 11}));
        check_both_ways(PTO_VEC, scattered_tensor(each.dtype, PTO_DN, (int64_t[]){1, 2, 2, 13, 3}));
        if (dtype_bits(each.dtype) < 64)
            check_both_ways(PTO_VEC,
                            scattered_tensor(each.dtype, PTO_NZ,
                                             (int64_t[]){2, 2, 1, 16, block_of(each.dtype)}));
    }
}

TEST(tload_repeats_a_row_with_no_stride_and_an_atomic_store_sums_into_it)
{
    rig_reset(SET_A2A3);
    pto_tensor gm = PTO_TENSOR_5D(rig_global(40), PTO_I32, .shape = {1, 1, 1, 6, 10},
                                  .stride = {0, 0, 0, 0, 1});
    check_load(any_tile(PTO_VEC, PTO_I32, PTO_ND, 6, 10), gm, 1, 0);
    check_store(gm, any_tile(PTO_VEC, PTO_I32, PTO_ND, 6, 10), PTO_ATOMIC_ADD);
}

TEST(tload_pads_to_the_end_of_the_block_only)
{
    FOR_EACH_TYPE ("TLOAD", each) {
        bool is_float = dtype_is_float(each.dtype);
        long double pads[] = {[PTO_PAD_MIN] = is_float ? -INFINITY : value_least(each.dtype),
                              [PTO_PAD_MAX] = is_float ? INFINITY : value_greatest(each.dtype),
                              [PTO_PAD_CUSTOM] = 2};
        for (pto_pad pad = PTO_PAD_ZERO; pad < PTO_PAD_COUNT && each.dtype != PTO_F8E8M0; pad++) {
            pto_tile dst = any_tile(PTO_VEC, each.dtype, pad % 2 ? PTO_ND : PTO_DN, 5, 7);
            dst.pad = pad;
            dst.pad_value = 2;
            check_load(dst, any_tensor(each.dtype, dst.layout, 5, 7), block_of(each.dtype),
                       value_encode(pads[pad], each.dtype));
        }
    }
}

static void check_conversion(pto_dtype dtype, pto_layout from, pto_layout to, int64_t unit)
{
    int64_t rows = random_between(2, 70), cols = random_between(2, 70);
    check_load(any_tile(PTO_MAT, dtype, to, rows, cols), any_tensor(dtype, from, rows, cols), unit,
               0);
    assert_route(PIPE_MTE2, UNIT_GM_TO_MAT_FRACTAL);
}

TEST(tload_to_l1_makes_fractals_and_fills_their_last_blocks_with_zeros)
{
    FOR_EACH_TYPE ("TLOAD", each) {
        if (dtype_bits(each.dtype) == 64)
            continue;
        check_conversion(each.dtype, PTO_ND, PTO_NZ, block_of(each.dtype));
        check_conversion(each.dtype, PTO_DN, PTO_ZN, block_of(each.dtype));
        if (each.set == SET_A5 && dtype_bits(each.dtype) >= 8)
            check_conversion(each.dtype, PTO_DN, PTO_NZ, block_of(each.dtype));
    }
    rig_reset(SET_A5);
    for (pto_layout from = PTO_ND; from <= PTO_DN; from++)
        for (pto_layout to = PTO_ZZ; to <= PTO_NN; to++)
            check_conversion(PTO_F8E8M0, from, to, 2);
}

TEST(scales_in_boxes_load_from_a_window)
{
    enum { LINES = 48, LENGTH = 6, TOP = 16, LEFT = 2, ROWS = 21, COLS = 4 };
    for (int turned = 0; turned < 2; turned++) {
        rig_reset(SET_A5);
        uint8_t *boxes = rig_global(LINES * LENGTH);
        pto_tensor whole = PTO_TENSOR(boxes, PTO_F8E8M0, LINES, LENGTH, .layout = PTO_ZZ);
        pto_tensor gm = turned ? pto_window(pto_transposed(whole), LEFT, TOP, COLS, ROWS)
                               : pto_window(whole, TOP, LEFT, ROWS, COLS);
        pto_tile dst = any_tile(PTO_MAT, PTO_F8E8M0, gm.layout, pto_rows(gm), pto_cols(gm));
        TLOAD(dst, gm);
        FOR_EACH_PLACE (ROWS, COLS) {
            int64_t r = TOP + row, c = LEFT + col;
            assert_int_equal(turned ? tile_get(dst, col, row) : tile_get(dst, row, col),
                             boxes[r / 16 * 16 * LENGTH + c / 2 * 32 + r % 16 * 2 + c % 2]);
        }
        assert_true(pto_window(whole, 8, 0, 16, 2).outside);
        gm.dtype = PTO_I8;
        assert_fault(TYPE, "only a tensor of f8e8m0", TLOAD(dst, gm));
    }
}

TEST(a_contiguous_column_moves_in_either_layout)
{
    rig_reset(SET_A2A3);
    pto_tile column = column_tile(PTO_F32, 13, awkward_bits);
    pto_tensor gm = PTO_TENSOR(rig_global(13 * 8), PTO_F32, 13, 1);
    check_store(gm, column, PTO_ATOMIC_NONE);
    check_load(column_tile(PTO_F32, 13, awkward_bits), gm, 1, 0);
    check_store(pto_transposed(gm), ragged_tile(PTO_F32, 1, 13, awkward_bits), PTO_ATOMIC_NONE);
    assert_fault(SHAPE, "cannot convert",
                 TSTORE(PTO_TENSOR(gm.data, PTO_F32, 13, 1, .ld = 2), column));
}

TEST(tstore_adds_atomically)
{
    static const pto_dtype types[] = {PTO_F32, PTO_F16, PTO_BF16, PTO_I8, PTO_I16, PTO_I32};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        for (pto_layout layout = PTO_ND; layout <= PTO_NZ; layout++) {
            rig_reset(SET_A5);
            int64_t rows = layout == PTO_NZ ? 16 : 37, cols = layout == PTO_NZ ? 64 : 71;
            pto_tensor gm = any_tensor(types[i], layout, rows, cols);
            FOR_EACH_PLACE (rows, cols)
                tensor_put(gm, row, col, awkward_bits(types[i]));
            check_store(gm,
                        tile_fill(any_tile(PTO_VEC, types[i], layout, rows, cols), awkward_bits),
                        PTO_ATOMIC_ADD);
            assert_int_equal(access_modes(0), ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC);
        }
    pto_tile tile = ragged_tile(PTO_U32, 2, 8, small_bits);
    assert_fault(TYPE, "gm is u32",
                 TSTORE(any_tensor(PTO_U32, PTO_ND, 2, 8), tile, PTO_ATOMIC_ADD));
    assert_fault(TYPE, "only for MSCATTER",
                 TSTORE(any_tensor(PTO_I32, PTO_ND, 2, 8), tile, PTO_ATOMIC_MAX));
}

TEST(a_transfer_may_bypass_l2_and_does_nothing_if_empty)
{
    rig_reset(SET_A2A3);
    pto_tile tile = ragged_tile(PTO_F32, 4, 9, tame_bits);
    pto_tensor gm = any_tensor(PTO_F32, PTO_ND, 4, 9);
    TLOAD(tile, gm, PTO_L2_BYPASS);
    assert_true(rig_last_op()->bypasses_l2);
    TSTORE(gm, tile, PTO_L2_KEEP);
    assert_false(rig_last_op()->bypasses_l2);
    TLOAD(pto_valid(tile, 0, 9), pto_window(gm, 40, 0, 0, 9));
    assert_int_equal(rig_last_op()->access_count, 0);
    TSTORE(gm, pto_valid(tile, 4, 0));
    assert_int_equal(rig_last_op()->access_count + rig_last_op()->work.count, 0);
}

TEST(a_tensor_may_be_wider_on_a5_or_in_one_row)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        int64_t rows = set == SET_A5 ? 4 : 1;
        pto_tile tile = ragged_tile(PTO_F32, rows, 9, tame_bits);
        pto_tensor gm = any_tensor(PTO_F32, PTO_ND, rows, 20), expected = tensor_twin(gm);
        FOR_EACH_PLACE (rows, 9)
            tensor_put(expected, row, col, tile_get(tile, row, col));
        TSTORE(gm, tile);
        assert_tensors_equal(gm, expected);
        check_load(ragged_tile(PTO_F32, rows, 9, tame_bits), gm, 1, 0);
        assert_fault(SHAPE, "calls for", TLOAD(tile, pto_window(gm, 0, 0, rows, 8)));
    }
}

TEST(a_load_that_makes_a_fractal_follows_the_tensor)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile tile = PTO_TILE(PTO_MAT, PTO_F16, 32, 48), expected = tile_twin(tile);
        pto_tensor gm = any_tensor(PTO_F16, PTO_ND, 20, 32);
        FOR_EACH_PLACE (20, set == SET_A5 ? 16 : 32)
            tile_put(expected, row, col, tensor_get(gm, row, col));
        TLOAD(pto_valid(tile, 32, 16), gm);
        assert_tiles_equal(tile, expected);
        assert_fault(SHAPE, "has room for 32x48", TLOAD(tile, any_tensor(PTO_F16, PTO_ND, 33, 48)));
    }
}

TEST(a5_ends_a_plain_row_in_l1_with_zeros_or_the_pad)
{
    rig_reset(SET_A5);
    pto_tile tile = PTO_TILE(PTO_MAT, PTO_U8, 3, 64, .valid = {3, 37}, .layout = PTO_ND);
    check_load(tile, any_tensor(PTO_U8, PTO_ND, 3, 37), 32, 0);
    tile.pad = PTO_PAD_MAX;
    check_load(tile, any_tensor(PTO_U8, PTO_ND, 3, 37), 32, 0xff);
}

TEST(transfers_refuse_operands_that_disagree)
{
    rig_reset(SET_A2A3);
    pto_tile tile = ragged_tile(PTO_F32, 4, 9, tame_bits);
    pto_tensor gm = any_tensor(PTO_F32, PTO_ND, 4, 9);
    assert_fault(SHAPE, "dst is valid over 4x8", TLOAD(pto_valid(tile, 4, 8), gm));
    assert_fault(SHAPE, "src is valid over 3x9", TSTORE(gm, pto_valid(tile, 3, 9)));
    assert_fault(BOUNDS, "window at (1, 0)", TLOAD(tile, pto_window(gm, 1, 0, 4, 9)));
    assert_fault(TYPE, "one size", TLOAD(tile, any_tensor(PTO_F16, PTO_ND, 4, 9)));
    TLOAD(tile, any_tensor(PTO_I32, PTO_ND, 4, 9));
    assert_fault(SHAPE, "cannot convert", TLOAD(tile, any_tensor(PTO_F32, PTO_DN, 4, 9)));
    assert_fault(SHAPE, "cannot convert", TLOAD(any_tile(PTO_VEC, PTO_F32, PTO_NZ, 4, 9), gm));
    assert_fault(
        SHAPE, "cannot convert",
        TLOAD(any_tile(PTO_MAT, PTO_F32, PTO_NZ, 4, 9), any_tensor(PTO_F32, PTO_DN, 4, 9)));
    assert_fault(SHAPE, "one matrix",
                 TLOAD(any_tile(PTO_MAT, PTO_F32, PTO_NZ, 4, 9),
                       scattered_tensor(PTO_F32, PTO_ND, (int64_t[]){1, 1, 2, 2, 9})));
    assert_fault(
        SHAPE, "whole boxes",
        TLOAD(any_tile(PTO_VEC, PTO_F32, PTO_NZ, 4, 8), any_tensor(PTO_F32, PTO_NZ, 4, 8)));
    assert_fault(TYPE, "dst is a PTO_LEFT tile",
                 TLOAD(any_tile(PTO_LEFT, PTO_F32, PTO_ZZ, 4, 9), gm));
    assert_fault(TYPE, "PTO_RELU is only for", TSTORE(gm, tile, PTO_RELU));
    assert_fault(ALIGNMENT, "take 36 bytes", TLOAD(any_tile(PTO_MAT, PTO_F32, PTO_ND, 4, 9), gm));
    rig_reset(SET_A5);
    assert_fault(
        TYPE, "a2a3 has it",
        TSTORE(any_tensor(PTO_F32, PTO_ND, 4, 8), any_tile(PTO_MAT, PTO_F32, PTO_ND, 4, 8)));
}

TEST(a2a3_limits_the_rows_and_stride_of_a_load)
{
    rig_reset(SET_A2A3);
    pto_tile tall = PTO_TILE(PTO_VEC, PTO_U8, 4096, 32);
    void *data = rig_global(1 << 17);
    TLOAD(pto_valid(tall, 4095, 3), PTO_TENSOR(data, PTO_U8, 4095, 3));
    assert_fault(SHAPE, "4096 rows",
                 TLOAD(pto_valid(tall, 4096, 3), PTO_TENSOR(data, PTO_U8, 4096, 3)));
    pto_tile mat = any_tile(PTO_MAT, PTO_U8, PTO_NZ, 2, 3);
    TLOAD(mat, PTO_TENSOR(data, PTO_U8, 2, 3, .ld = 65535));
    assert_fault(SHAPE, "at most 65535", TLOAD(mat, PTO_TENSOR(data, PTO_U8, 2, 3, .ld = 65536)));
}

TEST(prefetches_read_the_tensor_and_leave_their_tile_undefined)
{
    FOR_EACH_TYPE ("TPREFETCH", each) {
        pto_tensor gm = PTO_TENSOR(rig_global(8 * 64 * 8), each.dtype, 8, 64);
        TPREFETCH(PTO_TILE(PTO_VEC, each.dtype, 2, 64), gm);
        assert_route(PIPE_MTE2, UNIT_GM_TO_VEC);
        assert_int_equal(access_modes(0), ACCESS_WRITE | ACCESS_CLOBBER);
        assert_int_equal(region_bytes(&rig_last_op()->access[0].region),
                         8 * 8 * dtype_bits(each.dtype));
        assert_int_equal(region_bytes(&rig_last_op()->access[1].region),
                         2 * 8 * dtype_bits(each.dtype));
        TPREFETCH_ASYNC(gm);
        TPREFETCH_ASYNC(gm, gm.data);
        assert_route(PIPE_MTE2, UNIT_PREFETCH);
        assert_int_equal(access_modes(0), ACCESS_READ);
        assert_fault(SHAPE, "contiguous", TPREFETCH_ASYNC(pto_window(gm, 0, 0, 8, 32)));
    }
}
