/* The widest vectors of the CPU level that this file is compiled for. A result may not depend on
 * their width: a reduction fixes its order in elements, not in lanes. */
#ifndef ISA_SIMD_VECTOR_H
#define ISA_SIMD_VECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if VECTOR_BYTES == 64
#define X86(name) _mm512_##name
#elif VECTOR_BYTES == 32
#define X86(name) _mm256_##name
#else
#define X86(name) _mm_##name
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* These need no alignment, so a cast pointer loads and stores them. */
#define VECTOR_OF(type, bytes) type __attribute__((vector_size(bytes), aligned(1)))
typedef VECTOR_OF(float, VECTOR_BYTES) vf32;
typedef VECTOR_OF(double, VECTOR_BYTES) vf64;
typedef VECTOR_OF(int8_t, VECTOR_BYTES) vi8;
typedef VECTOR_OF(uint8_t, VECTOR_BYTES) vu8;
typedef VECTOR_OF(int16_t, VECTOR_BYTES) vi16;
typedef VECTOR_OF(uint16_t, VECTOR_BYTES) vu16;
typedef VECTOR_OF(int32_t, VECTOR_BYTES) vi32;
typedef VECTOR_OF(uint32_t, VECTOR_BYTES) vu32;
typedef VECTOR_OF(int64_t, VECTOR_BYTES) vi64;
typedef VECTOR_OF(uint64_t, VECTOR_BYTES) vu64;
/* One 16-bit element for each lane of a vf32. */
typedef VECTOR_OF(uint16_t, VECTOR_BYTES / 2) half_vu16;

enum { LANES = VECTOR_BYTES / sizeof(float) };

/* Subtracting zero keeps the sign of a floating-point zero. */
#define SPLAT(type, value) ((value) - (type){0})

/* Each byte of `mask` is all ones or all zeros, as a comparison leaves it. */
ALWAYS_INLINE vu8 select_bytes(vu8 mask, vu8 yes, vu8 no)
{
#if VECTOR_BYTES == 32
    return (vu8)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
#else
    return (yes & mask) | (no & ~mask);
#endif
}

#define SELECT(mask, yes, no) ((__typeof__(yes))select_bytes((vu8)(mask), (vu8)(yes), (vu8)(no)))

ALWAYS_INLINE bool any_bit(vu8 bits)
{
#if VECTOR_BYTES == 64
    return _mm512_test_epi64_mask((__m512i)bits, (__m512i)bits);
#elif VECTOR_BYTES == 32
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return ((vu64)bits)[0] | ((vu64)bits)[1];
#endif
}

/* All ones in the first `count` bytes, for 0 <= count <= VECTOR_BYTES. */
ALWAYS_INLINE vu8 first_bytes(int64_t count)
{
    static const uint8_t edge[2 * VECTOR_BYTES] = {[0 ... VECTOR_BYTES - 1] = 0xff};
    return *(const vu8 *)(edge + VECTOR_BYTES - count);
}

/* For on-chip buffers only: see ON_CHIP_SLACK_BYTES. */
ALWAYS_INLINE void store_first_bytes(void *to, vu8 bytes, int64_t count)
{
#if VECTOR_BYTES == 64
    _mm512_mask_storeu_epi8(to, _bzhi_u64(UINT64_MAX, (unsigned)count), (__m512i)bytes);
#else
    *(vu8 *)to = select_bytes(first_bytes(count), bytes, *(vu8 *)to);
#endif
}

/* CPUs differ in the sign and payload of the NaNs that they make, so every computed NaN is stored
 * as this one. */
ALWAYS_INLINE vf32 canonical_nans(vf32 x)
{
    return SELECT(x != x, (vf32)SPLAT(vu32, 0x7fc00000U), x);
}

#endif
