/* A line is folded first, and then searched for the result. */
#include "isa/composite.h"
#include "isa/simd/convert.h"
#include "isa/simd/fold.h"
#include "isa/simd/keys.h"
#include "isa/simd/packing.h"
#include "isa/simd/predicate.h"

/* So many lines are folded at a time, and few enough bytes that the search finds them cached. */
enum { BATCH_LINES = 128, BATCH_BYTES = 16384 };

/* For a type's elements in the low bits of lanes. An integer has no sign to drop, and no NaNs. */
struct sizes {
    vu8 mask, infinity;
};

ALWAYS_INLINE struct sizes sizes_of(pto_dtype dtype, pto_dtype type)
{
    if (dtype_is_float(dtype))
        return (struct sizes){int_splat(top_bit(dtype) - 1, type),
                              int_splat(infinity_bits(dtype), type)};
    return (struct sizes){int_splat(UINT64_MAX, type), int_splat(top_bit(type) - 1, type)};
}

/* Zeros match either zero. A NaN, if there is one, is what is wanted. */
struct wanted {
    vu8 bits, mask;
};

ALWAYS_INLINE struct wanted want(vu8 bits, const struct sizes *sizes, pto_dtype type)
{
    vu8 mask = sizes->mask | BY_WIDTH(type, i, bits & sizes->mask, !=, (vu8){0});
    return (struct wanted){bits & mask, mask};
}

ALWAYS_INLINE vu8 matches(vu8 bits, struct wanted wanted, const struct sizes *sizes, pto_dtype type)
{
    return BY_WIDTH(type, i, bits & wanted.mask, ==, wanted.bits) |
           BY_WIDTH(type, i, bits & sizes->mask, >, sizes->infinity);
}

/* The row holds a match, so the search ends inside it. */
ALWAYS_INLINE uint32_t search_row(const uint8_t *row, uint32_t bits, const struct sizes *sizes,
                                  pto_dtype type)
{
    struct wanted wanted = want(int_splat(bits, type), sizes, type);
    for (uint32_t done = 0;; done += 64) {
        uint64_t found = 0;
        for (int i = 0; i < 64; i += VECTOR_BYTES)
            found |=
                mask_to_bits(matches(*(const vu8 *)(row + done + i), wanted, sizes, type), PTO_U8)
                << i;
        if (found)
            return (done + (uint32_t)__builtin_ctzll(found)) / (uint32_t)lane_bytes(type);
    }
}

ALWAYS_INLINE void store_element(const struct view *column, int64_t row, uint32_t bits)
{
    uint8_t *to = column->data + row * view_row_step(column);
    if (element_bytes(column) == 2)
        *(uint16_t *)to = (uint16_t)bits;
    else
        *(uint32_t *)to = bits;
}

ALWAYS_INLINE void search_rows(uint32_t *found, const uint32_t *best, struct grid grid,
                               pto_dtype type)
{
    const struct sizes sizes = sizes_of(grid.dtype, type);
    for (int32_t row = 0; row < grid.rows; row++)
        found[row] = search_row(grid.data + row * grid.pitch, best[row], &sizes, type);
}

static void store_column(const struct view *column, int32_t first, const uint32_t *bits,
                         int32_t count)
{
    const struct view to = *column;
    for (int32_t row = 0; row < count; row++)
        store_element(&to, first + row, bits[row]);
}

void find_in_rows(const struct view *indices, const struct view *values, const struct grid *grid,
                  enum fold fold)
{
    int32_t most = (int32_t)CLAMP(BATCH_BYTES / grid->pitch, 1, BATCH_LINES);
    uint32_t best[BATCH_LINES], found[BATCH_LINES];
    for (int32_t first = 0; first < grid->rows; first += most) {
        struct grid batch = *grid;
        batch.data += first * grid->pitch;
        batch.rows = MIN(most, grid->rows - first);
        fold_rows(best, sizeof *best, &batch, fold);
        if (dtype_bits(grid->dtype) == 16)
            search_rows(found, best, batch, PTO_I16);
        else
            search_rows(found, best, batch, PTO_I32);
        store_column(indices, first, found, batch.rows);
        if (values)
            store_column(values, first, best, batch.rows);
    }
}

/* From the bottom up, so that the first match is the last to be kept. */
ALWAYS_INLINE void search_columns(int32_t *found, const void *best, struct grid grid, int bits)
{
    const struct sizes sizes = sizes_of(grid.dtype, PTO_I32);
    for (int32_t col = 0; col < grid.cols; col += LANES) {
        struct wanted wanted = want((vu8)load_lanes(best, col, bits, false), &sizes, PTO_I32);
        vi32 first = {0}, number = SPLAT(vi32, grid.rows);
#pragma GCC unroll 4
        for (int64_t row = grid.rows - 1; row >= 0; row--) {
            vi32 lanes = load_lanes(grid.data + row * grid.pitch, col, bits, false);
            number -= 1;
            first = SELECT(matches((vu8)lanes, wanted, &sizes, PTO_I32), number, first);
        }
        *(vi32 *)(found + col) = first;
    }
}

void find_in_columns(const struct view *indices, const struct view *values, const struct grid *grid,
                     enum fold fold)
{
    int32_t best[BATCH_LINES] = {0}, found[BATCH_LINES];
    int bits = dtype_bits(grid->dtype);
    for (int32_t first = 0; first < grid->cols; first += BATCH_LINES) {
        struct grid batch = *grid;
        batch.data += first * bits / 8;
        batch.cols = MIN(BATCH_LINES, grid->cols - first);
        fold_columns(best, &batch, fold);
        if (bits == 8)
            search_columns(found, best, batch, 8);
        else if (bits == 16)
            search_columns(found, best, batch, 16);
        else
            search_columns(found, best, batch, 32);
        convert_on_chip(indices->data + dtype_bytes(indices->dtype, first), indices->dtype, found,
                        PTO_I32, batch.cols, (struct cast){0});
        if (values)
            memcpy(values->data + first * bits / 8, best, (size_t)batch.cols * bits / 8);
    }
}
