/* Calls that say where bytes should be, and change none: advice, prefetches and their queries. */
#include "memory/managed.h"
#include "sim/host/allocations.h"
#include "sim/host/call.h"
#include "sim/host/task.h"
#include "sim/host/watch.h"

enum { HOST_ID = -1, NO_ID = -2 };

struct range {
    struct allocation *allocation;
    struct region region;
};

struct prefetch {
    struct task task;
    struct range range;
    enum side side; /* SIDE_NONE: into L2 */
    uint64_t bytes;
};

/* ---- Arguments ---- */

/* Programs round sizes up to whole pages, so a range may end anywhere in the last page. */
static aclError find_managed(const void *pointer, uint64_t bytes, struct range *range)
{
    struct context *context;
    struct allocation *allocation;
    TRY(require_pointer(pointer, "the pointer"));
    TRY(context_require(&context));
    TRY(allocation_require(pointer, 1, "the range", &allocation));
    if (!allocation || !is_managed(allocation))
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "the memory is not from aclrtMemAllocManaged");
    if (bytes == 0)
        return refuse(ACL_ERROR_INVALID_PARAM, "the size is 0");

    uint64_t start = allocation_address(allocation, pointer);
    uint64_t end = allocation->address + allocation->bytes, pages_end;
    managed_advice(allocation, end - 1, &pages_end);
    if (bytes > pages_end - start)
        return allocation_require(pointer, bytes, "the range", &allocation);
    *range = (struct range){allocation, region_span(start, MIN(bytes, end - start))};
    return ACL_SUCCESS;
}

static aclError find_side(aclrtMemManagedLocation location, enum side *side)
{
    if (location.type == ACL_MEM_LOCATIONTYPE_INVALID ||
        (unsigned)location.type > ACL_MEM_LOCATIONTYPE_HOST_NUMA_CURRENT)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "the location is neither host nor device");
    *side = location.type == ACL_MEM_LOCATIONTYPE_DEVICE ? SIDE_DEVICE : SIDE_HOST;
    if (*side == SIDE_DEVICE && location.id != 0)
        return refuse(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device %d; the only one is 0",
                      location.id);
    return ACL_SUCCESS;
}

/* Each page's advice in turn, from `*address` on; NULL after the last. */
static struct page_advice *next_advice(const struct range *range, uint64_t *address)
{
    return *address < region_end(&range->region)
               ? managed_advice(range->allocation, *address, address)
               : NULL;
}

/* ---- Advice ---- */

aclError aclrtMemManagedAdvise(const void *pointer, uint64_t bytes, aclrtMemManagedAdviseType kind,
                               aclrtMemManagedLocation location)
{
    HOST_CALL();
    struct range range;
    enum side side = SIDE_NONE;
    TRY(find_managed(pointer, bytes, &range));
    if ((unsigned)kind > ACL_MEM_ADVISE_UNSET_ACCESSED_BY)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "there is no advice %d", (int)kind);
    if (kind == ACL_MEM_ADVISE_SET_PREFERRED_LOCATION || kind >= ACL_MEM_ADVISE_SET_ACCESSED_BY)
        TRY(find_side(location, &side));

    watch_managed();
    struct page_advice *advice;
    for (uint64_t address = range.region.start; (advice = next_advice(&range, &address));)
        if (kind <= ACL_MEM_ADVISE_UNSET_READ_MOSTLY)
            advice->read_mostly = kind == ACL_MEM_ADVISE_SET_READ_MOSTLY;
        else if (kind <= ACL_MEM_ADVISE_UNSET_PREFERRED_LOCATION)
            advice->preferred = side;
        else
            advice->accessed_by[side] = kind == ACL_MEM_ADVISE_SET_ACCESSED_BY;
    return ACL_SUCCESS;
}

/* What all the pages of a range agree on. */
static struct page_advice common_advice(const struct range *range)
{
    uint64_t address = range->region.start;
    struct page_advice common = *next_advice(range, &address);
    for (const struct page_advice *advice; (advice = next_advice(range, &address));) {
        common.read_mostly &= advice->read_mostly;
        common.accessed_by[SIDE_HOST] &= advice->accessed_by[SIDE_HOST];
        common.accessed_by[SIDE_DEVICE] &= advice->accessed_by[SIDE_DEVICE];
        if (common.preferred != advice->preferred)
            common.preferred = SIDE_NONE;
        if (common.last_prefetch != advice->last_prefetch)
            common.last_prefetch = SIDE_NONE;
    }
    return common;
}

static aclError answer_attribute(aclrtMemManagedRangeAttribute attribute, const struct range *range,
                                 int32_t *answer, size_t answer_bytes)
{
    static const int32_t ids[] = {[SIDE_NONE] = NO_ID, [SIDE_HOST] = HOST_ID, [SIDE_DEVICE] = 0};
    static const int32_t types[] = {[SIDE_NONE] = ACL_MEM_LOCATIONTYPE_INVALID,
                                    [SIDE_HOST] = ACL_MEM_LOCATIONTYPE_HOST,
                                    [SIDE_DEVICE] = ACL_MEM_LOCATIONTYPE_DEVICE};
    struct page_advice advice = common_advice(range);
    const int32_t answers[] = {
        [ACL_MEM_RANGE_ATTRIBUTE_READ_MOSTLY] = advice.read_mostly,
        [ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION] = ids[advice.preferred],
        [ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE] = types[advice.preferred],
        [ACL_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID] = ids[advice.preferred],
        [ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION] = ids[advice.last_prefetch],
        [ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE] = types[advice.last_prefetch],
        [ACL_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID] = ids[advice.last_prefetch]};
    TRY(require_pointer(answer, "the place for the answer"));
    if (attribute == 0 || (unsigned)attribute >= G_N_ELEMENTS(answers))
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "there is no attribute %d", (int)attribute);
    if (answer_bytes == 0 || answer_bytes % sizeof *answer)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "an answer takes a multiple of 4 bytes, not %zu",
                      answer_bytes);

    if (attribute != ACL_MEM_RANGE_ATTRIBUTE_ACCESSED_BY) {
        *answer = answers[attribute];
        return ACL_SUCCESS;
    }
    enum side side = SIDE_DEVICE;
    for (size_t i = 0; i < answer_bytes / sizeof *answer; i++) {
        while (side != SIDE_NONE && !advice.accessed_by[side])
            side--;
        answer[i] = ids[side != SIDE_NONE ? side-- : side];
    }
    return ACL_SUCCESS;
}

aclError aclrtMemManagedGetAttr(aclrtMemManagedRangeAttribute attribute, const void *pointer,
                                size_t bytes, void *answer, size_t answer_bytes)
{
    HOST_CALL();
    struct range range;
    TRY(find_managed(pointer, bytes, &range));
    return answer_attribute(attribute, &range, answer, answer_bytes);
}

aclError aclrtMemManagedGetAttrs(aclrtMemManagedRangeAttribute *attributes, size_t count,
                                 const void *pointer, size_t bytes, void **answers,
                                 size_t *answer_bytes)
{
    HOST_CALL();
    struct range range;
    TRY(find_managed(pointer, bytes, &range));
    if (!attributes || !answers || !answer_bytes)
        return require_pointer(NULL, "one of the lists");
    for (size_t i = 0; i < count; i++)
        TRY(answer_attribute(attributes[i], &range, answers[i], answer_bytes[i]));
    return ACL_SUCCESS;
}

/* ---- Prefetches. They change no byte, so they race with nothing. ---- */

static void end_prefetch(void *context)
{
    struct prefetch *prefetch = context;
    if (prefetch->side != SIDE_NONE)
        managed_prefetch(prefetch->range.allocation, &prefetch->range.region, prefetch->side);
    task_log(&prefetch->task, (struct logged_task){.bytes = prefetch->bytes});
    task_finish(&prefetch->task);
}

static void start_prefetch(struct task *task)
{
    struct prefetch *prefetch = (struct prefetch *)task;
    struct allocation *allocation = prefetch->range.allocation;
    struct region region = prefetch->range.region;
    if (prefetch->side != SIDE_NONE) {
        /* Whole pages move, and only their number matters to the link. */
        uint64_t bytes = managed_bytes_away(allocation, &region, prefetch->side);
        uint64_t last_start = allocation->address + allocation->bytes - bytes;
        region = region_span(MIN(region.start, last_start), bytes);
    }
    prefetch->bytes = region_bytes(&region);
    struct copy copy = {.to = prefetch->side == SIDE_DEVICE ? allocation : NULL,
                        .from = prefetch->side == SIDE_DEVICE ? NULL : allocation,
                        .to_region = region,
                        .from_region = region,
                        .is_prefetch = prefetch->side == SIDE_NONE};
    if (prefetch->bytes)
        timing_copy(machine_timing(host.machine), &copy, (struct callback){end_prefetch, prefetch});
    else
        end_prefetch(prefetch);
}

static void queue_prefetch(struct stream *stream, const struct range *range, enum side side)
{
    static const struct task_type type = {start_prefetch};
    stream_make_room(stream);
    watch_managed();
    struct prefetch *prefetch = task_new(struct prefetch, &type);
    prefetch->range = *range;
    prefetch->side = side;
    task_queue(stream, &prefetch->task);
}

static aclError prefetch_managed(const void *pointer, size_t bytes,
                                 aclrtMemManagedLocation location, uint64_t flags,
                                 aclrtStream handle)
{
    struct range range;
    struct stream *stream;
    enum side side;
    TRY(find_managed(pointer, bytes, &range));
    TRY(find_side(location, &side));
    TRY(stream_require(handle, &stream));
    if (flags)
        return refuse(ACL_ERROR_INVALID_PARAM, "the flags must be 0");
    struct page_advice *advice;
    for (uint64_t address = range.region.start; (advice = next_advice(&range, &address));)
        advice->last_prefetch = side;
    queue_prefetch(stream, &range, side);
    return ACL_SUCCESS;
}

aclError aclrtMemManagedPrefetchAsync(const void *pointer, size_t bytes,
                                      aclrtMemManagedLocation location, uint32_t flags,
                                      aclrtStream stream)
{
    HOST_CALL();
    return prefetch_managed(pointer, bytes, location, flags, stream);
}

aclError aclrtMemManagedPrefetchBatchAsync(const void **pointers, size_t *bytes, size_t count,
                                           aclrtMemManagedLocation *locations, size_t *first_ranges,
                                           size_t location_count, uint64_t flags,
                                           aclrtStream stream)
{
    HOST_CALL();
    if (!pointers || !bytes || !locations || !first_ranges)
        return require_pointer(NULL, "one of the lists");
    if (location_count == 0 || first_ranges[0] != 0)
        return refuse(ACL_ERROR_INVALID_PARAM, "the first range has no location");
    for (size_t i = 0, location = 0; i < count; i++) {
        while (location + 1 < location_count && first_ranges[location + 1] <= i)
            location++;
        TRY(prefetch_managed(pointers[i], bytes[i], locations[location], flags, stream));
    }
    return ACL_SUCCESS;
}

aclError aclrtCmoAsync(void *pointer, size_t bytes, aclrtCmoType type, aclrtStream handle)
{
    HOST_CALL();
    struct stream *stream;
    struct allocation *allocation;
    TRY(require_pointer(pointer, "the pointer"));
    TRY(stream_require(handle, &stream));
    TRY(allocation_require(pointer, bytes, "the range", &allocation));
    if (!is_device_pointer(pointer) || (unsigned)type > ACL_RT_CMO_TYPE_FLUSH)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "it takes device memory and an aclrtCmoType");
    /* L2 is coherent with copies, so the other operations have nothing to do. */
    struct range range = {allocation, region_span(allocation_address(allocation, pointer), bytes)};
    if (type == ACL_RT_CMO_TYPE_PREFETCH)
        queue_prefetch(stream, &range, SIDE_NONE);
    return ACL_SUCCESS;
}
