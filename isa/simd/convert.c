#include "isa/simd/convert.h"

#include "isa/simd/float_codes.h"
#include "isa/simd/packing.h"

#include <math.h>

/* Pairs with no f32 among them pass through this many f32s at a time. */
enum { CHUNK = 256 };

/* The types whose elements fit a lane: X(type, bits). */
#define INTEGER_TYPES(X) X(I4, 4) X(I8, 8) X(U8, 8) X(I16, 16) X(U16, 16) X(I32, 32) X(U32, 32)
#define NARROW_FLOAT_TYPES(X) \
    X(F16, 16) \
    X(BF16, 16) X(F8E4M3, 8) X(F8E5M2, 8) X(F8E8M0, 8) X(HIF8, 8) X(F4E2M1, 4) X(F4E1M2, 4)

ALWAYS_INLINE bool is_signed(pto_dtype dtype)
{
    return dtype == PTO_I4 || dtype == PTO_I8 || dtype == PTO_I16 || dtype == PTO_I32;
}

ALWAYS_INLINE int64_t greatest_integer(pto_dtype dtype, int bits)
{
    return (INT64_C(1) << (bits - is_signed(dtype))) - 1;
}

ALWAYS_INLINE int32_t least_integer(pto_dtype dtype, int bits)
{
    return is_signed(dtype) ? (int32_t)~greatest_integer(dtype, bits) : 0;
}

/* ---- To f32 ---- */

ALWAYS_INLINE vf32 decode(const void *from, int64_t index, pto_dtype dtype, int bits)
{
    vi32 lanes = load_lanes(from, index, bits, is_signed(dtype));
    switch (dtype) {
    case PTO_F16:
        return canonical_nans(f16_to_f32(*(const half_vu16 *)((const uint16_t *)from + index)));
    case PTO_BF16:
        return canonical_nans((vf32)((vu32)lanes << 16));
    case PTO_F8E8M0:
        return decode_f8e8m0(lanes);
    case PTO_HIF8:
        return decode_hif8(lanes);
    case PTO_U32:
        return __builtin_convertvector((vu32)lanes, vf32);
    default:
        return formats[dtype].bits ? decode_format(lanes, formats[dtype])
                                   : __builtin_convertvector(lanes, vf32);
    }
}

/* An integer's size is cut to what a double holds, with the lost bits kept as one, and then to
 * what an f32 holds. */
ALWAYS_INLINE float round_integer(uint64_t size, bool negative, enum rounding rounding)
{
    union {
        double real;
        uint64_t bits;
    } wide = {size >> 53 ? (double)(int64_t)(size >> 11 | (size % 2048 != 0)) * 2048
                         : (double)(int64_t)size};
    const uint64_t dropped = (1 << 29) - 1;
    wide.bits += ROUNDING_BIAS(rounding, dropped, wide.bits >> 29 & 1, -(uint64_t)negative);
    wide.bits = (wide.bits & ~dropped) | (uint64_t)negative << 63;
    return (float)wide.real;
}

static void widen_64_bits(float *to, const uint64_t *from, bool has_sign, int64_t count,
                          enum rounding rounding)
{
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, from + i, sizeof bits);
        bool negative = has_sign && bits >> 63;
        to[i] = has_sign && rounding == ROUND_EVEN
                    ? (float)(int64_t)bits
                    : round_integer(negative ? -bits : bits, negative, rounding);
    }
}

/* The nearest f32 is moved one step where the mode wants its neighbour. */
ALWAYS_INLINE vf32 round_i32(vi32 x, enum rounding rounding)
{
    vf32 high = __builtin_convertvector(x & ~0xff, vf32),
         low = __builtin_convertvector(x & 0xff, vf32);
    vf32 near = high + low;
    vi32 negative = x >> 31;
    vf32 short_by = (vf32)((vi32)(low - (near - high)) ^ (negative & INT32_MIN));
    vi32 lower = (vi32)near + (short_by < 0), inexact = short_by != 0;
    switch (rounding) {
    case ROUND_AWAY:
        return (vf32)((vi32)near -
                      (short_by * 2 == (vf32)((vi32)((vf32)((vi32)near + 1) - near) & INT32_MAX)));
    case ROUND_FLOOR:
        return (vf32)(lower - (inexact & negative));
    case ROUND_CEIL:
        return (vf32)(lower - (inexact & ~negative));
    case ROUND_ODD:
        return (vf32)(lower | (inexact & 1));
    default:
        return (vf32)lower;
    }
}

static void widen(float *to, const void *from, pto_dtype dtype, int64_t count,
                  enum rounding rounding)
{
    if (dtype == PTO_I32 && rounding != ROUND_EVEN) {
        for (int64_t i = 0; i < count; i += LANES)
            *(vf32 *)(to + i) = round_i32(load_lanes(from, i, 32, true), rounding);
        return;
    }
    switch (dtype) {
#define WIDEN(type, bits) \
    case PTO_##type: \
        for (int64_t i = 0; i < count; i += LANES) \
            *(vf32 *)(to + i) = decode(from, i, PTO_##type, bits); \
        break;
        INTEGER_TYPES(WIDEN)
        NARROW_FLOAT_TYPES(WIDEN)
    default:
        widen_64_bits(to, from, dtype == PTO_I64, count, rounding);
    }
}

/* ---- From f32 ---- */

ALWAYS_INLINE vf32 clamp_floats(vf32 x, float low, float high)
{
#ifdef __x86_64__
    return X86(min_ps)(X86(set1_ps)(high), X86(max_ps)(X86(set1_ps)(low), x));
#else
    return SELECT(x < low, SPLAT(vf32, low), SELECT(x > high, SPLAT(vf32, high), x));
#endif
}

ALWAYS_INLINE vf32 nans_to_zero(vf32 x)
{
    return (vf32)((vi32)x & (x == x));
}

/* The low 32 bits of whole numbers. NaN and -infinity give 0, and +infinity all ones. */
ALWAYS_INLINE vi32 wrap_whole(vf32 x)
{
    if (!any_bit((vu8) ~(magnitude(x) < 0x1p31F)))
        return __builtin_convertvector(x, vi32);
    vf32 rest = x - round_to_whole(x * 0x1p-32F, ROUND_EVEN) * 0x1p32F;
    rest = SELECT(rest == 0x1p31F, -rest, nans_to_zero(rest));
    return __builtin_convertvector(rest, vi32) | (x == INFINITY);
}

ALWAYS_INLINE vi32 encode_integer(vf32 x, pto_dtype dtype, int bits, struct cast cast)
{
    vf32 whole = round_to_whole(x, cast.rounding);
    if (!cast.saturate)
        return wrap_whole(whole);
    if (dtype == PTO_U32)
        return wrap_whole(clamp_floats(whole, 0, 0x1p32F)) | (whole >= 0x1p32F);
    float greatest = bits < 32 ? (float)greatest_integer(dtype, bits) : 0x1.fffffep30F;
    vf32 clamped = clamp_floats(nans_to_zero(whole), (float)least_integer(dtype, bits), greatest);
    vi32 result = __builtin_convertvector(clamped, vi32);
    return bits < 32 ? result : result | ((whole > greatest) & INT32_MAX);
}

ALWAYS_INLINE vi32 encode(vf32 x, pto_dtype dtype, int bits, struct cast cast)
{
    switch (dtype) {
    case PTO_BF16:
        return encode_bf16(x, cast);
    case PTO_F8E8M0:
        return encode_f8e8m0(x, cast);
    case PTO_HIF8:
        return encode_hif8(x, cast);
    default:
        return formats[dtype].bits ? encode_format(x, formats[dtype], cast)
                                   : encode_integer(x, dtype, bits, cast);
    }
}

static uint64_t whole_to_64_bits(float whole, bool has_sign, bool saturate)
{
    if (fabsf(whole) < 0x1p63F)
        return saturate && !has_sign && whole < 0 ? 0 : (uint64_t)(int64_t)whole;
    if (isnan(whole))
        return 0;
    if (saturate && has_sign)
        return whole > 0 ? INT64_MAX : (uint64_t)INT64_MIN;
    if (isinf(whole) || (saturate && (whole < 0 || whole >= 0x1p64F)))
        return whole > 0 ? UINT64_MAX : 0;
    uint64_t size = (uint64_t)fmodf(fabsf(whole), 0x1p64F);
    return whole < 0 ? -size : size;
}

static void narrow_64_bits(uint64_t *to, const float *from, bool has_sign, int64_t count,
                           struct cast cast)
{
    typedef VECTOR_OF(int64_t, 2 * VECTOR_BYTES) double_vi64;
    for (int64_t i = 0; i < count; i += LANES) {
        vf32 whole = round_to_whole(*(const vf32 *)(from + i), cast.rounding);
        if (!any_bit((vu8) ~((whole < 0x1p31F) & (whole >= (has_sign ? -0x1p31F : 0))))) {
            *(double_vi64 *)(to + i) =
                __builtin_convertvector(__builtin_convertvector(whole, vi32), double_vi64);
            continue;
        }
        for (int lane = 0; lane < LANES; lane++)
            memcpy(to + i + lane,
                   &(uint64_t){whole_to_64_bits(whole[lane], has_sign, cast.saturate)}, 8);
    }
}

/* The usual case is done two vectors at a time, and looked at again only if it left the range. */
ALWAYS_INLINE vu16 nearest_halves(vf32 low, vf32 high, pto_dtype dtype, bool saturate)
{
    vu16 bits = dtype == PTO_F16 ? join_halves(f32_to_f16(low), f32_to_f16(high))
                                 : f32_pair_to_bf16(low, high);
    vi16 size = (vi16)bits & INT16_MAX, infinity = SPLAT(vi16, (int16_t)infinity_bits(dtype));
    if (__builtin_expect(!any_bit((vu8)(size > infinity - 1)), true))
        return bits;
    bits = saturate ? bits + (vu16)(size == infinity) : bits;
    return SELECT(size > infinity, SPLAT(vu16, (uint16_t)canonical_nan_bits(dtype)), bits);
}

ALWAYS_INLINE void narrow_to_nearest_halves(uint16_t *to, pto_dtype dtype, const float *from,
                                            int64_t count, bool saturate)
{
    const vf32 *vectors = (const vf32 *)from;
    for (; count > LANES; count -= 2 * LANES, to += 2 * LANES, vectors += 2)
        *(vu16 *)to = nearest_halves(vectors[0], vectors[1], dtype, saturate);
    if (count > 0) {
        vu16 last = nearest_halves(vectors[0], vectors[0], dtype, saturate);
        memcpy(to, &last, sizeof(half_vu16));
    }
}

ALWAYS_INLINE void narrow_in_mode(void *to, pto_dtype dtype, const float *from, int64_t count,
                                  struct cast cast)
{
    switch (dtype) {
#define NARROW(type, bits) \
    case PTO_##type: \
        for (int64_t i = 0; i < count; i += LANES) \
            store_lanes(to, i, bits, encode(*(const vf32 *)(from + i), PTO_##type, bits, cast)); \
        break;
        INTEGER_TYPES(NARROW)
        NARROW_FLOAT_TYPES(NARROW)
    default:
        for (int64_t i = 0; i < count; i += LANES) {
            vf32 x = *(const vf32 *)(from + i);
            *(vf32 *)((float *)to + i) =
                canonical_nans(cast.to_whole ? round_to_whole(x, cast.rounding) : x);
        }
    }
}

static void narrow(void *to, pto_dtype dtype, const float *from, int64_t count, struct cast cast)
{
    if (dtype == PTO_F16 && cast.rounding == ROUND_EVEN)
        narrow_to_nearest_halves(to, PTO_F16, from, count, cast.saturate);
    else if (dtype == PTO_BF16 && cast.rounding == ROUND_EVEN)
        narrow_to_nearest_halves(to, PTO_BF16, from, count, cast.saturate);
    else if (dtype_bits(dtype) == 64)
        narrow_64_bits(to, from, dtype == PTO_I64, count, cast);
    else if (cast.rounding == ROUND_EVEN)
        narrow_in_mode(to, dtype, from, count,
                       (struct cast){ROUND_EVEN, cast.saturate, cast.to_whole});
    else
        narrow_in_mode(to, dtype, from, count, cast);
}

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

#define INTEGER_WIDTHS(X) X(8, 16) X(8, 32) X(16, 8) X(16, 32) X(32, 8) X(32, 16) X(32, 32)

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
        widen(chunk, from + dtype_bytes(from_type, done), from_type, part, first);
        narrow(to + dtype_bytes(to_type, done), to_type, chunk, part, cast);
    }
}

void convert_vectors(void *to, pto_dtype to_type, const void *from, pto_dtype from_type,
                     int64_t count, struct cast cast)
{
    if (from_type == PTO_F32)
        narrow(to, to_type, from, count, cast);
    else if (to_type == PTO_F32)
        widen(to, from, from_type, count, cast.rounding);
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
