/* Logic and shifts. Marks follow logic bit by bit, so that masks with undefined bits past their
 * last column can be combined. */
#include "isa/simd/lanewise.h"

/* ---- Logic ---- */

ALWAYS_INLINE vu8 and_bits(struct place at)
{
    return bits_of(at, 0) & bits_of(at, 1);
}

static void sweep_and_bits(const struct sweep *sweep)
{
    sweep_bytes(sweep, and_bits);
}

ALWAYS_INLINE vu8 or_bits(struct place at)
{
    return bits_of(at, 0) | bits_of(at, 1);
}

static void sweep_or_bits(const struct sweep *sweep)
{
    sweep_bytes(sweep, or_bits);
}

ALWAYS_INLINE vu8 xor_bits(struct place at)
{
    return bits_of(at, 0) ^ bits_of(at, 1);
}

static void sweep_xor_bits(const struct sweep *sweep)
{
    sweep_bytes(sweep, xor_bits);
}

ALWAYS_INLINE vu8 not_bits(struct place at)
{
    return ~bits_of(at, 0);
}

static void sweep_not_bits(const struct sweep *sweep)
{
    sweep_bytes(sweep, not_bits);
}

/* A defined 0 decides an and, and a defined 1 an or. */
ALWAYS_INLINE vu8 and_marks(struct place at)
{
    vu8 a = bits_of(at, 0), b = bits_of(at, 1);
    return (a | b) & (a | bits_of(at, 2)) & (b | bits_of(at, 3));
}

static void sweep_and_marks(const struct sweep *sweep)
{
    sweep_bytes(sweep, and_marks);
}

ALWAYS_INLINE vu8 or_marks(struct place at)
{
    vu8 a = bits_of(at, 0), b = bits_of(at, 1);
    return (a | b) & (a | ~bits_of(at, 2)) & (b | ~bits_of(at, 3));
}

static void sweep_or_marks(const struct sweep *sweep)
{
    sweep_bytes(sweep, or_marks);
}

static const struct lanewise conjunction = {sweep_and_bits, .flow = sweep_and_marks,
                                            .unit = UNIT_LOGIC, .spreads_scalar = true};
static const struct lanewise disjunction = {sweep_or_bits, .flow = sweep_or_marks,
                                            .unit = UNIT_LOGIC, .spreads_scalar = true};
static const struct lanewise complement = {sweep_not_bits, .flow = sweep_copy, .unit = UNIT_LOGIC};
/* a2a3 has no such unit: it works out (a | b) & ~(a & b). */
static const struct lanewise difference = {sweep_xor_bits,
                                           .flow = sweep_or_bits,
                                           .unit = UNIT_LOGIC,
                                           .steps = {{UNIT_LOGIC, TMP, FIRST | SECOND},
                                                     {UNIT_LOGIC, DST, FIRST | SECOND},
                                                     {UNIT_LOGIC, DST, DST},
                                                     {UNIT_LOGIC, DST, DST | TMP}},
                                           .spreads_scalar = true,
                                           .apart = FIRST | SECOND,
                                           .scratch_bytes = scratch_like_dst};

INSTRUCTION(TAND, .family = &tile_by_tile, .detail = &conjunction, .forms = "dst src0 src1",
            .types = {INTS | FLOATS, INTS | FLOATS},
            .meaning = "dst = src0 & src1, on the bits of any type.");
INSTRUCTION(TANDS, .family = &tile_by_scalar, .detail = &conjunction, .forms = "dst src s:value",
            .types = {INTS, INTS}, .meaning = "dst = src & s.",
            .constraints = "On a2a3 dst may not be src.");
INSTRUCTION(TOR, .family = &tile_by_tile, .detail = &disjunction, .forms = "dst src0 src1",
            .types = {INTS | FLOATS, INTS | FLOATS},
            .meaning = "dst = src0 | src1, on the bits of any type.");
INSTRUCTION(TORS, .family = &tile_by_scalar, .detail = &disjunction, .forms = "dst src s:value",
            .types = {INTS, INTS}, .meaning = "dst = src | s.",
            .constraints = "On a2a3 dst may not be src.");
INSTRUCTION(TXOR, .family = &tile_by_tile, .detail = &difference, .forms = "dst src0 src1 tmp",
            .types = {INTS, INTS}, .meaning = "dst = src0 ^ src1.",
            .constraints = "On a2a3 dst may not be a source, and tmp has dst's size.");
INSTRUCTION(TXORS, .family = &tile_by_scalar, .detail = &difference, .forms = "dst src s:value tmp",
            .types = {INTS, INTS}, .meaning = "dst = src ^ s.");
INSTRUCTION(TNOT, .family = &tile_by_tile, .detail = &complement, .forms = "dst src",
            .types = {INTS, INTS}, .meaning = "dst = ~src.");

/* ---- Shifts ---- */

enum direction { LEFT = 1, RIGHT = -1 };

/* Shifts in zeros. CPUs shift each lane by its own count only from 32 bits up (AVX-512: 16), so
 * narrower lanes take one step for each bit of the count. */
ALWAYS_INLINE vu8 shift_lanes(vu8 x, vu8 count, enum direction direction, pto_dtype type)
{
    int bits = 8 * lane_bytes(type);
    vu8 low = count & int_splat((uint64_t)bits - 1, type), kept = int_equal(count, low, type);
    if (bits == 64)
        return (vu8)(direction == LEFT ? (vu64)x << (vu64)low : (vu64)x >> (vu64)low);
    if (bits == 32)
        return (vu8)(direction == LEFT ? (vu32)x << (vu32)low : (vu32)x >> (vu32)low) & kept;
    if (bits == 16 && VECTOR_BYTES == 64)
        return (vu8)(direction == LEFT ? (vu16)x << (vu16)low : (vu16)x >> (vu16)low) & kept;
#pragma GCC unroll 4
    for (int step = 1; step < bits; step *= 2)
        x = SELECT(int_is_zero(count & int_splat((uint64_t)step, type), type), x,
                   int_shift(x, direction * step, type));
    return x & kept;
}

ALWAYS_INLINE vu8 shift_left(struct place at)
{
    return shift_lanes(bits_of(at, 0), bits_of(at, 1), LEFT, at.type);
}

static void sweep_shift_left(const struct sweep *sweep)
{
    sweep_by_width(sweep, shift_left);
}

ALWAYS_INLINE vu8 shift_right(struct place at)
{
    vu8 x = bits_of(at, 0), sign = int_is_negative(x, at.type);
    return shift_lanes(x ^ sign, bits_of(at, 1), RIGHT, at.type) ^ sign;
}

static void sweep_shift_right(const struct sweep *sweep)
{
    sweep_ints(sweep, INTS | INT64S, SIGN_MATTERS, shift_right);
}

#define ONE_BY_ONE .steps = {{UNIT_SCALAR_LOOP, DST, FIRST | SECOND}}

static const struct lanewise left_by_tile = {sweep_shift_left, .unit = UNIT_LOGIC, ONE_BY_ONE};
static const struct lanewise right_by_tile = {sweep_shift_right, .unit = UNIT_LOGIC, ONE_BY_ONE};
static const struct lanewise left_by_scalar = {sweep_shift_left, .unit = UNIT_LOGIC};
static const struct lanewise right_by_scalar = {sweep_shift_right, .unit = UNIT_LOGIC};

INSTRUCTION(TSHL, .family = &tile_by_tile, .detail = &left_by_tile, .forms = "dst src0 src1",
            .types = {INTS, INTS | INT64S}, .meaning = "dst = src0 << src1.",
            .constraints =
                "A count that is negative or at least the width shifts everything out, but 64-bit "
                "counts are taken mod 64; negative counts, and those above 31 on narrower types, "
                "are not established. On a2a3 the scalar unit shifts one element at a time.");
INSTRUCTION(TSHLS, .family = &tile_by_scalar, .detail = &left_by_scalar, .forms = "dst src s:value",
            .types = {INT16S | INT32S, INTS | INT64S}, .meaning = "dst = src << s.");
INSTRUCTION(TSHR, .family = &tile_by_tile, .detail = &right_by_tile, .forms = "dst src0 src1",
            .types = {INTS, INTS | INT64S},
            .meaning = "dst = src0 >> src1; a signed type shifts in its sign.",
            .constraints = "Counts and the scalar unit are as for TSHL.");
INSTRUCTION(TSHRS, .family = &tile_by_scalar, .detail = &right_by_scalar,
            .forms = "dst src s:value", .types = {INT16S | INT32S, INTS | INT64S},
            .meaning = "dst = src >> s; a signed type shifts in its sign.");
