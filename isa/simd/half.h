/* Vectors of f16 and bf16, to and from f32. Narrowing rounds to nearest, ties to even. A NaN stays
 * a NaN; the canonical one gives the same bits on every CPU. */
#ifndef ISA_SIMD_HALF_H
#define ISA_SIMD_HALF_H

#include "isa/simd/vector.h"

ALWAYS_INLINE vu32 widen_16_bits(half_vu16 bits)
{
#if VECTOR_BYTES == 64
    return (vu32)_mm512_cvtepu16_epi32((__m256i)bits);
#elif VECTOR_BYTES == 32
    return (vu32)_mm256_cvtepu16_epi32((__m128i)bits);
#else
    return __builtin_convertvector(bits, vu32);
#endif
}

ALWAYS_INLINE vf32 f16_to_f32(half_vu16 bits)
{
#if VECTOR_BYTES == 64
    return (vf32)_mm512_cvtph_ps((__m256i)bits);
#elif VECTOR_BYTES == 32
    return (vf32)_mm256_cvtph_ps((__m128i)bits);
#elif defined(__aarch64__)
    return (vf32)vcvt_f32_f16((float16x4_t)bits);
#else
    vu32 wide = widen_16_bits(bits), size = (wide & 0x7fff) << 13;
    /* A subnormal is read with the least normal exponent, and the implied one is taken off. */
    vf32 tiny = (vf32)(size + (113U << 23)) - 0x1p-14F;
    vu32 special = (vu32)((vi32)size >= 0x7c00 << 13) & (112U << 23);
    vu32 result = SELECT((vi32)size < 0x400 << 13, (vu32)tiny, size + (112U << 23) + special);
    return (vf32)(result | (wide & 0x8000) << 16);
#endif
}

ALWAYS_INLINE half_vu16 f32_to_f16(vf32 x)
{
#if VECTOR_BYTES == 64
    return (half_vu16)_mm512_cvtps_ph((__m512)x, _MM_FROUND_TO_NEAREST_INT);
#elif VECTOR_BYTES == 32
    return (half_vu16)_mm256_cvtps_ph((__m256)x, _MM_FROUND_TO_NEAREST_INT);
#elif defined(__aarch64__)
    return (half_vu16)vcvt_f16_f32((float32x4_t)x);
#else
    vu32 size = (vu32)x & 0x7fffffff;
    /* Adding 0.5 makes the CPU round to a multiple of 2^-24, the subnormals' step. */
    vu32 tiny = (vu32)((vf32)size + 0.5F) - 0x3f000000;
    vu32 normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    vu32 special = 0x7c00 | ((vu32)(x != x) & (0x200 | (size >> 13 & 0x3ff)));
    vu32 result = SELECT((vi32)size < 113 << 23, tiny, normal);
    result = SELECT((vi32)size >= 143 << 23, special, result);
    return __builtin_convertvector(result | ((vu32)x >> 16 & 0x8000), half_vu16);
#endif
}

ALWAYS_INLINE vf32 bf16_to_f32(half_vu16 bits)
{
    return (vf32)(widen_16_bits(bits) << 16);
}

/* The result is in the low half of each lane. */
ALWAYS_INLINE vu32 round_to_bf16(vf32 x)
{
    vu32 bits = (vu32)canonical_nans(x);
    return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

ALWAYS_INLINE half_vu16 f32_to_bf16(vf32 x)
{
    return __builtin_convertvector(round_to_bf16(x), half_vu16);
}

ALWAYS_INLINE vu16 join_halves(half_vu16 low, half_vu16 high)
{
#if VECTOR_BYTES == 64
    return (vu16)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)low), (__m256i)high, 1);
#elif VECTOR_BYTES == 32
    return (vu16)_mm256_set_m128i((__m128i)high, (__m128i)low);
#else
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#endif
}

/* These two fill a whole vector, and make NaNs canonical. */
ALWAYS_INLINE vu16 f32_pair_to_f16(vf32 low, vf32 high)
{
    vi16 bits = (vi16)join_halves(f32_to_f16(low), f32_to_f16(high));
    return SELECT((bits & 0x7fff) > 0x7c00, SPLAT(vu16, 0x7e00), bits);
}

ALWAYS_INLINE vu16 f32_pair_to_bf16(vf32 low, vf32 high)
{
#if VECTOR_BYTES == 64
    __m512i mixed = _mm512_packus_epi32((__m512i)round_to_bf16(low), (__m512i)round_to_bf16(high));
    return (vu16)__builtin_shufflevector(mixed, mixed, 0, 2, 4, 6, 1, 3, 5, 7);
#elif VECTOR_BYTES == 32
    __m256i mixed = _mm256_packus_epi32((__m256i)round_to_bf16(low), (__m256i)round_to_bf16(high));
    return (vu16)_mm256_permute4x64_epi64(mixed, _MM_SHUFFLE(3, 1, 2, 0));
#else
    return join_halves(f32_to_bf16(low), f32_to_bf16(high));
#endif
}

#endif
