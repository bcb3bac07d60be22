/* Exponentials, logarithms, roots and powers. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/power.h"

#include <math.h>

/* ---- Exponentials and logarithms ---- */

/* Looking an f16 up is faster than computing it. A table is filled when first prepared for. */
struct f16_table {
    gsize filled;
    uint16_t result[1 << 16];
};

static struct f16_table exp_table, log_table;

static void fill_table(struct f16_table *table, vf32 (*function)(vf32))
{
    if (!g_once_init_enter(&table->filled))
        return;
    for (int bits = 0; bits < 1 << 16; bits++)
        table->result[bits] = (uint16_t)bits;
    for (half_vu16 *x = (half_vu16 *)table->result; x < (half_vu16 *)&table->result[1 << 16]; x++)
        *x = f32_to_f16(canonical_nans(function(f16_to_f32(*x))));
    g_once_init_leave(&table->filled, 1);
}

ALWAYS_INLINE vu8 look_up(const struct f16_table *table, vu16 x)
{
    vu16 result = {0};
#pragma GCC unroll 32
    for (int lane = 0; lane < 2 * LANES; lane++)
        result[lane] = table->result[x[lane]];
    return (vu8)result;
}

ALWAYS_INLINE vu8 exp_bits(struct place at)
{
    if (at.type == PTO_F16)
        return look_up(&exp_table, (vu16)bits_of(at, 0));
    return (vu8)canonical_nans(exponential(floats_of(at, 0)));
}

static void sweep_exp(const struct sweep *sweep)
{
    sweep_float_bits(sweep, exp_bits);
}

ALWAYS_INLINE vf32 difference(struct place at)
{
    return floats_of(at, 0) - floats_of(at, 1);
}

ALWAYS_INLINE vu8 exp_of_difference(struct place at)
{
    if (at.type == PTO_F32)
        return (vu8)canonical_nans(exponential(difference(at)));
    return look_up(&exp_table, join_halves(f32_to_f16(difference(at)),
                                           f32_to_f16(difference(second_half(at)))));
}

static void sweep_exp_of_difference(const struct sweep *sweep)
{
    sweep_float_bits(sweep, exp_of_difference);
}

static const struct lanewise *with_exp_table(const struct op *op)
{
    if (op->dtype == PTO_F16)
        fill_table(&exp_table, exponential);
    return op->detail;
}

#define SUBTRACT_THEN_EXP \
    { \
        {UNIT_ADD, DST, FIRST | SECOND}, \
        { \
            UNIT_EXP, DST, DST \
        } \
    }

static const struct lanewise exponentiation = {sweep_exp, with_exp_table, .unit = UNIT_EXP};
static const struct lanewise exp_difference = {sweep_exp_of_difference, with_exp_table,
                                               .steps = SUBTRACT_THEN_EXP,
                                               .in_registers = SUBTRACT_THEN_EXP};

INSTRUCTION(TEXP, .family = &tile_by_tile, .detail = &exponentiation,
            .forms = "dst src [precision]", .types = {F32 | F16, F32 | F16},
            .meaning = "dst = e^src.",
            .constraints = "Within 1 ulp; the chips' own last bits are not established.");
INSTRUCTION(TROWEXPANDEXPDIF, .family = &tile_by_column, .detail = &exp_difference,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {F32 | F16, F32 | F16},
            .meaning = "dst[i, j] = e^(src0[i, j] - src1[i, 0]).",
            .constraints = "The difference is rounded to the type first.");
INSTRUCTION(TCOLEXPANDEXPDIF, .family = &tile_by_row, .detail = &exp_difference,
            .forms = "dst src0 src1", .types = {F32 | F16, F32 | F16},
            .meaning = "dst[i, j] = e^(src0[i, j] - src1[0, j]).",
            .constraints = "The difference is rounded to the type first.");

ALWAYS_INLINE vu8 log_bits(struct place at)
{
    if (at.type == PTO_F16)
        return look_up(&log_table, (vu16)bits_of(at, 0));
    return (vu8)canonical_nans(logarithm(floats_of(at, 0)));
}

static void sweep_log(const struct sweep *sweep)
{
    sweep_float_bits(sweep, log_bits);
}

static const struct lanewise *with_log_table(const struct op *op)
{
    if (op->dtype == PTO_F16)
        fill_table(&log_table, logarithm);
    return op->detail;
}

static const struct lanewise natural_log = {sweep_log, with_log_table, .unit = UNIT_LOG};

INSTRUCTION(TLOG, .family = &tile_by_tile, .detail = &natural_log, .forms = "dst src [precision]",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = ln(src).",
            .constraints = "Within 1 ulp; the chips' own last bits are not established.");

/* ---- Roots ---- */

ALWAYS_INLINE vf32 root(struct place at)
{
    return square_root(floats_of(at, 0));
}

static void sweep_root(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, root);
}

ALWAYS_INLINE vf32 inverse_root(struct place at)
{
    return 1.0F / rounded_to(at.type, root(at));
}

static void sweep_inverse_root(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, inverse_root);
}

static int64_t one_block(const struct op *op)
{
    (void)op;
    return BLOCK_BYTES;
}

#define ROOT_THEN_DIVIDE \
    { \
        {UNIT_SQRT, DST, FIRST}, \
        { \
            UNIT_DIV, DST, DST \
        } \
    }

static const struct lanewise *choose_inverse_root(const struct op *op)
{
    static const struct lanewise native = {sweep_inverse_root, .unit = UNIT_RSQRT};
    static const struct lanewise divided = {sweep_inverse_root, .steps = ROOT_THEN_DIVIDE,
                                            .in_registers = ROOT_THEN_DIVIDE,
                                            .scratch_bytes = one_block};
    return op->rules->multi_pass && form_find(op->form, "tmp") < 0 ? &native : &divided;
}

static const struct lanewise rooting = {sweep_root, .unit = UNIT_SQRT};
static const struct lanewise inverse_rooting = {.variant = choose_inverse_root};

INSTRUCTION(TSQRT, .family = &tile_by_tile, .detail = &rooting, .forms = "dst src [precision]",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = sqrt(src).");
INSTRUCTION(
    TRSQRT, .family = &tile_by_tile, .detail = &inverse_rooting,
    .forms = "dst src [precision] | dst src tmp [precision]", .types = {F32 | F16, F32 | F16},
    .meaning = "dst = 1 / sqrt(src).",
    .constraints =
        "The root is rounded to the type first. Without tmp, which is 32 bytes, a2a3 makes a "
        "faster and rougher estimate, whose bits are not established; the value here is the same.");

/* ---- Powers ---- */

ALWAYS_INLINE vf32 power_floats(struct place at)
{
    return power(floats_of(at, 0), floats_of(at, 1));
}

/* For a negative exponent only its last bit matters: no base but 1 and -1 survives. */
ALWAYS_INLINE vu8 power_ints(struct place at)
{
    pto_dtype type = at.type;
    vu8 base = bits_of(at, 0), exponent = bits_of(at, 1), one = int_splat(1, type);
    vu8 inverts = int_is_negative(exponent, type);
    vu8 is_unit = int_equal(base, one, type) | int_is_zero(~base, type);
    vu8 result = one & (is_unit | ~inverts);
    for (exponent &= one | ~inverts; any_bit(exponent); exponent = int_shift(exponent, -1, type)) {
        result = int_multiply(result, SELECT(int_is_zero(exponent & one, type), one, base), type);
        base = int_multiply(base, base, type);
    }
    return result;
}

static void sweep_power(const struct sweep *sweep)
{
    sweep_floats(sweep, FLOATS, power_floats);
    sweep_ints(sweep, INTS, SIGN_MATTERS, power_ints);
}

/* a2a3 mends only some of the special cases of e^(y * ln x), so it differs from C's pow. */
ALWAYS_INLINE vf32 power_with_fewer_rules(struct place at)
{
    vf32 x = floats_of(at, 0), y = floats_of(at, 1), infinity = SPLAT(vf32, INFINITY);
    vi32 is_finite = magnitude(y) < infinity, is_infinite = magnitude(y) == infinity;
    vi32 is_whole = is_finite & (toward_zero(y) == y);
    vi32 is_nan = ((x == 1) & ~is_finite) | ((x < 0) & ~is_whole & ~((x == -1) & is_infinite));
    vf32 of_zero = (vf32)((vi32)infinity & ~(y > 0));
    return SELECT((x == 0) & (y != 0), of_zero, (vf32)((vi32)power(x, y) | is_nan));
}

static void sweep_power_with_fewer_rules(const struct sweep *sweep)
{
    sweep_floats(sweep, F32, power_with_fewer_rules);
}

static const struct lanewise *choose_power(const struct op *op)
{
    /* It works out the power of |x| in tmp and of x in dst, and then picks one by one. */
    static const struct lanewise mended = {sweep_power_with_fewer_rules,
                                           .steps = {{UNIT_LOGIC, TMP, FIRST},
                                                     {UNIT_LOG, DST, FIRST, 2},
                                                     {UNIT_MUL, DST, DST | SECOND, 2},
                                                     {UNIT_EXP, DST, DST, 2},
                                                     {UNIT_SCALAR_LOOP, DST, FIRST | SECOND | TMP}},
                                           .apart = FIRST | SECOND,
                                           .scratch_bytes = scratch_like_dst};
    static const struct lanewise floats = {sweep_power, .in_registers = {{UNIT_LOG, DST, FIRST},
                                                                         {UNIT_MUL, DST, SECOND},
                                                                         {UNIT_EXP, DST},
                                                                         {UNIT_SELECT, DST}}};
    static const struct lanewise ints = {sweep_power,
                                         .steps = {{UNIT_SCALAR_LOOP, DST, FIRST | SECOND}},
                                         .in_registers = {{UNIT_MUL, DST, FIRST | SECOND, 8}}};
    if (!dtype_is_float(op->dtype))
        return &ints;
    return op->rules->multi_pass && op->dtype == PTO_F32 ? &mended : &floats;
}

static const struct lanewise raising = {.variant = choose_power};

static bool prepare_power(struct op *op, struct fault *fault)
{
    if (op->dtype == PTO_BF16 && !op_has(op, GROUP_PRECISION, PTO_OPTION_PRECISION_HIGH))
        return fault_set(fault, FAULT_TYPE, "dst is bf16, which needs PTO_PRECISION_HIGH");
    lanewise_plan(op);
    return lanewise_prepare(op, fault);
}

static const struct family powers = {
    .name = "Powers",
    .prepare = prepare_power,
    .constraints =
        "Operands are as for TADD and TADDS. Integers wrap; x^0 is 1, and a negative power of "
        "anything but 1 and -1 is 0. Floats are within 1 ulp, and bf16 needs PTO_PRECISION_HIGH. "
        "On a5 the special cases are those of C's pow. a2a3 drops the sign of a zero base, and "
        "gives NaN for 1 to a power that is not finite and for a negative base to one that is not "
        "whole, but for (-1)^inf. There the scalar unit visits each element; for floats dst may "
        "not be a source, and tmp has dst's size."};

INSTRUCTION(TPOW, .family = &powers, .detail = &raising, .forms = "dst base exp tmp [precision]",
            .types = {F32 | INTS, FLOATS | INTS}, .meaning = "dst = base^exp.");
INSTRUCTION(TPOWS, .family = &powers, .detail = &raising,
            .forms = "dst base s:value tmp [precision]", .types = {F32 | INTS, FLOATS | INTS},
            .meaning = "dst = base^s.");
