#include "isa/simd/convert.h"

#include "isa/simd/casts.h"

/* Pairs with no f32 among them pass through this many f32s at a time. */
enum { CHUNK = 256 };

/* ---- Between integers ---- */

static void convert_i64_to_i32(int32_t *to, const int64_t *from, int64_t count, bool saturate)
{
    for (int64_t i = 0; i < count; i += LANES) {
        vi32 a = *(const vi32 *)(from + i), b = *(const vi32 *)(from + i + LANES / 2);
        vi32 low = even_lanes(a, b), high = odd_lanes(a, b);
        *(vi32 *)(to + i) = saturate ? SELECT(high == low >> 31, low, high >> 31 ^ INT32_MAX) : low;
    }
}

ALWAYS_INLINE void clamp_integers(void *to, int to_bits, const void *from, int from_bits,
                                  bool has_sign, int64_t count, int32_t low, int32_t high)
{
    /* A u32 is compared with its top bit flipped. */
    int32_t flip = from_bits == 32 && !has_sign ? INT32_MIN : 0;
    for (int64_t i = 0; i < count; i += LANES) {
        vi32 x = load_lanes(from, i, from_bits, has_sign) ^ flip;
        x = smaller_lanes(larger_lanes(x, lanes_of(low ^ flip)), lanes_of(high ^ flip));
        store_lanes(to, i, to_bits, x ^ flip);
    }
}

#define INTEGER_WIDTHS(X) \
    X(8, 16) \
    X(8, 32) \
    X(16, 8) \
    X(16, 32) \
    X(32, 8) \
    X(32, 16) \
    X(32, 32)

static void convert_integers(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                             int64_t count, bool saturate)
{
    int to_bits = dtype_bits(to_type), from_bits = dtype_bits(from_type);
    int64_t low = least_integer(from_type, from_bits),
            high = greatest_integer(from_type, from_bits);
    if (saturate) {
        low = MAX(low, least_integer(to_type, to_bits));
        high = MIN(high, greatest_integer(to_type, to_bits));
    }
    switch (from_bits << 8 | to_bits) {
#define CLAMP_INTEGERS(FROM, TO) \
    case (FROM) << 8 | (TO): \
        clamp_integers(to, TO, from, FROM, is_signed(from_type), count, (int32_t)low, \
                       (int32_t)high); \
        break;
        INTEGER_WIDTHS(CLAMP_INTEGERS)
    default:
        clamp_integers(to, to_bits, from, from_bits, is_signed(from_type), count, (int32_t)low,
                       (int32_t)high);
    }
}

/* ---- Runs ---- */

static void convert_through_f32(uint8_t *to, pto_dtype to_type, const uint8_t *from,
                                pto_dtype from_type, int64_t count, struct cast cast)
{
    /* After rounding to odd, a second rounding is as good as the only one. */
    enum rounding first = dtype_is_float(from_type) ? ROUND_EVEN : ROUND_ODD;
    _Alignas(VECTOR_BYTES) float chunk[CHUNK];
    for (int64_t done = 0; done < count; done += CHUNK) {
        int64_t part = MIN(count - done, CHUNK);
        widen_to_f32(chunk, from + dtype_bytes(from_type, done), from_type, part, first);
        narrow_from_f32(to + dtype_bytes(to_type, done), to_type, chunk, part, cast);
    }
}

void convert_vectors(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                     int64_t count, struct cast cast)
{
    if (from_type == PTO_F32)
        narrow_from_f32(to, to_type, from, count, cast);
    else if (to_type == PTO_F32)
        widen_to_f32(to, from, from_type, count, cast.rounding);
    else if (dtype_is_float(to_type) || dtype_is_float(from_type))
        convert_through_f32(to, to_type, from, from_type, count, cast);
    else if (from_type == PTO_I64)
        convert_i64_to_i32(to, from, count, cast.saturate);
    else if (to_type == PTO_I64)
        for (int64_t i = 0; i < count; i++)
            ((int64_t *)to)[i] = ((const int32_t *)from)[i];
    else
        convert_integers(to, to_type, from, from_type, count, cast.saturate);
}

/* Takes the low nibble of a byte from the run's last element, if that stands alone in it. */
static void keep_high_nibble(uint8_t *byte, uint8_t last, uint8_t before)
{
    *byte = (last & 0x0f) | (before & 0xf0);
}

void convert_on_chip(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                     int64_t count, struct cast cast)
{
    if (count % LANES == 0) {
        convert_vectors(to, to_type, from, from_type, count, cast);
        return;
    }
    int64_t bits = count * dtype_bits(to_type);
    vu8 *end = (vu8 *)((uint8_t *)to + (bits >> 3));
    vu8 after[2] = {end[0], end[1]};
    convert_vectors(to, to_type, from, from_type, count, cast);
    uint8_t last = *(uint8_t *)end;
    end[0] = after[0];
    end[1] = after[1];
    if (bits % 8)
        keep_high_nibble((uint8_t *)end, last, after[0][0]);
}

static void convert_exactly(uint8_t *to, pto_dtype to_type, const uint8_t *from,
                            pto_dtype from_type, int64_t count, struct cast cast)
{
    int64_t rest = count % LANES, whole = count - rest;
    if (whole)
        convert_vectors(to, to_type, from, from_type, whole, cast);
    if (!rest)
        return;
    uint64_t source[LANES] = {0}, result[LANES];
    memcpy(source, from + dtype_bytes(from_type, whole), (size_t)dtype_bytes(from_type, rest));
    convert_vectors(result, to_type, source, from_type, rest, cast);
    int64_t bits = rest * dtype_bits(to_type);
    to += dtype_bytes(to_type, whole);
    memcpy(to, result, (size_t)bits / 8);
    if (bits % 8)
        keep_high_nibble(to + bits / 8, ((uint8_t *)result)[bits / 8], to[bits / 8]);
}

void convert_to_f32(float *to, const void *from, pto_dtype dtype, int64_t count)
{
    convert_exactly((uint8_t *)to, PTO_F32, from, dtype, count, (struct cast){0});
}

void convert_from_f32(void *to, pto_dtype dtype, const float *from, int64_t count, struct cast cast)
{
    convert_exactly(to, dtype, (const uint8_t *)from, PTO_F32, count, cast);
}
