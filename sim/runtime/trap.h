/* The process's handlers for SIGSEGV and its kin, which are in place while a machine exists. A
 * signal that nothing here claims goes to the handler that was there before. */
#ifndef SIM_RUNTIME_TRAP_H
#define SIM_RUNTIME_TRAP_H

#include <signal.h>
#include <stdbool.h>

/* Asked first about each SIGSEGV and SIGBUS, inside the handler. `in_kernel` tells whether the
 * thread is running a kernel. It returns true to try the access again. */
typedef bool trap_filter(const siginfo_t *info, void *context, bool in_kernel);
void trap_set_filter(trap_filter *filter);

/* They nest. `threads` is how many may run kernels. */
void traps_install(int threads);
void traps_remove(void);

#endif
