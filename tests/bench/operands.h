/* The operands that a recipe names, made and filled from inside a kernel. */
#ifndef TESTS_BENCH_OPERANDS_H
#define TESTS_BENCH_OPERANDS_H

#include "isa/op.h"

struct size {
    int64_t rows, cols;
    int64_t depth; /* of a product */
};

struct operand {
    pto_operand_kind kind;
    union {
        pto_tile tile;
        pto_image image;
        pto_tensor tensor;
        pto_option option;
        double real;
        long long integer;
    };
    pto_tensor contents; /* a tile's first bytes, as one row */
};

struct operands {
    int count;
    struct operand each[MAX_OPERANDS];
    int64_t bytes; /* of the valid regions, without scratch */
};

/* On the host: it copies the data to the device. */
void operands_make(struct operands *operands, const char *words, pto_dtype dtype, struct size size);
/* In the kernel: places the tiles and loads them. */
void operands_load(struct operands *operands);

#endif
