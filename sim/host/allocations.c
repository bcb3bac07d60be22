#include "sim/host/allocations.h"

#include "memory/defined.h"
#include "memory/managed.h"
#include "sim/host/call.h"
#include "sim/host/history.h"

#include <inttypes.h>
#include <math.h>

enum { SIZE_STEP_BYTES = 32 };

struct waiting_free {
    struct allocation *allocation;
    uint64_t serial; /* of the last task that it waits for */
};

struct allocation *allocation_near(const void *pointer)
{
    struct allocation *allocation = global_find(machine_memory(host.machine), pointer);
    return allocation || is_device_pointer(pointer) ? allocation
                                                    : global_find(host.pinned, pointer);
}

struct allocation *host_allocation(const void *device_pointer)
{
    return allocation_near(device_pointer);
}

bool is_pinned(const struct allocation *allocation)
{
    return global_at(host.pinned, allocation->address) == allocation;
}

static aclError fail_as_freed(const struct allocation *allocation, const char *deed)
{
    g_autofree char *what = allocation_phrase(allocation);
    g_autofree char *message = g_strdup_printf("%s %s, which is already freed", deed, what);
    return report_and_fail(ACL_ERROR_RT_PARAM_INVALID,
                           &(struct finding){FAULT_HOST, SEVERITY_ERROR, call_site(),
                                             allocation->freed_at, message, "it was freed here"});
}

aclError allocation_require(const void *pointer, uint64_t bytes, const char *what,
                            struct allocation **found)
{
    struct allocation *allocation = *found = allocation_near(pointer);
    if (!allocation)
        return is_device_pointer(pointer)
                   ? mistake(ACL_ERROR_RT_PARAM_INVALID, "%s is in no allocation", what)
                   : ACL_SUCCESS;
    if (allocation->freed_at) {
        g_autofree char *deed = g_strconcat(what, " is", NULL);
        return fail_as_freed(allocation, deed);
    }
    if (allocation_holds(allocation, pointer, bytes))
        return ACL_SUCCESS;
    g_autofree char *phrase = allocation_phrase(allocation);
    return mistake(ACL_ERROR_RT_PARAM_INVALID,
                   "%s, %" PRIu64 " bytes at offset %" PRId64 ", does not fit in %s", what, bytes,
                   (int64_t)((uintptr_t)pointer - allocation->pointer), phrase);
}

/* ---- Freeing ---- */

static void wait_to_free(struct allocation *allocation)
{
    struct waiting_free waiting = {allocation, host.serial};
    g_queue_push_tail(&host.frees, g_memdup2(&waiting, sizeof waiting));
}

/* It takes two turns. A launch that was queued after the free may be using the bytes by the first,
 * and only from then on is a new use refused. */
void frees_collect(void)
{
    struct waiting_free *waiting;
    while ((waiting = g_queue_peek_head(&host.frees)) &&
           waiting->serial < first_unfinished_serial()) {
        struct allocation *allocation = waiting->allocation;
        g_free(g_queue_pop_head(&host.frees));
        if (!allocation->freed) {
            allocation->freed = true;
            wait_to_free(allocation);
        } else {
            history_forget(allocation);
            g_ptr_array_remove(host.managed, allocation);
            global_free(is_pinned(allocation) ? host.pinned : machine_memory(host.machine),
                        allocation);
        }
    }
}

static aclError free_allocation(void *pointer, bool pinned)
{
    if (!pointer)
        return fail_quietly(ACL_ERROR_INVALID_PARAM, "the pointer is NULL");
    struct allocation *allocation = host.machine ? allocation_near(pointer) : NULL;
    if (!allocation)
        return mistake(ACL_ERROR_RT_PARAM_INVALID, "the pointer is not from %s%s",
                       pinned ? "aclrtMallocHost" : "aclrtMalloc or aclrtMemAllocManaged",
                       host.machine ? "" : ", or aclFinalize has freed it");
    if (allocation->freed_at)
        return fail_as_freed(allocation, "frees");
    if ((uintptr_t)pointer != allocation->pointer || is_pinned(allocation) != pinned) {
        g_autofree char *what = allocation_phrase(allocation);
        if (is_pinned(allocation) != pinned)
            return mistake(ACL_ERROR_RT_PARAM_INVALID, "%s needs %s", what,
                           pinned ? "aclrtFree" : "aclrtFreeHost");
        return mistake(ACL_ERROR_RT_PARAM_INVALID, "the pointer is not the start of %s", what);
    }
    allocation->freed_at = call_site();
    history_check_free(allocation);
    wait_to_free(allocation);
    frees_collect();
    return ACL_SUCCESS;
}

aclError aclrtFree(void *pointer)
{
    HOST_CALL();
    return free_allocation(pointer, false);
}

aclError aclrtFreeHost(void *pointer)
{
    HOST_CALL();
    return free_allocation(pointer, true);
}

/* One warning for each line that allocated. */
static void report_leaks_in(const struct global_memory *memory)
{
    g_autoptr(GPtrArray) leaks = global_list(memory);
    for (guint i = 0; i < leaks->len; i++) {
        const struct allocation *leak = leaks->pdata[i];
        g_autofree char *message =
            g_strdup_printf("leak: %" PRIu64 " bytes were never freed", leak->bytes);
        report(&(struct finding){FAULT_HOST, SEVERITY_WARNING, leak->made_at, .message = message});
    }
}

void report_leaks(void)
{
    report_leaks_in(machine_memory(host.machine));
    report_leaks_in(host.pinned);
}

/* ---- Allocating ---- */

static aclError check_request(void **pointer, uint64_t bytes)
{
    struct context *context;
    TRY(require_pointer(pointer, "the place for the pointer"));
    if (bytes == 0)
        return refuse(ACL_ERROR_INVALID_PARAM, "the size is 0");
    return context_require(&context);
}

static aclError hand_over(struct allocation *allocation, uint64_t bytes, void **pointer)
{
    if (!allocation)
        return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION,
                      "this computer has no room for %" PRIu64 " bytes", bytes);
    allocation->made_at = call_site();
    *pointer = (void *)allocation->pointer;
    return ACL_SUCCESS;
}

static aclError allocate_on_device(void **pointer, uint64_t bytes)
{
    TRY(check_request(pointer, bytes));
    struct global_memory *memory = machine_memory(host.machine);
    uint64_t padding = -bytes % SIZE_STEP_BYTES;
    while (host.frees.length && bytes > global_free_bytes(memory))
        task_run(g_queue_peek_head(&host.unfinished), INFINITY);
    if (bytes > global_free_bytes(memory) || bytes + padding > global_free_bytes(memory))
        return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION,
                      "%" PRIu64 " bytes do not fit: %" PRIu64 " of the device's %" PRId64
                      " are free",
                      bytes, global_free_bytes(memory), host_device()->memory_bytes);
    struct allocation *allocation = global_allocate(memory, bytes, padding);
    if (allocation)
        defined_track(allocation);
    return hand_over(allocation, bytes, pointer);
}

aclError aclrtMalloc(void **pointer, size_t bytes, aclrtMemMallocPolicy policy)
{
    HOST_CALL();
    (void)policy;
    return allocate_on_device(pointer, bytes);
}

aclError aclrtMallocAlign32(void **pointer, size_t bytes, aclrtMemMallocPolicy policy)
{
    HOST_CALL();
    (void)policy;
    return allocate_on_device(pointer, bytes);
}

aclError aclrtMallocWithCfg(void **pointer, size_t bytes, aclrtMemMallocPolicy policy,
                            aclrtMallocConfig *config)
{
    HOST_CALL();
    (void)policy, (void)config;
    return allocate_on_device(pointer, bytes);
}

aclError aclrtMallocHost(void **pointer, size_t bytes)
{
    HOST_CALL();
    TRY(check_request(pointer, bytes));
    return hand_over(global_allocate_mirrored(host.pinned, bytes), bytes, pointer);
}

aclError aclrtMemAllocManaged(void **pointer, uint64_t bytes, uint32_t flags)
{
    HOST_CALL();
    if (flags != ACL_RT_MEM_ATTACH_GLOBAL)
        return refuse(ACL_ERROR_INVALID_PARAM, "the flag must be ACL_RT_MEM_ATTACH_GLOBAL");
    TRY(check_request(pointer, bytes));
    struct allocation *allocation = global_allocate_mirrored(machine_memory(host.machine), bytes);
    if (allocation) {
        /* Which bytes the program writes is not known, so none counts as undefined. */
        struct region whole = region_span(allocation->address, bytes);
        defined_track(allocation);
        defined_mark(allocation, &whole);
        managed_track(allocation, host_device()->managed_page_bytes);
        g_ptr_array_add(host.managed, allocation);
        host.touch_epoch = 0;
    }
    return hand_over(allocation, bytes, pointer);
}

static bool device_has(aclrtMemAttr attribute)
{
    return attribute != ACL_DDR_MEM && attribute != ACL_DDR_MEM_HUGE &&
           attribute != ACL_DDR_MEM_NORMAL && attribute != ACL_DDR_MEM_P2P_HUGE &&
           attribute != ACL_DDR_MEM_P2P_NORMAL;
}

aclError aclrtGetMemInfo(aclrtMemAttr attribute, size_t *free_bytes, size_t *total_bytes)
{
    HOST_CALL();
    struct context *context;
    TRY(require_pointer(free_bytes, "the place for the free bytes"));
    TRY(require_pointer(total_bytes, "the place for the total"));
    TRY(context_require(&context));
    if ((unsigned)attribute > ACL_MEM_P2P_HUGE1G)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "there is no attribute %d", (int)attribute);

    uint64_t bytes = global_free_bytes(machine_memory(host.machine));
    for (const GList *link = host.frees.head; link; link = link->next) {
        const struct allocation *freed = ((struct waiting_free *)link->data)->allocation;
        bytes += freed->mirror ? 0 : freed->bytes + freed->padding_bytes;
    }
    *free_bytes = device_has(attribute) ? bytes : 0;
    *total_bytes = device_has(attribute) ? host_device()->memory_bytes : 0;
    return ACL_SUCCESS;
}
