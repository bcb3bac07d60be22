/* How the benchmark calls each instruction. */
#ifndef TESTS_BENCH_RECIPES_H
#define TESTS_BENCH_RECIPES_H

#include <stdint.h>

enum recipe_trait {
    ON_CUBE = 1,
    PRODUCT = 2 | ON_CUBE, /* its size has a depth, and its baseline is OpenBLAS */
    ONE_ROW = 4,
    WHOLE = 8,    /* it takes no ragged size */
    ON_A5 = 16,   /* a2a3 spoils its sources, so that only the first repeat would be typical */
    PRINTS = 32,  /* to standard error */
    IN_FIFO = 64, /* the steps of one transfer from the cube to the vector cores */
};

struct recipe {
    const char *name;     /* the mnemonic, and after a space what sets a second recipe apart */
    const char *operands; /* numbers, options, and the names in operands.c with an optional :type */
    unsigned traits;
    uint32_t types; /* those that these operands suit; 0 is all that the instruction takes */
};

/* It ends with a NULL name. */
extern const struct recipe recipes[];

#endif
