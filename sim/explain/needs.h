/* What each instruction of a tape really has to wait for, as against what the kernel makes it wait
 * for. Order between cores is taken as needed, and so is any whose bytes lie too far back. */
#ifndef SIM_EXPLAIN_NEEDS_H
#define SIM_EXPLAIN_NEEDS_H

#include "sim/explain/replay.h"

/* Each array has one for each step. */
struct needs {
    struct after *now;     /* with the tiles where they are */
    struct after *doubled; /* if each tile that is filled again had a twin */
    struct after *known;   /* what the kernel does make it come after */
    bool can_double;       /* whether the first two differ */
    bool twins_fit;        /* without making any tile smaller */
    uint64_t used_bytes[ON_CHIP_SPACES];
};

/* `replay` is of the tape as it was timed. */
void needs_init(struct needs *needs, const struct graph *graph, const struct replay *replay);
void needs_clear(struct needs *needs);

/* How many times over the fullest buffer could hold what it does. */
double needs_room(const struct needs *needs, const struct device *device);

#endif
