#include "tests/isa/values.h"

TEST(tquant_scales_each_row_to_8_bits)
{
    for (int round = 0; round < 6; round++) {
        bool shifted = round % 2, with_tmp = round >= 2;
        rig_reset(round < 4 ? SET_A5 : SET_A2A3);
        pto_tile src = ragged_tile(PTO_F32, 4, 270, awkward_bits),
                 tmp = PTO_TILE(PTO_VEC, PTO_F32, 4, src.cols);
        pto_tile dst = ragged_tile(shifted ? PTO_U8 : PTO_I8, 4, 270, tame_bits);
        pto_tile mult = column_tile(PTO_F32, 4, tame_bits),
                 offset = ragged_tile(PTO_F32, 4, 1, tame_bits);
        tile_put(mult, 0, 0, value_encode(1, PTO_F32));
        if (shifted)
            with_tmp ? TQUANT(dst, src, mult, tmp, offset)
                     : TQUANT(dst, src, mult, offset, PTO_QUANT_U8_ASYM);
        else
            with_tmp ? TQUANT(dst, src, mult, tmp, PTO_QUANT_I8_SYM) : TQUANT(dst, src, mult);
        for (int i = 0; i < 4 * 270; i++) {
            float value = (float)tile_value(src, i % 4, i / 4) * (float)tile_value(mult, i % 4, 0);
            value += shifted ? (float)tile_value(offset, i % 4, 0) : 0;
            assert_element(dst, i % 4, i / 4, value_convert(value, dst.dtype, PTO_CAST_RINT, true));
        }
    }
}

TEST(tquant_refuses_a_form_that_its_kind_or_its_device_lacks)
{
    rig_reset(SET_A2A3);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 8, 32), tmp = PTO_TILE(PTO_VEC, PTO_F32, 8, 32);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_I8, 8, 32), mult = PTO_TILE(PTO_VEC, PTO_F32, 8, 1);
    rig_expect_fault(FAULT_TYPE, "without tmp; a5 has it");
    TQUANT(dst, src, mult);
    rig_expect_fault(FAULT_SCRATCH, "needs 1024");
    TQUANT(dst, src, mult, PTO_TILE(PTO_VEC, PTO_F32, 1, 248));
    rig_expect_fault(FAULT_TYPE, "no offset");
    TQUANT(dst, src, mult, tmp, mult);
    rig_expect_fault(FAULT_TYPE, "and offset");
    TQUANT(dst, src, mult, PTO_QUANT_U8_ASYM);
    rig_expect_fault(FAULT_TYPE, "exp, max, scaling");
    TQUANT(dst, src, mult, PTO_QUANT_MXFP8);
    rig_expect_fault(FAULT_TYPE, "MX forms; a5 has it");
    TQUANT(dst, src, dst, tmp, tmp, PTO_QUANT_MXFP8);
}

TEST(tdequant_shifts_and_scales_each_row)
{
    FOR_EACH_TYPE ("TDEQUANT", each) {
        pto_tile src = ragged_tile(each.dtype, 9, 270, awkward_bits),
                 dst = ragged_tile(PTO_F32, 9, 270, tame_bits);
        pto_tile scale = column_tile(PTO_F32, 9, awkward_bits),
                 offset = ragged_tile(PTO_F32, 9, 1, tame_bits);
        TDEQUANT(dst, src, scale, offset);
        for (int i = 0; i < 9 * 270; i++) {
            float shifted =
                (float)tile_value(src, i % 9, i / 9) - (float)tile_value(offset, i % 9, 0);
            assert_element(dst, i % 9, i / 9,
                           value_encode(shifted * (float)tile_value(scale, i % 9, 0), PTO_F32));
        }
    }
}

struct microscaled {
    pto_tile dst, src, exp, max, scaling;
    bool down, rounds_up, interleaved;
};

static int shared_exponent(long double greatest, pto_dtype format, bool rounds_up)
{
    if (isnan(greatest))
        return 255;
    if (!rounds_up)
        return MAX((isinf(greatest) ? 128 : MAX(ilogbl(greatest), -127)) + 127 -
                       ilogbl(value_greatest(format)),
                   0);
    float share = (float)greatest * (float)(1 / value_greatest(format));
    int code = 0;
    while (code < 254 && ldexpl(1, code - 127) < share)
        code++;
    return code;
}

static void check_group(const struct microscaled *mx, int row, int col)
{
    int top = mx->down ? row * 32 : row, left = mx->down ? col : col * 32;
    int count = MIN(32, mx->down ? mx->src.valid[0] - top : mx->src.valid[1] - left);
    long double greatest = 0;
    for (int i = 0; i < count && !isnan(greatest); i++) {
        long double size = fabsl(tile_value(mx->src, top + i * mx->down, left + i * !mx->down));
        greatest = size <= greatest ? greatest : size;
    }
    int code = shared_exponent(greatest, mx->dst.dtype, mx->rounds_up);
    long double scale = code == 255 ? NAN : ldexpl(1, 127 - code);
    for (int i = 0; i < count; i++) {
        int r = top + i * mx->down, c = left + i * !mx->down;
        long double value = tile_value(mx->src, r, c) * scale;
        assert_element(mx->dst, r, c,
                       isnan(value) && mx->dst.dtype == PTO_F4E2M1
                           ? 7
                           : value_convert(value, mx->dst.dtype, PTO_CAST_RINT, true));
    }
    int packed = row * (mx->down ? mx->src.cols : (mx->src.valid[1] + 31) / 32) + col;
    assert_int_equal(mx->interleaved    ? tile_get(mx->exp, row / 2, 2 * col + row % 2)
                     : mx->exp.rows > 1 ? tile_get(mx->exp, row, col)
                                        : tile_get(mx->exp, 0, packed),
                     code);
    pto_tile max = mx->max;
    if (max.dtype == PTO_F16 && !mx->rounds_up) {
        max.dtype = PTO_BF16;
        greatest = value_decode(value_encode(greatest, PTO_F32) >> 16, PTO_BF16);
    }
    assert_element(max, 0, packed, value_encode(greatest, max.dtype));
    assert_int_equal(tile_get(mx->scaling, 0, packed),
                     value_encode(scale, mx->src.dtype == PTO_F32 ? PTO_F32 : PTO_BF16));
}

static void check_groups(const struct microscaled *mx)
{
    for (int row = 0; row * (mx->down ? 32 : 1) < mx->src.valid[0]; row++)
        for (int col = 0; col * (mx->down ? 1 : 32) < mx->src.valid[1]; col++)
            check_group(mx, row, col);
}

/* Mostly ordinary, so that most groups have neither a NaN nor a giant. */
static uint64_t rarely_awkward_bits(pto_dtype dtype)
{
    return random_between(0, 7) ? tame_bits(dtype) : awkward_bits(dtype);
}

static struct microscaled make_tiles(pto_dtype dtype, pto_dtype format, int rows, int cols,
                                     int exp_rows)
{
    struct microscaled mx = {ragged_tile(format, rows, cols, small_bits),
                             ragged_tile(dtype, rows, cols, rarely_awkward_bits),
                             PTO_TILE(PTO_VEC, PTO_F8E8M0, exp_rows, 640),
                             PTO_TILE(PTO_VEC, dtype, 1, 640), PTO_TILE(PTO_VEC, dtype, 1, 640)};
    for (int i = 0; i < 32; i++) {
        tile_put(mx.src, 0, i, i % 3);
        tile_put(mx.src, i % rows, 0, 0);
    }
    return mx;
}

TEST(tquant_shares_an_exponent_among_each_32_values)
{
    FOR_EACH_TYPE ("TQUANT", each)
        for (int round = 0; each.set == SET_A5 && round < (each.dtype == PTO_F32 ? 8 : 16);
             round++) {
            rig_reset(SET_A5);
            bool down = round % 2, interleaved = round % 8 == 7;
            struct microscaled mx = make_tiles(each.dtype, round < 8 ? PTO_F8E4M3 : PTO_F4E2M1,
                                               interleaved ? 64
                                               : down      ? 37
                                                           : 5,
                                               down && round > 1 ? 41 : 281, round & 4 ? 5 : 1);
            mx.down = down;
            mx.interleaved = interleaved;
            mx.rounds_up = round & 2;
            TQUANT(mx.dst, mx.src, mx.exp, mx.max, mx.scaling, down ? PTO_AXIS_COL : PTO_AXIS_ROW,
                   mx.rounds_up ? PTO_SCALE_NV : PTO_SCALE_OCP,
                   interleaved ? PTO_INTERLEAVE : PTO_NO_INTERLEAVE);
            check_groups(&mx);
        }
}

TEST(tquant_gives_the_exponents_in_boxes_too)
{
    rig_reset(SET_A5);
    struct microscaled mx = make_tiles(PTO_BF16, PTO_F8E4M3, 32, 128, 1);
    pto_tile boxes = PTO_TILE(PTO_VEC, PTO_F8E8M0, 32, 4, .layout = PTO_ZZ);
    TQUANT(mx.dst, mx.src, mx.exp, mx.max, mx.scaling, boxes, PTO_STORE_NZ);
    check_groups(&mx);
    for (int i = 0; i < 32 * 4; i++)
        assert_element(boxes, i / 4, i % 4, tile_get(mx.exp, 0, i));
    rig_expect_fault(FAULT_SHAPE, "parts of 16x64");
    TQUANT(mx.dst, pto_valid(mx.src, 32, 96), mx.exp, mx.max, mx.scaling, boxes);
    rig_expect_fault(FAULT_SHAPE, "calls for 256");
    TQUANT(mx.dst, mx.src, mx.exp, PTO_TILE(PTO_VEC, PTO_BF16, 1, 112), mx.scaling);
    rig_expect_fault(FAULT_TYPE, "only with PTO_AXIS_COL");
    TQUANT(mx.dst, mx.src, mx.exp, mx.max, mx.scaling, PTO_INTERLEAVE);
}
