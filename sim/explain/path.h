/* Where a studied launch's time went: its critical path, and its stalls. */
#ifndef SIM_EXPLAIN_PATH_H
#define SIM_EXPLAIN_PATH_H

#include "sim/explain/study.h"

/* These append to the explanation's lists, which then hold repeats and are out of order. */
void add_critical_path(struct explanation *explanation, const struct study *study);
/* Where the studied block says nothing of the path, each line's part of all the work stands in. */
void add_lines_as_path(struct explanation *explanation, const struct profile *profile);
void add_stalls(struct explanation *explanation, const struct study *study);

/* What a moment of a replay waited for. Each is a step, or NO_STEP. */
struct holdup {
    int through; /* the wait or barrier nearest to the moment that held its lane back */
    int on;      /* the instruction that came before */
};

struct holdup find_holdup(const struct graph *graph, const struct replay *replay, int32_t moment);

#endif
