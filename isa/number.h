/* Single numbers, and single elements of any type. Arrays are converted in isa/simd/. */
#ifndef ISA_NUMBER_H
#define ISA_NUMBER_H

#include "isa/narrow_float.h"
#include "memory/dtype.h"

#include <ptosim/issue.h>
#include <string.h>

/* A number as the kernel passed it. */
struct number {
    pto_operand_kind kind;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        pto_merge_counts *counts;
    };
};

static inline struct number number_of_real(double real)
{
    return (struct number){.kind = PTO_OPERAND_REAL, .real = real};
}

static inline struct number number_of_integer(int64_t integer)
{
    return (struct number){.kind = PTO_OPERAND_SIGNED, .integer = integer};
}

static inline double number_real(struct number number)
{
    if (number.kind == PTO_OPERAND_REAL)
        return number.real;
    return number.kind == PTO_OPERAND_UNSIGNED ? (double)number.natural : (double)number.integer;
}

/* A real is truncated and clamped; NaN gives 0. */
int64_t number_integer(struct number number);

/* The bits of the element nearest to a number, ties to even. Integers wrap. */
uint64_t number_encode(struct number number, pto_dtype dtype);

/* The exact value of an element of up to 64 bits. */
static inline struct number number_decode(uint64_t bits, pto_dtype dtype)
{
    if (dtype_is_signed(dtype)) {
        int spare = 64 - dtype_bits(dtype);
        return number_of_integer((int64_t)(bits << spare) >> spare);
    }
    if (!dtype_is_float(dtype))
        return (struct number){.kind = PTO_OPERAND_UNSIGNED, .natural = bits};
    if (dtype == PTO_F64)
        return (struct number){.kind = PTO_OPERAND_REAL, .natural = bits};
    if (dtype != PTO_F32)
        return number_of_real(narrow_float_decode((uint32_t)bits, dtype));

    float single = 0;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return number_of_real(single);
}

/* The element `index` places after `data`. */
static inline uint64_t element_load(const void *data, pto_dtype dtype, int64_t index)
{
    const uint8_t *bytes = data;
    uint64_t bits = 0;
    switch (dtype_bits(dtype)) {
    case 4:
        return bytes[index / 2] >> (index % 2 * 4) & 0xf;
    case 8:
        return bytes[index];
    case 16:
        memcpy(&bits, bytes + 2 * index, 2);
        return bits;
    case 32:
        memcpy(&bits, bytes + 4 * index, 4);
        return bits;
    default:
        memcpy(&bits, bytes + 8 * index, 8);
        return bits;
    }
}

void element_store(void *data, pto_dtype dtype, int64_t index, uint64_t bits);

#endif
