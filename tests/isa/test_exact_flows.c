/* The rig checks that a flow marks enough. These check that it marks no more. */
#include "tests/isa/values.h"

/* A picture of the first row's elements: x for an undefined one. */
static void assert_marks(pto_tile tile, const char *picture)
{
    char seen[64] = "";
    for (size_t col = 0; picture[col]; col++)
        seen[col] = array_get(rig_marks(tile), tile.dtype, (int64_t)col) ? 'x' : '.';
    assert_string_equal(seen, picture);
}

static pto_tile row_of(pto_dtype dtype, int count, const double *values)
{
    pto_tile tile = ragged_tile(dtype, 1, count, small_bits);
    for (int col = 0; col < count; col++)
        tile_put(tile, 0, col, value_encode(values[col], dtype));
    return tile;
}

#define ROW(dtype, ...) \
    row_of(dtype, sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

TEST(a_reduction_depends_only_on_its_own_valid_line)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 4, 8, .valid = {3, 5});
    pto_tile column = column_tile(PTO_U32, 3, small_bits),
             row = ragged_tile(PTO_F32, 1, 5, small_bits);
    for (int by_column = 0; by_column < 2; by_column++) {
        by_column ? TCOLSUM(row, src) : TROWARGMAX(column, src, row);
        mark_undefined(src, 1, 2);
        mark_undefined(src, 0, 5);
        mark_undefined(src, 3, 0);
        rig_run_flow();
        assert_marks(by_column ? row : column, by_column ? "..x.." : ".x.");
    }
}

TEST(a_pair_sum_depends_only_on_its_pair)
{
    rig_reset(SET_A5);
    pto_tile src = ROW(PTO_F16, 1, 2, 3, 4, 5, 6, 7), dst = ROW(PTO_F16, 0, 0, 0);
    TPAIRREDUCESUM(dst, src);
    mark_undefined(src, 0, 3);
    mark_undefined(src, 0, 6);
    rig_run_flow();
    assert_marks(dst, ".x.");
}

TEST(a_gather_depends_only_on_what_it_picks_and_on_the_index)
{
    rig_reset(SET_A5);
    pto_tile src = ROW(PTO_F32, 1, 2, 3, 4, 5), dst = ROW(PTO_F32, 0, 0, 0, 0),
             idx = ROW(PTO_U32, 4, 2, 0, 2);
    TGATHER(dst, src, idx, idx);
    mark_undefined(src, 0, 1);
    mark_undefined(src, 0, 2);
    rig_run_flow();
    assert_marks(dst, ".x.x");
    mark_undefined(idx, 0, 0);
    rig_run_flow();
    assert_marks(dst, "xx.x");
}

TEST(a_block_gather_carries_marks_with_their_bytes)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 2, 8), dst = PTO_TILE(PTO_VEC, PTO_F32, 1, 24);
    pto_tile offsets = ROW(PTO_U32, 32, 0, 0);
    TGATHERB(dst, src, offsets);
    mark_undefined(src, 1, 3);
    mark_undefined(offsets, 0, 2);
    rig_run_flow();
    assert_marks(dst, "...x............xxxxxxxx");
}

TEST(a_scatter_defines_all_of_dst_unless_an_index_is_undefined)
{
    rig_reset(SET_A5);
    pto_tile src = ROW(PTO_F32, 1, 2, 3), dst = PTO_TILE(PTO_VEC, PTO_F32, 1, 8),
             idx = ROW(PTO_U32, 6, 1, 6);
    TSCATTER(dst, src, idx);
    mark_undefined(src, 0, 0);
    mark_undefined(src, 0, 1);
    mark_undefined(dst, 0, 4);
    rig_run_flow();
    assert_marks(dst, ".x......");
    mark_undefined(idx, 0, 2);
    rig_run_flow();
    assert_marks(dst, "xxxxxxxx");
}

TEST(a_list_of_matches_defines_only_as_many_as_there_are)
{
    rig_reset(SET_A5);
    pto_tile src = ROW(PTO_F32, 5, 1, 7, 2), dst = ROW(PTO_U32, 0, 0, 0, 0), k = ROW(PTO_U32, 3);
    TGATHER(dst, src, k, ROW(PTO_U32, 0), k, 0);
    for (int col = 0; col < 4; col++)
        mark_undefined(dst, 0, col);
    rig_run_flow();
    assert_marks(dst, "..xx");
}

TEST(an_undefined_index_is_sorted_along_with_its_value)
{
    rig_reset(SET_A5);
    pto_tile src = ROW(PTO_F32, 1, 3, 2), idx = ROW(PTO_U32, 0, 1, 2),
             dst = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    TSORT32(dst, src, idx, PTO_TILE(PTO_VEC, PTO_F32, 1, 32));
    mark_undefined(idx, 0, 2);
    mark_undefined(src, 0, 3);
    rig_run_flow();
    assert_marks(dst, "...x....");
    mark_undefined(src, 0, 0);
    rig_run_flow();
    assert_marks(dst, "xxxxxxxx");
}

TEST(a_merge_is_defined_until_an_undefined_value_heads_a_list)
{
    rig_reset(SET_A5);
    pto_tile first = ROW(PTO_F32, 9, 0, 6, 0, 2, 0), second = ROW(PTO_F32, 8, 0, 7, 0, 1, 0);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_F32, 1, 16);
    pto_merge_counts counts;
    TMRGSORT(dst, &counts, PTO_TILE(PTO_VEC, PTO_F32, 1, 16), first, second);
    mark_undefined(first, 0, 4);
    mark_undefined(second, 0, 1);
    rig_run_flow();
    assert_marks(dst, "...x....xxxx");
}

TEST(a_shared_exponent_depends_only_on_its_group)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 1, 96), dst = PTO_TILE(PTO_VEC, PTO_F8E4M3, 1, 96);
    pto_tile exp = PTO_TILE(PTO_VEC, PTO_U8, 1, 32);
    TQUANT(dst, src, exp, ROW(PTO_F32, 0, 0, 0), ROW(PTO_F32, 0, 0, 0));
    mark_undefined(src, 0, 40);
    rig_run_flow();
    assert_marks(exp, ".x.");
    assert_marks(dst, "................................xxxx");
}
