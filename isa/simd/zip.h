/* Interleaving and transposing inside 16-byte squares, two squares at once where vectors allow. */
#ifndef ISA_SIMD_ZIP_H
#define ISA_SIMD_ZIP_H

#include "isa/simd/vector.h"

enum { SQUARE_BYTES = 16, SQUARES = VECTOR_BYTES >= 32 ? 2 : 1 };
typedef VECTOR_OF(uint8_t, SQUARES *SQUARE_BYTES) squares;

/* A row of each square. `second` is not read where there is only one. */
ALWAYS_INLINE squares load_squares(const uint8_t *first, const uint8_t *second)
{
#if VECTOR_BYTES >= 32
    return (squares)_mm256_loadu2_m128i((const __m128i_u *)second, (const __m128i_u *)first);
#else
    (void)second;
    return *(const squares *)first;
#endif
}

/* In each square, `low` and then `high` become a[0], b[0], a[1], b[1], ... */
ALWAYS_INLINE void zip(squares *low, squares *high, squares a, squares b, int size)
{
#if VECTOR_BYTES >= 32
#define ZIP(bits, ...) \
    *low = (squares)_mm256_unpacklo_epi##bits((__m256i)a, (__m256i)b), \
    *high = (squares)_mm256_unpackhi_epi##bits((__m256i)a, (__m256i)b)
#else
#define ZIP_PLACES(...) __VA_ARGS__
#define ZIP(bits, lows, highs) \
    *low = (squares)__builtin_shufflevector((vu##bits)a, (vu##bits)b, ZIP_PLACES lows), \
    *high = (squares)__builtin_shufflevector((vu##bits)a, (vu##bits)b, ZIP_PLACES highs)
#endif
    if (size == 1)
        ZIP(8, (0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
            (8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31));
    else if (size == 2)
        ZIP(16, (0, 8, 1, 9, 2, 10, 3, 11), (4, 12, 5, 13, 6, 14, 7, 15));
    else
        ZIP(32, (0, 4, 1, 5), (2, 6, 3, 7));
}

/* `rows` holds 16 / size rows. A perfect shuffle, repeated, transposes them. */
ALWAYS_INLINE void transpose_squares(squares *rows, int size)
{
    int count = SQUARE_BYTES / size;
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)count); round++) {
        squares next[SQUARE_BYTES];
#pragma GCC unroll 8
        for (int i = 0; i < count / 2; i++)
            zip(&next[2 * i], &next[2 * i + 1], rows[i], rows[i + count / 2], size);
#pragma GCC unroll 16
        for (int i = 0; i < count; i++)
            rows[i] = next[i];
    }
}

#endif
