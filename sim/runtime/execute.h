/* Running one record: the checker sees it, and an instruction is computed. */
#ifndef SIM_RUNTIME_EXECUTE_H
#define SIM_RUNTIME_EXECUTE_H

#include "sim/runtime/state.h"

/* Both return a bit for each probe whose timing observer is to skip the record. */
unsigned tell_probes(const struct core *core, enum watch_moment moment,
                     const struct record *record);

static inline unsigned watch_record(const struct core *core, enum watch_moment moment,
                                    const struct record *record)
{
    return G_UNLIKELY(core->block->watchers[moment]) ? tell_probes(core, moment, record) : 0;
}

/* For a RECORD_WORK. A fault sets the block's `stopped`. */
void execute(struct core *core, const struct record *record);

/* For any other record. */
static inline void show_record(struct core *core, const struct record *record)
{
    if (core->block->checked)
        check_run(core->block->checked, record);
    watch_record(core, WATCH_RAN, record);
}

#endif
