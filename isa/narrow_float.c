#include "isa/narrow_float.h"

#include "memory/dtype.h"

#include <math.h>

/* Codes are without the sign. Those above `largest` are infinity, if there is one, then NaNs. */
struct format {
    int fraction_bits, bias;
    uint32_t largest, nan;
    bool has_infinity;
};

static const struct format formats[PTO_DTYPE_COUNT] = {
    [PTO_F16] = {10, 15, 0x7bff, 0x7e00, true}, [PTO_BF16] = {7, 127, 0x7f7f, 0x7fc0, true},
    [PTO_F8E4M3] = {3, 7, 0x7e, 0x7f, false},   [PTO_F8E5M2] = {2, 15, 0x7b, 0x7e, true},
    [PTO_F4E2M1] = {1, 1, 7, 0, false},         [PTO_F4E1M2] = {2, 1, 7, 0, false},
};

double narrow_float_decode(uint32_t bits, pto_dtype dtype)
{
    const struct format *format = &formats[dtype];
    uint32_t sign = 1U << (dtype_bits(dtype) - 1), code = bits & (sign - 1);
    uint32_t one = 1U << format->fraction_bits;
    int exponent = (int)(code / one);
    double size = ldexp(exponent ? one + code % one : code,
                        (exponent ? exponent : 1) - format->bias - format->fraction_bits);
    if (code > format->largest)
        size = format->has_infinity && code == format->largest + 1 ? INFINITY : NAN;
    return bits & sign ? -size : size;
}

uint32_t narrow_float_encode(double value, pto_dtype dtype)
{
    const struct format *format = &formats[dtype];
    if (isnan(value))
        return format->nan;
    double size = fmin(fabs(value), 0x1p200);
    int least = 1 - format->bias, exponent = size < ldexp(1, least) ? least : ilogb(size);
    double code = ldexp(exponent - least, format->fraction_bits) +
                  rint(ldexp(size, format->fraction_bits - exponent));
    uint32_t sign = signbit(value) ? 1U << (dtype_bits(dtype) - 1) : 0;
    return sign | (uint32_t)fmin(code, format->largest + format->has_infinity);
}
