#include "tests/isa/matrices.h"

static pto_tile padded_twin(pto_tile dst, pto_tile src, uint64_t pad)
{
    pto_tile expected = tile_twin(dst);
    FOR_EACH_PLACE (dst.rows, dst.cols)
        tile_put(expected, row, col,
                 row < src.valid[0] && col < src.valid[1] ? tile_get(src, row, col) : pad);
    return expected;
}

static int64_t bytes_written(void)
{
    int64_t bytes = 0;
    for (int i = 0; i < rig_last_op()->access_count; i++)
        if (rig_last_op()->access[i].mode & ACCESS_WRITE)
            bytes += (int64_t)region_bytes(&rig_last_op()->access[i].region);
    return bytes;
}

TEST(tfillpad_fills_all_outside_the_valid_region)
{
    FOR_EACH_TYPE ("TFILLPAD", each)
        for (pto_layout layout = PTO_ND; layout <= PTO_DN; layout++) {
            if (!((FLOATS | INTS) >> each.dtype & 1)) {
                pto_tile narrow = PTO_TILE(PTO_VEC, each.dtype, 64, 64, .pad = PTO_PAD_ZERO);
                assert_fault(TYPE, "dst is", TFILLPAD(narrow, narrow));
                continue;
            }
            int64_t rows = random_between(0, 32), cols = random_between(0, 64);
            pto_tile src =
                PTO_TILE(PTO_VEC, each.dtype, 32, 64, .valid = {rows, cols}, .layout = layout);
            pto_tile dst =
                PTO_TILE(PTO_VEC, each.dtype, 32, 64, .layout = layout, .pad = PTO_PAD_MAX);
            pto_tile expected = padded_twin(
                dst, src,
                value_encode(dtype_is_float(each.dtype) ? INFINITY : value_greatest(each.dtype),
                             each.dtype));
            TFILLPAD(dst, src);
            assert_tiles_equal(dst, expected);

            dst = PTO_TILE(PTO_VEC, each.dtype, 64, 96, .layout = layout, .pad = PTO_PAD_CUSTOM,
                           .pad_value = 7);
            expected = padded_twin(dst, src, value_encode(7, each.dtype));
            TFILLPAD_EXPAND(dst, src);
            assert_tiles_equal(dst, expected);

            src.pad = PTO_PAD_ZERO;
            expected = padded_twin(src, src, 0);
            TFILLPAD_INPLACE(src, src);
            assert_tiles_equal(src, expected);
            assert_int_equal(bytes_written(), dtype_bytes(each.dtype, 32 * 64 - rows * cols));
        }
}

TEST(tfillpad_fills_a_fractal_in_l1_with_zeros)
{
    FOR_EACH_TYPE ("TFILLPAD", each) {
        int64_t rows = random_between(1, 47), cols = 2 * random_between(1, 64);
        pto_tile mat = PTO_TILE(PTO_MAT, each.dtype, 48, 128, .valid = {rows, cols}),
                 expected = padded_twin(mat, mat, 0);
        TFILLPAD(mat, mat, PTO_FILL_ZERO);
        assert_tiles_equal(mat, expected);
        assert_int_equal(bytes_written(), dtype_bytes(each.dtype, 48 * 128 - rows * cols));
        assert_route(PIPE_MTE2, UNIT_MAT_FILL);
    }
}

TEST(tfillpad_checks_its_mode)
{
    rig_reset(SET_A2A3);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 8, 16, .valid = {5, 5}),
             large = PTO_TILE(PTO_VEC, PTO_F32, 8, 24, .pad = PTO_PAD_MIN);
    assert_fault(TYPE, "dst has no pad", TFILLPAD(src, src));
    assert_fault(SHAPE, "must be the same", TFILLPAD(large, src));
    TFILLPAD(large, src, PTO_FILL_EXPAND);
    assert_true(tile_value(large, 7, 23) == -INFINITY);
    assert_fault(ALIAS, "in place", TFILLPAD_INPLACE(large, tile_twin(large)));
    assert_fault(SHAPE, "needs 8x32", TFILLPAD_EXPAND(large, PTO_TILE(PTO_VEC, PTO_F32, 8, 32)));
    pto_tile mat = PTO_TILE(PTO_MAT, PTO_F32, 16, 16, .pad = PTO_PAD_MAX);
    assert_fault(TYPE, "only be filled with zeros", TFILLPAD(mat, mat));
}

static void check_transpose(pto_tile dst, pto_tile src)
{
    pto_tile expected = tile_twin(dst),
             tmp = PTO_TILE(PTO_VEC, src.dtype, src.valid[1], (src.valid[0] + 31) / 32 * 32,
                            .layout = PTO_ND);
    FOR_EACH_PLACE (src.valid[0], src.valid[1])
        tile_put(expected, col, row, tile_get(src, row, col));
    TTRANS(dst, src, tmp);
    assert_tiles_equal(dst, expected);
}

TEST(ttrans_swaps_rows_and_columns)
{
    FOR_EACH_TYPE ("TTRANS", each)
        for (int run = 0; run < 4; run++) {
            rig_reset(each.set);
            int64_t rows = random_between(1, run ? 80 : 5), cols = random_between(1, 80);
            pto_layout layout = run == 3 ? PTO_DN : PTO_ND;
            check_transpose(any_tile(PTO_VEC, each.dtype, layout, cols, rows),
                            any_tile(PTO_VEC, each.dtype, layout, rows, cols));
        }
}

TEST(ttrans_goes_through_its_scratch_on_a2a3_only)
{
    rig_reset(SET_A2A3);
    pto_tile square = PTO_TILE(PTO_VEC, PTO_F16, 48, 48, .valid = {17, 40}),
             dst = tile_twin(square);
    check_transpose(square, square);
    TTRANS(dst, square, PTO_TILE(PTO_VEC, PTO_F16, 40, 32));
    assert_fault(SCRATCH, "needs 2560", TTRANS(dst, square, PTO_TILE(PTO_VEC, PTO_F16, 39, 32)));
    assert_fault(SHAPE, "needs 40x17", TTRANS(PTO_TILE(PTO_VEC, PTO_F16, 40, 16), square, dst));
    rig_reset(SET_A5);
    square = PTO_TILE(PTO_VEC, PTO_F16, 48, 48);
    pto_tile tiny = PTO_TILE(PTO_VEC, PTO_F16, 1, 16);
    TTRANS(tile_twin(square), square, tiny);
    assert_fault(ALIAS, "share bytes", TTRANS(square, square, tiny));
}

static uint64_t image_get(pto_image image, int64_t index)
{
    return array_get(rig_data(image.tile), image.tile.dtype, index);
}

TEST(ttrans_takes_planar_images_to_blocks_of_channels_and_on_to_filters)
{
    enum { N = 3, H = 4, W = 9, PIXELS = H * W, FILTERS = 16 };
    FOR_EACH_TYPE ("TTRANS", each) {
        pto_dtype t = each.dtype;
        int c0 = 256 / dtype_bits(t), c = c0 + 3, groups = random_between(1, 2);
        pto_tile tmp = PTO_TILE(PTO_VEC, t, 64, 64);
        pto_image planar =
            groups == 1 ? PTO_IMAGE(PTO_VEC, t, .format = PTO_NCHW, .shape = {N, c, H, W})
                        : PTO_IMAGE(PTO_VEC, t, .format = PTO_GNCHW, .shape = {groups, N, c, H, W});
        pto_image blocked = groups == 1 ? PTO_IMAGE(PTO_VEC, t, .shape = {N, 2, H, W, c0})
                                        : PTO_IMAGE(PTO_VEC, t, .format = PTO_GNC1HWC0,
                                                    .shape = {groups, N, 2, H, W, c0});
        pto_image filters = PTO_IMAGE(PTO_VEC, t, .format = PTO_FRACTAL_Z,
                                      .shape = {groups * 2 * PIXELS, 1, FILTERS, c0});
        TTRANS(blocked, planar, tmp);
        TTRANS(filters, blocked, tmp);
        for (int64_t g = 0; g < groups; g++)
            for (int64_t n = 0; n < FILTERS; n++)
                FOR_EACH_PLACE (2 * c0, PIXELS) {
                    uint64_t bits = n < N && row < c
                                        ? image_get(planar, ((g * N + n) * c + row) * PIXELS + col)
                                        : 0;
                    assert_int_equal(
                        image_get(filters,
                                  (((g * 2 + row / c0) * PIXELS + col) * FILTERS + n) * c0 +
                                      row % c0),
                        bits);
                    if (n < N)
                        assert_int_equal(
                            image_get(blocked, (((g * N + n) * 2 + row / c0) * PIXELS + col) * c0 +
                                                   row % c0),
                            bits);
                }

        pto_image back = {tile_fill(tile_twin(planar.tile), small_bits), planar.geometry};
        TTRANS(back, blocked, tmp);
        assert_memory_equal(rig_data(back.tile), rig_data(planar.tile),
                            dtype_bytes(t, groups * N * c * PIXELS));
    }
}

TEST(ttrans_takes_three_dimensional_filters_to_fractals)
{
    enum { N = 5, C = 11, D = 2, PIXELS = 6 };
    rig_reset(SET_A2A3);
    pto_image src = PTO_IMAGE(PTO_VEC, PTO_F32, .format = PTO_NCDHW, .shape = {N, C, D, 2, 3});
    pto_image dst = PTO_IMAGE(PTO_VEC, PTO_F32, .format = PTO_FRACTAL_Z_3D,
                              .shape = {D * 2 * PIXELS, 1, 16, 8});
    pto_tile tmp = PTO_TILE(PTO_VEC, PTO_F32, 16, 16);
    TTRANS(dst, src, tmp);
    for (int64_t i = 0; i < D * 2 * PIXELS * 16 * 8; i++) {
        int64_t n = i / 8 % 16, pixel = i / 128 % PIXELS, c = i / 128 / PIXELS % 2 * 8 + i % 8,
                d = i / 128 / PIXELS / 2;
        assert_int_equal(image_get(dst, i),
                         n < N && c < C ? image_get(src, ((n * C + c) * D + d) * PIXELS + pixel)
                                        : 0);
    }
    assert_fault(SHAPE, "cannot be turned", TTRANS(src, dst, tmp));
    dst.geometry.shape[0]--;
    assert_fault(SHAPE, "does not hold", TTRANS(dst, src, tmp));
    dst.geometry.shape[0] += 2;
    assert_fault(SHAPE, "more elements", TTRANS(dst, src, tmp));
    src.geometry.shape[4] = 0;
    assert_fault(SHAPE, "shape[4] = 0", TTRANS(src, src, tmp));
}

TEST(tconcat_joins_rows)
{
    FOR_EACH_TYPE ("TCONCAT", each) {
        int64_t first = random_between(1, 70), second = random_between(1, 70);
        pto_tile src0 = ragged_tile(each.dtype, 5, first, awkward_bits),
                 src1 = ragged_tile(each.dtype, 5, second, awkward_bits);
        pto_tile dst = ragged_tile(each.dtype, 5, first + second, awkward_bits),
                 expected = tile_twin(dst);
        FOR_EACH_PLACE (5, first + second)
            tile_put(expected, row, col,
                     col < first ? tile_get(src0, row, col) : tile_get(src1, row, col - first));
        TCONCAT(dst, src0, src1);
        assert_tiles_equal(dst, expected);
        TCONCAT(dst, pto_valid(dst, 5, first), src1);
        assert_tiles_equal(dst, expected);
        assert_fault(SHAPE, "src1 is valid over 4x",
                     TCONCAT(dst, src0, pto_valid(src1, 4, second)));
        assert_fault(ALIAS, "dst and src1", TCONCAT(dst, src0, pto_valid(dst, 5, second)));
    }
}

TEST(tconcat_takes_each_row_s_lengths_from_tiles)
{
    FOR_EACH_TYPE ("TCONCAT", each) {
        pto_dtype length_type = random_between(0, 1) ? PTO_I32 : PTO_I16;
        int64_t unit = dtype_bytes(length_type, 1);
        pto_tile src0 = ragged_tile(each.dtype, 9, 40, awkward_bits),
                 src1 = ragged_tile(each.dtype, 9, 45, awkward_bits);
        pto_tile len0 = ragged_tile(length_type, 9, 1, small_bits),
                 len1 = column_tile(length_type, 9, small_bits);
        pto_tile dst = ragged_tile(each.dtype, 9, 60, awkward_bits), expected = tile_twin(dst);
        pto_tile total = ragged_tile(length_type, 9, 1, small_bits),
                 expected_total = tile_twin(total);
        for (int64_t row = 0; row < 9; row++) {
            int64_t first = random_between(0, 40), second = random_between(0, 45),
                    both = MIN(first + second, 60);
            tile_put(len0, row, 0, (uint64_t)(first * unit));
            tile_put(len1, row, 0, (uint64_t)(second * unit));
            tile_put(expected_total, row, 0, (uint64_t)(both * unit));
            for (int64_t col = 0; col < both; col++)
                tile_put(expected, row, col,
                         col < first ? tile_get(src0, row, col) : tile_get(src1, row, col - first));
        }
        pto_tile other = tile_twin(dst);
        TCONCAT(dst, src0, src1, len0, len1);
        assert_tiles_equal(dst, expected);
        TCONCAT(other, src0, src1, total, len0, len1);
        assert_tiles_equal(other, expected);
        assert_tiles_equal(total, expected_total);
        tile_put(len0, 2, 0, (uint64_t)(41 * unit));
        assert_fault(BOUNDS, "len0 asks for 41 elements in row 2",
                     TCONCAT(dst, src0, src1, len0, len1));
    }
}

/* Element `at` of two tiles' rows, end to end. */
static uint64_t joined(pto_tile first, pto_tile second, int64_t row, int64_t at)
{
    return at < first.valid[1] ? tile_get(first, row, at)
                               : tile_get(second, row, at - first.valid[1]);
}

TEST(tinterleave_and_tdeinterleave_weave_rows)
{
    FOR_EACH_TYPE ("TINTERLEAVE", each)
        for (int64_t cols = 141; cols <= 142; cols++) {
            pto_tile tiles[4];
            for (int i = 0; i < 4; i++)
                tiles[i] = ragged_tile(each.dtype, 3, cols, awkward_bits);
            pto_tile dst0 = tiles[0], dst1 = tiles[1], src0 = tiles[2], src1 = tiles[3];
            TDEINTERLEAVE(dst1, dst0, src1, src0);
            FOR_EACH_PLACE (3, 2 * cols)
                assert_int_equal(tile_get(tiles[col % 2], row, col / 2),
                                 joined(src0, src1, row, col));

            pto_tile src = ragged_tile(each.dtype, 3, 2 * cols, awkward_bits);
            TDEINTERLEAVE(dst1, dst0, src);
            FOR_EACH_PLACE (3, 2 * cols)
                assert_int_equal(tile_get(tiles[col % 2], row, col / 2), tile_get(src, row, col));
            assert_fault(ALIAS, "dst0 and src0", TDEINTERLEAVE(dst1, src0, src1, src0));

            TINTERLEAVE(dst1, dst0, src1, src0);
            FOR_EACH_PLACE (3, cols) {
                pto_tile from = tiles[2 + col % 2];
                assert_int_equal(tile_get(dst0, row, col), tile_get(from, row, col / 2));
                assert_int_equal(tile_get(dst1, row, col), tile_get(from, row, cols / 2 + col / 2));
            }
        }
}
