#include "memory/view.h"
#include "tests/support/test.h"

#include <ptosim/tensor.h>

static pto_dtype any_dtype(void)
{
    static const pto_dtype types[] = {PTO_I4, PTO_U8, PTO_F16, PTO_F32, PTO_U64};
    return types[random_between(0, G_N_ELEMENTS(types) - 1)];
}

static struct view any_tile_view(void)
{
    pto_dtype dtype = any_dtype();
    struct view view =
        view_of_bytes(NULL, dtype, (pto_layout)random_between(PTO_ND, PTO_NN), 64, 128);
    view.rows = random_between(1, 64);
    view.cols = random_between(1, 128);
    view.address = 96;
    return view;
}

TEST(each_layout_numbers_its_elements_box_by_box)
{
    for (int run = 0; run < 60; run++) {
        struct view view = any_tile_view(), turned = view_transposed(&view);
        bool boxes_by_rows =
            view.layout == PTO_ND || view.layout == PTO_ZN || view.layout == PTO_ZZ;
        bool inside_by_rows = view.layout == PTO_NZ || view.layout == PTO_ZZ;
        int narrow = view.layout <= PTO_DN ? 1 : 256 / dtype_bits(view.dtype),
            wide = view.layout <= PTO_DN ? 1 : 16;
        int height = inside_by_rows ? wide : narrow, width = inside_by_rows ? narrow : wide;
        for (int i = 0; i < 64 * 128; i++) {
            int box = i / (height * width), inside = i % (height * width);
            int row = (boxes_by_rows ? box / (128 / width) : box % (64 / height)) * height +
                      (inside_by_rows ? inside / width : inside % height);
            int col = (boxes_by_rows ? box % (128 / width) : box / (64 / height)) * width +
                      (inside_by_rows ? inside % width : inside / height);
            assert_int_equal(view_offset(&view, row, col), i);
            assert_int_equal(view_offset(&turned, col, row), i);
        }
    }
}

static bool region_holds(const struct region *region, uint64_t byte)
{
    return byte >= region->start && (byte - region->start) / region->pitch < region->runs &&
           (byte - region->start) % region->pitch < region->run_bytes;
}

TEST(a_view_s_region_holds_its_valid_elements_and_knows_if_that_is_all)
{
    for (int run = 0; run < 300; run++) {
        struct view view = any_tile_view();
        struct region region = view_region(&view), room = view_capacity_region(&view);
        int bits = dtype_bits(view.dtype);
        bool only_valid = true;
        for (int row = 0; row < 64; row++)
            for (int col = 0; col < 128; col++) {
                bool held =
                    region_holds(&region, 96 + (uint64_t)(view_offset(&view, row, col) * bits / 8));
                if (row < view.rows && col < view.cols)
                    assert_true(held);
                else
                    only_valid &= !held;
            }
        assert_int_equal(view_region_is_exact(&view), only_valid);
        assert_true(only_valid || layout_is_fractal(view.layout) || bits < 8);
        assert_int_equal(region_bytes(&room), 64 * 128 * bits / 8);
    }
}

struct walk {
    const pto_tensor *tensor;
    int64_t elements;
};

static int64_t offset_by_hand(const pto_tensor *tensor, int64_t row, int64_t col)
{
    const int64_t *n = tensor->shape, *step = tensor->stride;
    int64_t matrix = tensor->layout == PTO_ND ? row / n[3] : col / n[4];
    return matrix / n[2] / n[1] * step[0] + matrix / n[2] % n[1] * step[1] +
           matrix % n[2] * step[2] + row % n[3] * step[3] + col % n[4] * step[4];
}

static void check_matrix(const struct view *part, int32_t first_row, int32_t first_col,
                         void *context)
{
    struct walk *walk = context;
    assert_false(part->scattered);
    for (int row = 0; row < part->rows; row++)
        for (int col = 0; col < part->cols; col++, walk->elements++)
            assert_int_equal(part->address / 2 + view_offset(part, row, col),
                             offset_by_hand(walk->tensor, first_row + row, first_col + col));
}

TEST(a_tensor_s_five_dimensions_fold_into_matrices)
{
    int folded = 0;
    for (int run = 0; run < 3000; run++) {
        pto_tensor_5d_options options = {.layout = (pto_layout)random_between(PTO_ND, PTO_DN)};
        for (int d = 0; d < 5; d++)
            options.shape[d] = random_between(1, 3);
        pto_tensor tensor = pto_make_tensor_5d(NULL, PTO_F16, options);
        if (run % 2)
            tensor.stride[random_between(0, 2)] = random_between(0, 50);

        struct view view = view_of_tensor(&tensor);
        struct walk walk = {&tensor};
        view_each_matrix(&view, check_matrix, &walk);
        assert_int_equal(walk.elements, pto_tensor_rows(tensor) * pto_tensor_cols(tensor));
        assert_true(run % 2 || !view.scattered);
        assert_int_equal(pto_window(tensor, 0, 0, 1, 1).outside, view.scattered);
        folded += !view.scattered;
    }
    assert_in_range(folded, 1500, 2900);
}

static int64_t byte_of(pto_tensor tensor, int64_t row, int64_t col)
{
    struct view view = view_of_tensor(&tensor);
    return (int64_t)(uintptr_t)tensor.data +
           dtype_bytes(tensor.dtype, view_offset(&view, row, col));
}

TEST(a_window_and_a_transposition_name_the_same_bytes)
{
    for (int run = 0; run < 3000; run++) {
        pto_layout layout = (pto_layout)random_between(PTO_ND, PTO_NZ);
        int unit = layout == PTO_NZ ? 16 : 1, at[4];
        for (int i = 0; i < 4; i++)
            at[i] = random_between(i < 2 ? -1 : 1, 4) * unit;
        pto_tensor whole =
            PTO_TENSOR((void *)4096, PTO_F16, 5 * unit, 6 * unit, .ld = 7 * unit, .layout = layout);
        pto_tensor window = pto_window(whole, at[0], at[1], at[2], at[3]);
        assert_int_equal(window.outside, at[0] < 0 || at[1] < 0 || at[0] + at[2] > 5 * unit ||
                                             at[1] + at[3] > 6 * unit);
        if (window.outside)
            continue;
        int row = random_between(0, at[2] - 1), col = random_between(0, at[3] - 1);
        assert_int_equal(pto_tensor_rows(window), at[2]);
        assert_int_equal(pto_tensor_cols(window), at[3]);
        assert_int_equal(byte_of(window, row, col), byte_of(whole, at[0] + row, at[1] + col));
        if (layout != PTO_NZ)
            assert_int_equal(byte_of(pto_transposed(window), col, row), byte_of(window, row, col));
    }
}

TEST(a_window_of_a_fractal_tensor_steps_by_the_tensor_s_own_boxes)
{
    pto_tensor wide =
        PTO_TENSOR_5D((void *)4096, PTO_I32, .shape = {1, 3, 2, 16, 16}, .layout = PTO_NZ);
    pto_tensor window = pto_window(wide, 16, 16, 16, 32);
    assert_false(window.outside);
    assert_int_equal(byte_of(window, 3, 20), byte_of(wide, 19, 36));
    assert_true(pto_window(wide, 0, 8, 16, 16).outside);
}
