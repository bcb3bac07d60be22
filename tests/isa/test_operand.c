#include "isa/operand.h"
#include "tests/isa/matrices.h"

static struct fault fault;

static bool takes_tile(pto_tile tile, int64_t offset)
{
    struct view view;
    return tile_to_view(&tile, offset, rig_rules(), "x", &view, &fault);
}

static bool takes_tensor(pto_tensor tensor)
{
    struct view view;
    return tensor_to_view(&tensor, "x", &view, &fault) && tensor_check_inside(&tensor, "x", &fault);
}

#define assert_refused(call, expected_code, text) \
    do { \
        assert_false(call); \
        assert_int_equal(fault.code, FAULT_##expected_code); \
        assert_contains(fault.message, text); \
    } while (0)

static pto_tile unplaced(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols)
{
    return tile_make(where, dtype, rows, cols, &(pto_tile_options){.valid = {PTO_WHOLE, PTO_WHOLE}},
                     rig_rules());
}

TEST(a_tile_gets_the_layout_that_its_buffer_wants)
{
    static const pto_layout wanted[] = {PTO_ND, PTO_NZ, PTO_NZ, PTO_ZN, PTO_NZ,
                                        PTO_ND, PTO_ND, PTO_ZZ, PTO_NN};
    rig_reset(SET_A5);
    for (pto_buffer where = 0; where < PTO_BUFFER_COUNT; where++)
        assert_int_equal(unplaced(where, PTO_F16, 16, 16).layout, wanted[where]);
    rig_reset(SET_A2A3);
    assert_int_equal(unplaced(PTO_LEFT, PTO_F16, 16, 16).layout, PTO_ZZ);
    assert_int_equal(unplaced(PTO_LEFT, PTO_F16, 1, 16).layout, PTO_ND);
    assert_int_equal(unplaced(PTO_MAT, PTO_F16, 1, 16).layout, PTO_ND);
    assert_int_equal(unplaced(PTO_VEC, PTO_F16, 16, 1).layout, PTO_DN);
}

TEST(a_tile_holds_whole_blocks_or_boxes_and_fits_its_buffer)
{
    rig_reset(SET_A2A3);
    pto_tile tile = unplaced(PTO_VEC, PTO_F32, 3, 8);
    assert_true(takes_tile(tile, (192 << 10) - 96));
    assert_refused(takes_tile(tile, (192 << 10) - 64), CAPACITY, "takes 96 bytes");
    assert_refused(takes_tile(tile, -32), CAPACITY, "offset -32");
    assert_refused(takes_tile(tile, 16), ALIGNMENT, "no multiple of 32");
    assert_refused(takes_tile(unplaced(PTO_VEC, PTO_F32, 3, 7), 0), ALIGNMENT, "takes 28 bytes");
    assert_refused(takes_tile(unplaced(PTO_MAT, PTO_I8, 16, 16), 0), ALIGNMENT, "boxes of 16x32");
    assert_refused(takes_tile(unplaced(PTO_ACC, PTO_F32, 16, 8), 0), ALIGNMENT, "boxes of 16x16");
    assert_refused(takes_tile(unplaced(PTO_RIGHT, PTO_F32, 12, 16), 0), ALIGNMENT, "boxes of 8x16");
    assert_refused(takes_tile(unplaced(PTO_RIGHT, PTO_F32, 1, 16), 0), ALIGNMENT, "boxes of 8x16");
    assert_refused(takes_tile(unplaced(PTO_VEC, PTO_F32, 0, 8), 0), SHAPE, "at least one");
    assert_refused(takes_tile(unplaced(PTO_VEC, PTO_F32, INT64_MAX, 8), 0), CAPACITY, "has 196608");
    assert_refused(takes_tile(unplaced(PTO_LEFT_SCALE, PTO_F8E8M0, 16, 2), 0), TYPE,
                   "no such buffer");
    assert_refused(takes_tile(pto_valid(tile, 4, 8), 0), SHAPE, "room for 3x8");
    assert_true(takes_tile(pto_valid(tile, 4, 0), 0));
    assert_refused(takes_tile((pto_tile){0}, 0), TYPE, "no valid");
}

TEST(a_part_of_a_tile_starts_where_its_corner_is)
{
    for (int run = 0; run < 300; run++) {
        rig_reset(SET_A5);
        pto_tile tile = any_tile(PTO_MAT, random_between(0, 1) ? PTO_F16 : PTO_F32,
                                 (pto_layout)random_between(PTO_ND, PTO_NN), 40, 40);
        tile = pto_valid(tile, 5, 5);
        tile.origin[0] = random_between(0, 2) * 16;
        tile.origin[1] = random_between(0, 2) * 16;
        struct view view;
        assert_true(tile_to_view(&tile, 64, rig_rules(), "x", &view, &fault));
        FOR_EACH_PLACE (5, 5)
            assert_int_equal(view.address + dtype_bytes(tile.dtype, view_offset(&view, row, col)),
                             64 + dtype_bytes(tile.dtype, tile_index(tile, row, col)));
        tile.origin[tile.layout == PTO_ND] += 1;
        assert_refused(takes_tile(tile, 0), ALIGNMENT, "not the start");
    }
}

TEST(a_tensor_is_well_formed_and_a_window_lies_inside_it)
{
    pto_tensor gm = PTO_TENSOR(NULL, PTO_F16, 32, 48);
    assert_true(takes_tensor(pto_window(gm, 30, 40, 2, 8)));
    assert_refused(takes_tensor(pto_window(gm, 30, 40, 2, 9)), BOUNDS, "its 32x48 tensor");
    assert_refused(takes_tensor(pto_window(pto_window(gm, 31, 0, 4, 4), 0, 0, 1, 1)), BOUNDS,
                   "at (31, 0)");
    assert_refused(takes_tensor(PTO_TENSOR(NULL, PTO_F16, -1, 4)), SHAPE, "negative");
    assert_refused(takes_tensor(PTO_TENSOR(NULL, PTO_F16, INT64_MAX, INT64_MAX)), BOUNDS,
                   "more than");
    assert_refused(takes_tensor(PTO_TENSOR(NULL, PTO_F16, 16, 24, .layout = PTO_NZ)), SHAPE,
                   "packed boxes");
    assert_refused(takes_tensor(PTO_TENSOR(NULL, PTO_F4E2M1, 2, 5)), ALIGNMENT, "not whole bytes");
    assert_refused(takes_tensor(PTO_TENSOR_5D(NULL, PTO_F16, .shape = {1, 1, 1, 4, 4},
                                              .stride = {0, 0, 0, 8, 2})),
                   SHAPE, "innermost stride of 2");
    assert_refused(
        takes_tensor(pto_transposed(PTO_TENSOR(NULL, PTO_F16, 16, 16, .layout = PTO_NZ))), TYPE,
        "layout");
}
