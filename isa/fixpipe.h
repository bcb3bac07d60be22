/* The checks that every route out of the accumulator shares. View 0 is the destination and view 1
 * the accumulator; operand 2 is a quant word or a tile of them, if the form has either. */
#ifndef ISA_FIXPIPE_H
#define ISA_FIXPIPE_H

#include "isa/op.h"

enum { FIX_DST, FIX_ACC, FIX_WORDS };

/* In op->parameter. */
enum {
    FIX_QUANT,       /* an enum quantising */
    FIX_SECOND_VIEW, /* the destination of the second half of a split, or 0 */
    FIX_SECOND_ROW,  /* where that half starts in the accumulator */
    FIX_SECOND_COL
};

enum quantising { QUANT_NONE, QUANT_BY_WORD, QUANT_BY_COLUMN };

/* Both views are cut to the part that moves, and the caller declares the destination's access. */
bool fixpipe_prepare(struct op *op, struct fault *fault);

/* ACCESS_UNIT_FLAG if the op was given a phase that uses the flag. */
unsigned unit_flag_mode(const struct op *op);

#endif
