/* A function with a stack of its own, which can pause and go on later on any thread. */
#ifndef SIM_RUNTIME_FIBER_H
#define SIM_RUNTIME_FIBER_H

#include <stdbool.h>

struct fiber;

enum { FIBER_STACK_BYTES = 2 << 20 };

/* NULL if the host has no room for the stack. */
struct fiber *fiber_create(void);
void fiber_destroy(struct fiber *fiber);

/* Drops whatever the fiber was doing. `function` starts at the next resume, and never returns. */
void fiber_reset(struct fiber *fiber, void (*function)(void));
/* Runs it until it pauses or leaves. */
void fiber_resume(struct fiber *fiber);

/* Whether an access that faulted was just past the end of the stack. */
bool fiber_overflowed(const struct fiber *fiber, const void *address);

/* For the fiber itself. Thread-local variables that it read before a pause may be another
 * thread's after it. */
void fiber_pause(struct fiber *fiber);
/* Also from a signal handler that interrupted the fiber. */
_Noreturn void fiber_leave(struct fiber *fiber);

#endif
