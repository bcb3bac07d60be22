/* The operand checks that families share. Each returns false with a fault that names the operand,
 * its value and the limit. Before a family sees a tile it is known to be well formed, aligned and
 * inside its buffer. */
#ifndef ISA_REQUIRE_H
#define ISA_REQUIRE_H

#include "isa/op.h"

bool require_buffer(const struct op *op, int view, pto_buffer buffer, struct fault *fault);
bool require_layout(const struct op *op, int view, pto_layout layout, struct fault *fault);
/* Every tile of the form is in the tile buffer. */
bool require_all_in_vec(const struct op *op, struct fault *fault);
/* `types` is a set such as F32 | F16. */
bool require_type(const struct op *op, int view, uint32_t types, struct fault *fault);
bool require_same_type(const struct op *op, int view, int like, struct fault *fault);
/* The valid region is exactly, or at least, rows x cols, which `like` calls for. */
bool require_valid(const struct op *op, int view, int64_t rows, int64_t cols, int like,
                   struct fault *fault);
bool require_valid_covers(const struct op *op, int view, int64_t rows, int64_t cols, int like,
                          struct fault *fault);
/* A `type` fault unless the device has this instruction set; `what` is "the form with tmp". */
bool require_set(const struct op *op, enum instruction_set set, const char *what,
                 struct fault *fault);

/* These two never stop the run. They mark the op as flawed and leave the fault. */

/* The first `bytes` of the scratch tile are clobbered, and it must have that many. It must not
 * overlap what the op has accessed so far, so call this last. */
void use_scratch(struct op *op, int view, int64_t bytes, struct fault *fault);
/* The valid regions of the two views may not overlap. */
void forbid_overlap(struct op *op, int view, int other, struct fault *fault);

/* Appends "f32 f16 i16". */
void describe_types(GString *text, uint32_t types);

#endif
