/* Instructions that turn on an element's sign. */
#include "isa/simd/lanewise.h"
#include "isa/simd/predicate.h"

ALWAYS_INLINE vf32 abs_floats(struct place at)
{
    return magnitude(floats_of(at, 0));
}

ALWAYS_INLINE vu8 abs_ints(struct place at)
{
    vu8 x = bits_of(at, 0);
    return int_negate_where(int_is_negative(x, at.type), x, at.type);
}

static void sweep_abs(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, abs_floats);
    sweep_ints(sweep, I8 | I16 | I32, SIGN_MATTERS, abs_ints);
}

static const struct lanewise absolute = {sweep_abs, .unit = UNIT_LOGIC};

INSTRUCTION(TABS, .family = &tile_by_tile, .detail = &absolute, .forms = "dst src",
            .types = {F32 | F16, BASIC_TYPES | I8}, .meaning = "dst = |src|.",
            .constraints = "The least integer stays as it is.");

ALWAYS_INLINE vf32 negate_floats(struct place at)
{
    return -floats_of(at, 0);
}

ALWAYS_INLINE vu8 negate_ints(struct place at)
{
    return int_subtract((vu8){0}, bits_of(at, 0), at.type);
}

static void sweep_negate(const struct sweep *sweep)
{
    sweep_floats(sweep, FLOATS, negate_floats);
    sweep_ints(sweep, INT16S | INT32S | INT64S, EITHER_SIGN, negate_ints);
}

static const struct lanewise negation = {sweep_negate, .unit = UNIT_MUL};

INSTRUCTION(TNEG, .family = &tile_by_tile, .detail = &negation, .forms = "dst src",
            .types = {BASIC_TYPES, FLOATS | INT16S | INT32S | INT64S},
            .meaning = "dst = src * -1.");

ALWAYS_INLINE vf32 relu_floats(struct place at)
{
    return rectified(floats_of(at, 0));
}

ALWAYS_INLINE vu8 relu_ints(struct place at)
{
    vu8 x = bits_of(at, 0);
    return x & ~int_is_negative(x, at.type);
}

static void sweep_relu(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, relu_floats);
    sweep_ints(sweep, I32, SIGN_MATTERS, relu_ints);
}

static const struct lanewise rectifier = {sweep_relu, .unit = UNIT_LOGIC};

INSTRUCTION(TRELU, .family = &tile_by_tile, .detail = &rectifier, .forms = "dst src",
            .types = {F32 | F16 | I32, F32 | F16 | I32}, .meaning = "dst = max(src, 0).",
            .constraints = "A NaN gives NaN, and -0 gives +0.");

ALWAYS_INLINE vf32 subtract_relu(struct place at)
{
    return rectified(floats_of(at, 0) - floats_of(at, 1));
}

static void sweep_subtract_relu(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, subtract_relu);
}

static const struct lanewise rectified_difference = {sweep_subtract_relu, .unit = UNIT_ADD};

INSTRUCTION(TSUBRELU, .family = &tile_by_tile, .detail = &rectified_difference,
            .forms = "dst src0 src1", .types = {F32 | F16, F32 | F16},
            .meaning = "dst = max(src0 - src1, 0).");

ALWAYS_INLINE vf32 leak(struct place at)
{
    vf32 x = floats_of(at, 0);
    return SELECT(x > 0, x, x * floats_of(at, 1));
}

static void sweep_leak(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, leak);
}

/* The slope counts only where it is applied. */
ALWAYS_INLINE vu8 leak_marks(struct place at)
{
    vu8 positive = lanes_less((vu8){0}, bits_of(at, 2), at.type);
    return ~int_is_zero(bits_of(at, 0) | (bits_of(at, 1) & ~positive), at.type);
}

static void sweep_leak_marks(const struct sweep *sweep)
{
    sweep_float_bits(sweep, leak_marks);
}

/* A mask row for each row, and one more for the selection's own scratch. */
static int64_t mask_scratch_bytes(const struct op *op)
{
    return scratch_rows(op, plan_of(op)->rows + 1, (plan_of(op)->cols + 7) / 8);
}

static const struct lanewise leak_by_scalar = {sweep_leak, .unit = UNIT_MUL};
static const struct lanewise leak_by_tile = {sweep_leak,
                                             .flow = sweep_leak_marks,
                                             .unit = UNIT_MUL,
                                             .steps = {{UNIT_MUL, DST, FIRST | SECOND},
                                                       {UNIT_COMPARE, TMP, FIRST},
                                                       {UNIT_SELECT, DST, FIRST | DST}},
                                             .apart = FIRST | SECOND,
                                             .scratch_bytes = mask_scratch_bytes};

INSTRUCTION(TLRELU, .family = &tile_by_scalar, .detail = &leak_by_scalar,
            .forms = "dst src s:value", .types = {F32 | F16, F32 | F16},
            .meaning = "dst = src > 0 ? src : src * s.");
INSTRUCTION(TPRELU, .family = &tile_by_tile, .detail = &leak_by_tile, .forms = "dst src slope tmp",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = src > 0 ? src : src * slope.",
            .constraints =
                "On a2a3 dst may not be a source, and tmp holds a mask of one more row than dst.");
