/* Every layout as one formula. A line is a row, or a column where columns are contiguous. Lines
 * come in bands of 16, and a fractal layout cuts each line into runs, one in each strip
 * of boxes. */
#ifndef ISA_SIMD_LINES_H
#define ISA_SIMD_LINES_H

#include "isa/simd/vector.h"
#include "memory/view.h"

struct lines {
    uint8_t *data;
    int64_t band_pitch, line_pitch, strip_pitch;
    int run_shift; /* log2 of a run's bytes */
};

enum { ENDLESS_RUN_SHIFT = 62 };

ALWAYS_INLINE struct lines lines_of(const struct view *view)
{
    if (!layout_is_fractal(view->layout))
        return (struct lines){view->data, BOX_SIDE * view->pitch, view->pitch, 0,
                              ENDLESS_RUN_SHIFT};
    int64_t run_bytes = dtype_bytes(
        view->dtype, layout_has_row_lines(view->layout) ? view->box_cols : view->box_rows);
    int64_t box_bytes = BOX_SIDE * run_bytes;
    bool by_strips = view->layout == PTO_NZ || view->layout == PTO_ZN;
    return (struct lines){view->data, by_strips ? box_bytes : view->pitch, run_bytes,
                          by_strips ? view->pitch : box_bytes,
                          __builtin_ctzll((uint64_t)run_bytes)};
}

ALWAYS_INLINE int64_t lines_run_bytes(const struct lines *lines)
{
    return INT64_C(1) << lines->run_shift;
}

ALWAYS_INLINE uint8_t *line_start(const struct lines *lines, int64_t line)
{
    return lines->data + (line >> 4) * lines->band_pitch + (line & 15) * lines->line_pitch;
}

/* From a line's start to its byte number `byte`. */
ALWAYS_INLINE int64_t line_offset(const struct lines *lines, int64_t byte)
{
    return (byte >> lines->run_shift) * lines->strip_pitch + (byte & (lines_run_bytes(lines) - 1));
}

ALWAYS_INLINE uint8_t *line_byte(const struct lines *lines, int64_t line, int64_t byte)
{
    return line_start(lines, line) + line_offset(lines, byte);
}

/* The lines of a window of a large tensor lie too far apart for the CPU to fetch them ahead. It
 * copes by itself with very short ones and very long ones. */
ALWAYS_INLINE bool is_worth_prefetching(const struct view *view, int64_t line_bytes)
{
    return view->space == SPACE_GM && !layout_is_fractal(view->layout) &&
           view->pitch >= 2 * line_bytes && line_bytes >= 256 && line_bytes <= 1024;
}

ALWAYS_INLINE void prefetch_bytes(const uint8_t *start, int64_t bytes)
{
    enum { CACHE_LINE_BYTES = 64 };
    for (int64_t at = 0; at < bytes; at += CACHE_LINE_BYTES)
        __builtin_prefetch(start + at);
}

typedef VECTOR_OF(uint8_t, BLOCK_BYTES) block;

/* 64 bits of one element, over and over. */
ALWAYS_INLINE uint64_t element_repeated(uint64_t bits, pto_dtype dtype)
{
    uint64_t word = bits & UINT64_MAX >> (64 - dtype_bits(dtype));
    for (int shift = dtype_bits(dtype); shift < 64; shift *= 2)
        word |= word << shift;
    return word;
}

/* Moves the first and the last `width` bytes, which are all of them up to twice that many. */
ALWAYS_INLINE void copy_ends(uint8_t *to, const uint8_t *from, int64_t bytes, size_t width)
{
    uint8_t first[16], last[16];
    memcpy(first, from, width);
    memcpy(last, from + bytes - width, width);
    memcpy(to, first, width);
    memcpy(to + bytes - width, last, width);
}

/* A memmove to a lower or distant address, without a call. */
ALWAYS_INLINE void copy_bytes(uint8_t *to, const uint8_t *from, int64_t bytes)
{
    if (bytes >= BLOCK_BYTES) {
        block last = *(const block *)(from + bytes - BLOCK_BYTES);
#pragma GCC unroll 4
        for (int64_t at = 0; at < bytes - BLOCK_BYTES; at += BLOCK_BYTES) {
            block next = *(const block *)(from + at);
            *(block *)(to + at) = next;
        }
        *(block *)(to + bytes - BLOCK_BYTES) = last;
    } else if (bytes >= 16) {
        copy_ends(to, from, bytes, 16);
    } else if (bytes >= 8) {
        copy_ends(to, from, bytes, 8);
    } else if (bytes >= 4) {
        copy_ends(to, from, bytes, 4);
    } else if (bytes >= 2) {
        copy_ends(to, from, bytes, 2);
    } else if (bytes == 1) {
        *to = *from;
    }
}

#endif
