#include "tests/isa/matrices.h"

static int64_t output_size(pto_geometry g, int axis)
{
    int64_t padded = g.shape[2 + axis] + g.padding[2 * axis] + g.padding[2 * axis + 1];
    return (padded - g.dilation[axis] * (g.filter[axis] - 1) - 1) / g.stride[axis] + 1;
}

static uint64_t unfolded(pto_image map, int64_t row, int64_t col)
{
    pto_geometry g = map.geometry;
    int64_t c0 = g.shape[4], out_height = output_size(g, 0), out_width = output_size(g, 1);
    int64_t n = row / out_width / out_height, c1 = col / c0 / g.filter[1] / g.filter[0];
    int64_t y = row / out_width % out_height * g.stride[0] +
                col / c0 / g.filter[1] % g.filter[0] * g.dilation[0] - g.padding[0];
    int64_t x =
        row % out_width * g.stride[1] + col / c0 % g.filter[1] * g.dilation[1] - g.padding[2];
    if (y < 0 || y >= g.shape[2] || x < 0 || x >= g.shape[3])
        return value_encode(g.pad_value, map.tile.dtype);
    return array_get(rig_data(map.tile), map.tile.dtype,
                     (((n * g.shape[1] + c1) * g.shape[2] + y) * g.shape[3] + x) * c0 + col % c0);
}

static pto_image any_map(pto_dtype dtype)
{
    int32_t shape[4], steps[6], padding[4];
    for (int i = 0; i < 4; i++) {
        shape[i] = i < 2 ? random_between(1, 3) : random_between(7, 12);
        padding[i] = random_between(0, 3);
    }
    for (int i = 0; i < 6; i++)
        steps[i] = random_between(1, 3);
    return PTO_IMAGE(PTO_MAT, dtype,
                     .shape = {shape[0], shape[1], shape[2], shape[3], 256 / dtype_bits(dtype)},
                     .filter = {steps[0], steps[1]}, .stride = {steps[2], steps[3]},
                     .dilation = {steps[4], steps[5]},
                     .padding = {padding[0], padding[1], padding[2], padding[3]}, .pad_value = 3);
}

/* `meant` is the image as the latches describe it. */
static void check_window(pto_image map, pto_image meant, pto_option mode)
{
    pto_geometry g = meant.geometry;
    int all_rows = (int)(g.shape[0] * output_size(g, 0) * output_size(g, 1)),
        all_blocks = g.shape[1] * g.filter[0] * g.filter[1];
    int rows = random_between(1, 50), blocks = random_between(1, 11), c0 = g.shape[4];
    rows = MIN(rows, all_rows);
    blocks = MIN(blocks, all_blocks);
    int pos_m = random_between(0, all_rows - rows),
        pos_k = random_between(0, all_blocks - blocks) * c0;
    pto_tile dst = any_tile(PTO_LEFT, map.tile.dtype, rig_rules()->left_layout, rows,
                            blocks * c0 - random_between(0, 1));
    pto_tile expected = tile_twin(dst);
    FOR_EACH_PLACE (rows, blocks * c0)
        tile_put(expected, row, col, unfolded(meant, pos_m + row, pos_k + col));
    TIMG2COL(dst, map, pos_m, pos_k, mode);
    assert_tiles_equal(dst, expected);
    assert_route(PIPE_MTE1, UNIT_IMG2COL);
}

TEST(timg2col_cuts_a_window_of_the_unfolded_map)
{
    FOR_EACH_TYPE ("TIMG2COL", each)
        for (int run = 0; run < 8; run++) {
            rig_reset(each.set);
            pto_image map = any_map(each.dtype);
            check_window(map, map, run % 2 ? PTO_FMATRIX_A_AUTO : PTO_FMATRIX_B_AUTO);
        }
}

TEST(timg2col_takes_depth_as_more_channels)
{
    rig_reset(SET_A2A3);
    pto_image flat = PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {2, 6, 5, 5, 16}, .filter = {2, 2});
    pto_image deep = PTO_IMAGE(PTO_MAT, PTO_F16, .format = PTO_NDC1HWC0,
                               .shape = {2, 2, 3, 5, 5, 16}, .filter = {2, 2});
    deep.tile = flat.tile;
    check_window(deep, flat, PTO_FMATRIX_A_AUTO);
}

TEST(a_manual_timg2col_uses_what_was_latched)
{
    FOR_EACH_TYPE ("SETFMATRIX", each) {
        pto_image first = any_map(each.dtype), second = first;
        second.geometry.padding[0]++;
        second.geometry.pad_value = 1;
        SETFMATRIX(first);
        SETFMATRIX(second, PTO_FMATRIX_B_MANUAL);
        SETFMATRIX(second, PTO_FMATRIX_A_AUTO);
        SET_IMG2COL_PADDING(first);
        SET_IMG2COL_RPT(second);
        assert_int_equal(rig_last_op()->pipe, PIPE_S);
        if (!(instruction_find("TIMG2COL")->types[each.set] >> each.dtype & 1))
            continue;
        check_window(second, first, PTO_FMATRIX_A_MANUAL);
        SET_IMG2COL_PADDING(second, PTO_FMATRIX_B_MANUAL);
        check_window(first, second, PTO_FMATRIX_B_MANUAL);
    }
}

TEST(timg2col_checks_its_window_and_its_latches)
{
    rig_reset(SET_A2A3);
    pto_image map = PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 2, 8, 8, 16}, .filter = {3, 3});
    pto_tile dst = PTO_TILE(PTO_LEFT, PTO_F16, 16, 32);
    assert_fault(UNDEFINED, "nothing has set", TIMG2COL(dst, map, 0, 0, PTO_FMATRIX_A_MANUAL));
    TIMG2COL(dst, map, 20, 256);
    assert_fault(BOUNDS, "which is 36x288", TIMG2COL(dst, map, 21, 256));
    assert_fault(BOUNDS, "which is 36x288", TIMG2COL(dst, map, 20, 272));
    assert_fault(ALIGNMENT, "pos_k is 8", TIMG2COL(dst, map, 0, 8));
    assert_fault(BOUNDS, "latched a map of 8x8",
                 TIMG2COL(dst, PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 2, 4, 8, 16}), 0, 0,
                          PTO_FMATRIX_A_MANUAL));
    assert_fault(SHAPE, "C0 of 8",
                 TIMG2COL(dst, PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 2, 8, 8, 8}), 0, 0));
    map.geometry.stride[1] = 0;
    assert_fault(SHAPE, "stride[1] = 0", TIMG2COL(dst, map, 0, 0));
}
