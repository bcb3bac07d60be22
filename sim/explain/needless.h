/* Flags, events and barriers that order nothing. */
#ifndef SIM_EXPLAIN_NEEDLESS_H
#define SIM_EXPLAIN_NEEDLESS_H

#include "sim/explain/needs.h"

/* For each line, whether its synchronisation can go, together with that of all the others that
 * can. `replay` is of the tape as it was timed. Free it with g_free. */
bool *find_needless(const struct graph *graph, const struct replay *replay,
                    const struct needs *needs);

#endif
