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

/* Notes what a timing-only run leaves unwritten. */
void skip_arithmetic(const struct record *record);

static inline void check_and_compute(struct core *core, const struct record *record)
{
    struct block *block = core->block;
    const struct machine_options *options = &core->machine->options;
    watch_record(core, WATCH_RUNNING, record);
    if (block->checked)
        check_run(block->checked, record);
    if (options->timing_only)
        skip_arithmetic(record);
    else if (record->op->compute && record->access_count)
        record->op->compute(record->op);
    watch_record(core, WATCH_RAN, record);
}

/* For an op whose accesses, or whose kernel's path, depend on data. */
void execute_with_data(struct core *core, const struct record *record);

/* For a RECORD_WORK. A fault sets the block's `stopped`. */
static inline void execute(struct core *core, const struct record *record)
{
    if (record->op->locate || record->op->answers_kernel)
        execute_with_data(core, record);
    else
        check_and_compute(core, record);
}

/* For any other record. */
static inline void show_record(struct core *core, const struct record *record)
{
    if (core->block->checked)
        check_run(core->block->checked, record);
    watch_record(core, WATCH_RAN, record);
}

#endif
