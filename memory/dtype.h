/* The size and name of each element type. Their arithmetic is in isa/. */
#ifndef MEMORY_DTYPE_H
#define MEMORY_DTYPE_H

#include <ptosim/types.h>

enum dtype_class { CLASS_FLOAT, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_COMPLEX };

struct dtype_traits {
    const char *name;
    int bits;
    enum dtype_class class;
};

extern const struct dtype_traits dtype_traits[PTO_DTYPE_COUNT];

static inline const char *dtype_name(pto_dtype dtype)
{
    return dtype_traits[dtype].name;
}

static inline int dtype_bits(pto_dtype dtype)
{
    return dtype_traits[dtype].bits;
}

/* Rounds up, for an odd count of 4-bit elements. */
static inline int64_t dtype_bytes(pto_dtype dtype, int64_t elements)
{
    return (elements * dtype_bits(dtype) + 7) >> 3;
}

static inline bool dtype_is_float(pto_dtype dtype)
{
    return dtype_traits[dtype].class == CLASS_FLOAT;
}

static inline bool dtype_is_signed(pto_dtype dtype)
{
    return dtype_traits[dtype].class == CLASS_SIGNED;
}

#endif
