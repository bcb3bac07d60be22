#include "isa/number.h"

#include <math.h>
#include <string.h>

int64_t number_integer(struct number number)
{
    if (number.kind != PTO_OPERAND_REAL)
        return number.integer;
    if (isnan(number.real))
        return 0;
    if (fabs(number.real) >= 0x1p63)
        return number.real > 0 ? INT64_MAX : INT64_MIN;
    return (int64_t)number.real;
}

static uint64_t low_bits(uint64_t bits, int count)
{
    return bits & (UINT64_MAX >> (64 - count));
}

uint64_t number_encode(struct number number, pto_dtype dtype)
{
    if (!dtype_is_float(dtype))
        return low_bits((uint64_t)number_integer(number), dtype_bits(dtype));

    double real = number_real(number);
    if (dtype == PTO_F64)
        return number_of_real(real).natural;
    if (dtype != PTO_F32)
        return narrow_float_encode(real, dtype);

    float single = isnan(real) ? NAN : (float)real;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

void element_store(void *data, pto_dtype dtype, int64_t index, uint64_t bits)
{
    uint8_t *bytes = data;
    if (dtype_bits(dtype) == 4) {
        int shift = (int)(index % 2 * 4);
        bytes[index / 2] = (uint8_t)((bytes[index / 2] & ~(0xf << shift)) | (bits & 0xf) << shift);
        return;
    }
    memcpy(bytes + dtype_bytes(dtype, index), &bits, (size_t)dtype_bytes(dtype, 1));
}
