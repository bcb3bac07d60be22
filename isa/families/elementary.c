/* Exponentials, logarithms and roots. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/power.h"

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
