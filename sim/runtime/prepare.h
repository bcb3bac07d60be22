/* From a call to an op that is bound to its bytes. A fault stops the core. */
#ifndef SIM_RUNTIME_PREPARE_H
#define SIM_RUNTIME_PREPARE_H

#include "sim/runtime/op_cache.h"
#include "sim/runtime/state.h"

/* The result is valid until the core pauses or prepares another. */
struct decoded *prepare(struct core *core, struct call *call);

#endif
