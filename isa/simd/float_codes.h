/* The codes of the floating-point formats of 16 bits or fewer, one in each 32-bit lane. */
#ifndef ISA_SIMD_FLOAT_CODES_H
#define ISA_SIMD_FLOAT_CODES_H

#include "isa/simd/keys.h"
#include "isa/simd/rounding.h"

enum { F32_FRACTION_BITS = 23, F32_BIAS = 127, F32_INFINITY = 0x7f800000, F32_NAN = 0x7fc00000 };

/* Codes are without the sign. Those above `largest` are infinity, if there is one, then NaNs. */
struct format {
    int bits, fraction_bits, bias;
    int32_t largest, nan;
    bool has_infinity;
};

static const struct format formats[PTO_DTYPE_COUNT] = {
    [PTO_F16] = {16, 10, 15, 0x7bff, 0x7e00, true}, [PTO_F8E4M3] = {8, 3, 7, 0x7e, 0x7f, false},
    [PTO_F8E5M2] = {8, 2, 15, 0x7b, 0x7e, true},    [PTO_F4E2M1] = {4, 1, 1, 7, 0, false},
    [PTO_F4E1M2] = {4, 2, 1, 7, 0, false},
};

/* The bits of the f32 2^exponent. */
#define POWER_OF_TWO(exponent) (((exponent) + F32_BIAS) << F32_FRACTION_BITS)

ALWAYS_INLINE vi32 lanes_of(int32_t value)
{
    return SPLAT(vi32, value);
}

ALWAYS_INLINE vf32 decode_format(vi32 codes, struct format format)
{
    vi32 code = codes & ((1 << (format.bits - 1)) - 1);
    vi32 normal = (code << (F32_FRACTION_BITS - format.fraction_bits)) + POWER_OF_TWO(-format.bias);
    vf32 tiny = __builtin_convertvector(code, vf32) *
                (vf32)lanes_of(POWER_OF_TWO(1 - format.bias - format.fraction_bits));
    vi32 size = SELECT(code < 1 << format.fraction_bits, (vi32)tiny, normal);
    size = SELECT(code > format.largest, lanes_of(F32_INFINITY), size);
    vi32 sign = (vi32)((vu32)codes << (32 - format.bits)) & INT32_MIN;
    return (vf32)SELECT(code > format.largest + format.has_infinity, lanes_of(F32_NAN),
                        size | sign);
}

/* How many steps of 2^(exponent - fraction_bits) a size makes; `power` is 2^exponent. */
ALWAYS_INLINE vi32 count_steps(vi32 size, vi32 power, vi32 fraction_bits, vi32 negative,
                               enum rounding rounding)
{
    vi32 scale = POWER_OF_TWO(fraction_bits) - power + POWER_OF_TWO(0);
    return round_sizes((vf32)size * (vf32)scale, negative, rounding) & 0xffff;
}

ALWAYS_INLINE vi32 encode_format(vf32 x, struct format format, struct cast cast)
{
    int32_t least = POWER_OF_TWO(1 - format.bias), shift = F32_FRACTION_BITS - format.fraction_bits;
    int32_t beyond = ((format.largest + 1) << shift) + POWER_OF_TWO(-format.bias);
    vi32 whole_size = (vi32)x & INT32_MAX, negative = (vi32)x >> 31;
    vi32 size = smaller_lanes(whole_size, lanes_of(beyond - 1));
    vi32 power = larger_lanes(size & F32_INFINITY, lanes_of(least));
    vi32 code = ((power - least) >> shift) +
                count_steps(size, power, lanes_of(format.fraction_bits), negative, cast.rounding);
    code = smaller_lanes(code - (whole_size == F32_INFINITY),
                         lanes_of(format.largest + (format.has_infinity && !cast.saturate)));
    return SELECT(x != x, lanes_of(format.nan), code | (negative & 1 << (format.bits - 1)));
}

ALWAYS_INLINE vi32 encode_bf16(vf32 x, struct cast cast)
{
    vu32 size = (vu32)x & INT32_MAX, negative = (vu32)((vi32)x >> 31);
    vi32 code =
        (vi32)((size + ROUNDING_BIAS(cast.rounding, 0xffff, size >> 16 & 1, negative)) >> 16);
    code = smaller_lanes(code, lanes_of(0x7f80 - cast.saturate));
    return SELECT(x != x, lanes_of(0x7fc0), code | ((vi32)negative & 0x8000));
}

/* f8e8m0 is an exponent alone. Its least value is a subnormal f32. */
ALWAYS_INLINE vf32 decode_f8e8m0(vi32 code)
{
    vi32 power = larger_lanes(code << F32_FRACTION_BITS, lanes_of(1 << 22));
    return (vf32)SELECT(code == 0xff, lanes_of(F32_NAN), power);
}

ALWAYS_INLINE vi32 encode_f8e8m0(vf32 x, struct cast cast)
{
    vi32 size = larger_lanes((vi32)x & INT32_MAX, lanes_of(1 << 22));
    vu32 scaled = (vu32)(size - larger_lanes((1 << 23) - size, lanes_of(0)));
    scaled += ROUNDING_BIAS(cast.rounding, 0x7fffff, SPLAT(vu32, 1), (vu32)((vi32)x >> 31));
    return SELECT(x != x, lanes_of(0xff), smaller_lanes((vi32)(scaled >> 23), lanes_of(0xfe)));
}

/* hif8 tapers. After the sign, a prefix says how wide the exponent is; the exponent has a sign and
 * a size whose leading one is left out; the fraction takes the rest:
 *     0000 mmm  2^(m - 23)     0001 fff  e = 0          001 s fff  |e| = 1
 *     01 s e fff  2 to 3       10 s ee ff  4 to 7       11 s eee f  8 to 15 */
enum { HIF8_LARGEST = 0x6e, HIF8_INFINITY = 0x6f, HIF8_NAN = 0x80, HIF8_LEAST_EXPONENT = -22 };

ALWAYS_INLINE vf32 decode_hif8(vi32 codes)
{
    vi32 code = codes & 0x7f, low = code & 15;
    /* The exponent's size, in eighths, plus the fraction. */
    vi32 eighths = SELECT(code < 0x40, 16 + low, SELECT(code < 0x60, 32 + low * 2, 64 + low * 4));
    eighths = SELECT(code < 0x20, (code >> 1 & 8) | (code & 7), eighths);
    vi32 small = SELECT(code < 0x20, code >= 0x18, (code & 16) != 0);
    eighths -= small & (eighths & ~7) * 2;
    vi32 size =
        SELECT(code < 8, POWER_OF_TWO(code - 23) & (code > 0), (eighths + F32_BIAS * 8) << 20);
    size = SELECT(code == HIF8_INFINITY, lanes_of(F32_INFINITY), size);
    return (vf32)SELECT(codes == HIF8_NAN, lanes_of(F32_NAN), size | ((codes > 0x7f) & INT32_MIN));
}

ALWAYS_INLINE vi32 size_of_lanes(vi32 x)
{
    return larger_lanes(x, -x);
}

/* The code of a size that hif8 has. */
ALWAYS_INLINE vi32 hif8_code(vi32 size)
{
    vi32 exponent = (size >> F32_FRACTION_BITS) - F32_BIAS, far = size_of_lanes(exponent);
    vi32 eighths = far * 8 + (size >> 20 & 7), small = exponent < 0;
    vi32 code = SELECT(far < 4, eighths + 0x10,
                       SELECT(far < 8, (eighths >> 1) + 0x30, (eighths >> 2) + 0x50));
    code = SELECT(far < 2, eighths + 8 + (small & 8), code + (small & 16));
    return SELECT(far > 15, larger_lanes(exponent + 23, lanes_of(0)), code);
}

ALWAYS_INLINE vi32 encode_hif8(vf32 x, struct cast cast)
{
    const int32_t beyond = POWER_OF_TWO(15) | 1 << 22;
    vi32 whole_size = (vi32)x & INT32_MAX, negative = (vi32)x >> 31;
    vi32 size = smaller_lanes(whole_size, lanes_of(beyond - 1));
    vi32 power = larger_lanes(size & F32_INFINITY, lanes_of(POWER_OF_TWO(HIF8_LEAST_EXPONENT)));
    vi32 far = size_of_lanes((power >> F32_FRACTION_BITS) - F32_BIAS);
    vi32 fraction_bits = 3 + (far > 3) + (far > 7) + (far > 15);
    /* The format has no ties to even. */
    vi32 steps = count_steps(size, power, fraction_bits, negative,
                             cast.rounding == ROUND_EVEN ? ROUND_AWAY : cast.rounding);
    vf32 step = (vf32)(power - (fraction_bits << F32_FRACTION_BITS));
    vi32 code = hif8_code((vi32)(__builtin_convertvector(steps, vf32) * step));
    code = SELECT((code == HIF8_INFINITY) | (whole_size == F32_INFINITY),
                  lanes_of(cast.saturate ? HIF8_LARGEST : HIF8_INFINITY), code);
    return SELECT(x != x, lanes_of(HIF8_NAN), code | (negative & (code != 0) & 0x80));
}

#endif
