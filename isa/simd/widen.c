/* From any type to f32. */
#include "isa/simd/casts.h"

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

void widen_to_f32(float *to, const void *from, pto_dtype dtype, int64_t count,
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
