/* a5's loads that split an image's channels into blocks of C0 on the way to L1. */
#ifndef ISA_SIMD_BLOCKING_H
#define ISA_SIMD_BLOCKING_H

#include "isa/image.h"
#include "isa/level.h"

/* Whether the tensor is the image as pixels by channels: NHWC if it is PTO_ND, NCHW if PTO_DN. */
bool is_unblocked(const struct image *image, const struct view *gm) PER_LEVEL(is_unblocked);
/* The op's view 0 is the image, and view 1 such a tensor. What the tensor lacks becomes zeros. */
void load_in_blocks(const struct op *op) PER_LEVEL(load_in_blocks);

#endif
