/* From f32 to any type. */
#include "isa/simd/casts.h"

#include <math.h>

ALWAYS_INLINE vf32 clamp_floats(vf32 x, float low, float high)
{
    return clamp(x, SPLAT(vf32, low), SPLAT(vf32, high));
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

void narrow_from_f32(void *to, pto_dtype dtype, const float *from, int64_t count, struct cast cast)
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
