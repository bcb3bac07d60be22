/* Tiles and tensors in any layout, for tests of what moves and multiplies them. A test applies its
 * plain reference to a twin of the result, and then compares every byte of the two. */
#ifndef TESTS_ISA_MATRICES_H
#define TESTS_ISA_MATRICES_H

#include "tests/isa/values.h"

#define FOR_EACH_PLACE(rows, cols) \
    for (int64_t row = 0; row < (rows); row++) \
        for (int64_t col = 0; col < (cols); col++)

/* Random bytes with this valid region, in whole boxes or blocks and sometimes one more. */
pto_tile any_tile(pto_buffer where, pto_dtype dtype, pto_layout layout, int64_t rows, int64_t cols);
/* Random bytes with a random stride. */
pto_tensor any_tensor(pto_dtype dtype, pto_layout layout, int64_t rows, int64_t cols);
/* Five dimensions with a gap after each but the innermost, unless the boxes forbid it. */
pto_tensor scattered_tensor(pto_dtype dtype, pto_layout layout, const int64_t shape[5]);

uint64_t tensor_get(pto_tensor tensor, int64_t row, int64_t col);
void tensor_put(pto_tensor tensor, int64_t row, int64_t col, uint64_t bits);

/* A copy of all the bytes, in room of its own. */
pto_tile tile_twin(pto_tile tile);
pto_tensor tensor_twin(pto_tensor tensor);

#define assert_tiles_equal(actual, expected) check_tiles(actual, expected, __FILE__, __LINE__)
#define assert_tensors_equal(actual, expected) check_tensors(actual, expected, __FILE__, __LINE__)
void check_tiles(pto_tile actual, pto_tile expected, const char *file, int line);
void check_tensors(pto_tensor actual, pto_tensor expected, const char *file, int line);

/* The element that an atomic store leaves. */
uint64_t combined_bits(uint64_t old, uint64_t new, pto_dtype dtype, pto_option atomic);

/* The modes of the last instruction's listed accesses to an operand, together. */
unsigned access_modes(int operand);
/* The last instruction ran on this pipe, and its last pass on this unit. */
void assert_route(pto_pipe pipe, enum unit unit);

#define assert_fault(code, text, call) (rig_expect_fault(FAULT_##code, text), call)

#endif
