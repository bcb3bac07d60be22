/* Folds the rows or the columns of a row-major tile to one element each. docs/numbers.md gives the
 * order. */
#ifndef ISA_SIMD_FOLD_H
#define ISA_SIMD_FOLD_H

#include "isa/level.h"
#include "memory/view.h"

enum fold { FOLD_SUM, FOLD_PRODUCT, FOLD_MAX, FOLD_MIN };

/* Rows of elements, with ON_CHIP_SLACK_BYTES after the last. The pitch may be negative. */
struct grid {
    const uint8_t *data;
    int64_t pitch;
    int32_t rows, cols;
    pto_dtype dtype;
};

static inline struct grid grid_of(const struct view *view)
{
    return (struct grid){view->data, view->pitch, view->rows, view->cols, view->dtype};
}

/* The results are `step` bytes apart. */
void fold_rows(void *to, int64_t step, const struct grid *grid, enum fold fold)
    PER_LEVEL(fold_rows);
/* From the top down. */
void fold_columns(void *to, const struct grid *grid, enum fold fold) PER_LEVEL(fold_columns);
/* Adds neighbouring rows, level by level. An odd last row joins the first sum of its level, or the
 * last. */
void sum_columns_as_tree(void *to, const struct grid *grid, bool odd_joins_first)
    PER_LEVEL(sum_columns_as_tree);

/* Where each row, or column, first has its maximum or minimum. `values` may be NULL. */
void find_in_rows(const struct view *indices, const struct view *values, const struct grid *grid,
                  enum fold fold) PER_LEVEL(find_in_rows);
void find_in_columns(const struct view *indices, const struct view *values, const struct grid *grid,
                     enum fold fold) PER_LEVEL(find_in_columns);

#endif
