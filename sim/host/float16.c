#include "isa/narrow_float.h"

#include <acl/acl_base.h>
#include <math.h>

enum { SIGN = 0x8000, LARGEST = 0x7bff, EXPONENT_STEP = 0x0400 };

aclFloat16 aclFloatToFloat16(float value)
{
    uint32_t size = narrow_float_encode(fabsf(value), PTO_F16) & ~SIGN;
    return (aclFloat16)((signbit(value) ? SIGN : 0) | (size > LARGEST ? LARGEST : size));
}

float aclFloat16ToFloat(aclFloat16 value)
{
    if ((value & ~SIGN) > LARGEST)
        return 2 * aclFloat16ToFloat(value - EXPONENT_STEP);
    return (float)narrow_float_decode(value, PTO_F16);
}
