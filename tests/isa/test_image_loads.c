#include "tests/isa/matrices.h"

TEST(tload_packs_a_window_of_a_feature_map_into_an_image)
{
    rig_reset(SET_A2A3);
    pto_image image = PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {2, 2, 3, 5, 16});
    pto_tensor gm = scattered_tensor(PTO_F16, PTO_ND, (int64_t[]){1, 2, 2, 3, 5 * 16});
    TLOAD(image, gm);
    FOR_EACH_PLACE (12, 80)
        assert_int_equal(array_get(rig_data(image.tile), PTO_F16, row * 80 + col),
                         tensor_get(gm, row, col));
    assert_fault(SHAPE, "holds 960 elements, and gm has 16",
                 TLOAD(image, any_tensor(PTO_F16, PTO_ND, 1, 16)));
}

TEST(a5_splits_the_channels_of_a_map_into_blocks_as_it_loads)
{
    enum { N = 2, H = 3, W = 7, PIXELS = H * W, C = 21 };
    for (int run = 0; run < 4; run++) {
        rig_reset(SET_A5);
        pto_layout layout = run % 2 ? PTO_DN : PTO_ND;
        pto_image image = PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {N, 2, H, W, 16});
        pto_tensor gm = run < 2 ? PTO_TENSOR_5D(rig_global(2 * N * PIXELS * C), PTO_F16,
                                                .shape = {1, 1, N, PIXELS, C}, .layout = layout)
                                : scattered_tensor(PTO_F16, layout,
                                                   run % 2 ? (int64_t[]){1, 1, N, PIXELS, C}
                                                           : (int64_t[]){1, N, H, W, C});
        TLOAD(image, gm);
        for (int64_t n = 0; n < N; n++)
            FOR_EACH_PLACE (PIXELS, 32) {
                uint64_t bits = col >= C  ? 0
                                : run % 2 ? tensor_get(gm, row, n * C + col)
                                          : tensor_get(gm, n * PIXELS + row, col);
                assert_int_equal(array_get(rig_data(image.tile), PTO_F16,
                                           ((n * 2 + col / 16) * PIXELS + row) * 16 + col % 16),
                                 bits);
            }
        rig_rules()->set = SET_A2A3;
        assert_fault(TYPE, "channels into blocks", TLOAD(image, gm));
    }
}

TEST(a5_loads_a_window_of_a_map_with_depth)
{
    enum { N = 2, D = 3, H = 4, W = 5, C = 11, C1 = 2, C0 = 8 };
    rig_reset(SET_A5);
    pto_image image =
        PTO_IMAGE(PTO_MAT, PTO_F32, .format = PTO_NDC1HWC0, .shape = {N, D, C1, H, W, C0});
    pto_tensor gm = scattered_tensor(PTO_F32, PTO_DN, (int64_t[]){N, D, H, W, C});
    TLOAD(image, gm);
    for (int64_t plane = 0; plane < N * D; plane++)
        FOR_EACH_PLACE (H *W, C1 * C0)
            assert_int_equal(array_get(rig_data(image.tile), PTO_F32,
                                       ((plane * C1 + col / C0) * H * W + row) * C0 + col % C0),
                             col < C ? tensor_get(gm, row % W, (plane * H + row / W) * C + col)
                                     : 0);
}

TEST(a5_makes_filters_into_boxes_as_it_loads)
{
    enum { N = 19, ROOM = 32, PIXELS = 9, C = 37 };
    static const pto_dtype types[] = {PTO_I8, PTO_BF16, PTO_F32};
    for (int run = 0; run < 6; run++) {
        rig_reset(SET_A5);
        pto_dtype dtype = types[run / 2];
        int32_t c0 = 256 / dtype_bits(dtype), c1 = (C + c0 - 1) / c0;
        pto_image image =
            PTO_IMAGE(PTO_MAT, dtype, .format = run % 2 ? PTO_FRACTAL_Z_3D : PTO_FRACTAL_Z,
                      .shape = {c1 * PIXELS, ROOM / 16, 16, c0});
        pto_tensor gm = scattered_tensor(dtype, PTO_DN, (int64_t[]){1, 1, N, PIXELS, C});
        TLOAD(image, gm);
        FOR_EACH_PLACE (c1 *PIXELS, ROOM * c0) {
            int64_t n = col / c0, c = row / PIXELS * c0 + col % c0;
            assert_int_equal(array_get(rig_data(image.tile), dtype, row * ROOM * c0 + col),
                             n < N && c < C ? tensor_get(gm, row % PIXELS, n * C + c) : 0);
        }
        rig_rules()->set = SET_A2A3;
        assert_fault(TYPE, "channels into blocks", TLOAD(image, gm));
    }
}
