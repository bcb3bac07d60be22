/* Vectors of integers whose type is an argument. It is a constant wherever these are inlined, so
 * only one branch is left. Everything wraps. */
#ifndef ISA_SIMD_INTEGER_H
#define ISA_SIMD_INTEGER_H

#include "isa/instruction.h"
#include "isa/simd/vector.h"

ALWAYS_INLINE bool is_one_of(pto_dtype type, uint32_t types)
{
    return types >> type & 1;
}

ALWAYS_INLINE bool lane_is_signed(pto_dtype type)
{
    return is_one_of(type, I8 | I16 | I32 | I64);
}

ALWAYS_INLINE int lane_bytes(pto_dtype type)
{
    if (is_one_of(type, INT8S | INT64S))
        return is_one_of(type, INT8S) ? 1 : 8;
    return is_one_of(type, F32 | INT32S) ? 4 : 2;
}

/* Of f32, f16 and bf16. */
static inline uint32_t infinity_bits(pto_dtype dtype)
{
    return dtype == PTO_F32 ? 0x7f800000 : dtype == PTO_F16 ? 0x7c00 : 0x7f80;
}

static inline uint32_t canonical_nan_bits(pto_dtype dtype)
{
    return infinity_bits(dtype) | infinity_bits(dtype) >> 1;
}

/* `sign` is u or i. */
#define BY_WIDTH(type, sign, a, operator, b) \
    (lane_bytes(type) == 1   ? (vu8)((v##sign##8)(a) operator(v##sign##8)(b)) \
     : lane_bytes(type) == 2 ? (vu8)((v##sign##16)(a) operator(v##sign##16)(b)) \
     : lane_bytes(type) == 4 ? (vu8)((v##sign##32)(a) operator(v##sign##32)(b)) \
                             : (vu8)((v##sign##64)(a) operator(v##sign##64)(b)))

ALWAYS_INLINE vu8 int_splat(uint64_t bits, pto_dtype type)
{
    uint64_t ones = UINT64_MAX >> (64 - 8 * lane_bytes(type));
    return (vu8)SPLAT(vu64, (bits & ones) * (UINT64_MAX / ones));
}

ALWAYS_INLINE vu8 int_add(vu8 a, vu8 b, pto_dtype type)
{
    return BY_WIDTH(type, u, a, +, b);
}

ALWAYS_INLINE vu8 int_subtract(vu8 a, vu8 b, pto_dtype type)
{
    return BY_WIDTH(type, u, a, -, b);
}

ALWAYS_INLINE vu8 int_multiply(vu8 a, vu8 b, pto_dtype type)
{
    if (lane_bytes(type) > 1)
        return BY_WIDTH(type, u, a, *, b);
    vu16 even = (vu16)a * (vu16)b, odd = ((vu16)a >> 8) * ((vu16)b & 0xff00);
    return (vu8)((even & 0xff) | odd);
}

ALWAYS_INLINE vu8 int_equal(vu8 a, vu8 b, pto_dtype type)
{
    return BY_WIDTH(type, u, a, ==, b);
}

ALWAYS_INLINE vu8 int_is_zero(vu8 a, pto_dtype type)
{
    return int_equal(a, (vu8){0}, type);
}

ALWAYS_INLINE vu8 int_less(vu8 a, vu8 b, pto_dtype type)
{
    return lane_is_signed(type) ? BY_WIDTH(type, i, a, <, b) : BY_WIDTH(type, u, a, <, b);
}

ALWAYS_INLINE vu8 int_is_negative(vu8 a, pto_dtype type)
{
    return int_less(a, (vu8){0}, type);
}

/* Negates the lanes where `mask` is set. */
ALWAYS_INLINE vu8 int_negate_where(vu8 mask, vu8 a, pto_dtype type)
{
    return int_subtract(a ^ mask, mask, type);
}

/* Shifts in zeros, by less than the width: left for a positive count. CPUs have no shifts of bytes,
 * so this shifts whole words and clears what crossed a lane's edge. */
ALWAYS_INLINE vu8 int_shift(vu8 a, int count, pto_dtype type)
{
    uint64_t ones = UINT64_MAX >> (64 - 8 * lane_bytes(type));
    return count > 0 ? (vu8)((vu64)a << count) & int_splat(ones << count, type)
                     : (vu8)((vu64)a >> -count) & int_splat(ones >> -count, type);
}

#endif
