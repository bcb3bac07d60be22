/* Running one record: the checker sees it, and an instruction is computed. */
#ifndef SIM_RUNTIME_EXECUTE_H
#define SIM_RUNTIME_EXECUTE_H

#include "sim/runtime/state.h"

/* For a RECORD_WORK. A fault sets the block's `stopped`. */
void execute(struct core *core, const struct record *record);

/* For any other record. */
static inline void show_record(struct core *core, const struct record *record)
{
    const struct watcher *watcher = core->machine->options.watcher;
    if (core->block->checked)
        check_run(core->block->checked, record);
    if (watcher && watcher->ran)
        watcher->ran(core->block->index, record, watcher->context);
}

#endif
