/* The checker: races, undefined bytes and the scalar cache. It watches records, and changes neither
 * values nor cycles. The functions that take a block alone run in the parallel phase, on one thread
 * at a time for each block; the others run in the serial phase. */
#ifndef SIM_CHECK_CHECK_H
#define SIM_CHECK_CHECK_H

#include "sim/check/footprint.h"
#include "sim/device/device.h"
#include "sim/record/diagnostics.h"
#include "sim/record/record.h"

/* Keeps the shadows and tables that launches reuse. */
struct checker;
struct checked_launch;
struct checked_block;

/* Without `values` nothing is computed, and undefined bytes are not followed. */
struct checker *checker_create(const struct device *device, bool values);
void checker_destroy(struct checker *checker);

struct checked_launch *check_open_launch(struct checker *checker, pto_kernel_kind kind,
                                         int64_t blocks);
/* After all its blocks are closed. Returns what the launch did to global memory. */
struct footprint *check_close_launch(struct checked_launch *launch);

/* Blocks open in order. All of a block's reports go to `diagnostics`. */
struct checked_block *check_open_block(struct checked_launch *launch, int64_t index,
                                       struct diagnostics *diagnostics);

/* The lane's next record is issued now, but runs later, in order with the lane's others. */
void check_defer(struct checked_block *block, int lane);
/* The record runs now; an instruction is computed just after. */
void check_run(struct checked_block *block, const struct record *record);
/* Two sets of one counter have run, and their waits have not. The first wait then learns only what
 * both sets know, and the second all that either does. */
void check_either_first(struct checked_block *block, const struct record *first,
                        const struct record *second);
/* Whether a bit of an on-chip region is undefined at present. */
bool check_has_undefined(const struct checked_block *block, enum space space,
                         const struct region *region);
/* The block has ended, or is abandoned: its on-chip state can serve another. */
void check_end_block(struct checked_block *block, bool abandoned);

/* Compares the block's new accesses to global memory with those of other blocks. It is called for
 * each block in order, after each parallel phase and before the block runs a shared signal. */
void check_merge_block(struct checked_launch *launch, struct checked_block *block);
/* After it has ended and been merged. */
void check_close_block(struct checked_launch *launch, struct checked_block *block);

#endif
