/* Elements for tests, worked out plainly and with none of the product's code. An element is its
 * bits; its value is a long double, which holds every type exactly. */
#ifndef TESTS_ISA_VALUES_H
#define TESTS_ISA_VALUES_H

#include "tests/isa/rig.h"

#include <math.h>

long double value_decode(uint64_t bits, pto_dtype dtype);
/* A float is the nearest, ties to even (hif8: ties away); too large a value gives infinity or, in a
 * format without, the largest number. An integer is truncated and wraps. */
uint64_t value_encode(long double value, pto_dtype dtype);
/* As TCVT does it, in a mode such as PTO_CAST_FLOOR. */
uint64_t value_convert(long double value, pto_dtype dtype, pto_option mode, bool saturate);
/* To a whole number. */
long double value_round(long double value, pto_option mode);
/* The least and the greatest finite value. */
long double value_least(pto_dtype dtype);
long double value_greatest(pto_dtype dtype);

/* Random elements. The awkward ones are rich in repeats, halves, zeros of both signs, subnormals,
 * extremes, infinities and NaNs; the tame ones are at most 4 in size; the small ones are whole
 * numbers of at most 3, so they often tie. */
uint64_t awkward_bits(pto_dtype dtype);
uint64_t awkward_bits_but_nan(pto_dtype dtype);
uint64_t tame_bits(pto_dtype dtype);
uint64_t small_bits(pto_dtype dtype);

/* The element `index` places after `data`. */
uint64_t array_get(const void *data, pto_dtype dtype, int64_t index);
void array_put(void *data, pto_dtype dtype, int64_t index, uint64_t bits);

/* Elements from a tile's start to (row, col), in any layout. */
int64_t tile_index(pto_tile tile, int64_t row, int64_t col);
uint64_t tile_get(pto_tile tile, int64_t row, int64_t col);
long double tile_value(pto_tile tile, int64_t row, int64_t col);
void tile_put(pto_tile tile, int64_t row, int64_t col, uint64_t bits);
/* Fills the valid region, and returns the tile. */
pto_tile tile_fill(pto_tile tile, uint64_t (*draw)(pto_dtype dtype));
/* A filled row-major PTO_VEC tile with this valid region, and a random larger capacity. */
pto_tile ragged_tile(pto_dtype dtype, int64_t rows, int64_t cols, uint64_t (*draw)(pto_dtype));
/* The same with one column, in PTO_DN. */
pto_tile column_tile(pto_dtype dtype, int64_t rows, uint64_t (*draw)(pto_dtype));

/* The element has these bits, or both are NaNs. */
#define assert_element(tile, row, col, bits) check_element(tile, row, col, bits, __FILE__, __LINE__)
void check_element(pto_tile tile, int64_t row, int64_t col, uint64_t bits, const char *file,
                   int line);

/* FOR_EACH_TYPE("TADD", each) { ... each.set ... each.dtype ... } runs its body on a fresh rig for
 * each set and each type that the row lists there. */
struct each_type {
    const char *mnemonic;
    int next;
    enum instruction_set set;
    pto_dtype dtype;
};
#define FOR_EACH_TYPE(mnemonic, each) for (struct each_type each = {mnemonic}; next_type(&each);)
bool next_type(struct each_type *each);

/* Sets one of rig_marks. */
void mark_undefined(pto_tile tile, int64_t row, int64_t col);

#endif
