/* Moving the elements of row-major tiles by index. Only their width matters. */
#ifndef ISA_SIMD_INDEXING_H
#define ISA_SIMD_INDEXING_H

#include "isa/level.h"
#include "memory/view.h"

/* Of a view's indices, taken as unsigned. */
struct index_range {
    uint32_t least, greatest, any_bits;
};
struct index_range range_of_indices(const struct view *idx) PER_LEVEL(range_of_indices);

/* dst[i, j] = table[idx[i, j]], and table[idx[i, j]] = src[i, j] in row order. */
void gather_elements(const struct view *dst, const void *table, const struct view *idx)
    PER_LEVEL(gather_elements);
void scatter_elements(void *table, const struct view *src, const struct view *idx)
    PER_LEVEL(scatter_elements);

/* One element in each `period` of 1, 2 or 4: to[i] = from[i * period + phase]. */
void pick_elements(void *to, const void *from, int64_t count, int bytes, int period, int phase)
    PER_LEVEL(pick_elements);
/* The inverse, with zeros between. */
void spread_elements(void *to, const void *from, int64_t count, int bytes, int period, int phase)
    PER_LEVEL(spread_elements);

#endif
