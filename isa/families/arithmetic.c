/* Addition, subtraction, multiplication, maximum and minimum. */
#include "isa/simd/lanewise.h"
#include "isa/simd/real.h"

enum { NO_64 = FLOATS | INTS };

ALWAYS_INLINE vf32 add_floats(struct place at)
{
    return floats_of(at, 0) + floats_of(at, 1);
}

ALWAYS_INLINE vu8 add_ints(struct place at)
{
    return int_add(bits_of(at, 0), bits_of(at, 1), at.type);
}

static void sweep_add(const struct sweep *sweep)
{
    sweep_floats(sweep, ALL_NUMBERS, add_floats);
    sweep_ints(sweep, ALL_NUMBERS, EITHER_SIGN, add_ints);
}

static const struct lanewise addition = {sweep_add, .unit = UNIT_ADD};

INSTRUCTION(TADD, .family = &tile_by_tile, .detail = &addition, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = src0 + src1.");
INSTRUCTION(TADDS, .family = &tile_by_scalar, .detail = &addition, .forms = "dst src s:value",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = src + s.");
INSTRUCTION(TROWEXPANDADD, .family = &tile_by_column, .detail = &addition,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = src0[i, j] + src1[i, 0].");
INSTRUCTION(TCOLEXPANDADD, .family = &tile_by_row, .detail = &addition, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, NO_64}, .meaning = "dst[i, j] = src0[i, j] + src1[0, j].");
INSTRUCTION(TPARTADD, .family = &tile_by_part, .detail = &addition, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS},
            .meaning = "dst = src0 + src1 where both are valid, and elsewhere the one that is.");

ALWAYS_INLINE vf32 subtract_floats(struct place at)
{
    return floats_of(at, 0) - floats_of(at, 1);
}

ALWAYS_INLINE vu8 subtract_ints(struct place at)
{
    return int_subtract(bits_of(at, 0), bits_of(at, 1), at.type);
}

static void sweep_subtract(const struct sweep *sweep)
{
    sweep_floats(sweep, ALL_NUMBERS, subtract_floats);
    sweep_ints(sweep, ALL_NUMBERS, EITHER_SIGN, subtract_ints);
}

static const struct lanewise subtraction = {sweep_subtract, .unit = UNIT_ADD};

INSTRUCTION(TSUB, .family = &tile_by_tile, .detail = &subtraction, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = src0 - src1.");
INSTRUCTION(TSUBS, .family = &tile_by_scalar, .detail = &subtraction, .forms = "dst src s:value",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = src - s.");
INSTRUCTION(TROWEXPANDSUB, .family = &tile_by_column, .detail = &subtraction,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = src0[i, j] - src1[i, 0].");
INSTRUCTION(TCOLEXPANDSUB, .family = &tile_by_row, .detail = &subtraction, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, NO_64}, .meaning = "dst[i, j] = src0[i, j] - src1[0, j].");

ALWAYS_INLINE vf32 multiply_floats(struct place at)
{
    return floats_of(at, 0) * floats_of(at, 1);
}

ALWAYS_INLINE vu8 multiply_ints(struct place at)
{
    return int_multiply(bits_of(at, 0), bits_of(at, 1), at.type);
}

static void sweep_multiply(const struct sweep *sweep)
{
    sweep_floats(sweep, ALL_NUMBERS, multiply_floats);
    sweep_ints(sweep, ALL_NUMBERS, EITHER_SIGN, multiply_ints);
}

static const struct lanewise multiplication = {sweep_multiply, .unit = UNIT_MUL};

INSTRUCTION(TMUL, .family = &tile_by_tile, .detail = &multiplication, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS & ~INT8S}, .meaning = "dst = src0 * src1.");
INSTRUCTION(TMULS, .family = &tile_by_scalar, .detail = &multiplication, .forms = "dst src s:value",
            .types = {BASIC_TYPES, ALL_NUMBERS & ~INT8S}, .meaning = "dst = src * s.");
INSTRUCTION(TROWEXPANDMUL, .family = &tile_by_column, .detail = &multiplication,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = src0[i, j] * src1[i, 0].");
INSTRUCTION(TCOLEXPANDMUL, .family = &tile_by_row, .detail = &multiplication,
            .forms = "dst src0 src1", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = src0[i, j] * src1[0, j].");
INSTRUCTION(TPARTMUL, .family = &tile_by_part, .detail = &multiplication, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, NO_64},
            .meaning = "dst = src0 * src1 where both are valid, and elsewhere the one that is.");

ALWAYS_INLINE vf32 larger_floats(struct place at)
{
    return maximum(floats_of(at, 0), floats_of(at, 1));
}

ALWAYS_INLINE vu8 larger_ints(struct place at)
{
    vu8 a = bits_of(at, 0), b = bits_of(at, 1);
    return SELECT(int_less(a, b, at.type), b, a);
}

static void sweep_larger(const struct sweep *sweep)
{
    sweep_floats(sweep, ALL_NUMBERS, larger_floats);
    sweep_ints(sweep, ALL_NUMBERS, SIGN_MATTERS, larger_ints);
}

static const struct lanewise larger = {sweep_larger, .unit = UNIT_ADD};

INSTRUCTION(TMAX, .family = &tile_by_tile, .detail = &larger, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = max(src0, src1).",
            .constraints = "A NaN gives NaN, and -0 is less than +0, as in IEEE 754; what the "
                           "chips do is not established.");
INSTRUCTION(TMAXS, .family = &tile_by_scalar, .detail = &larger, .forms = "dst src s:value",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = max(src, s).");
INSTRUCTION(TROWEXPANDMAX, .family = &tile_by_column, .detail = &larger,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = max(src0[i, j], src1[i, 0]).");
INSTRUCTION(TCOLEXPANDMAX, .family = &tile_by_row, .detail = &larger, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, NO_64}, .meaning = "dst[i, j] = max(src0[i, j], src1[0, j]).");
INSTRUCTION(
    TPARTMAX, .family = &tile_by_part, .detail = &larger, .forms = "dst src0 src1",
    .types = {BASIC_TYPES, ALL_NUMBERS},
    .meaning = "dst = max(src0, src1) where both are valid, and elsewhere the one that is.");

ALWAYS_INLINE vf32 smaller_floats(struct place at)
{
    return minimum(floats_of(at, 0), floats_of(at, 1));
}

ALWAYS_INLINE vu8 smaller_ints(struct place at)
{
    vu8 a = bits_of(at, 0), b = bits_of(at, 1);
    return SELECT(int_less(a, b, at.type), a, b);
}

static void sweep_smaller(const struct sweep *sweep)
{
    sweep_floats(sweep, ALL_NUMBERS, smaller_floats);
    sweep_ints(sweep, ALL_NUMBERS, SIGN_MATTERS, smaller_ints);
}

static const struct lanewise smaller = {sweep_smaller, .unit = UNIT_ADD};

INSTRUCTION(TMIN, .family = &tile_by_tile, .detail = &smaller, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = min(src0, src1).",
            .constraints = "NaNs and zeros are as for TMAX.");
INSTRUCTION(TMINS, .family = &tile_by_scalar, .detail = &smaller, .forms = "dst src s:value",
            .types = {BASIC_TYPES, ALL_NUMBERS}, .meaning = "dst = min(src, s).");
INSTRUCTION(TROWEXPANDMIN, .family = &tile_by_column, .detail = &smaller,
            .forms = "dst src0 src1 | dst src0 src1 tmp", .types = {BASIC_TYPES, NO_64},
            .meaning = "dst[i, j] = min(src0[i, j], src1[i, 0]).");
INSTRUCTION(TCOLEXPANDMIN, .family = &tile_by_row, .detail = &smaller, .forms = "dst src0 src1",
            .types = {BASIC_TYPES, NO_64}, .meaning = "dst[i, j] = min(src0[i, j], src1[0, j]).");
INSTRUCTION(
    TPARTMIN, .family = &tile_by_part, .detail = &smaller, .forms = "dst src0 src1",
    .types = {BASIC_TYPES, ALL_NUMBERS},
    .meaning = "dst = min(src0, src1) where both are valid, and elsewhere the one that is.");
