#include "tests/isa/matrices.h"

static pto_tile with_window(pto_tile dst, int64_t to_row, int64_t to_col, pto_tile src,
                            int64_t from_row, int64_t from_col, int64_t rows, int64_t cols)
{
    pto_tile expected = tile_twin(dst);
    FOR_EACH_PLACE (rows, cols)
        tile_put(expected, to_row + row, to_col + col,
                 tile_get(src, from_row + row, from_col + col));
    return expected;
}

struct side {
    pto_buffer where;
    pto_layout layout;
};

static void check_move(pto_dtype dtype, struct side to, struct side from)
{
    int64_t rows = random_between(2, 70), cols = random_between(2, 70);
    pto_tile dst = any_tile(to.where, dtype, to.layout, rows, cols),
             src = any_tile(from.where, dtype, from.layout, rows, cols);
    pto_tile expected = with_window(dst, 0, 0, src, 0, 0, rows, cols);
    TMOV(dst, src);
    assert_tiles_equal(dst, expected);
}

static void check_extract(pto_dtype dtype, struct side to, struct side from, int64_t row,
                          int64_t col)
{
    int64_t rows = random_between(2, 50), cols = random_between(2, 50);
    pto_tile dst = any_tile(to.where, dtype, to.layout, rows, cols),
             src = any_tile(from.where, dtype, from.layout, row + rows, col + cols);
    pto_tile expected = with_window(dst, 0, 0, src, row, col, rows, cols);
    TEXTRACT(dst, src, row, col);
    assert_tiles_equal(dst, expected);
}

static void check_insert(pto_dtype dtype, struct side to, struct side from, int64_t row,
                         int64_t col)
{
    int64_t rows = random_between(2, 40), cols = random_between(2, 40);
    pto_tile dst = any_tile(to.where, dtype, to.layout, row + rows, col + cols),
             src = any_tile(from.where, dtype, from.layout, rows, cols);
    pto_tile expected = with_window(dst, row, col, src, 0, 0, rows, cols);
    TINSERT(dst, src, row, col);
    assert_tiles_equal(dst, expected);
}

static int64_t box_of(pto_dtype dtype)
{
    return MAX(16, 256 / dtype_bits(dtype));
}

TEST(l1_feeds_both_sides_of_the_cube_from_either_fractal)
{
    FOR_EACH_TYPE ("TEXTRACT", each) {
        if (!((FLOATS | I8 | FLOAT8S | FLOAT4S) >> each.dtype & 1))
            continue;
        for (pto_layout layout = PTO_NZ; layout <= PTO_ZN; layout++) {
            rig_reset(each.set);
            struct side mat = {PTO_MAT, layout},
                        left = {PTO_LEFT, each.set == SET_A5 ? PTO_NZ : PTO_ZZ},
                        right = {PTO_RIGHT, PTO_ZN};
            check_extract(each.dtype, left, mat, box_of(each.dtype), box_of(each.dtype));
            assert_route(PIPE_MTE1, UNIT_MAT_TO_LEFT);
            check_extract(each.dtype, right, mat, box_of(each.dtype), box_of(each.dtype));
            assert_route(PIPE_MTE1,
                         layout == PTO_ZN ? UNIT_MAT_TO_RIGHT : UNIT_MAT_TO_RIGHT_TRANSPOSED);
            check_move(each.dtype, left, mat);
            check_move(each.dtype, right, mat);
        }
    }
}

TEST(whole_boxes_of_4_bit_elements_are_transposed)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_MAT, PTO_F4E2M1, 144, 128),
             dst = any_tile(PTO_RIGHT, PTO_F4E2M1, PTO_ZN, 133, 101);
    pto_tile expected = with_window(dst, 0, 0, src, 0, 0, 133, 101);
    TEXTRACT(dst, src, 0, 0);
    assert_tiles_equal(dst, expected);
}

TEST(one_row_in_l1_and_l0a_is_contiguous)
{
    rig_reset(SET_A2A3);
    pto_tile src = PTO_TILE(PTO_MAT, PTO_F16, 1, 512), dst = PTO_TILE(PTO_LEFT, PTO_F16, 1, 256);
    TEXTRACT(dst, src, 0, 256);
    assert_memory_equal(rig_data(dst), rig_data(src) + 512, 512);
}

TEST(l1_feeds_the_scale_buffers)
{
    rig_reset(SET_A5);
    check_extract(PTO_F8E8M0, (struct side){PTO_LEFT_SCALE, PTO_ZZ}, (struct side){PTO_MAT, PTO_ZZ},
                  16, 2);
    check_extract(PTO_F8E8M0, (struct side){PTO_RIGHT_SCALE, PTO_NN},
                  (struct side){PTO_MAT, PTO_NN}, 6, 32);
    assert_route(PIPE_MTE1, UNIT_MAT_TO_SCALE);
}

TEST(l1_feeds_the_bias_and_scaling_buffers)
{
    static const pto_dtype types[] = {PTO_F32, PTO_F16, PTO_BF16, PTO_I32};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        rig_reset(SET_A5);
        pto_tile src =
            tile_fill(PTO_TILE(PTO_MAT, types[i], 1, 64, .valid = {1, 45}), awkward_bits);
        pto_tile dst =
            PTO_TILE(PTO_BIAS, types[i] == PTO_I32 ? PTO_I32 : PTO_F32, 1, 64, .valid = {1, 45});
        TMOV(dst, src);
        FOR_EACH_PLACE (1, 45)
            assert_element(dst, row, col, value_encode(tile_value(src, row, col), dst.dtype));
        assert_route(PIPE_MTE1, UNIT_MAT_TO_BIAS);
    }
    pto_tile words = PTO_TILE(PTO_MAT, PTO_U64, 1, 32), fp = PTO_TILE(PTO_SCALING, PTO_U64, 1, 32);
    TMOV(fp, words);
    assert_tiles_equal(fp, words);
    assert_route(PIPE_FIX, UNIT_MAT_TO_SCALING);
    assert_fault(ALIGNMENT, "multiple of 128",
                 TMOV(PTO_TILE(PTO_SCALING, PTO_U64, 1, 8), PTO_TILE(PTO_MAT, PTO_U64, 1, 8)));
    assert_fault(ALIGNMENT, "multiple of 64",
                 TMOV(PTO_TILE(PTO_BIAS, PTO_F32, 1, 8), PTO_TILE(PTO_MAT, PTO_F32, 1, 8)));
    rig_reset(SET_A2A3);
    assert_fault(TYPE, "src is bf16",
                 TMOV(PTO_TILE(PTO_BIAS, PTO_F32, 1, 32), PTO_TILE(PTO_MAT, PTO_BF16, 1, 32)));
}

TEST(tmov_copies_within_the_tile_buffer)
{
    FOR_EACH_TYPE ("TMOV", each)
        for (pto_layout layout = PTO_ND; layout <= PTO_ZN; layout++) {
            rig_reset(each.set);
            struct side vec = {PTO_VEC, layout};
            check_move(each.dtype, vec, vec);
            assert_route(PIPE_V, UNIT_COPY);
            if (each.set == SET_A5 && layout >= PTO_NZ)
                check_move(each.dtype, vec, (struct side){PTO_VEC, PTO_ND});
        }
    pto_tile dst = any_tile(PTO_VEC, PTO_F32, PTO_ND, 9, 20),
             src = any_tile(PTO_VEC, PTO_F32, PTO_ND, 5, 30);
    pto_tile expected = with_window(dst, 0, 0, src, 0, 0, 5, 20);
    TMOV(dst, src);
    assert_tiles_equal(dst, expected);
}

TEST(windows_are_cut_and_placed_within_the_tile_buffer)
{
    for (pto_layout layout = PTO_ND; layout <= PTO_NZ; layout += PTO_NZ - PTO_ND) {
        struct side vec = {PTO_VEC, layout};
        FOR_EACH_TYPE ("TEXTRACT", each)
            check_extract(each.dtype, vec, vec, each.set == SET_A5 ? 3 : 16,
                          each.set == SET_A5 && layout == PTO_ND ? 6 : box_of(each.dtype));
        FOR_EACH_TYPE ("TINSERT", each)
            check_insert(each.dtype, vec, vec, each.set == SET_A5 ? 3 : 16,
                         each.set == SET_A5 && layout == PTO_ND ? 6 : box_of(each.dtype));
    }
}

TEST(elements_may_move_down_within_one_tile_but_not_up)
{
    rig_reset(SET_A5);
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F16, 8, 128),
             expected = with_window(tile, 0, 0, tile, 0, 3, 8, 101);
    TEXTRACT(pto_valid(tile, 8, 101), tile, 0, 3);
    assert_tiles_equal(tile, expected);
    assert_fault(ALIAS, "share bytes", TINSERT(tile, pto_valid(tile, 8, 101), 0, 3));
    TINSERT(tile, pto_valid(tile, 8, 64), 0, 64);
}

TEST(a5_moves_from_the_tile_buffer_to_l1)
{
    for (pto_layout layout = PTO_ND; layout <= PTO_ZN; layout++) {
        rig_reset(SET_A5);
        struct side mat = {PTO_MAT, layout}, vec = {PTO_VEC, layout};
        check_move(PTO_F16, mat, vec);
        check_extract(PTO_I8, mat, vec, 32, 32);
        check_insert(PTO_F32, mat, vec, layout == PTO_NZ ? 5 : 8, layout == PTO_ZN ? 5 : 8);
        assert_route(PIPE_MTE3, UNIT_VEC_TO_MAT);
        assert_true(rig_last_op()->crosses_cores);
    }
    pto_tile mat = PTO_TILE(PTO_MAT, PTO_F16, 32, 64),
             vec = PTO_TILE(PTO_VEC, PTO_F16, 16, 64, .layout = PTO_NZ);
    pto_tile expected = with_window(mat, 16, 0, vec, 0, 0, 16, 64);
    TINSERT(mat, vec, 16, 0, PTO_PIECES_4);
    assert_tiles_equal(mat, expected);
}

TEST(tmov_with_tmp_lays_out_scales)
{
    rig_reset(SET_A5);
    pto_tile dst = any_tile(PTO_VEC, PTO_F8E8M0, PTO_ZZ, 35, 6),
             tmp = PTO_TILE(PTO_VEC, PTO_U8, 1, 256);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F8E8M0, 1, 224), expected = tile_twin(dst);
    FOR_EACH_PLACE (35, 6)
        tile_put(expected, row, col, tile_get(src, 0, row * 6 + col));
    assert_fault(SHAPE, "holds 192 scales", TMOV(dst, PTO_TILE(PTO_VEC, PTO_U8, 1, 192), tmp));
    TMOV(dst, src, tmp);
    assert_tiles_equal(dst, expected);
    assert_int_equal(access_modes(2), ACCESS_WRITE | ACCESS_CLOBBER);

    src = any_tile(PTO_VEC, PTO_U8, PTO_ND, 6, 35);
    TMOV(dst, src, tmp, PTO_AXIS_COL);
    FOR_EACH_PLACE (35, 6)
        assert_int_equal(tile_get(dst, row, col), tile_get(src, col, row));
    assert_int_equal(access_modes(2), 0);
}

TEST(textract_cuts_two_fractals_from_one_plain_tile)
{
    FOR_EACH_TYPE ("TEXTRACT", each) {
        pto_tile src = any_tile(PTO_VEC, each.dtype, PTO_ND, 40, 130);
        pto_tile dst0 = any_tile(PTO_VEC, each.dtype, PTO_NZ, 19, 33),
                 dst1 = any_tile(PTO_VEC, each.dtype, PTO_NZ, 5, 70);
        pto_tile expected0 = with_window(dst0, 0, 0, src, 7, 64, 19, 33),
                 expected1 = with_window(dst1, 0, 0, src, 35, 2, 5, 70);
        TEXTRACT(dst0, dst1, src, 7, 64, 35, 2);
        assert_tiles_equal(dst0, expected0);
        assert_tiles_equal(dst1, expected1);
        bool uses_hidden_scratch = each.set == SET_A2A3 && dtype_bits(each.dtype) == 8;
        assert_int_equal(access_modes(7), uses_hidden_scratch ? ACCESS_WRITE | ACCESS_CLOBBER : 0);
    }
}

TEST(a_lone_element_moves_anywhere_in_a_fractal)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile lone = any_tile(PTO_VEC, PTO_F16, PTO_NZ, 1, 1),
                 whole = any_tile(PTO_VEC, PTO_F16, PTO_NZ, 32, 32);
        pto_tile expected = with_window(lone, 0, 0, whole, 19, 21, 1, 1);
        TEXTRACT(lone, whole, 19, 21);
        assert_tiles_equal(lone, expected);
        expected = with_window(whole, 3, 7, lone, 0, 0, 1, 1);
        TINSERT(whole, lone, 3, 7);
        assert_tiles_equal(whole, expected);
        assert_int_equal(rig_last_op()->access[1].region.run_bytes, 2);
        assert_fault(ALIGNMENT, "its column of 16", TINSERT(whole, pto_valid(lone, 1, 2), 3, 7));
    }
}

TEST(textract_takes_filters_as_a_matrix)
{
    rig_reset(SET_A2A3);
    pto_image filters =
        PTO_IMAGE(PTO_MAT, PTO_F16, .format = PTO_FRACTAL_Z, .shape = {9, 3, 16, 16});
    pto_tile dst = any_tile(PTO_RIGHT, PTO_F16, PTO_ZN, 48, 25);
    TEXTRACT(dst, filters, 32, 16);
    FOR_EACH_PLACE (48, 25)
        assert_int_equal(tile_get(dst, row, col),
                         array_get(rig_data(filters.tile), PTO_F16,
                                   ((32 + row) / 16 * 48 + 16 + col) * 16 + row % 16));
    assert_fault(SHAPE, "it must be PTO_FRACTAL_Z",
                 TEXTRACT(dst, PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 1, 8, 8, 16}), 0, 0));
}

TEST(moves_refuse_wrong_routes_and_windows)
{
    rig_reset(SET_A2A3);
    pto_tile mat = PTO_TILE(PTO_MAT, PTO_F16, 64, 64), left = PTO_TILE(PTO_LEFT, PTO_F16, 32, 32);
    pto_tile vec = PTO_TILE(PTO_VEC, PTO_F16, 64, 64), part = PTO_TILE(PTO_VEC, PTO_F16, 8, 16);
    TEXTRACT(left, mat, 32, 32);
    assert_fault(BOUNDS, "window at (48, 32)", TEXTRACT(left, mat, 48, 32));
    assert_fault(BOUNDS, "window at (0, -16)", TEXTRACT(left, mat, 0, -16));
    assert_fault(BOUNDS, "does not lie in dst", TINSERT(vec, part, INT64_MAX, 0));
    assert_fault(ALIGNMENT, "row must be a multiple of 16", TEXTRACT(left, mat, 8, 0));
    assert_fault(ALIGNMENT, "its column of 16", TEXTRACT(part, vec, 1, 3));
    TEXTRACT(pto_valid(part, 1, 1), vec, 1, 3);
    assert_fault(SHAPE, "dst has room for 32x32, and needs 64x64", TMOV(left, mat));
    assert_fault(TYPE, "from a PTO_VEC tile to a PTO_MAT tile; a5 has", TMOV(mat, vec));
    assert_fault(TYPE, "from a PTO_MAT tile to a PTO_LEFT tile", TINSERT(left, mat, 0, 0));
    assert_fault(TYPE, "must be the same",
                 TEXTRACT(PTO_TILE(PTO_LEFT, PTO_BF16, 32, 32), mat, 0, 0));
    assert_fault(SHAPE, "must be PTO_ZZ",
                 TEXTRACT(PTO_TILE(PTO_LEFT, PTO_F16, 32, 32, .layout = PTO_NZ), mat, 0, 0));
    assert_fault(SHAPE, "must be PTO_ND",
                 TMOV(PTO_TILE(PTO_VEC, PTO_F16, 64, 64, .layout = PTO_NZ), vec));
    assert_fault(TYPE, "PTO_RELU is only for", TMOV(part, vec, PTO_RELU));
    assert_fault(TYPE, "a2a3 lacks the form with tmp", TMOV(part, vec, vec));
    TEXTRACT(pto_valid(left, 0, 32), mat, 999, 0);
    assert_int_equal(rig_last_op()->access_count, 0);
}
