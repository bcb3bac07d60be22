#include "tests/isa/matrices.h"

/* One gather or scatter. The indices are in a tile, and again in a tensor. */
struct lookup {
    pto_tile tile, idx;
    pto_tensor table, global_idx;
    pto_option indexing, oob;
};

static bool by_element(const struct lookup *x)
{
    return x->indexing.code == PTO_OPTION_BY_ELEMENT;
}

static struct lookup any_lookup(pto_buffer where, pto_dtype dtype, pto_layout layout,
                                pto_option indexing, pto_option oob)
{
    struct lookup x = {.indexing = indexing, .oob = oob};
    int64_t rows = random_between(2, 19), cols = layout == PTO_NZ ? 32 : random_between(2, 45),
            entries = 16;
    bool packed = by_element(&x) || rig_rules()->set == SET_A5;
    x.table = packed ? PTO_TENSOR(rig_global(16 * 45 * 4), dtype, entries, cols, .layout = layout)
                     : any_tensor(dtype, layout, entries, cols);
    FOR_EACH_PLACE (entries, cols)
        tensor_put(x.table, row, col, awkward_bits(dtype));
    x.tile = tile_fill(any_tile(where, dtype, where == PTO_MAT ? PTO_NZ : layout, rows, cols),
                       awkward_bits);
    x.idx = any_tile(PTO_VEC, random_between(0, 1) ? PTO_I32 : PTO_U32, PTO_ND,
                     by_element(&x) ? rows : 1, by_element(&x) ? cols : rows);
    x.global_idx = any_tensor(x.idx.dtype, PTO_ND, x.idx.valid[0], x.idx.valid[1]);
    int beyond = oob.code == PTO_OPTION_OOB_UNDEFINED ? 0 : 4;
    FOR_EACH_PLACE (x.idx.valid[0], x.idx.valid[1]) {
        uint32_t index = (uint32_t)random_between(
            -beyond, (int)(entries * (by_element(&x) ? cols : 1)) - 1 + beyond);
        tile_put(x.idx, row, col, index);
        tensor_put(x.global_idx, row, col, index);
    }
    return x;
}

/* The element of the table that goes with one of the tile, counted by rows; or -1. */
static int64_t place_of(const struct lookup *x, int64_t row, int64_t col)
{
    int64_t cols = pto_cols(x->table), count = pto_rows(x->table) * (by_element(x) ? cols : 1);
    int64_t index =
        (int64_t)(by_element(x) ? tile_get(x->idx, row, col) : tile_get(x->idx, 0, row));
    if (x->oob.code == PTO_OPTION_OOB_CLAMP)
        index = MIN(index, count - 1);
    if (x->oob.code == PTO_OPTION_OOB_WRAP)
        index %= count;
    return index >= count ? -1 : by_element(x) ? index : index * cols + col;
}

static pto_tile gathered(const struct lookup *x)
{
    pto_tile expected = tile_twin(x->tile);
    FOR_EACH_PLACE (x->tile.valid[0], x->tile.valid[1]) {
        int64_t place = place_of(x, row, col), cols = pto_cols(x->table);
        tile_put(expected, row, col,
                 place < 0 ? 0 : tensor_get(x->table, place / cols, place % cols));
    }
    return expected;
}

static pto_layout any_table_layout(void)
{
    return rig_rules()->set == SET_A2A3 && random_between(0, 2) == 0 ? PTO_NZ : PTO_ND;
}

TEST(mgather_takes_rows_or_elements_under_every_policy)
{
    const pto_option policies[] = {PTO_OOB_UNDEFINED, PTO_OOB_CLAMP, PTO_OOB_WRAP, PTO_OOB_ZERO};
    FOR_EACH_TYPE ("MGATHER", each)
        for (int run = 0; run < 8; run++) {
            rig_reset(each.set);
            pto_option indexing = run / 4 ? PTO_BY_ELEMENT : PTO_BY_ROW;
            struct lookup x =
                any_lookup(PTO_VEC, each.dtype, any_table_layout(), indexing, policies[run % 4]);
            pto_tile expected = gathered(&x);
            MGATHER(x.tile, x.table, x.idx, indexing, x.oob);
            assert_tiles_equal(x.tile, expected);
            assert_route(PIPE_V, UNIT_GM_TO_VEC);
            assert_int_equal(access_modes(2),
                             ACCESS_READ | (each.set == SET_A2A3 && run < 4 ? ACCESS_SCALAR : 0));

            x = any_lookup(PTO_MAT, each.dtype, PTO_ND, indexing, policies[run % 4]);
            expected = gathered(&x);
            if (by_element(&x))
                MGATHER(x.tile, x.table, x.global_idx, any_tensor(each.dtype, PTO_ND, 32, 64),
                        indexing, x.oob);
            else
                MGATHER(x.tile, x.table, x.global_idx, x.oob);
            assert_tiles_equal(x.tile, expected);
            assert_route(PIPE_MTE2, UNIT_GM_TO_MAT_FRACTAL);
        }
}

static void check_scatter(pto_dtype dtype, pto_option atomic)
{
    const pto_option policies[] = {PTO_OOB_UNDEFINED, PTO_OOB_CLAMP, PTO_OOB_WRAP, PTO_OOB_SKIP};
    for (int run = 0; run < 8; run++) {
        rig_reset(rig_rules()->set);
        struct lookup x = any_lookup(PTO_VEC, dtype, any_table_layout(),
                                     run / 4 ? PTO_BY_ELEMENT : PTO_BY_ROW, policies[run % 4]);
        pto_tensor expected = tensor_twin(x.table);
        FOR_EACH_PLACE (x.tile.valid[0], x.tile.valid[1]) {
            int64_t place = place_of(&x, row, col), cols = pto_cols(x.table);
            if (place >= 0)
                tensor_put(expected, place / cols, place % cols,
                           combined_bits(tensor_get(expected, place / cols, place % cols),
                                         tile_get(x.tile, row, col), dtype, atomic));
        }
        MSCATTER(x.table, x.tile, x.idx, x.indexing, x.oob, atomic, PTO_CONFLICT_LAST);
        assert_tensors_equal(x.table, expected);
    }
}

TEST(mscatter_puts_rows_or_elements_in_order)
{
    FOR_EACH_TYPE ("MSCATTER", each) {
        check_scatter(each.dtype, PTO_ATOMIC_NONE);
        if ((FLOATS | I32 | (each.set == SET_A5 ? U32 : I8 | I16)) >> each.dtype & 1)
            check_scatter(each.dtype, PTO_ATOMIC_ADD);
        if (each.set == SET_A5 && (F32 | INT32S) >> each.dtype & 1) {
            check_scatter(each.dtype, PTO_ATOMIC_MAX);
            check_scatter(each.dtype, PTO_ATOMIC_MIN);
        }
    }
}

TEST(an_index_outside_the_table_is_a_fault)
{
    rig_reset(SET_A2A3);
    struct lookup x = any_lookup(PTO_VEC, PTO_F16, PTO_ND, PTO_BY_ROW, PTO_OOB_UNDEFINED);
    x.idx.dtype = PTO_I32;
    tile_put(x.idx, 0, 1, 15);
    MGATHER(x.tile, x.table, x.idx);
    tile_put(x.idx, 0, 1, 16);
    assert_fault(BOUNDS, "idx[0, 1] is 16, and table has 16 rows", MGATHER(x.tile, x.table, x.idx));
    tile_put(x.idx, 0, 1, UINT32_MAX);
    assert_fault(BOUNDS, "idx[0, 1] is -1", MSCATTER(x.table, x.tile, x.idx));
}

TEST(lookups_refuse_what_the_device_lacks)
{
    for (enum instruction_set set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile tile = ragged_tile(PTO_U32, 8, 5, small_bits),
                 row = ragged_tile(PTO_U32, 1, 8, small_bits);
        pto_tensor table = PTO_TENSOR(rig_global(1024), PTO_U32, 9, 5),
                   gapped = PTO_TENSOR(table.data, PTO_U32, 9, 5, .ld = 6);
        assert_fault(TYPE, "only for MSCATTER", MGATHER(tile, table, row, PTO_OOB_SKIP));
        assert_fault(TYPE, "idx is f32",
                     MGATHER(tile, table, ragged_tile(PTO_F32, 1, 8, small_bits)));
        assert_fault(SHAPE, "idx is valid over 1x7", MGATHER(tile, table, pto_valid(row, 1, 7)));
        assert_fault(SHAPE, "packed", MGATHER(tile, gapped, tile_twin(tile), PTO_BY_ELEMENT));
        if (set == SET_A2A3)
            rig_expect_fault(FAULT_SHAPE, "idx is PTO_DN");
        MGATHER(tile, table, column_tile(PTO_U32, 8, small_bits), PTO_OOB_WRAP);
        if (set == SET_A2A3)
            rig_expect_fault(FAULT_TYPE, "a2a3 lacks PTO_ATOMIC_MAX");
        MSCATTER(table, tile, row, PTO_ATOMIC_MAX, PTO_OOB_SKIP);
        if (set == SET_A5)
            rig_expect_fault(FAULT_SHAPE, "packed");
        MGATHER(tile, gapped, row, PTO_OOB_ZERO);
    }
}
