#include "sim/runtime/tensors.h"

#include "sim/record/phrases.h"

#include <inttypes.h>

struct label {
    char text[200];
};

static struct label label_of(const struct allocation *allocation)
{
    struct label label;
    g_autofree char *unnamed = allocation->name ? NULL : allocation_phrase(allocation);
    if (allocation->name)
        g_snprintf(label.text, sizeof label.text, "%.60s (%" PRIu64 " bytes)", allocation->name,
                   allocation->bytes);
    else
        g_strlcpy(label.text, unnamed, sizeof label.text);
    return label;
}

static bool explain(const struct allocation *nearest, const pto_tensor *tensor, const char *name,
                    struct fault *fault)
{
    if (!nearest)
        return fault_set(fault, FAULT_BOUNDS, "%s %s", name,
                         tensor->data ? "does not point into device memory"
                                      : "has a NULL pointer") ||
               fault_mend(fault,
                          "a kernel reaches only what aclrtMalloc or aclrtMemAllocManaged gave");

    int64_t offset = (int64_t)((uintptr_t)tensor->data - nearest->pointer);
    if (offset < 0 || (uint64_t)offset >= nearest->bytes)
        return fault_set(fault, FAULT_BOUNDS, "%s starts at byte %" PRId64 " of %s, outside it",
                         name, offset, label_of(nearest).text);
    if (nearest->freed)
        return fault_set(fault, FAULT_HOST, "%s points into %s, which was freed", name,
                         label_of(nearest).text);
    return fault_set(fault, FAULT_ALIGNMENT,
                     "%s starts at byte %" PRId64 " of %s, in the middle of an element of %s", name,
                     offset, label_of(nearest).text, dtype_name(tensor->dtype));
}

struct allocation *tensor_allocation(const struct global_memory *memory, const pto_tensor *tensor,
                                     const char *name, struct fault *fault)
{
    struct allocation *nearest = global_find(memory, tensor->data);
    if (nearest && tensor_starts_in(tensor, nearest))
        return nearest;
    explain(nearest, tensor, name, fault);
    return NULL;
}

bool tensor_overruns(const struct access *access, const char *name, struct fault *fault)
{
    const struct allocation *allocation = access->allocation;
    uint64_t end = region_end(&access->region) - allocation->address;
    return fault_set(fault, FAULT_BOUNDS,
                     "%s is %s from byte %" PRIu64 " to byte %" PRIu64 " of %s, %" PRIu64
                     " past its end",
                     name, access->mode & ACCESS_WRITE ? "written" : "read",
                     access->region.start - allocation->address, end - 1, label_of(allocation).text,
                     end - allocation->bytes);
}
