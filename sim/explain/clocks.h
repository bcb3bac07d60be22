/* What the kernel's flags and barriers make each step of a tape come after. */
#ifndef SIM_EXPLAIN_CLOCKS_H
#define SIM_EXPLAIN_CLOCKS_H

#include "sim/explain/replay.h"

struct clocks {
    const struct graph *graph;
    struct after *known; /* once the step has passed, on its lane */
    struct after *whole; /* of a barrier on all pipes: all that its core issued before it */
};

void clocks_init(struct clocks *clocks, const struct graph *graph);
void clocks_clear(struct clocks *clocks);
/* Works out `known` for a step, in the order of a replay. One that is gone orders nothing. */
const struct after *clocks_pass(struct clocks *clocks, int step, bool is_gone);

/* For each step, `after` with all that those in turn come after. Free it with g_free. */
struct after *after_closure(const struct graph *graph, const struct replay *replay,
                            const struct after *after);
bool after_covers(const struct after *known, const struct after *needed);

#endif
