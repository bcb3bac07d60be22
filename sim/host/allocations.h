/* The memory that the program has allocated: on the device, pinned on the host, and managed. */
#ifndef SIM_HOST_ALLOCATIONS_H
#define SIM_HOST_ALLOCATIONS_H

#include "sim/host/state.h"

/* As global_find, over all three kinds. */
struct allocation *allocation_near(const void *pointer);
/* The live allocation that holds all the bytes, or NULL for ordinary host memory. `what` is their
 * name in a message. */
aclError allocation_require(const void *pointer, uint64_t bytes, const char *what,
                            struct allocation **found);
bool is_pinned(const struct allocation *allocation);

static inline uint64_t allocation_address(const struct allocation *allocation, const void *pointer)
{
    return allocation->address + ((uintptr_t)pointer - allocation->pointer);
}

/* A free takes effect when the tasks that were queued before it have finished. */
void frees_collect(void);
void report_leaks(void);

#endif
