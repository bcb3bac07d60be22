/* Comparisons in any type of 8 to 64 bits, and masks as one bit for each lane, lowest
 * lane first. */
#ifndef ISA_SIMD_PREDICATE_H
#define ISA_SIMD_PREDICATE_H

#include "isa/simd/integer.h"
#include "isa/simd/real.h"

/* A 16-bit float as an integer that orders as it does, with one zero. */
ALWAYS_INLINE vi16 half_rank(vu8 x)
{
    return (vi16)int_negate_where((vu8)((vi16)x >> 15), (vu8)((vi16)x & 0x7fff), PTO_I16);
}

ALWAYS_INLINE vi16 either_half_is_nan(vu8 a, vu8 b, pto_dtype type)
{
    vi16 infinity = (vi16)int_splat(infinity_bits(type), type);
    return (((vi16)a & 0x7fff) > infinity) | (((vi16)b & 0x7fff) > infinity);
}

ALWAYS_INLINE vu8 lanes_equal(vu8 a, vu8 b, pto_dtype type)
{
    if (is_one_of(type, F16 | BF16))
        return (vu8)((half_rank(a) == half_rank(b)) & ~either_half_is_nan(a, b, type));
    return type == PTO_F32 ? (vu8)((vf32)a == (vf32)b) : int_equal(a, b, type);
}

ALWAYS_INLINE vu8 lanes_less(vu8 a, vu8 b, pto_dtype type)
{
    if (is_one_of(type, F16 | BF16))
        return (vu8)((half_rank(a) < half_rank(b)) & ~either_half_is_nan(a, b, type));
    return type == PTO_F32 ? (vu8)((vf32)a < (vf32)b) : int_less(a, b, type);
}

ALWAYS_INLINE vu8 lanes_at_most(vu8 a, vu8 b, pto_dtype type)
{
    if (is_one_of(type, F16 | BF16))
        return (vu8) ~((half_rank(a) > half_rank(b)) | either_half_is_nan(a, b, type));
    return type == PTO_F32 ? (vu8)((vf32)a <= (vf32)b) : ~int_less(b, a, type);
}

#if VECTOR_BYTES == 64

ALWAYS_INLINE uint64_t mask_to_bits(vu8 mask, pto_dtype type)
{
    __m512i lanes = (__m512i)mask;
    if (lane_bytes(type) <= 2)
        return lane_bytes(type) == 1 ? _mm512_movepi8_mask(lanes) : _mm512_movepi16_mask(lanes);
    return lane_bytes(type) == 4 ? _mm512_movepi32_mask(lanes) : _mm512_movepi64_mask(lanes);
}

/* Bits past the last lane are ignored. */
ALWAYS_INLINE vu8 bits_to_mask(uint64_t bits, pto_dtype type)
{
    if (lane_bytes(type) <= 2)
        return (vu8)(lane_bytes(type) == 1 ? _mm512_movm_epi8(bits) : _mm512_movm_epi16(bits));
    return (vu8)(lane_bytes(type) == 4 ? _mm512_movm_epi32(bits) : _mm512_movm_epi64(bits));
}

#else

/* Lane i has bit i set, and a byte bit i mod 8. */
ALWAYS_INLINE vu8 own_bits(pto_dtype type)
{
    static const uint16_t of_16[] = {1,   2,   4,    8,    16,   32,   64,    128,
                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    static const uint32_t of_32[] = {1, 2, 4, 8, 16, 32, 64, 128};
    static const uint64_t of_64[] = {1, 2, 4, 8};
    if (lane_bytes(type) <= 2)
        return lane_bytes(type) == 1 ? int_splat(0x8040201008040201, PTO_U64) : *(const vu8 *)of_16;
    return lane_bytes(type) == 4 ? *(const vu8 *)of_32 : *(const vu8 *)of_64;
}

ALWAYS_INLINE uint64_t mask_to_bits(vu8 mask, pto_dtype type)
{
#ifdef __x86_64__
    typedef VECTOR_OF(long long, VECTOR_BYTES) words;
    if (lane_bytes(type) == 2) {
        /* Packing works within each 16 bytes. */
        uint32_t bits = (uint32_t)X86(movemask_epi8)(X86(packs_epi16)((words)mask, (words){0}));
        return (bits | bits >> 8) & 0xffff;
    }
    return (uint32_t)(lane_bytes(type) == 1   ? X86(movemask_epi8)((words)mask)
                      : lane_bytes(type) == 4 ? X86(movemask_ps)((vf32)mask)
                                              : X86(movemask_pd)((vf64)mask));
#else
    uint8x16_t own = mask & own_bits(type);
    if (lane_bytes(type) == 1)
        return vaddv_u8(vget_low_u8(own)) | (uint64_t)vaddv_u8(vget_high_u8(own)) << 8;
    return vaddvq_u8(own);
#endif
}

/* Bits past the last lane are ignored. */
ALWAYS_INLINE vu8 bits_to_mask(uint64_t bits, pto_dtype type)
{
    vu8 each = lane_bytes(type) == 2   ? (vu8)SPLAT(vu16, (uint16_t)bits)
               : lane_bytes(type) == 8 ? (vu8)SPLAT(vu64, bits)
                                       : (vu8)SPLAT(vu32, (uint32_t)bits);
    if (lane_bytes(type) == 1) {
#define EIGHT(byte) byte, byte, byte, byte, byte, byte, byte, byte
#if VECTOR_BYTES == 32
        each = __builtin_shufflevector(each, each, EIGHT(0), EIGHT(1), EIGHT(18), EIGHT(19));
#else
        each = __builtin_shufflevector(each, each, EIGHT(0), EIGHT(1));
#endif
    }
    return int_equal(each & own_bits(type), own_bits(type), type);
}

#endif

#endif
