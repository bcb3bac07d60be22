/* What the instructions that move matrices between memories share. */
#ifndef ISA_MOVING_H
#define ISA_MOVING_H

#include "isa/op.h"

/* Declares an access to all of a tensor, which is view 0 or 1. Sets `locate` if it is scattered. */
void op_access_tensor(struct op *op, int view, unsigned mode);

/* Each element of both views has the same number of bits. */
bool require_same_size(const struct op *op, int view, int like, struct fault *fault);
/* The tile's capacity holds rows x cols elements from (row, col). */
bool require_room(const struct op *op, int view, int64_t row, int64_t col, int64_t rows,
                  int64_t cols, struct fault *fault);
/* A `type` fault if the op has an option of this group, which only `route` takes. */
bool forbid_option(const struct op *op, enum option_group group, const char *route,
                   struct fault *fault);

/* `layouts` is a set such as LAYOUT(ND) | LAYOUT(DN). */
#define LAYOUT(name) (1U << PTO_##name)
bool require_layouts(const struct op *op, int view, unsigned layouts, struct fault *fault);

struct window {
    int64_t row, col;
    int32_t rows, cols;
};

/* How finely a route can place a window. */
enum grain { ON_BOXES, ON_BLOCKS, ON_ELEMENTS };

/* Gives the part of a tile that a window names, if it lies in the tile and is well placed. */
bool cut_window(const struct op *op, int view, struct window window, enum grain grain,
                struct view *cut, struct fault *fault);

/* The element that stands for the view's pad. */
uint64_t pad_bits(const struct view *view);

#endif
