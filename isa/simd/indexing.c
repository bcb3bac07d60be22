#include "isa/simd/indexing.h"

#include "isa/simd/keys.h"
#include "isa/simd/packing.h"

ALWAYS_INLINE uint64_t get(const void *data, int64_t index, int bytes)
{
    return bytes == 1   ? ((const uint8_t *)data)[index]
           : bytes == 2 ? ((const uint16_t *)data)[index]
           : bytes == 4 ? ((const uint32_t *)data)[index]
                        : ((const uint64_t *)data)[index];
}

ALWAYS_INLINE void put(void *data, int64_t index, int bytes, uint64_t bits)
{
    if (bytes == 1)
        ((uint8_t *)data)[index] = (uint8_t)bits;
    else if (bytes == 2)
        ((uint16_t *)data)[index] = (uint16_t)bits;
    else if (bytes == 4)
        ((uint32_t *)data)[index] = (uint32_t)bits;
    else
        ((uint64_t *)data)[index] = bits;
}

/* Calls an inline function with a constant last argument. */
#define FOR_WIDTH(bytes, function, ...) \
    ((bytes) == 1   ? function(__VA_ARGS__, 1) \
     : (bytes) == 2 ? function(__VA_ARGS__, 2) \
     : (bytes) == 4 ? function(__VA_ARGS__, 4) \
                    : function(__VA_ARGS__, 8))

struct extremes {
    vi32 least, greatest, any;
};

ALWAYS_INLINE void take_in(struct extremes *seen, vi32 lanes)
{
    seen->least = smaller_lanes(seen->least, lanes);
    seen->greatest = larger_lanes(seen->greatest, lanes);
    seen->any |= lanes;
}

ALWAYS_INLINE struct index_range range_of(struct view idx, int bits)
{
    const int64_t whole = idx.cols / LANES * LANES;
    const vi32 inside = LANE_NUMBERS < idx.cols % LANES;
    const vi32 first = SPLAT(vi32, (int32_t)get(idx.data, 0, bits / 8));
    struct extremes seen = {first, first, first};
    for (int32_t row = 0; row < idx.rows; row++) {
        const void *indices = view_row(&idx, row);
#pragma GCC unroll 4
        for (int64_t col = 0; col < whole; col += LANES)
            take_in(&seen, load_lanes(indices, col, bits, false));
        if (whole < idx.cols)
            take_in(&seen, SELECT(inside, load_lanes(indices, whole, bits, false), first));
    }
    struct index_range range = {(uint32_t)~largest_lane(~seen.least),
                                (uint32_t)largest_lane(seen.greatest)};
    for (int lane = 0; lane < LANES; lane++)
        range.any_bits |= (uint32_t)seen.any[lane];
    /* An index with its top bit set is past every table. */
    range.greatest |= range.any_bits & 1U << 31;
    return range;
}

struct index_range range_of_indices(const struct view *idx)
{
    return dtype_bits(idx->dtype) == 16 ? range_of(*idx, 16) : range_of(*idx, 32);
}

/* CPUs' own gathers are no faster than plain loads. Indices are loaded a word at a time. */
ALWAYS_INLINE void move_by_index(struct view tile, void *table, struct view idx, bool scatters,
                                 int index_bytes, int bytes)
{
    enum { STEP = 8 };
    const int per_word = 8 / index_bytes;
    for (int32_t row = 0; row < idx.rows; row++) {
        void *elements = view_row(&tile, row);
        const uint64_t *words = view_row(&idx, row);
        int64_t col = 0;
        for (; col + STEP <= idx.cols; col += STEP) {
            uint64_t word = 0;
#pragma GCC unroll 8
            for (int i = 0; i < STEP; i++) {
                word =
                    i % per_word ? word >> 8 * index_bytes : words[col / per_word + i / per_word];
                int64_t index = index_bytes == 2 ? (uint16_t)word : (uint32_t)word;
                if (scatters)
                    put(table, index, bytes, get(elements, col + i, bytes));
                else
                    put(elements, col + i, bytes, get(table, index, bytes));
            }
        }
        for (; col < idx.cols; col++) {
            int64_t index = (int64_t)get(words, col, index_bytes);
            if (scatters)
                put(table, index, bytes, get(elements, col, bytes));
            else
                put(elements, col, bytes, get(table, index, bytes));
        }
    }
}

ALWAYS_INLINE void move_any(const struct view *tile, void *table, const struct view *idx,
                            bool scatters)
{
    int bytes = dtype_bits(tile->dtype) / 8;
    if (dtype_bits(idx->dtype) == 32)
        FOR_WIDTH(bytes, move_by_index, *tile, table, *idx, scatters, 4);
    else if (bytes == 2)
        move_by_index(*tile, table, *idx, scatters, 2, 2);
    else
        move_by_index(*tile, table, *idx, scatters, 2, 1);
}

void gather_elements(const struct view *dst, const void *table, const struct view *idx)
{
    move_any(dst, (void *)table, idx, false);
}

void scatter_elements(void *table, const struct view *src, const struct view *idx)
{
    move_any(src, table, idx, true);
}

/* Element `phase` of each pair of the elements of `a` and then `b`. */
ALWAYS_INLINE vi32 pick_half(vi32 a, vi32 b, int phase, int bytes)
{
    if (bytes == 8) {
#define EVEN_PAIR(n) ((n) / 2 * 4 + (n) % 2)
#define ODD_PAIR(n) (EVEN_PAIR(n) + 2)
        return phase ? __builtin_shufflevector(a, b, EACH_LANE(ODD_PAIR))
                     : __builtin_shufflevector(a, b, EACH_LANE(EVEN_PAIR));
    }
    if (bytes == 4)
        return phase ? odd_lanes(a, b) : even_lanes(a, b);
    /* What is kept of each two lanes is brought together in the first. */
    vu64 pairs[] = {(vu64)a >> 8 * bytes * phase, (vu64)b >> 8 * bytes * phase};
    for (int i = 0; i < 2; i++) {
        if (bytes == 1) {
            pairs[i] &= 0x00ff00ff00ff00ff;
            pairs[i] |= pairs[i] >> 8;
        }
        pairs[i] &= 0x0000ffff0000ffff;
        pairs[i] |= pairs[i] >> 16;
    }
    return even_lanes((vi32)pairs[0], (vi32)pairs[1]);
}

ALWAYS_INLINE void pick_of(uint8_t *to, const vi32 *from, int64_t count, int period, int phase,
                           int bytes)
{
    for (int64_t left = count * bytes; left > 0;
         left -= VECTOR_BYTES, to += VECTOR_BYTES, from += period) {
        vi32 picked = pick_half(from[0], from[1], phase % 2, bytes);
        if (period == 4)
            picked =
                pick_half(picked, pick_half(from[2], from[3], phase % 2, bytes), phase / 2, bytes);
        if (left >= VECTOR_BYTES)
            *(vi32 *)to = picked;
        else
            store_first_bytes(to, (vu8)picked, left);
    }
}

void pick_elements(void *to, const void *from, int64_t count, int bytes, int period, int phase)
{
    if (period == 1)
        memmove(to, from, (size_t)(count * bytes));
    else
        FOR_WIDTH(bytes, pick_of, to, from, count, period, phase);
}

/* A period that fits a word is one shift. */
ALWAYS_INLINE void spread_by(void *restrict to, const void *restrict from, int64_t count, int phase,
                             int period, int bytes)
{
    if (period * bytes <= 8) {
        for (int64_t i = 0; i < count; i++)
            put(to, i, period * bytes, get(from, i, bytes) << 8 * bytes * phase);
        return;
    }
    memset(to, 0, (size_t)(count * period * bytes));
    for (int64_t i = 0; i < count; i++)
        put(to, i * period + phase, bytes, get(from, i, bytes));
}

void spread_elements(void *to, const void *from, int64_t count, int bytes, int period, int phase)
{
    if (period == 1)
        memmove(to, from, (size_t)(count * bytes));
    else if (period == 2)
        FOR_WIDTH(bytes, spread_by, to, from, count, phase, 2);
    else
        FOR_WIDTH(bytes, spread_by, to, from, count, phase, 4);
}
