/* Runs single instructions on plain buffers, with no runtime. In a file that includes this, TADD
 * and its kin go to the rig, which checks of every call that:
 *   - it is accepted, unless a fault is expected;
 *   - every CPU level gives the same bytes;
 *   - it changes no byte outside its declared writes;
 *   - its results depend on no byte outside its declared reads;
 *   - its flow marks every result that depends on an undefined byte, and none if there is none.
 * The test itself compares the results with a plain reference. */
#ifndef TESTS_ISA_RIG_H
#define TESTS_ISA_RIG_H

#include "isa/instruction.h"
#include "tests/support/test.h"

#include <ptosim/kernel.h>

#define pto_issue rig_issue
pto_event rig_issue(const char *mnemonic, const char *file, int line, uint64_t kinds,
                    void *const *operands);

/* PTO_TILE gives a tile that is placed already, with a gap after it, and full of random bytes. */
#define pto_make_tile rig_make_tile
pto_tile rig_make_tile(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                       pto_tile_options options, const char *file, int line);

/* Drops all tiles and tensors, and becomes a device with this instruction set. */
void rig_reset(enum instruction_set set);
/* A test may change them until the next reset. */
struct isa_rules *rig_rules(void);

/* Random bytes of global memory, for PTO_TENSOR. The test reads and writes them directly. */
void *rig_global(size_t bytes);
/* Where a tile starts. */
uint8_t *rig_data(pto_tile tile);
uint8_t *rig_space(enum space space);

/* The next instruction must give this fault, with `text` in its message. */
void rig_expect_fault(enum fault_code code, const char *text);
/* The last instruction as it was decoded. */
const struct op *rig_last_op(void);

/* For testing how exact a flow is. Each instruction leaves all marks clear: set some, run the last
 * instruction's flow on the present values, and look at the result's. */
uint8_t *rig_marks(pto_tile tile);
void rig_run_flow(void);

/* The types with which a form has run on a set, as in a row's `types`. */
uint32_t rig_types_run(const char *mnemonic, enum instruction_set set, int form);

#endif
