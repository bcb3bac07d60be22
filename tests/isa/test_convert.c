#include "tests/isa/values.h"

enum { ON_A2A3 = 1 << SET_A2A3, ON_A5 = 1 << SET_A5, ON_BOTH = ON_A2A3 | ON_A5 };

static const struct pairs {
    unsigned sets;
    pto_dtype from;
    uint32_t to, wrapping;
} pairs[] = {
    {ON_BOTH, PTO_F32, FLOATS | I16 | I32 | I64, I16},
    {ON_BOTH, PTO_F16, F32 | INT8S | I16 | I32, INT8S | I16},
    {ON_BOTH, PTO_BF16, F32 | I32},
    {ON_BOTH, PTO_I16, F16 | F32},
    {ON_BOTH, PTO_I32, F32 | I16 | I64, I16},
    {ON_BOTH, PTO_I64, F32 | I32, I32},
    {ON_BOTH, PTO_I8, F16},
    {ON_BOTH, PTO_U8, F16},
    {ON_A2A3, PTO_F16, I4},
    {ON_A2A3, PTO_I4, F16},
    {ON_A2A3, PTO_I32, F16},
    {ON_A5, PTO_F32, FLOAT8S},
    {ON_A5, PTO_F8E4M3, F32},
    {ON_A5, PTO_F8E5M2, F32},
    {ON_A5, PTO_HIF8, F32},
    {ON_A5, PTO_F16, HIF8},
    {ON_A5, PTO_BF16, F16 | FLOAT4S},
    {ON_A5, PTO_F4E2M1, BF16},
    {ON_A5, PTO_F4E1M2, BF16},
    {ON_A5, PTO_I16, U8 | INT32S},
    {ON_A5, PTO_I32, U8 | U16},
    {ON_A5, PTO_U8, U16},
    {ON_A5, PTO_I8, I16 | I32},
    {ON_A5, PTO_U32, U8 | INT16S},
};

static const struct pairs *find_pair(enum instruction_set set, pto_dtype from, pto_dtype to)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if ((pairs[i].sets >> set & 1) && pairs[i].from == from && (pairs[i].to >> to & 1))
            return &pairs[i];
    return NULL;
}

static uint64_t convert(long double value, pto_dtype from, pto_dtype to, pto_option mode,
                        bool saturate)
{
    if (from == PTO_F32 && to == PTO_F32)
        value = value_round(value, mode);
    return value_convert(value, to, mode, saturate && to != PTO_F32);
}

static void check_converted(pto_tile dst, pto_tile src, pto_option mode, bool saturate)
{
    bool in_pairs = FLOAT4S >> dst.dtype & 1;
    int cols = in_pairs ? dst.valid[1] / 2 * 2 : dst.valid[1];
    for (int row = 0; row < dst.valid[0]; row++) {
        for (int col = 0; col < cols; col++)
            assert_element(
                dst, row, col,
                convert(tile_value(src, row, col), src.dtype, dst.dtype, mode, saturate));
        for (int col = cols; in_pairs && col < dst.cols; col++)
            assert_element(dst, row, col, 0);
    }
}

/* A wide integer is often halfway between two f32s, or next to that. */
static uint64_t bits_near_ties(pto_dtype dtype)
{
    if (dtype_is_float(dtype) || dtype_bits(dtype) < 32 || random_between(0, 1))
        return awkward_bits(dtype);
    uint64_t tie = (uint64_t)(random_between(1 << 24, (1 << 25) - 1) | 1)
                   << random_between(0, dtype_bits(dtype) - 26);
    return ((random_between(0, 1) ? tie : -tie) + random_between(-1, 1)) &
           UINT64_MAX >> (64 - dtype_bits(dtype));
}

static void check_pair(enum instruction_set set, pto_dtype from, pto_dtype to, bool wraps)
{
    for (int code = PTO_OPTION_CAST_NONE; code <= PTO_OPTION_CAST_ODD; code++) {
        rig_reset(set);
        pto_option mode = {code};
        int rows = random_between(1, 3),
            cols = code == PTO_OPTION_CAST_RINT ? 291 : random_between(1, 90);
        pto_tile src = ragged_tile(from, rows, cols, bits_near_ties),
                 dst = ragged_tile(to, rows, cols, tame_bits);
        pto_tile tmp = PTO_TILE(PTO_VEC, PTO_I32, rows, 320);
        TCVT(dst, src, mode);
        check_converted(dst, src, mode, !wraps);
        TCVT(dst, src, mode, wraps ? PTO_SAT_ON : PTO_SAT_OFF, PTO_KEEP_CTRL);
        check_converted(dst, src, mode, wraps || set == SET_A2A3);
        TCVT(dst, src, tmp, mode, PTO_SAT_OFF);
        check_converted(dst, src, mode, false);
    }
}

TEST(tcvt_converts_the_pairs_of_each_set_and_refuses_the_rest)
{
    FOR_EACH_TYPE ("TCVT", each)
        for (pto_dtype from = 0; from <= PTO_I4; from++) {
            const struct pairs *pair = find_pair(each.set, from, each.dtype);
            if (pair) {
                check_pair(each.set, from, each.dtype, pair->wrapping >> each.dtype & 1);
                continue;
            }
            rig_expect_fault(FAULT_TYPE,
                             find_pair(!each.set, from, each.dtype) ? "has this pair" : "converts");
            TCVT(PTO_TILE(PTO_VEC, each.dtype, 1, 64), PTO_TILE(PTO_VEC, from, 1, 64));
        }
}

/* The rig accepts a small call, whose own function then runs on every code. */
static void check_every_code(enum instruction_set set, pto_dtype from, pto_dtype to,
                             pto_option mode, bool saturate)
{
    static uint16_t codes[1 << 16];
    static uint32_t results[1 << 16];
    rig_reset(set);
    pto_tile src = PTO_TILE(PTO_VEC, from, 1, 64);
    TCVT(PTO_TILE(PTO_VEC, to, 1, 64), src, PTO_TILE(PTO_VEC, PTO_I32, 1, 64), mode,
         saturate ? PTO_SAT_ON : PTO_SAT_OFF);
    struct op op = *rig_last_op();
    int count = 1 << dtype_bits(from);
    for (int code = 0; code < count; code++)
        array_put(codes, from, code, (uint64_t)code);
    op.view[0].data = (uint8_t *)results;
    op.view[1].data = (uint8_t *)codes;
    op.view[0].cols = op.view[1].cols = count;
    op.compute(&op);
    for (int code = 0; code < count; code++) {
        uint64_t expected = convert(value_decode((uint64_t)code, from), from, to, mode, saturate);
        if (array_get(results, to, code) != expected)
            fail_msg("%s 0x%x to %s, %s, saturation %d: 0x%lx, not 0x%lx", dtype_name(from), code,
                     dtype_name(to), option_name(mode.code), saturate, array_get(results, to, code),
                     expected);
    }
}

TEST(tcvt_converts_every_code_of_16_bits_or_fewer_in_every_mode)
{
    for (const struct pairs *pair = pairs; pair < pairs + G_N_ELEMENTS(pairs); pair++)
        for (pto_dtype to = 0; to <= PTO_I4 && dtype_bits(pair->from) <= 16; to++)
            for (int i = 0; (pair->to >> to & 1) && i < 12; i++)
                check_every_code(pair->sets & ON_A5 ? SET_A5 : SET_A2A3, pair->from, to,
                                 (pto_option){PTO_OPTION_CAST_RINT + i / 2}, i % 2);
}

TEST(tcvt_narrows_in_place_only_on_a5)
{
    for (int set = 0; set < SET_COUNT; set++) {
        rig_reset(set);
        pto_tile src = tile_fill(PTO_TILE(PTO_VEC, PTO_F32, 4, 48, .valid = {4, 43}), tame_bits);
        pto_tile dst = PTO_TILE(PTO_VEC, PTO_F16, 4, 48, .valid = {4, 43});
        uint64_t last = value_encode(tile_value(src, 3, 42), PTO_F16);
        dst.offset = src.offset;
        if (set == SET_A2A3)
            rig_expect_fault(FAULT_ALIAS, "dst and src");
        TCVT(dst, src);
        if (set == SET_A5)
            assert_element(dst, 3, 42, last);
        rig_expect_fault(FAULT_ALIAS, "dst and src");
        TCVT(src, dst);
    }
}

TEST(tcvt_needs_scratch_only_to_wrap_a_float_on_a2a3)
{
    rig_reset(SET_A2A3);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F16, 2, 128), dst = PTO_TILE(PTO_VEC, PTO_I8, 2, 128);
    pto_tile small = PTO_TILE(PTO_VEC, PTO_I32, 1, 56);
    TCVT(dst, src, PTO_TILE(PTO_VEC, PTO_I32, 1, 64), PTO_SAT_OFF);
    TCVT(dst, src, small, PTO_SAT_ON);
    rig_expect_fault(FAULT_SCRATCH, "needs 256");
    TCVT(dst, src, small, PTO_SAT_OFF);
    rig_expect_fault(FAULT_SHAPE, "at least 2x128");
    TCVT(dst, pto_valid(src, 2, 127));
}

static uint64_t narrow_relu(float value, pto_dtype dtype)
{
    return value_convert(value <= 0 ? 0 : value, dtype, PTO_CAST_RINT, true);
}

TEST(taddreluconv_and_tsubreluconv_saturate_what_is_not_negative)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        const char *mnemonic = sign > 0 ? "TADDRELUCONV" : "TSUBRELUCONV";
        FOR_EACH_TYPE (mnemonic, each) {
            pto_tile a = ragged_tile(each.dtype, 3, 301, awkward_bits),
                     b = ragged_tile(each.dtype, 3, 301, awkward_bits);
            pto_tile dst = ragged_tile(each.dtype == PTO_F32 ? PTO_F16 : PTO_I8, 3, 301, tame_bits);
            PTO_ISSUE(mnemonic, dst, a, b);
            for (int i = 0; i < 3 * 301; i++) {
                float sum = (float)tile_value(a, i % 3, i / 3) +
                            (float)(sign * tile_value(b, i % 3, i / 3));
                assert_element(dst, i % 3, i / 3, narrow_relu(sum, dst.dtype));
            }
            rig_expect_fault(FAULT_TYPE, "dst is");
            PTO_ISSUE(mnemonic, b, a, a);
        }
    }
}

TEST(tadddeqrelu_scales_a_sum_of_integers)
{
    FOR_EACH_TYPE ("TADDDEQRELU", each) {
        pto_tile a = ragged_tile(PTO_I32, 3, 301, awkward_bits),
                 b = ragged_tile(PTO_I32, 3, 301, awkward_bits);
        pto_tile dst = ragged_tile(PTO_F16, 3, 301, tame_bits);
        TADDDEQRELU(dst, a, b, 0.3, PTO_TILE(PTO_VEC, PTO_I32, 3, 304));
        for (int i = 0; i < 3 * 301; i++) {
            int32_t sum = (int32_t)(tile_get(a, i % 3, i / 3) + tile_get(b, i % 3, i / 3));
            assert_element(dst, i % 3, i / 3, narrow_relu((float)sum * 0.3F, PTO_F16));
        }
        if (each.set == SET_A2A3)
            rig_expect_fault(FAULT_SCRATCH, "3 rows of 1204 bytes");
        TADDDEQRELU(dst, a, b, 0.3, PTO_TILE(PTO_VEC, PTO_I32, 3, 296));
    }
}
