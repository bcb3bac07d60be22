/* What the lanewise driver checks and declares, whatever the arithmetic. */
#include "tests/isa/formula.h"

static pto_tile f32_tile(int rows, int cols)
{
    return packed_tile(PTO_F32, rows, cols, tame_bits);
}

static pto_tile bytes_tile(int bytes)
{
    return PTO_TILE(PTO_VEC, PTO_U8, 1, bytes);
}

static pto_tile moved(pto_tile tile, int bytes)
{
    tile.offset += bytes;
    return tile;
}

TEST(a_source_must_cover_dst)
{
    rig_reset(SET_A2A3);
    pto_tile dst = pto_valid(f32_tile(4, 16), 3, 9), src = f32_tile(4, 16);
    TADD(dst, pto_valid(src, 3, 9), src);
    rig_expect_fault(FAULT_SHAPE, "src1 is valid over 3x8, but dst, valid over 3x9");
    TADD(dst, src, pto_valid(src, 3, 8));
    rig_expect_fault(FAULT_SHAPE, "src is valid over 2x9");
    TEXP(dst, pto_valid(src, 2, 9));
    rig_expect_fault(FAULT_SHAPE, "src1 is valid over 1x8");
    TCOLEXPANDADD(dst, src, pto_valid(src, 1, 8));
    rig_expect_fault(FAULT_SHAPE, "src1 is valid over 2x1");
    TROWEXPANDADD(dst, src, column_tile(PTO_F32, 2, tame_bits));
}

TEST(operands_must_agree_in_type_layout_and_buffer)
{
    rig_reset(SET_A2A3);
    pto_tile tile = f32_tile(16, 16);
    rig_expect_fault(FAULT_TYPE, "src1 is f16 and dst is f32");
    TADD(tile, tile, PTO_TILE(PTO_VEC, PTO_F16, 16, 16));
    rig_expect_fault(FAULT_SHAPE, "src0 is PTO_DN and dst is PTO_ND");
    TADD(tile, PTO_TILE(PTO_VEC, PTO_F32, 16, 16, .layout = PTO_DN), tile);
    rig_expect_fault(FAULT_SHAPE, "dst is PTO_NZ");
    TABS(PTO_TILE(PTO_VEC, PTO_F32, 16, 16, .layout = PTO_NZ), tile);
    rig_expect_fault(FAULT_TYPE, "src is a PTO_MAT tile");
    TABS(tile, PTO_TILE(PTO_MAT, PTO_F32, 16, 16));
    rig_expect_fault(FAULT_TYPE, "a5 takes bf16");
    TADDS(PTO_TILE(PTO_VEC, PTO_BF16, 1, 16), PTO_TILE(PTO_VEC, PTO_BF16, 1, 16), 1);
    rig_expect_fault(FAULT_TYPE, "src is f32 and dst is f16");
    TAXPY(PTO_TILE(PTO_VEC, PTO_F16, 16, 16), tile, 1);
}

TEST(an_empty_valid_region_does_nothing)
{
    for (int set = 0; set < SET_COUNT; set++)
        for (int rows = 0; rows < 2; rows++) {
            rig_reset(set);
            pto_tile none = pto_valid(f32_tile(8, 8), rows, 1 - rows), mask = bytes_tile(32);
            pto_tile index = PTO_TILE(PTO_VEC, PTO_U32, 8, 8, .valid = {rows, 1 - rows});
#define assert_idle(call) \
    (call, assert_int_equal(rig_last_op()->access_count + rig_last_op()->work.count, 0))
            assert_idle(TREM(none, none, none, mask));
            assert_idle(TROWEXPANDSUB(none, none, none));
            assert_idle(TCOLEXPANDSUB(none, none, none));
            assert_idle(TROWEXPAND(none, none));
            assert_idle(TPARTADD(none, none, none));
            assert_idle(TPARTARGMIN(none, none, none, index, index, index));
            assert_idle(TCMP(mask, none, none, PTO_CMP_NE));
            assert_idle(TSELS(none, mask, none, mask, 0));
            assert_idle(TEXPANDS(none, 1));
            assert_idle(TCI(index, 1, mask));
            assert_idle(TTRI(none, 1));
        }
}

TEST(a_source_may_be_dst_but_not_overlap_it)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile row = FLOAT_ROW(1, 2, 3), wide = pto_valid(f32_tile(5, 32), 4, 16);
        TMUL(row, row, row);
        assert_row(row, 1, 4, 9);
        TADD(wide, wide, moved(wide, 64));
        rig_expect_fault(FAULT_ALIAS, "dst and src1 share bytes");
        TADD(wide, wide, moved(wide, 32));
        rig_expect_fault(FAULT_ALIAS, "dst and src share bytes");
        TABS(moved(wide, 128), wide);
        rig_expect_fault(FAULT_ALIAS, "dst and src1 share bytes");
        TCOLEXPANDSUB(wide, wide, pto_valid(wide, 1, 16));
    }
}

TEST(composite_instructions_cannot_work_in_place_on_a2a3)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile x = f32_tile(2, 8), y = f32_tile(2, 8), tmp = scratch_tile();
        pto_tile n = packed_tile(PTO_I32, 2, 8, tame_bits),
                 m = packed_tile(PTO_I32, 2, 8, tame_bits);
#define assert_alias(call) \
    (on_a2a3() ? rig_expect_fault(FAULT_ALIAS, "wrong results on a2a3") : (void)0, call)
        assert_alias(TFMOD(x, x, y));
        assert_alias(TFMOD(x, y, x));
        assert_alias(TFMODS(x, x, 2));
        assert_alias(TREM(x, x, y, tmp));
        assert_alias(TREMS(n, n, 2, tmp));
        assert_alias(TPOW(x, y, x, tmp));
        assert_alias(TPOWS(x, x, 2, tmp));
        assert_alias(TRECIP(x, x));
        assert_alias(TPRELU(x, x, y, tmp));
        assert_alias(TANDS(n, n, 1));
        assert_alias(TORS(n, n, 1));
        assert_alias(TXOR(n, m, n, tmp));
        assert_alias(TXORS(n, m, 1, m));
        assert_alias(TPARTADD(x, y, pto_valid(x, 2, 7)));
        TPARTADD(x, y, pto_valid(x, 1, 8));
        TAND(n, n, m);
        TDIV(x, x, y);
        TPOWS(n, n, 2, n);
    }
}

/* `tmp` in the call is a block too small at first, and then large enough. */
#define assert_scratch(bytes, call) \
    do { \
        pto_tile tmp = bytes_tile(((bytes)-1) / 32 * 32); \
        if (on_a2a3()) \
            rig_expect_fault(FAULT_SCRATCH, "needs " #bytes " here"); \
        call; \
        tmp = bytes_tile(((bytes) + 31) / 32 * 32); \
        call; \
        const struct op *op = rig_last_op(); \
        assert_int_equal(op->access[op->access_count - 1].mode, \
                         ACCESS_WRITE | (on_a2a3() ? ACCESS_CLOBBER : 0)); \
    } while (0)

TEST(scratch_must_be_large_enough_on_a2a3)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile x = pto_valid(f32_tile(9, 80), 9, 70), y = f32_tile(9, 80),
                 tall = f32_tile(256, 8);
        pto_tile n = packed_tile(PTO_I16, 3, 32, tame_bits),
                 m = packed_tile(PTO_I16, 3, 32, tame_bits);
        assert_scratch(192, TXOR(n, m, m, tmp));
        assert_scratch(2592, TPOWS(x, y, 2, tmp));
        assert_scratch(336, TREM(x, y, y, tmp));
        assert_scratch(280, TREMS(x, y, 2, tmp));
        assert_scratch(320, TPRELU(x, y, y, tmp));
        assert_scratch(512, TROWEXPANDADD(x, y, column_tile(PTO_F32, 9, tame_bits), tmp));
        assert_scratch(7680, TROWEXPANDADD(tall, tall, column_tile(PTO_F32, 256, tame_bits), tmp));
        assert_scratch(1792, TCI(n, 0, tmp));
        assert_scratch(768, TCI(packed_tile(PTO_I32, 1, 8, tame_bits), 0, tmp));
    }
}

TEST(a_column_without_tmp_takes_the_hidden_scratch_on_a2a3)
{
    rig_reset(SET_A2A3);
    pto_tile column = column_tile(PTO_F32, 8, tame_bits), tile = f32_tile(8, 8);
    rig_rules()->hidden_scratch_offset = tile.offset + 256;
    TROWEXPANDMUL(tile, tile, column);
    rig_rules()->hidden_scratch_offset -= 32;
    rig_expect_fault(FAULT_ALIAS, "the hidden scratch and src0 share");
    TROWEXPANDMUL(tile, tile, column);
    TROWEXPANDMUL(tile, tile, f32_tile(8, 8));
}

TEST(a_row_major_small_operand_is_one_block_wide)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile tile = f32_tile(4, 32), block = f32_tile(4, 8), wide = f32_tile(4, 16);
        rig_expect_fault(FAULT_SHAPE, "it must have 8 columns, or be one PTO_DN column");
        TROWEXPANDADD(tile, tile, pto_valid(block, 4, 1));
        if (on_a2a3())
            rig_expect_fault(FAULT_SHAPE, "with tmp it must be one PTO_DN column");
        TROWEXPANDADD(tile, tile, block, scratch_tile());
        if (on_a2a3())
            rig_expect_fault(FAULT_SHAPE, "has rows of 64 bytes");
        TROWEXPANDADD(tile, tile, pto_valid(wide, 4, 8));
    }
}

TEST(one_partly_valid_source_must_match_dst)
{
    rig_reset(SET_A5);
    pto_tile dst = pto_valid(f32_tile(4, 8), 3, 7), src = f32_tile(4, 8);
    TPARTMAX(dst, pto_valid(src, 0, 0), pto_valid(src, 3, 7));
    rig_expect_fault(FAULT_SHAPE, "src0 is valid over 2x7 and src1 over 3x6");
    TPARTMAX(dst, pto_valid(src, 2, 7), pto_valid(src, 3, 6));
    rig_expect_fault(FAULT_SHAPE, "one must match dst's 3x7");
    TPARTMAX(dst, pto_valid(src, 3, 7), pto_valid(src, 3, 8));
}

TEST(a_scalar_becomes_an_element_of_the_tiles_type)
{
    rig_reset(SET_A5);
    pto_tile half = row_of(PTO_F16, 1), byte = row_of(PTO_U8, 1);
    TSUBS(half, half, 1.0001);
    assert_row(half, 0);
    TADDS(byte, byte, 258.9);
    assert_row(byte, 3);
}

static int count_marked(pto_tile tile)
{
    int count = 0;
    for (int i = 0; i < tile.rows * tile.cols; i++)
        count += array_get(rig_marks(tile), tile.dtype, i) != 0;
    return count;
}

TEST(an_undefined_byte_spoils_only_the_results_that_use_it)
{
    rig_reset(SET_A5);
    pto_tile dst = f32_tile(8, 16), a = f32_tile(8, 16), b = f32_tile(8, 16);
    pto_tile column = column_tile(PTO_F32, 8, tame_bits);
#define assert_spoils(call, source, count) \
    (call, rig_marks(source)[5] = 1, rig_run_flow(), assert_int_equal(count_marked(dst), count))
    assert_spoils(TADD(dst, a, b), b, 1);
    assert_int_equal(array_get(rig_marks(dst), PTO_F32, 1), UINT32_MAX);
    assert_spoils(TADD(dst, a, b), dst, 0);
    assert_spoils(TMULADDDST(dst, a, b), dst, 1);
    assert_spoils(TROWEXPANDSUB(dst, column, a), column, 16);
    assert_spoils(TCOLEXPANDSUB(dst, a, b), b, 8);
    assert_spoils(TPARTADD(dst, a, pto_valid(b, 8, 1)), b, 0);
    assert_spoils(TPARTADD(dst, a, pto_valid(b, 8, 1)), a, 1);
    TEXPANDS(a, 1);
    assert_spoils(TPRELU(dst, a, b, dst), b, 0);
}

static int count_runs(enum unit unit)
{
    const struct work *work = &rig_last_op()->work;
    int runs = 0;
    for (int i = 0; i < work->count; i++)
        runs += work->pass[i].unit == unit ? MAX(work->pass[i].times, 1) : 0;
    return runs;
}

TEST(the_work_is_the_passes_that_the_device_makes)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile x = f32_tile(4, 16), y = f32_tile(4, 16), z = f32_tile(4, 16);
        pto_tile n = packed_tile(PTO_I32, 4, 16, tame_bits),
                 m = packed_tile(PTO_I32, 4, 16, tame_bits);
        const struct op *op = rig_last_op();
        TADD(x, y, z);
        assert_int_equal(op->work.count, 1);
        assert_true(op->work.pass[0].rows == 4 && op->work.pass[0].cols == 16);
        assert_true(op->work.pass[0].writes == 1 && op->work.pass[0].reads == 6);
        TXOR(n, m, m, scratch_tile());
        assert_int_equal(count_runs(UNIT_LOGIC), on_a2a3() ? 4 : 1);
        TFMOD(x, y, z);
        assert_int_equal(count_runs(UNIT_DIV), on_a2a3() ? 4 : 1);
        TDIVS(x, y, 2);
        assert_int_equal(count_runs(UNIT_FILL), on_a2a3());
        TSHL(n, n, m);
        assert_int_equal(count_runs(UNIT_SCALAR_LOOP), on_a2a3());
        assert_int_equal(op->borrows_flag, on_a2a3());
        TSHLS(n, n, 1);
        assert_false(op->borrows_flag);
    }
}
