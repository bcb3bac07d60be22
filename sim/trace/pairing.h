/* Finds which line of one trace became which line of another, though the source was edited. */
#ifndef SIM_TRACE_PAIRING_H
#define SIM_TRACE_PAIRING_H

#include "sim/trace/trace.h"

/* A line that was added has no `old`, and one that was removed no `new`. */
struct line_pair {
    const struct trace_line *old, *new;
};

/* Of struct line_pair: the new trace's lines in order, and then those that were removed. */
GArray *pair_lines(const struct trace *old, const struct trace *new);

#endif
