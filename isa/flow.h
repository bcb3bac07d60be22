/* How undefined bits spread through an instruction.
 *
 * A flow runs before the instruction computes, and only if a source holds undefined bits or a write
 * is partial. `marks` is a copy of the op whose views point at shadow bytes, in which a set bit is
 * an undefined bit. The flow sets or clears the marks of every bit that the op writes. The checker
 * itself marks what the op clobbers. */
#ifndef ISA_FLOW_H
#define ISA_FLOW_H

#include "isa/op.h"

/* For an instruction that moves or selects bits by position alone: it computes on the marks. */
void flow_by_moving(const struct op *op, const struct op *marks);

/* Each written element depends on the same element of each view that is read. A source with one
 * column or one row stands for all. */
void flow_by_element(const struct op *op, const struct op *marks);

/* Each written element depends on its whole row, or its whole column, of each view that is read. */
void flow_by_row(const struct op *op, const struct op *marks);
void flow_by_column(const struct op *op, const struct op *marks);

/* Everything written depends on everything read. It is the default. */
void flow_by_all(const struct op *op, const struct op *marks);

/* For a family's own flows: whether any bit of a part of a view is marked, and marking one. */
bool marks_any(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols);
void marks_set(const struct view *marks, int32_t row, int32_t col, int32_t rows, int32_t cols,
               bool undefined);

#endif
