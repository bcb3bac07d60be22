/* Rings of slots between a cube core and its two vector cores, for TPUSH and TPOP. */
#ifndef PTOSIM_FIFO_H
#define PTOSIM_FIFO_H

#include <ptosim/types.h>

typedef enum pto_direction { PTO_CUBE_TO_VECTOR, PTO_VECTOR_TO_CUBE } pto_direction;

/* A plain description: each core keeps its own place in the ring, under `flag`. */
typedef struct pto_fifo {
    pto_direction direction;
    int32_t flag; /* the ring takes this cross-core flag and the next */
    int32_t slots;
    int32_t slot_bytes;
    pto_dtype dtype; /* of a slot's elements: the cube converts its accumulator to it */
    void *ring;      /* this block's slots in global memory, or NULL for a ring on chip */
    int32_t offset;  /* where a ring on chip starts in the consumer's buffer */
} pto_fifo;

#endif
