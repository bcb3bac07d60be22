/* Copying and filling matrices in any layout. Only the elements named are written and, in global
 * memory, read. No view may be scattered. */
#ifndef ISA_SIMD_COPY_H
#define ISA_SIMD_COPY_H

#include "isa/level.h"
#include "memory/view.h"

/* Copies as many rows and columns as `to` is valid over. The elements have one size. Two plain
 * views of one layout may overlap, if no element moves to a higher address. */
void copy_view(const struct view *to, const struct view *from) PER_LEVEL(copy_view);

/* Sets rows x cols elements from (row, col), which may lie outside the valid region. */
void fill_view(const struct view *to, int32_t row, int32_t col, int32_t rows, int32_t cols,
               uint64_t bits) PER_LEVEL(fill_view);

#endif
