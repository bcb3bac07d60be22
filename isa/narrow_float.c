#include "isa/narrow_float.h"

#include "isa/simd/convert.h"

#include <math.h>
#include <string.h>

double narrow_float_decode(uint32_t bits, pto_dtype dtype)
{
    float value = 0;
    AT_LEVEL(convert_to_f32)(&value, &bits, dtype, 1);
    return value;
}

/* After rounding to odd, a second rounding is as good as the only one. */
static float round_to_odd(double value)
{
    float near = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &near, sizeof bits);
    if (near != value && !isnan(value))
        bits = (bits - (fabsf(near) > fabs(value))) | 1;
    memcpy(&near, &bits, sizeof near);
    return near;
}

uint32_t narrow_float_encode(double value, pto_dtype dtype)
{
    uint32_t bits = 0;
    AT_LEVEL(convert_from_f32)(&bits, dtype, &(float){round_to_odd(value)}, 1, (struct cast){0});
    return bits;
}
