/* The registers of a core that one instruction sets for later ones. They start as zeros. */
#ifndef ISA_LATCHES_H
#define ISA_LATCHES_H

#include "memory/view.h"

#include <ptosim/image.h>

struct latches {
    /* For TIMG2COL, one of each for matrix A and matrix B. */
    struct {
        pto_geometry geometry;
        bool has_geometry, has_repeat, has_padding;
        float pad_value;
    } fmatrix[2];

    /* For a TPUSH from the accumulator. */
    enum { LATCHED_NO_QUANT, LATCHED_QUANT_SCALAR, LATCHED_QUANT_VECTOR } quant;
    uint64_t quant_word;
    pto_tile quant_tile;
};

#endif
