/* From the tiles and tensors that a kernel passes, whatever they hold, to well-formed views.
 * `name` is the operand's, for the message. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include "isa/fault.h"
#include "isa/rules.h"
#include "memory/view.h"

#include <ptosim/tile.h>

/* A tile at offset 0, unchecked. If it names no layout it gets the one that the device wants. */
pto_tile tile_make(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                   const pto_tile_options *options, const struct isa_rules *rules);

/* Whether the device can hold such a tile at all. Its place and valid region are not looked at. */
bool tile_check(const pto_tile *tile, const struct isa_rules *rules, const char *name,
                struct fault *fault);
/* Whether a checked tile may start at this offset in its buffer. */
bool tile_check_place(const pto_tile *tile, int64_t offset, const struct isa_rules *rules,
                      const char *name, struct fault *fault);
/* The room that a checked tile takes. */
int64_t tile_bytes(const pto_tile *tile);

/* Makes all the checks. The view is in the space that has the value of the tile's buffer. */
bool tile_to_view(const pto_tile *tile, int64_t offset, const struct isa_rules *rules,
                  const char *name, struct view *view, struct fault *fault);

/* The view's address is left at 0. */
bool tensor_to_view(const pto_tensor *tensor, const char *name, struct view *view,
                    struct fault *fault);
/* For a tensor that is about to be accessed: a window must lie inside what it was cut from. */
bool tensor_check_inside(const pto_tensor *tensor, const char *name, struct fault *fault);

#endif
