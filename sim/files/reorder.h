/* Brings the elements of a file into the order that memory has them in. */
#ifndef SIM_FILES_REORDER_H
#define SIM_FILES_REORDER_H

#include "sim/files/shape.h"

/* Reverses each `width` bytes. */
void swap_bytes(void *data, int64_t bytes, int width);
/* From the first dimension fastest to the last, for a rank of two or more. */
void reverse_dimensions(void *to, const void *from, const struct shape *shape, int element_bytes);

#endif
