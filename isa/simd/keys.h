/* Elements as keys: signed integers of the same width whose order is the one that is wanted. So one
 * integer maximum serves the maximum and the minimum of every type. `type` gives a lane's width and
 * whether it is a float, and is a constant. */
#ifndef ISA_SIMD_KEYS_H
#define ISA_SIMD_KEYS_H

#include "isa/simd/integer.h"

/* each(0), each(1) and so on, for the 32-bit lanes. */
#define FOUR_LANES(each, n) each(n), each((n) + 1), each((n) + 2), each((n) + 3)
#if VECTOR_BYTES == 64
#define EACH_LANE(each) \
    FOUR_LANES(each, 0), FOUR_LANES(each, 4), FOUR_LANES(each, 8), FOUR_LANES(each, 12)
#elif VECTOR_BYTES == 32
#define EACH_LANE(each) FOUR_LANES(each, 0), FOUR_LANES(each, 4)
#else
#define EACH_LANE(each) FOUR_LANES(each, 0)
#endif

#define LANE_NUMBER(n) (n)
#define LANE_NUMBERS ((vi32){EACH_LANE(LANE_NUMBER)})

/* Of the lanes of `a` followed by those of `b`. */
ALWAYS_INLINE vi32 even_lanes(vi32 a, vi32 b)
{
#define EVEN_LANE(n) (2 * (n))
    return (vi32)__builtin_shufflevector((vf32)a, (vf32)b, EACH_LANE(EVEN_LANE));
}

ALWAYS_INLINE vi32 odd_lanes(vi32 a, vi32 b)
{
#define ODD_LANE(n) (2 * (n) + 1)
    return (vi32)__builtin_shufflevector((vf32)a, (vf32)b, EACH_LANE(ODD_LANE));
}

ALWAYS_INLINE vu8 greater_keys(vu8 a, vu8 b, pto_dtype type)
{
#if VECTOR_BYTES == 64
    int bytes = lane_bytes(type);
    __m512i x = (__m512i)a, y = (__m512i)b;
    return (vu8)(bytes == 1   ? _mm512_max_epi8(x, y)
                 : bytes == 2 ? _mm512_max_epi16(x, y)
                 : bytes == 4 ? _mm512_max_epi32(x, y)
                              : _mm512_max_epi64(x, y));
#elif VECTOR_BYTES == 32
    int bytes = lane_bytes(type);
    __m256i x = (__m256i)a, y = (__m256i)b;
    if (bytes < 8)
        return (vu8)(bytes == 1   ? _mm256_max_epi8(x, y)
                     : bytes == 2 ? _mm256_max_epi16(x, y)
                                  : _mm256_max_epi32(x, y));
#endif
    return select_bytes(BY_WIDTH(type, i, a, >, b), a, b);
}

ALWAYS_INLINE vi32 larger_lanes(vi32 a, vi32 b)
{
    return (vi32)greater_keys((vu8)a, (vu8)b, PTO_I32);
}

ALWAYS_INLINE vi32 smaller_lanes(vi32 a, vi32 b)
{
#if VECTOR_BYTES == 64
    return (vi32)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif VECTOR_BYTES == 32
    return (vi32)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return SELECT(a < b, a, b);
#endif
}

/* The first `distance` bytes become those that followed them; the rest is of no use. */
ALWAYS_INLINE vu8 next_bytes(vu8 bytes, int distance)
{
#define ACROSS_8(n) (((n) ^ 8) % LANES)
#define ACROSS_4(n) (((n) ^ 4) % LANES)
#define ACROSS_2(n) ((n) ^ 2)
#define ACROSS_1(n) ((n) ^ 1)
    vu32 lanes = (vu32)bytes;
    switch (distance) {
    case 32:
        return (vu8)__builtin_shufflevector(lanes, lanes, EACH_LANE(ACROSS_8));
    case 16:
        return (vu8)__builtin_shufflevector(lanes, lanes, EACH_LANE(ACROSS_4));
    case 8:
        return (vu8)__builtin_shufflevector(lanes, lanes, EACH_LANE(ACROSS_2));
    case 4:
        return (vu8)__builtin_shufflevector(lanes, lanes, EACH_LANE(ACROSS_1));
    default:
        return (vu8)(lanes >> 8 * distance);
    }
}

ALWAYS_INLINE int32_t largest_lane(vi32 lanes)
{
    for (int distance = VECTOR_BYTES / 2; distance >= 4; distance /= 2)
        lanes = larger_lanes(lanes, (vi32)next_bytes((vu8)lanes, distance));
    return lanes[0];
}

ALWAYS_INLINE uint64_t top_bit(pto_dtype type)
{
    return UINT64_C(1) << (8 * lane_bytes(type) - 1);
}

/* The order in which the greatest, or the least, element has the greatest key. -0 is less than +0,
 * and NaNs have the greatest keys either way. */
struct order {
    vu8 flip;
    vu8 nans; /* how many codes are NaNs of one sign */
    vu8 canonical_nan;
};

ALWAYS_INLINE struct order order_of(pto_dtype dtype, pto_dtype type, bool least)
{
    uint64_t flip = dtype_is_float(dtype) || dtype_is_signed(dtype) ? 0 : top_bit(type);
    return (struct order){int_splat(least ? ~flip : flip, type),
                          int_splat(top_bit(type) - 1 - infinity_bits(dtype), type),
                          int_splat(canonical_nan_bits(dtype), type)};
}

/* Between sign and size, and ones' complement, either way. */
ALWAYS_INLINE vu8 complement_negatives(vu8 bits, pto_dtype type)
{
    return bits ^ (type == PTO_F32 ? (vu8)((vu32)((vi32)bits >> 31) >> 1)
                                   : (vu8)((vu16)((vi16)bits >> 15) >> 1));
}

/* The subtraction wraps the NaNs that would be least round to the top. */
ALWAYS_INLINE vu8 keys_of(vu8 bits, const struct order *order, pto_dtype type)
{
    if (!is_one_of(type, FLOATS))
        return bits ^ order->flip;
    return int_subtract(complement_negatives(bits, type) ^ order->flip, order->nans, type);
}

ALWAYS_INLINE vu8 elements_of(vu8 keys, const struct order *order, pto_dtype type)
{
    if (!is_one_of(type, FLOATS))
        return keys ^ order->flip;
    vu8 bits = complement_negatives(int_add(keys, order->nans, type) ^ order->flip, type);
    vu8 size = int_splat(top_bit(type) - 1, type);
    return select_bytes(BY_WIDTH(type, i, bits & size, >, size ^ order->nans), order->canonical_nan,
                        bits);
}

/* Keys for floats of any width that are at the top of their lanes, in which -0 equals +0 and all
 * NaNs are `nan_key`. */
ALWAYS_INLINE vi32 rank_floats(vi32 bits, int32_t infinity, int32_t nan_key)
{
    vi32 size = bits & INT32_MAX, negative = bits >> 31;
    return SELECT(size > infinity, SPLAT(vi32, nan_key), (size ^ negative) - negative);
}

#endif
