#include "sim/files/reorder.h"

enum { BLOCK = 64 };

/* Inlined with a constant size, each of these becomes a loop for that size. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void swap_each(char *data, int64_t bytes, size_t width)
{
    for (int64_t at = 0; at < bytes; at += (int64_t)width) {
        uint64_t bits = 0;
        memcpy(&bits, data + at, width);
        bits = width == 2   ? __builtin_bswap16((uint16_t)bits)
               : width == 4 ? __builtin_bswap32((uint32_t)bits)
                            : __builtin_bswap64(bits);
        memcpy(data + at, &bits, width);
    }
}

void swap_bytes(void *data, int64_t bytes, int width)
{
    if (width == 2)
        swap_each(data, bytes, 2);
    else if (width == 4)
        swap_each(data, bytes, 4);
    else if (width == 8)
        swap_each(data, bytes, 8);
}

/* The first and last dimensions of a tensor. Pitches are in bytes. */
struct plane {
    char *to;
    const char *from;
    int64_t rows, cols, to_pitch, from_pitch;
};

/* A block goes by way of a copy, since lines a power of two apart evict each other from a cache. */
SPECIALISED void transpose(struct plane plane, int64_t size)
{
    char block[BLOCK][BLOCK * 16];
    for (int64_t row = 0; row < plane.rows; row += BLOCK) {
        for (int64_t col = 0; col < plane.cols; col += BLOCK) {
            int64_t rows = MIN(BLOCK, plane.rows - row), cols = MIN(BLOCK, plane.cols - col);
            for (int64_t c = 0; c < cols; c++)
                memcpy(block[c], plane.from + (col + c) * plane.from_pitch + row * size,
                       (size_t)(rows * size));
            for (int64_t r = 0; r < rows; r++)
                for (int64_t c = 0; c < cols; c++)
                    memcpy(plane.to + (row + r) * plane.to_pitch + (col + c) * size,
                           block[c] + r * size, (size_t)size);
        }
    }
}

static void transpose_plane(struct plane plane, int size)
{
    if (size == 1)
        transpose(plane, 1);
    else if (size == 2)
        transpose(plane, 2);
    else if (size == 4)
        transpose(plane, 4);
    else if (size == 8)
        transpose(plane, 8);
    else
        transpose(plane, 16);
}

void reverse_dimensions(void *to, const void *from, const struct shape *shape, int element_bytes)
{
    int64_t rows = shape->extents[0], cols = shape->extents[shape->rank - 1];
    int64_t planes = rows && cols ? shape_elements(shape) / (rows * cols) : 0;
    for (int64_t index = 0; index < planes; index++) {
        int64_t reversed = 0, rest = index;
        for (int i = shape->rank - 2; i > 0; i--) {
            reversed = reversed * shape->extents[i] + rest % shape->extents[i];
            rest /= shape->extents[i];
        }
        transpose_plane((struct plane){(char *)to + index * cols * element_bytes,
                                       (const char *)from + reversed * rows * element_bytes, rows,
                                       cols, planes * cols * element_bytes,
                                       planes * rows * element_bytes},
                        element_bytes);
    }
}
