/* What the checker works out about an op's accesses. The runtime keeps it with the op, so that a
 * loop pays for it once in each block. */
#ifndef SIM_CHECK_NOTES_H
#define SIM_CHECK_NOTES_H

#include "isa/op.h"

struct slot;

/* Where an access leaves its stamp. */
struct spot {
    uint32_t kind;  /* as in struct stamp */
    uint32_t place; /* of that kind's stamp in the slot */
};

/* It is blank if `block` is 0. */
struct check_notes {
    /* It holds for the block with this serial number, until its slots are swept again. */
    uint64_t block, sweeps;
    unsigned modes;                   /* of all the accesses */
    struct slot *slots[MAX_ACCESSES]; /* NULL in global memory */
    struct spot spots[MAX_ACCESSES];
};

#endif
