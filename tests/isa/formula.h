/* Checks a lanewise instruction against a plain formula: in every form, in every type on both sets,
 * on ragged, packed and column-major tiles, and with the small operand on either side. */
#ifndef TESTS_ISA_FORMULA_H
#define TESTS_ISA_FORMULA_H

#include "tests/isa/values.h"

/* The sources in the form's order, and what dst held. */
struct reals {
    long double a, b, c, dst;
    pto_dtype dtype;
};

struct wholes {
    __int128 a, b, c;
    pto_dtype dtype;
};

struct formula {
    long double (*real)(struct reals in);     /* its result is rounded to the type */
    __int128 (*whole)(struct wholes in);      /* its result wraps */
    int ulps;                                 /* how far off a float may be */
    bool precise;                             /* pass PTO_PRECISION_HIGH */
    uint64_t (*draw_second)(pto_dtype dtype); /* half of the runs draw the second source with it */
};

/* `mnemonics` is a list with spaces between. */
void check_formula(const char *mnemonics, struct formula formula);

long double rounded(long double value, pto_dtype dtype);
bool on_a2a3(void);

/* A PTO_VEC tile without gaps, and one that is large enough for any tmp here. */
pto_tile packed_tile(pto_dtype dtype, int64_t rows, int64_t cols, uint64_t (*draw)(pto_dtype));
pto_tile scratch_tile(void);
/* A one-row tile of f32 with these values. */
#define FLOAT_ROW(...) row_of(PTO_F32, __VA_ARGS__)
#define row_of(dtype, ...) \
    make_row(dtype, (long double[]){__VA_ARGS__}, G_N_ELEMENTS(((long double[]){__VA_ARGS__})))
pto_tile make_row(pto_dtype dtype, const long double *values, int count);
#define assert_row(tile, ...) \
    check_row(tile, (long double[]){__VA_ARGS__}, G_N_ELEMENTS(((long double[]){__VA_ARGS__})), \
              __FILE__, __LINE__)
void check_row(pto_tile tile, const long double *values, int count, const char *file, int line);

#endif
