#include "isa/latches.h"
#include "tests/isa/matrices.h"

static long double clamped(long double x, long double low, long double high)
{
    return x < low ? low : x > high ? high : x;
}

static long double quantised(long double x, pto_dtype dtype, uint64_t word)
{
    int offset = (int)(word >> 37 & 511) - (word >> 45 & 1 ? 512 : 0),
        least = word >> 46 & 1 ? -128 : 0;
    if (dtype == PTO_I16)
        return clamped(floorl(ldexpl(x, -(int)(word >> 32 & 15) - 1)), -32768, 32767);
    float scaled = (float)x * (float)value_decode(word & 0xffffe000, PTO_F32);
    if (dtype_is_float(dtype))
        return dtype == PTO_F32 ? scaled
                                : clamped(scaled, value_least(dtype), value_greatest(dtype));
    return isnan(scaled) ? 0
                         : clamped(rintl(clamped(scaled, -256, 255)) + offset, least, least + 255);
}

/* One way of leaving the accumulator, and what it should give. */
struct drain {
    pto_tile acc, fp;
    pto_dtype dtype;
    enum { PLAIN, BY_WORD, BY_COLUMN } quant;
    pto_option relu;
};

static uint64_t drained(const struct drain *drain, int64_t row, int64_t col)
{
    long double x = tile_value(drain->acc, row, col);
    if (drain->quant)
        x = quantised(x, drain->dtype, tile_get(drain->fp, 0, drain->quant == BY_WORD ? 0 : col));
    else if (drain->dtype == drain->acc.dtype && drain->relu.code == PTO_OPTION_NO_RELU)
        return tile_get(drain->acc, row, col);
    return value_encode(isnan(x)                                        ? NAN
                        : drain->relu.code == PTO_OPTION_RELU && x <= 0 ? 0
                                                                        : x,
                        drain->dtype);
}

/* Mostly values that land inside an 8-bit range, some of them on ties. */
static uint64_t sum_bits(pto_dtype dtype)
{
    return random_between(0, 3) ? value_encode(random_between(-800, 800) / 2.0, dtype)
                                : awkward_bits(dtype);
}

static struct drain any_drain(pto_dtype from, pto_dtype to, int quant, int64_t rows, int64_t cols)
{
    struct drain drain = {tile_fill(any_tile(PTO_ACC, from, PTO_NZ, rows, cols), sum_bits),
                          PTO_TILE(PTO_SCALING, PTO_U64, 1, (cols + 15) / 16 * 16), to, quant,
                          random_between(0, 1) ? PTO_RELU : PTO_NO_RELU};
    for (int64_t col = 0; col < cols; col++) {
        float multiplier = random_between(0, 1) ? 0.5F : (float)random_between(-3000, 3000) / 1777;
        tile_put(drain.fp, 0, col,
                 pto_quant_word(multiplier, random_between(-20, 20), to) |
                     pto_shift_word(random_between(1, 16)));
    }
    return drain;
}

static uint32_t results_of(enum instruction_set set, pto_dtype from, int quant, bool on_chip)
{
    if (quant == PLAIN)
        return from == PTO_F32 ? F32 | F16 | BF16 : I32;
    if (set == SET_A5)
        return I8 | U8 | F16 | BF16 | (from == PTO_F32 ? F32 | F8E4M3 | HIF8 : 0);
    return I8 | U8 | (from == PTO_I32 ? F16 | (on_chip ? I16 : 0) : 0);
}

static void each_conversion(bool on_chip, void (*check)(pto_dtype from, pto_dtype to, int quant))
{
    FOR_EACH_TYPE ("TSTORE_FP", each)
        for (int quant = PLAIN; quant <= BY_COLUMN; quant++)
            for (pto_dtype to = 0; to < PTO_F64; to++)
                if (results_of(each.set, each.dtype, quant, on_chip) >> to & 1) {
                    rig_reset(each.set);
                    check(each.dtype, to, quant);
                }
}

static void check_store(pto_tensor gm, struct drain drain, pto_option atomic)
{
    pto_tensor expected = tensor_twin(gm);
    FOR_EACH_PLACE (pto_rows(gm), pto_cols(gm))
        tensor_put(
            expected, row, col,
            combined_bits(tensor_get(gm, row, col), drained(&drain, row, col), gm.dtype, atomic));
    if (drain.quant == PLAIN)
        TSTORE(gm, drain.acc, drain.relu, atomic);
    else if (drain.quant == BY_WORD)
        TSTORE(gm, drain.acc, tile_get(drain.fp, 0, 0), drain.relu, atomic);
    else
        TSTORE_FP(gm, drain.acc, drain.fp, drain.relu, atomic);
    assert_tensors_equal(gm, expected);
    assert_int_equal(rig_last_op()->drains_own_pipe,
                     drain.quant == BY_COLUMN && rig_rules()->set == SET_A2A3);
    assert_route(PIPE_FIX, UNIT_ACC_TO_GM);
}

static void check_stores(pto_dtype from, pto_dtype to, int quant)
{
    int64_t rows = random_between(1, 35), cols = random_between(1, 50);
    pto_option atomic = (FLOATS | I8 | I32) >> to & 1 ? PTO_ATOMIC_ADD : PTO_ATOMIC_NONE;
    check_store(any_tensor(to, PTO_ND, rows, cols), any_drain(from, to, quant, rows, cols),
                PTO_ATOMIC_NONE);
    check_store(scattered_tensor(to, PTO_ND, (int64_t[]){1, 1, 2, 3, 19}),
                any_drain(from, to, quant, 6, 19), atomic);
    if (rig_rules()->set == SET_A5)
        check_store(any_tensor(to, PTO_DN, rows, cols), any_drain(from, to, quant, rows, cols),
                    atomic);
    int64_t width = dtype_bits(to) == 8 ? 32 : 16;
    check_store(scattered_tensor(to, PTO_NZ, (int64_t[]){2, 1, 3, 7, width}),
                any_drain(from, to, quant, 21, 2 * width), atomic);
}

TEST(the_accumulator_is_stored_with_every_conversion)
{
    each_conversion(false, check_stores);
    rig_reset(SET_A5);
    check_store(any_tensor(PTO_F32, PTO_NZ, 32, 48), any_drain(PTO_F32, PTO_F32, PLAIN, 32, 48),
                PTO_ATOMIC_ADD);
    check_store(any_tensor(PTO_I8, PTO_ND, 18, 300), any_drain(PTO_I32, PTO_I8, BY_COLUMN, 18, 300),
                PTO_ATOMIC_NONE);
}

enum motion { MOVE, EXTRACT, INSERT };

#define ISSUE_DRAIN(name, dst, drain, ...) \
    ((drain).quant == PLAIN     ? name(dst, (drain).acc, __VA_ARGS__) \
     : (drain).quant == BY_WORD ? name(dst, (drain).acc, tile_get((drain).fp, 0, 0), __VA_ARGS__) \
     : by_fp_name               ? name##_FP(dst, (drain).acc, (drain).fp, __VA_ARGS__) \
                                : name(dst, (drain).acc, (drain).fp, __VA_ARGS__))

static void check_move(pto_buffer where, pto_layout layout, struct drain drain, enum motion motion,
                       bool by_fp_name)
{
    int64_t rows = drain.acc.valid[0], cols = drain.acc.valid[1];
    int64_t from_row = motion == EXTRACT ? 3 : 0, from_col = motion == EXTRACT ? 16 : 0,
            to = motion == INSERT ? 32 : 0;
    pto_tile dst = any_tile(where, drain.dtype, layout, to + rows - from_row, to + cols - from_col),
             expected = tile_twin(dst);
    if (motion == MOVE && layout == PTO_NZ) {
        int64_t box = 256 / dtype_bits(drain.dtype);
        rows = MIN(drain.acc.rows, dst.rows);
        cols = MIN((cols + box - 1) / box * box,
                   drain.quant == BY_COLUMN ? drain.fp.cols : drain.acc.cols);
    }
    FOR_EACH_PLACE (rows - from_row, cols - from_col)
        tile_put(expected, to + row, to + col, drained(&drain, from_row + row, from_col + col));
    if (motion == MOVE)
        ISSUE_DRAIN(TMOV, dst, drain, drain.relu);
    else if (motion == EXTRACT)
        ISSUE_DRAIN(TEXTRACT, dst, drain, from_row, from_col, drain.relu);
    else
        ISSUE_DRAIN(TINSERT, dst, drain, to, to, drain.relu);
    assert_tiles_equal(dst, expected);
    assert_route(PIPE_FIX, where == PTO_MAT ? UNIT_ACC_TO_MAT : UNIT_ACC_TO_VEC);
    assert_int_equal(rig_last_op()->crosses_cores, where == PTO_VEC);
}

static void check_moves(pto_dtype from, pto_dtype to, int quant)
{
    int64_t rows = random_between(4, 35), cols = random_between(17, 50);
    struct drain drain = any_drain(from, to, quant, rows, cols);
    bool a5 = rig_rules()->set == SET_A5;
    for (enum motion motion = MOVE; motion <= INSERT; motion++) {
        check_move(PTO_MAT, PTO_NZ, drain, motion, true);
        check_move(a5 ? PTO_VEC : PTO_MAT, a5 ? (pto_layout)random_between(PTO_ND, PTO_NZ) : PTO_NZ,
                   drain, motion, false);
    }
}

TEST(the_accumulator_moves_on_chip_with_every_conversion)
{
    each_conversion(true, check_moves);
}

static uint64_t second_core_get(pto_tile tile, int64_t row, int64_t col)
{
    return array_get(rig_space(SPACE_SECOND_VEC) + tile.offset, tile.dtype,
                     tile_index(tile, row, col));
}

TEST(the_accumulator_goes_to_either_vector_core_or_half_to_each)
{
    for (pto_dtype dtype = PTO_F32; dtype <= PTO_F16; dtype++) {
        rig_reset(SET_A5);
        struct drain drain = any_drain(PTO_F32, dtype, PLAIN, 21, 64);
        pto_tile whole = any_tile(PTO_VEC, dtype, PTO_ND, 21, 64), untouched = tile_twin(whole);
        TMOV(whole, drain.acc, drain.relu, PTO_TO_VEC1);
        assert_tiles_equal(whole, untouched);
        FOR_EACH_PLACE (21, 64)
            assert_int_equal(second_core_get(whole, row, col), drained(&drain, row, col));

        pto_tile half = any_tile(PTO_VEC, dtype, PTO_ND, 11, 64);
        TMOV(half, drain.acc, drain.relu, PTO_TO_BOTH_BY_ROWS);
        FOR_EACH_PLACE (21, 64)
            assert_int_equal(row < 11 ? tile_get(half, row, col)
                                      : second_core_get(half, row - 11, col),
                             drained(&drain, row, col));
        half = any_tile(PTO_VEC, dtype, PTO_NZ, 21, 32);
        TMOV(half, drain.acc, drain.relu, PTO_TO_BOTH_BY_COLS);
        FOR_EACH_PLACE (21, 64)
            assert_int_equal(col < 32 ? tile_get(half, row, col)
                                      : second_core_get(half, row, col - 32),
                             drained(&drain, row, col));

        TMOV(half, pto_valid(drain.acc, 21, 48), drain.relu, PTO_TO_BOTH_BY_COLS);
        assert_int_equal(second_core_get(half, 0, 0), drained(&drain, 0, 32));
        assert_fault(SHAPE, "multiple of 32",
                     TMOV(whole, pto_valid(drain.acc, 21, 48), PTO_TO_BOTH_BY_COLS));
        assert_fault(TYPE, "cannot quantise", TMOV(half, drain.acc, drain.fp, PTO_TO_BOTH_BY_COLS));
    }
}

TEST(a_quant_word_has_the_hardware_s_fields)
{
    assert_int_equal(pto_quant_word(2.0F, 0, PTO_I8), 0x400040000000);
    assert_int_equal(pto_quant_word(2.0F, -1, PTO_U8), 0x3fe040000000);
    assert_int_equal(pto_shift_word(16), 0xf00000000);
}

TEST(a_phase_puts_the_accumulator_under_the_unit_flag)
{
    rig_reset(SET_A2A3);
    pto_tile acc = any_tile(PTO_ACC, PTO_F32, PTO_NZ, 16, 16);
    pto_tensor gm = any_tensor(PTO_F16, PTO_ND, 16, 16);
    TSTORE(gm, acc, PTO_PHASE_FINAL);
    assert_int_equal(access_modes(1), ACCESS_READ | ACCESS_UNIT_FLAG);
    TSTORE(gm, acc, PTO_PHASE_NONE);
    assert_int_equal(access_modes(1), ACCESS_READ);
}

TEST(the_fixpipe_refuses_what_it_cannot_do)
{
    rig_reset(SET_A2A3);
    struct drain drain = any_drain(PTO_I32, PTO_I8, BY_COLUMN, 16, 32);
    pto_tensor gm = any_tensor(PTO_I8, PTO_ND, 16, 32);
    assert_fault(TYPE, "without a quant word", TSTORE(gm, drain.acc));
    assert_fault(TYPE, "with a quant word",
                 TSTORE(any_tensor(PTO_I16, PTO_ND, 16, 32), drain.acc, 1));
    assert_fault(TYPE, "real number", TSTORE(gm, drain.acc, 0.5));
    assert_fault(TYPE, "PTO_DN", TSTORE(any_tensor(PTO_I32, PTO_DN, 16, 32), drain.acc));
    assert_fault(SHAPE, "boxes 16 wide", TSTORE(any_tensor(PTO_I32, PTO_NZ, 16, 32), drain.acc));
    assert_fault(SHAPE, "src is valid over 16x32",
                 TSTORE(any_tensor(PTO_I32, PTO_ND, 16, 31), drain.acc));
    assert_fault(SHAPE, "fp has room for 1x16",
                 TSTORE_FP(gm, drain.acc, PTO_TILE(PTO_SCALING, PTO_U64, 1, 16)));
    assert_fault(TYPE, "must be a PTO_ACC tile",
                 TSTORE(gm, ragged_tile(PTO_I32, 16, 32, small_bits), 1));
    assert_fault(TYPE, "a5 has", TMOV(ragged_tile(PTO_I32, 16, 32, small_bits), drain.acc));
    assert_fault(ALIGNMENT, "its column of 16",
                 TEXTRACT(any_tile(PTO_MAT, PTO_I32, PTO_NZ, 8, 8), drain.acc, 0, 8));
}

TEST(the_quantisation_of_later_pushes_is_latched)
{
    FOR_EACH_TYPE ("SET_QUANT_VECTOR", each) {
        SET_QUANT_SCALAR(0.5);
        const struct latches *latches = rig_last_op()->latches;
        assert_int_equal(latches->quant, LATCHED_QUANT_SCALAR);
        assert_int_equal(latches->quant_word, 0x40003f000000);
        SET_QUANT_SCALAR(2, PTO_OUT_UNSIGNED);
        assert_int_equal(latches->quant_word, 0x40000000);

        PTO_TILE(PTO_SCALING, PTO_U64, 1, 16);
        pto_tile fp = PTO_TILE(PTO_SCALING, each.dtype, 1, 32 * 64 / dtype_bits(each.dtype));
        SET_QUANT_VECTOR(fp);
        assert_int_equal(latches->quant, LATCHED_QUANT_VECTOR);
        assert_int_equal(latches->quant_tile.offset, fp.offset);
        assert_int_equal(latches->quant_tile.valid[1], 32);
    }
    assert_fault(TYPE, "PTO_SCALING", SET_QUANT_VECTOR(PTO_TILE(PTO_MAT, PTO_U64, 1, 16)));
}
