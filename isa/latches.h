/* The registers of a core that one instruction sets for later ones. They start as zeros. */
#ifndef ISA_LATCHES_H
#define ISA_LATCHES_H

#include "memory/view.h"

#include <ptosim/image.h>

/* The feature map that TIMG2COL unfolds. */
struct fmatrix {
    int32_t height, width;
    int32_t padding[4];
};

struct latches {
    struct fmatrix fmatrix[2]; /* for matrix A and matrix B */
    float pad_value;

    /* For a TPUSH from the accumulator. */
    enum { LATCHED_NO_QUANT, LATCHED_QUANT_SCALAR, LATCHED_QUANT_VECTOR } quant;
    uint64_t quant_word;
    pto_tile quant_tile;
};

#endif
