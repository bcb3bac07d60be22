/* Reports of kernels that their own C code ended, or that never end. */
#ifndef SIM_RUNTIME_CRASH_H
#define SIM_RUNTIME_CRASH_H

#include "sim/runtime/state.h"

#include <signal.h>

/* Values of a core's `fatal_signal` beside those of crashes. */
enum { SIGNAL_OF_WATCHDOG = SIGXCPU, SIGNAL_OF_EXIT = -1 };

/* Both stop the core's block. */
void report_fatal_signal(struct core *core);
void report_limit(struct core *core);

/* Where the kernel is defined. */
const struct site *kernel_site(const struct launch *launch);
/* If there is an error, prints it and stops the debugger: once in a machine's life. */
void trap_for_debugger(struct machine *machine, const struct diagnostics *diagnostics);

/* Gives this thread a stack for signal handlers, since a kernel may have overflowed its own. */
void trap_prepare_thread(void);

#endif
