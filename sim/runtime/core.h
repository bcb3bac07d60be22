/* The core whose kernel this thread is running, as the functions of <ptosim/kernel.h> see it. */
#ifndef SIM_RUNTIME_CORE_H
#define SIM_RUNTIME_CORE_H

#include "sim/runtime/site_cache.h"
#include "sim/runtime/state.h"

/* NULL outside a kernel. Read it once, on entry: see fiber_pause. */
extern _Thread_local struct core *running_core __attribute__((tls_model("initial-exec")));

void complain_of_no_kernel(const char *name, const char *file, int line);

/* Starts a call of the kernel's, and makes it the core's `last_site`. Outside a kernel it prints an
 * error and returns NULL. */
static inline struct core *core_enter(const char *name, const char *file, int line)
{
    struct core *core = running_core;
    if (core)
        core->last_site = site_cache_find(core->worker->sites, name, file, line, 0)->site;
    else
        complain_of_no_kernel(name, file, line);
    return core;
}

void core_wait_for_turn(struct core *core);

/* Ends a call that issued records: the kernel goes on once its scalar pipe is free. Other blocks
 * may run meanwhile, so nothing that the worker's caches gave stays valid. */
static inline void core_settle(struct core *core)
{
    if (core->block->held_lanes || core->budget <= 0 || core->block->diagnostics.list ||
        watchdog_has_expired(&core->machine->watchdog))
        core_wait_for_turn(core);
}

/* Whether a paused core has anything to do. */
bool core_can_go_on(const struct core *core);
/* Runs the kernel until it pauses or ends. */
void core_resume(struct core *core, struct worker *worker);
void core_clear(struct core *core);

/* Reports an error after which the run goes on. */
struct diagnostic *core_report(struct core *core, const struct fault *fault,
                               const struct site *site);
/* These three stop the launch, from inside the kernel. Faults are placed at `last_site`. */
_Noreturn void core_fail(struct core *core, const struct fault *fault);
_Noreturn void core_refuse(struct core *core, enum fault_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void core_stop(struct core *core);

static inline bool core_is_a_cube(const struct core *core)
{
    return core_is_cube(core->block->launch->kind, core->index);
}

static inline int core_lane(const struct core *core, pto_pipe pipe)
{
    return lane_of(core->index, pipe);
}

/* "a vector core" or "a cube core". */
const char *core_kind_name(const struct core *core);
void core_require_pipe(struct core *core, pto_pipe pipe);

#endif
