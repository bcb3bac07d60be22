/* Quotients and remainders. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/quotient.h"

enum {
    NO_64 = F32 | F16 | INT16S | INT32S,
    DIVIDED = NO_64 | INT64S,
};

/* ---- Quotients ---- */

ALWAYS_INLINE vf32 divide_floats(struct place at)
{
    return floats_of(at, 0) / floats_of(at, 1);
}

ALWAYS_INLINE vu8 divide_ints(struct place at)
{
    return int_divide(bits_of(at, 0), bits_of(at, 1), at.type);
}

static void sweep_divide(const struct sweep *sweep)
{
    sweep_floats(sweep, FLOATS, divide_floats);
    sweep_ints(sweep, INTS | INT64S, SIGN_MATTERS, divide_ints);
}

static const struct lanewise division = {sweep_divide, .unit = UNIT_DIV, .spreads_scalar = true};

ALWAYS_INLINE vf32 multiply_by_reciprocal(struct place at)
{
    return floats_of(at, 0) * rounded_to(at.type, 1.0F / floats_of(at, 1));
}

static void sweep_by_reciprocal(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, multiply_by_reciprocal);
}

static const struct lanewise *choose_scalar_division(const struct op *op)
{
    static const struct lanewise one_by_one = {sweep_divide, .unit = UNIT_SCALAR_LOOP};
    static const struct lanewise in_place = {sweep_by_reciprocal, .unit = UNIT_MUL};
    if (!op->rules->multi_pass)
        return &division;
    if (!dtype_is_float(op->dtype))
        return &one_by_one;
    return op->form->index == 0 && op->view[0].address == op->view[1].address ? &in_place
                                                                              : &division;
}

static const struct lanewise scalar_division = {.variant = choose_scalar_division};

INSTRUCTION(TDIV, .family = &tile_by_tile, .detail = &division,
            .forms = "dst src0 src1 [precision]", .types = {F32 | F16, DIVIDED},
            .meaning = "dst = src0 / src1.",
            .constraints = "Integers round toward zero; x / 0 is 0, and the least value over -1 is "
                           "itself. That is established only for 64 bits.");
INSTRUCTION(TDIVS, .family = &tile_by_scalar, .detail = &scalar_division,
            .forms = "dst src s:value [precision] | dst s:value src [precision]",
            .types = {BASIC_TYPES, DIVIDED},
            .meaning = "dst = src / s, or s / src if the scalar comes first.",
            .constraints =
                "On a2a3 the scalar unit divides integers one by one. For floats in place, src "
                "/ s is there src times the rounded 1 / s, and s / src is an alias fault.");
INSTRUCTION(TROWEXPANDDIV, .family = &tile_by_column, .detail = &division,
            .forms = "dst src0 src1 [precision] | dst src0 src1 tmp [precision]",
            .types = {F32 | F16, FLOATS | INTS}, .meaning = "dst[i, j] = src0[i, j] / src1[i, 0].");
INSTRUCTION(TCOLEXPANDDIV, .family = &tile_by_row, .detail = &division,
            .forms = "dst src0 src1 [precision]", .types = {F32 | F16, FLOATS | INTS},
            .meaning = "dst[i, j] = src0[i, j] / src1[0, j].");

ALWAYS_INLINE vf32 invert_floats(struct place at)
{
    return 1.0F / floats_of(at, 0);
}

/* Only 1 and -1 have a reciprocal other than 0. */
ALWAYS_INLINE vu8 invert_ints(struct place at)
{
    vu8 x = bits_of(at, 0), size = int_negate_where(int_is_negative(x, at.type), x, at.type);
    return x & int_equal(size, int_splat(1, at.type), at.type);
}

static void sweep_invert(const struct sweep *sweep)
{
    sweep_floats(sweep, DIVIDED, invert_floats);
    sweep_ints(sweep, DIVIDED, SIGN_MATTERS, invert_ints);
}

static const struct lanewise *choose_inversion(const struct op *op)
{
    static const struct lanewise vector = {sweep_invert, .unit = UNIT_DIV, .spreads_scalar = true};
    static const struct lanewise one_by_one = {sweep_invert, .unit = UNIT_SCALAR_LOOP,
                                               .apart = FIRST};
    return op->rules->multi_pass && !dtype_is_float(op->dtype) ? &one_by_one : &vector;
}

static const struct lanewise inversion = {.variant = choose_inversion};

INSTRUCTION(TRECIP, .family = &tile_by_tile, .detail = &inversion, .forms = "dst src [precision]",
            .types = {BASIC_TYPES, DIVIDED}, .meaning = "dst = 1 / src, as TDIVS gives it.",
            .constraints = "On a2a3 dst may not be src.");

/* ---- Remainders with the dividend's sign ---- */

/* An f16 remainder is cut to its 10 fraction bits, not rounded. It is a multiple of the least
 * subnormal already. */
ALWAYS_INLINE vf32 cut_to(pto_dtype type, vf32 x)
{
    return type == PTO_F16 ? (vf32)((vu32)x & 0xffffe000) : x;
}

ALWAYS_INLINE vf32 fmod_floats(struct place at)
{
    vf32 a = floats_of(at, 0), b = floats_of(at, 1);
    return cut_to(at.type, a - toward_zero(a / b) * b);
}

ALWAYS_INLINE vu8 fmod_ints(struct place at)
{
    vu8 a = bits_of(at, 0), b = bits_of(at, 1);
    vu8 taken = int_multiply(int_divide(a, b, at.type), b, at.type);
    return int_subtract(a, taken, at.type) & ~int_is_zero(b, at.type);
}

static void sweep_fmod(const struct sweep *sweep)
{
    sweep_floats(sweep, NO_64, fmod_floats);
    sweep_ints(sweep, NO_64, SIGN_MATTERS, fmod_ints);
}

ALWAYS_INLINE vf32 fmod_exactly(struct place at)
{
    return exact_remainder(floats_of(at, 0), floats_of(at, 1));
}

static void sweep_exact_fmod(const struct sweep *sweep)
{
    sweep_floats(sweep, F32, fmod_exactly);
}

static bool is_exact(const struct op *op)
{
    return op->rules->set == SET_A5 && op->dtype == PTO_F32 &&
           op_has(op, GROUP_PRECISION, PTO_OPTION_PRECISION_HIGH);
}

#define FMOD_STEPS \
    {UNIT_DIV, DST, FIRST | SECOND}, {UNIT_CONVERT, DST, DST}, {UNIT_MUL, DST, DST | SECOND}, \
    { \
        UNIT_ADD, DST, FIRST | DST \
    }

static const struct lanewise *choose_fmod(const struct op *op)
{
    static const struct lanewise exact = {sweep_exact_fmod, .in_registers = {FMOD_STEPS}};
    static const struct lanewise plain = {
        sweep_fmod,     .steps = {FMOD_STEPS},  .in_registers = {FMOD_STEPS},
        .by_row = true, .spreads_scalar = true, .apart = FIRST | SECOND};
    return is_exact(op) ? &exact : &plain;
}

static const struct lanewise truncated_remainder = {.variant = choose_fmod};

INSTRUCTION(TFMOD, .family = &tile_by_tile, .detail = &truncated_remainder,
            .forms = "dst src0 src1 [precision]", .types = {F32, NO_64},
            .meaning = "dst = src0 - trunc(src0 / src1) * src1, which has src0's sign.",
            .constraints = "Each step rounds to f32, so this is C's exact fmod only for f32 on a5 "
                           "with PTO_PRECISION_HIGH. An f16 result is then rounded toward zero. An "
                           "integer divisor of 0 gives 0. On a2a3 dst may not be a source.");
INSTRUCTION(TFMODS, .family = &tile_by_scalar, .detail = &truncated_remainder,
            .forms = "dst src s:value [precision]", .types = {F32, NO_64},
            .meaning = "dst = src - trunc(src / s) * s.");

/* ---- Remainders with the divisor's sign ---- */

ALWAYS_INLINE vf32 to_sign_of_divisor(vf32 rest, vf32 divisor, pto_dtype type)
{
    return SELECT(rounded_to(type, rest * divisor) < 0, rest + divisor, rest);
}

ALWAYS_INLINE vf32 rem_floats(struct place at)
{
    vf32 a = floats_of(at, 0), b = floats_of(at, 1);
    return to_sign_of_divisor(cut_to(at.type, a - toward_minus_infinity(a / b) * b), b, at.type);
}

ALWAYS_INLINE vu8 rem_ints(struct place at)
{
    vu8 rest = fmod_ints(at), b = bits_of(at, 1);
    if (at.type == PTO_I64)
        return rest;
    vu8 wrong_sign = int_is_negative(rest ^ b, at.type) & ~int_is_zero(rest, at.type);
    return int_add(rest, b & wrong_sign, at.type);
}

static void sweep_rem(const struct sweep *sweep)
{
    sweep_floats(sweep, DIVIDED, rem_floats);
    sweep_ints(sweep, DIVIDED, SIGN_MATTERS, rem_ints);
}

ALWAYS_INLINE vf32 rem_exactly(struct place at)
{
    vf32 b = floats_of(at, 1), rest = exact_remainder(floats_of(at, 0), b);
    vf32 moved = SELECT((vi32)((vu32)rest ^ (vu32)b) < 0, rest + b, rest);
    return SELECT(rest == 0, (vf32)sign_bit(b), moved);
}

static void sweep_exact_rem(const struct sweep *sweep)
{
    sweep_floats(sweep, F32, rem_exactly);
}

/* Toward zero and clamped; NaN gives 0. */
ALWAYS_INLINE vu32 to_i32(vf32 x)
{
    vi32 fits = magnitude(x) < 0x1p31F;
    vi32 limit = ((x > 0) & INT32_MAX) | ((x < 0) & INT32_MIN);
    return (vu32)SELECT(fits, __builtin_convertvector((vf32)((vi32)x & fits), vi32), limit);
}

ALWAYS_INLINE vu8 rem_through_f32(struct place at)
{
    vf32 a = TO_FLOATS((vi32)bits_of(at, 0)), b = TO_FLOATS((vi32)bits_of(at, 1));
    vu32 rest = to_i32(a) - to_i32(toward_minus_infinity(a / b)) * to_i32(b);
    return (vu8)(to_i32(to_sign_of_divisor(TO_FLOATS((vi32)rest), b, PTO_F32)) & (vu32)(b != 0));
}

static void sweep_rem_through_f32(const struct sweep *sweep)
{
    sweep_ints(sweep, I32, SIGN_MATTERS, rem_through_f32);
}

ALWAYS_INLINE vu8 to_f32_and_back(struct place at)
{
    return (vu8)to_i32(TO_FLOATS((vi32)bits_of(at, 0)));
}

static void sweep_to_f32_and_back(const struct sweep *sweep)
{
    sweep_ints(sweep, I32, SIGN_MATTERS, to_f32_and_back);
}

/* One row of quotients. With two tiles it is as long as dst's capacity, and a mask follows it. */
static int64_t rem_scratch_bytes(const struct op *op)
{
    const struct plan *plan = plan_of(op);
    int64_t cols = op->view[0].pitch / (int64_t)sizeof(float);
    return dtype_bytes(PTO_F32,
                       plan->source[1].is_number ? plan->cols : cols + (cols + 63) / 64 * 2);
}

#define REM_STEPS(conversions) \
    {UNIT_DIV, TMP, FIRST | SECOND}, {UNIT_CONVERT, TMP, TMP, conversions}, \
        {UNIT_MUL, DST, TMP | SECOND, 2}, {UNIT_ADD, DST, FIRST | DST, 2}, \
        {UNIT_COMPARE, TMP, TMP}, \
    { \
        UNIT_SELECT, DST, TMP | DST \
    }
#define REM_RULES .by_row = true, .apart = FIRST | SECOND, .scratch_bytes = rem_scratch_bytes

static const struct lanewise *choose_rem(const struct op *op)
{
    static const struct lanewise exact = {sweep_exact_rem, .in_registers = {REM_STEPS(1)}};
    static const struct lanewise floats = {sweep_rem, .steps = {REM_STEPS(1)},
                                           .in_registers = {REM_STEPS(1)}, REM_RULES};
    static const struct lanewise ints = {sweep_rem, .unit = UNIT_DIV};
    static const struct lanewise through_f32 = {sweep_rem_through_f32, .steps = {REM_STEPS(8)},
                                                REM_RULES, .damage = sweep_to_f32_and_back};
    if (dtype_is_float(op->dtype))
        return is_exact(op) ? &exact : &floats;
    return op->rules->multi_pass && op->dtype == PTO_I32 ? &through_f32 : &ints;
}

static const struct lanewise floored_remainder = {.variant = choose_rem};

INSTRUCTION(
    TREM, .family = &tile_by_tile, .detail = &floored_remainder,
    .forms = "dst src0 src1 tmp [precision]", .types = {F32 | I32, DIVIDED},
    .meaning = "dst = src0 - floor(src0 / src1) * src1, which has src1's sign.",
    .constraints =
        "Rounding and a divisor of 0 are as for TFMOD. An i64 result has src0's sign instead. a2a3 "
        "takes i32 through f32, in the sources themselves, so beyond 2^24 the result is wrong and "
        "the sources are left rounded. There dst may not be a source, and tmp holds C + 2 * ceil(C "
        "/ 64) elements, where C is dst's capacity in columns.");
INSTRUCTION(TREMS, .family = &tile_by_scalar, .detail = &floored_remainder,
            .forms = "dst src s:value tmp [precision]", .types = {F32 | I32, DIVIDED},
            .meaning = "dst = src - floor(src / s) * s.",
            .constraints = "On a2a3 tmp holds one valid row.");
