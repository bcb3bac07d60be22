/* For preparing the vector instructions that reshape their data: reductions, conversions, sorts and
 * gathers. */
#ifndef ISA_COMPOSITE_H
#define ISA_COMPOSITE_H

#include "isa/flow.h"
#include "isa/instruction.h"
#include "isa/require.h"
#include "memory/units.h"

/* What the vector unit takes in one step. */
enum { REPEAT_BYTES = 256 };

#define VIEW_BIT(view) ((uint16_t)(1U << (view)))

/* Of a type of 8 bits or more. */
static inline int element_bytes(const struct view *view)
{
    return dtype_bits(view->dtype) >> 3;
}

static inline int32_t block_elements(const struct view *view)
{
    return BLOCK_BYTES * 8 / dtype_bits(view->dtype);
}

static inline int32_t repeat_elements(const struct view *view)
{
    return REPEAT_BYTES * 8 / dtype_bits(view->dtype);
}

/* Bytes from an element to the one below it, in a plain layout. */
static inline int64_t view_row_step(const struct view *view)
{
    return view->layout == PTO_DN ? element_bytes(view) : view->pitch;
}

/* All tiles are in the tile buffer, and those of the set are row-major. */
bool require_rows(const struct op *op, unsigned views, struct fault *fault);
/* A plain tile whose first column holds one element for each row of `like`. It becomes that. */
bool take_column(struct op *op, int view, int like, struct fault *fault);
/* The view's valid region covers rows x cols, and becomes that. */
bool take_part(struct op *op, int view, int32_t rows, int32_t cols, int like, struct fault *fault);
/* The view becomes one row of the first `count` elements in the tile's storage, or of PTO_WHOLE. */
void view_flatten(struct view *view, int64_t count);
/* The same, if it has room for the count that `like` calls for. */
bool take_flat(struct op *op, int view, int64_t count, int like, struct fault *fault);

/* These never stop the run. */

/* As use_scratch, for hardware that steps through the tile by its own rows. */
void use_scratch_rows(struct op *op, int view, int64_t rows, int64_t row_bytes,
                      struct fault *fault);
/* Writes view 0 and reads views 1 to `last`, none of which may overlap it. */
void access_apart(struct op *op, int last, struct fault *fault);
/* As forbid_overlap, unless both start together and `dst` never gets ahead of `src`. */
void forbid_overlap_but_in_place(struct op *op, int dst, int src, struct fault *fault);

/* Adds a pass in the op's type from one view to another, unless it is empty. */
enum { NO_VIEW = -1 };
void op_stream(struct op *op, enum unit unit, int from, int to, int64_t rows, int64_t cols,
               int64_t times);

#endif
