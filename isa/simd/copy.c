#include "isa/simd/copy.h"

#include "isa/simd/lines.h"
#include "isa/simd/zip.h"

#include <glib.h>

ALWAYS_INLINE unsigned nibble_at(const struct lines *lines, int64_t line, int64_t element)
{
    return *line_byte(lines, line, element >> 1) >> (element & 1) * 4 & 0xf;
}

ALWAYS_INLINE void set_nibble(const struct lines *lines, int64_t line, int64_t element,
                              unsigned nibble)
{
    uint8_t *byte = line_byte(lines, line, element >> 1);
    *byte = (uint8_t)(element & 1 ? (*byte & 0x0f) | nibble << 4 : (*byte & 0xf0) | nibble);
}

static void copy_plain(const struct view *to, const struct view *from, int64_t count, int64_t bytes)
{
    int64_t to_pitch = to->pitch, from_pitch = from->pitch;
    uint8_t *out = to->data;
    const uint8_t *in = from->data;
    if (count == 1 || (to_pitch == bytes && from_pitch == bytes)) {
        memmove(out, in, (size_t)(count * bytes));
        return;
    }
    enum { LINES_AHEAD = 8 };
    const struct view *far = to->space == SPACE_GM ? to : from;
    int64_t prefetched = is_worth_prefetching(far, bytes) ? count : 0;
    for (int64_t line = 0; line < count; line++) {
        if (line + LINES_AHEAD < prefetched)
            prefetch_bytes(view_row(far, line + LINES_AHEAD), bytes);
        copy_bytes(out + line * to_pitch, in + line * from_pitch, bytes);
    }
}

/* Copies `count` lines of one band, in pieces that lie inside a run on both sides. */
ALWAYS_INLINE void copy_pieces(struct lines to, struct lines from, int64_t line, int count,
                               int64_t bytes, int64_t piece)
{
    uint8_t *out = line_start(&to, line);
    const uint8_t *in = line_start(&from, line);
    int64_t at = 0;
    for (; at + piece <= bytes; at += piece) {
        uint8_t *piece_out = out + line_offset(&to, at);
        const uint8_t *piece_in = in + line_offset(&from, at);
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            copy_bytes(piece_out + i * to.line_pitch, piece_in + i * from.line_pitch, piece);
    }
    for (int i = 0; at < bytes && i < count; i++)
        copy_bytes(out + line_offset(&to, at) + i * to.line_pitch,
                   in + line_offset(&from, at) + i * from.line_pitch, bytes - at);
}

static void copy_fractal(const struct view *to, const struct view *from, int64_t count,
                         int64_t bytes)
{
    /* Four lines fill whole cache lines of a box, and do not crowd one set of the cache. */
    enum { GROUP = 4 };
    struct lines out = lines_of(to), in = lines_of(from);
    int64_t piece = MIN(MIN(lines_run_bytes(&out), lines_run_bytes(&in)), BLOCK_BYTES), line = 0;
    if (out.line_pitch == BLOCK_BYTES && in.line_pitch == BLOCK_BYTES && bytes % BLOCK_BYTES == 0)
        for (; line + BOX_SIDE <= count; line += BOX_SIDE)
            for (int64_t at = 0; at < bytes; at += BLOCK_BYTES)
                copy_bytes(line_byte(&out, line, at), line_byte(&in, line, at),
                           BOX_SIDE * BLOCK_BYTES);

    for (; piece == BLOCK_BYTES && line + GROUP <= count; line += GROUP)
        copy_pieces(out, in, line, GROUP, bytes, BLOCK_BYTES);
    while (line < count) {
        int group = (int)MIN(count - line, BOX_SIDE - line % BOX_SIDE);
        copy_pieces(out, in, line, group, bytes, piece);
        line += group;
    }
}

/* Element e of line l of `to` is element l of line e of `from`. */
ALWAYS_INLINE void transpose_elements(const struct lines *to, const struct lines *from,
                                      int64_t line, int64_t count, int64_t length, int size)
{
    for (; line < count; line++) {
        uint8_t *out = line_start(to, line);
        int64_t offset = line_offset(from, line * size);
        for (int64_t e = 0; e < length; e++)
            memcpy(out + line_offset(to, e * size), line_start(from, e) + offset, (size_t)size);
    }
}

/* Makes `count` lines of `length` elements from (line, e), at most one square's lines by the width
 * of all the squares. It reads whole rows of the squares. */
ALWAYS_INLINE void transpose_block(const struct lines *to, const struct lines *from, int64_t line,
                                   int64_t e, int count, int length, int size)
{
    int side = SQUARE_BYTES / size;
    squares rows[SQUARE_BYTES];
    const uint8_t *first = line_byte(from, e, line * size);
    const uint8_t *second = length > side ? line_byte(from, e + side, line * size) : first;
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        rows[i] = load_squares(first + (i < length ? i : 0) * from->line_pitch,
                               second + (side + i < length ? i : 0) * from->line_pitch);
    transpose_squares(rows, size);
    uint8_t *out = line_byte(to, line, e * size);
    if (count == side && length == SQUARES * side) {
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            *(squares *)(out + i * to->line_pitch) = rows[i];
        return;
    }
    squares kept[SQUARE_BYTES];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        kept[i] = rows[i];
#pragma GCC unroll 1
    for (int i = 0; i < count; i++)
        copy_bytes(out + i * to->line_pitch, (uint8_t *)&kept[i], (int64_t)length * size);
}

ALWAYS_INLINE void transpose_sized(struct lines to, struct lines from, int64_t count,
                                   int64_t length, bool may_overread, int size)
{
    int side = SQUARE_BYTES / size, width = SQUARES * side;
    int64_t in_blocks = may_overread ? count : count / side * side;
    if (lines_run_bytes(&to) < (int)sizeof(squares) || lines_run_bytes(&from) < SQUARE_BYTES)
        in_blocks = 0;
    for (int64_t e = 0; e < length; e += width) {
        int64_t line = 0;
        for (; e + width <= length && line + side <= in_blocks; line += side)
            transpose_block(&to, &from, line, e, side, width, size);
        for (; line < in_blocks; line += side)
            transpose_block(&to, &from, line, e, (int)MIN(in_blocks - line, side),
                            (int)MIN(length - e, width), size);
    }
    transpose_elements(&to, &from, in_blocks, count, length, size);
}

__attribute__((noinline)) static void transpose_bytes(const struct lines *to,
                                                      const struct lines *from, int64_t count,
                                                      int64_t length, bool may_overread)
{
    transpose_sized(*to, *from, count, length, may_overread, 1);
}

/* Each two lines of `from` become one line of bytes, which is then transposed as any other. */
static void transpose_nibbles(const struct lines *to, const struct lines *from, int64_t count,
                              int64_t length)
{
    enum { SIDE = 2 * BLOCK_BYTES };
    uint8_t pairs[SIDE / 2][SIDE];
    struct lines paired = {pairs[0], BOX_SIDE * SIDE, SIDE, 0, ENDLESS_RUN_SHIFT}, part = *to;
    for (int64_t e = 0; e + 1 < length; e += SIDE)
        for (int64_t line = 0; line < count; line += SIDE) {
            int64_t lines = MIN(count - line, SIDE), bytes = MIN(length - e, SIDE) / 2;
            for (int64_t i = 0; i < bytes; i++) {
                uint8_t even[BLOCK_BYTES] = {0}, odd[BLOCK_BYTES] = {0};
                copy_bytes(even, line_byte(from, e + 2 * i, line / 2), (lines + 1) / 2);
                copy_bytes(odd, line_byte(from, e + 2 * i + 1, line / 2), (lines + 1) / 2);
#pragma GCC unroll 1
                for (int at = 0; at < BLOCK_BYTES; at++) {
                    pairs[i][2 * at] = (uint8_t)((even[at] & 0x0f) | odd[at] << 4);
                    pairs[i][2 * at + 1] = (uint8_t)(even[at] >> 4 | (odd[at] & 0xf0));
                }
            }
            part.data = line_byte(to, line, e / 2);
            transpose_bytes(&part, &paired, lines, bytes, true);
        }
    for (int64_t line = 0; length % 2 && line < count; line++)
        set_nibble(to, line, length - 1, nibble_at(from, length - 1, line));
}

static void transpose(const struct view *to, const struct view *from, int64_t count, int64_t length)
{
    struct lines out = lines_of(to), in = lines_of(from);
    bool may_overread = from->space != SPACE_GM;
    switch (dtype_bits(to->dtype)) {
    case 4:
        transpose_nibbles(&out, &in, count, length);
        break;
    case 8:
        transpose_bytes(&out, &in, count, length, may_overread);
        break;
    case 16:
        transpose_sized(out, in, count, length, may_overread, 2);
        break;
    case 32:
        transpose_sized(out, in, count, length, may_overread, 4);
        break;
    default:
        transpose_elements(&out, &in, 0, count, length, 8);
    }
}

static void copy_last_nibbles(const struct view *to, const struct view *from, int64_t count,
                              int64_t length)
{
    struct lines out = lines_of(to), in = lines_of(from);
    for (int64_t line = 0; line < count; line++)
        set_nibble(&out, line, length - 1, nibble_at(&in, line, length - 1));
}

void copy_view(const struct view *to, const struct view *from)
{
    bool by_rows = layout_has_row_lines(to->layout);
    int64_t count = by_rows ? to->rows : to->cols, length = by_rows ? to->cols : to->rows;
    if (by_rows != layout_has_row_lines(from->layout)) {
        transpose(to, from, count, length);
        return;
    }
    int64_t bits = length * dtype_bits(to->dtype);
    if (layout_is_fractal(to->layout) || layout_is_fractal(from->layout))
        copy_fractal(to, from, count, bits >> 3);
    else
        copy_plain(to, from, count, bits >> 3);
    if (bits % 8)
        copy_last_nibbles(to, from, count, length);
}

/* Whole bytes from `at` to `end` of each line; `pattern` holds whole elements. */
static void fill_bytes(const struct lines *to, int64_t line, int64_t line_end, int64_t at,
                       int64_t end, const uint64_t pattern[4])
{
    int64_t piece = MIN(lines_run_bytes(to), BLOCK_BYTES);
    int64_t head = MIN(-at & (piece - 1), end - at);
    block whole = *(const block *)pattern;
    for (struct lines out = *to; line < line_end; line++) {
        uint8_t *start = line_start(&out, line);
        int64_t next = at + head;
        copy_bytes(start + line_offset(&out, at), (const uint8_t *)pattern, head);
        for (; piece == BLOCK_BYTES && next + BLOCK_BYTES <= end; next += BLOCK_BYTES)
            *(block *)(start + line_offset(&out, next)) = whole;
        for (; next < end; next += piece)
            copy_bytes(start + line_offset(&out, next), (const uint8_t *)pattern,
                       MIN(piece, end - next));
    }
}

void fill_view(const struct view *to, int32_t row, int32_t col, int32_t rows, int32_t cols,
               uint64_t bits)
{
    if (rows <= 0 || cols <= 0)
        return;
    bool by_rows = layout_has_row_lines(to->layout);
    int64_t line = by_rows ? row : col, line_end = line + (by_rows ? rows : cols);
    int64_t first = by_rows ? col : row, end = first + (by_rows ? cols : rows);
    int size_bits = dtype_bits(to->dtype);
    uint64_t word = element_repeated(bits, to->dtype);

    struct lines out = lines_of(to);
    fill_bytes(&out, line, line_end, dtype_bytes(to->dtype, first), end * size_bits >> 3,
               (uint64_t[]){word, word, word, word});
    for (; size_bits == 4 && line < line_end; line++) {
        set_nibble(&out, line, first, word & 0xf);
        set_nibble(&out, line, end - 1, word & 0xf);
    }
}
