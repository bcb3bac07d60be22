/* Single numbers, and single elements of any type. Arrays are converted in isa/simd/. */
#ifndef ISA_NUMBER_H
#define ISA_NUMBER_H

#include <ptosim/issue.h>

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

double number_real(struct number number);
/* A real is truncated and clamped; NaN gives 0. */
int64_t number_integer(struct number number);

/* The bits of the element nearest to a number, ties to even. Integers wrap. */
uint64_t number_encode(struct number number, pto_dtype dtype);
/* The exact value of an element of up to 64 bits. */
struct number number_decode(uint64_t bits, pto_dtype dtype);

/* The element `index` places after `data`. */
uint64_t element_load(const void *data, pto_dtype dtype, int64_t index);
void element_store(void *data, pto_dtype dtype, int64_t index, uint64_t bits);

#endif
