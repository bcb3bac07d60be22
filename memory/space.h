/* The address spaces that one block can reach. */
#ifndef MEMORY_SPACE_H
#define MEMORY_SPACE_H

#include <ptosim/types.h>

/* An on-chip space has the value of its pto_buffer. */
enum __attribute__((packed)) space {
    SPACE_VEC = PTO_VEC,
    SPACE_SECOND_VEC = PTO_BUFFER_COUNT, /* of a mixed block's second vector core */
    SPACE_GM,
    ON_CHIP_SPACES = SPACE_GM
};

static inline pto_buffer space_buffer(enum space space)
{
    return space == SPACE_SECOND_VEC ? PTO_VEC : (pto_buffer)space;
}

/* As kernels write it: "PTO_VEC". */
const char *buffer_name(pto_buffer buffer);
/* For sentences: "the tile buffer", "L0A", "global memory". */
const char *space_name(enum space space);

#endif
