/* Integers of 4 to 32 bits, to and from the 32-bit lanes of a vector. */
#ifndef ISA_SIMD_PACKING_H
#define ISA_SIMD_PACKING_H

#include "isa/simd/half.h"

#include <stdbool.h>

typedef VECTOR_OF(uint8_t, LANES) quarter_vu8;

ALWAYS_INLINE vu32 widen_8_bits(const void *from)
{
#if VECTOR_BYTES == 64
    return (vu32)_mm512_cvtepu8_epi32(_mm_loadu_si128(from));
#elif VECTOR_BYTES == 32
    return (vu32)_mm256_cvtepu8_epi32(_mm_loadl_epi64(from));
#else
    return widen_16_bits(__builtin_convertvector(*(const quarter_vu8 *)from, half_vu16));
#endif
}

ALWAYS_INLINE quarter_vu8 low_8_bits(vu32 lanes)
{
#if VECTOR_BYTES == 64
    return (quarter_vu8)_mm512_cvtepi32_epi8((__m512i)lanes);
#elif VECTOR_BYTES == 32
    __m256i ends = _mm256_shuffle_epi8((__m256i)lanes, _mm256_set1_epi32(0x0c080400));
    return (quarter_vu8)_mm_unpacklo_epi32(_mm256_castsi256_si128(ends),
                                           _mm256_extracti128_si256(ends, 1))[0];
#else
    return __builtin_convertvector(lanes, quarter_vu8);
#endif
}

ALWAYS_INLINE vu32 widen_4_bits(const uint8_t *from)
{
#if VECTOR_BYTES == 64
    vu64 pairs = (vu64)_mm512_cvtepu8_epi64(_mm_loadu_si64(from));
    return (vu32)(pairs | pairs << 28) & 15;
#elif VECTOR_BYTES == 32
    return (vu32)_mm256_broadcastd_epi32(_mm_loadu_si32(from)) >>
               (vu32){0, 4, 8, 12, 16, 20, 24, 28} &
           15;
#else
    return (vu32){from[0], from[0] >> 4, from[1], from[1] >> 4} & 15;
#endif
}

ALWAYS_INLINE void store_4_bits(uint8_t *to, vu32 lanes)
{
    vu64 pairs = (vu64)(lanes & 15);
    pairs |= pairs >> 28;
#if VECTOR_BYTES == 64
    _mm_storeu_si64(to, _mm512_cvtepi64_epi8((__m512i)pairs));
#elif VECTOR_BYTES == 32
    __m256i ends = _mm256_shuffle_epi8((__m256i)pairs, _mm256_set1_epi16(0x0800));
    _mm_storeu_si32(
        to, _mm_unpacklo_epi16(_mm256_castsi256_si128(ends), _mm256_extracti128_si256(ends, 1)));
#else
    to[0] = (uint8_t)pairs[0];
    to[1] = (uint8_t)pairs[1];
#endif
}

/* The LANES elements that start `index` places after `data`. */
ALWAYS_INLINE vi32 load_lanes(const void *data, int64_t index, int bits, bool is_signed)
{
    const uint8_t *from = (const uint8_t *)data + (index * bits >> 3);
    vu32 lanes = bits == 4    ? widen_4_bits(from)
                 : bits == 8  ? widen_8_bits(from)
                 : bits == 16 ? widen_16_bits(*(const half_vu16 *)from)
                              : *(const vu32 *)from;
    return is_signed ? (vi32)(lanes << (32 - bits)) >> (32 - bits) : (vi32)lanes;
}

/* Keeps the low bits of each lane. */
ALWAYS_INLINE void store_lanes(void *data, int64_t index, int bits, vi32 lanes)
{
    uint8_t *to = (uint8_t *)data + (index * bits >> 3);
    if (bits == 4)
        store_4_bits(to, (vu32)lanes);
    else if (bits == 8)
        *(quarter_vu8 *)to = low_8_bits((vu32)lanes);
    else if (bits == 16)
        *(half_vu16 *)to = __builtin_convertvector(lanes, half_vu16);
    else
        *(vi32 *)to = lanes;
}

#endif
