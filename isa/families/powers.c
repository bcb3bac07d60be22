/* Powers of integers and of floats. */
#include "isa/simd/lanewise.h"
#include "isa/simd/power.h"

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

/* Floats are raised a few chunks at a time: into a buffer of f32, and from there into dst. */
enum { PIECE_FLOATS = POWER_VECTORS * LANES };

/* The sweep's third source is that buffer. */
ALWAYS_INLINE vf32 raised(struct place at)
{
    int64_t bytes = at.chunk * CHUNK_BYTES + at.offset;
    return *(const vf32 *)(at.sweep->source[2].data + bytes * (4 / lane_bytes(at.type)));
}

ALWAYS_INLINE void raise_piece(const struct sweep *piece, pto_dtype type, floats_maker *finish)
{
    vf32 x[POWER_VECTORS], y[POWER_VECTORS], result[POWER_VECTORS];
    int each = LANES * lane_bytes(type), count = 0;
    for (int at = 0; at < piece->row_bytes || at % VECTOR_BYTES; at += each, count++) {
        struct place place = {piece, 0, at / CHUNK_BYTES, at % CHUNK_BYTES, type};
        x[count] = floats_of(place, 0);
        y[count] = floats_of(place, 1);
    }
    power(result, x, y, count);
    struct sweep finishing = *piece;
    finishing.source[2].data = (const uint8_t *)result;
    sweep_as(&finishing, type, finish, NULL);
}

ALWAYS_INLINE void raise_floats(const struct sweep *sweep, pto_dtype type, floats_maker *finish)
{
    int64_t piece_bytes = PIECE_FLOATS * lane_bytes(type);
    for (int64_t row = 0; row < sweep->rows; row++)
        for (int64_t at = 0; at < sweep->row_bytes; at += piece_bytes) {
            struct place place = {sweep, row, at / CHUNK_BYTES};
            struct sweep piece = {sweep->data + row * sweep->pitch + at, .rows = 1,
                                  .row_bytes = MIN(piece_bytes, sweep->row_bytes - at)};
            for (int i = 0; i < 2; i++)
                piece.source[i] = (struct stream){source_chunk(place, i), 0, sweep->source[i].step};
            raise_piece(&piece, type, finish);
        }
}

static void sweep_power(const struct sweep *sweep)
{
    if (sweep->dtype == PTO_F32)
        raise_floats(sweep, PTO_F32, raised);
    else if (sweep->dtype == PTO_F16)
        raise_floats(sweep, PTO_F16, raised);
    else if (sweep->dtype == PTO_BF16)
        raise_floats(sweep, PTO_BF16, raised);
    else
        sweep_ints(sweep, INTS, SIGN_MATTERS, power_ints);
}

/* a2a3 mends only some of the special cases of e^(y * ln x), so it differs from C's pow. */
ALWAYS_INLINE vf32 raised_with_fewer_rules(struct place at)
{
    vf32 x = floats_of(at, 0), y = floats_of(at, 1), infinity = SPLAT(vf32, INFINITY);
    vi32 is_finite = magnitude(y) < infinity, is_infinite = magnitude(y) == infinity;
    vi32 is_whole = is_finite & (toward_zero(y) == y);
    vi32 is_nan = ((x == 1) & ~is_finite) | ((x < 0) & ~is_whole & ~((x == -1) & is_infinite));
    vf32 of_zero = (vf32)((vi32)infinity & ~(y > 0));
    return SELECT((x == 0) & (y != 0), of_zero, (vf32)((vi32)raised(at) | is_nan));
}

static void sweep_power_with_fewer_rules(const struct sweep *sweep)
{
    raise_floats(sweep, PTO_F32, raised_with_fewer_rules);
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
