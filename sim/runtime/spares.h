/* Stacks and on-chip buffers that blocks hand on to each other. Safe on any thread. */
#ifndef SIM_RUNTIME_SPARES_H
#define SIM_RUNTIME_SPARES_H

#include "sim/runtime/state.h"

/* Both give NULL if the host has no room for a new one. */
struct buffers *spares_take_buffers(struct machine *machine);
struct fiber *spares_take_fiber(struct machine *machine);

void spares_return_buffers(struct machine *machine, struct buffers *buffers);
void spares_return_fiber(struct machine *machine, struct fiber *fiber);
void spares_clear(struct machine *machine);

#endif
