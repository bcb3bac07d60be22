/* Finding a tensor's bytes in global memory, within bounds. `name` is the operand's. */
#ifndef SIM_RUNTIME_TENSORS_H
#define SIM_RUNTIME_TENSORS_H

#include "isa/op.h"
#include "memory/global.h"

/* The live allocation that a tensor starts in, or NULL. */
struct allocation *tensor_allocation(const struct global_memory *memory, const pto_tensor *tensor,
                                     const char *name, struct fault *fault);

bool tensor_overruns(const struct access *access, const char *name, struct fault *fault);

/* Moves an access that counts from a view's address to where it truly is. */
static inline bool tensor_bind_access(struct access *access, struct allocation *allocation,
                                      uint64_t view_address, const char *name, struct fault *fault)
{
    access->allocation = allocation;
    access->region.start += view_address;
    return region_end(&access->region) - allocation->address <= allocation->bytes ||
           tensor_overruns(access, name, fault);
}

static inline uint64_t tensor_address(const pto_tensor *tensor, const struct allocation *allocation)
{
    return allocation->address + ((uintptr_t)tensor->data - allocation->pointer);
}

/* Whether tensor_allocation would give this allocation. */
static inline bool tensor_starts_in(const pto_tensor *tensor, const struct allocation *allocation)
{
    uintptr_t element_bytes = (uintptr_t)dtype_bytes(tensor->dtype, 1);
    return allocation_holds(allocation, tensor->data, 1) &&
           !((uintptr_t)tensor->data & (element_bytes - 1));
}

#endif
