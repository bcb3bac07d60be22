/* Copies and sets. The bytes move when the task ends on the simulated clock. */
#include "memory/defined.h"
#include "memory/managed.h"
#include "sim/host/allocations.h"
#include "sim/host/call.h"
#include "sim/host/history.h"
#include "sim/host/watch.h"

#include <xxhash.h>

/* One end of a copy. */
struct end {
    struct allocation *allocation; /* NULL for ordinary host memory */
    uint8_t *data;
    uint64_t pitch;
    struct region region;
};

struct transfer {
    struct task task;
    struct end to, from;
    uint64_t row_bytes, rows;
    bool is_fill;
    uint8_t byte;
    /* If the program alone can change the source while this is queued, what it held. */
    bool has_digest;
    uint64_t digest, source_writes;
};

/* As the call gives it; a set has no source. */
struct request {
    void *to;
    const void *from;
    uint64_t to_pitch, from_pitch, row_bytes, rows;
    bool is_fill;
    uint8_t byte;
};

/* ---- Running ---- */

static bool is_on_device(const struct end *end)
{
    return end->allocation && !is_pinned(end->allocation);
}

static uint64_t digest_of_source(const struct transfer *transfer)
{
    uint64_t digest = 0;
    for (uint64_t row = 0; row < transfer->rows; row++)
        digest = XXH3_64bits_withSeed(transfer->from.data + row * transfer->from.pitch,
                                      transfer->row_bytes, digest);
    return digest;
}

static void check_source(const struct transfer *transfer)
{
    if (!transfer->has_digest ||
        transfer->from.allocation->writes_queued != transfer->source_writes ||
        transfer->digest == digest_of_source(transfer))
        return;
    g_autofree char *what = allocation_phrase(transfer->from.allocation);
    g_autofree char *message =
        g_strdup_printf("reads %s, which the host changed before stream %d was synchronised", what,
                        transfer->task.number);
    report(&(struct finding){FAULT_HOST, SEVERITY_ERROR, transfer->task.site, .message = message,
                             .mend = "wait for the copy before filling its source again"});
}

static void move_bytes(const struct transfer *transfer)
{
    for (uint64_t row = 0; row < transfer->rows; row++) {
        uint8_t *to = transfer->to.data + row * transfer->to.pitch;
        if (transfer->is_fill)
            memset(to, transfer->byte, transfer->row_bytes);
        else
            memmove(to, transfer->from.data + row * transfer->from.pitch, transfer->row_bytes);
    }
}

/* Bytes from the host count as defined. The two regions have the same runs only row by row. */
static void mark_defined(const struct transfer *transfer)
{
    const struct end *to = &transfer->to, *from = &transfer->from;
    if (to->allocation->mirror || !is_on_device(from) ||
        defined_throughout(from->allocation, &from->region)) {
        defined_mark(to->allocation, &to->region);
        return;
    }
    for (uint64_t row = 0; row < transfer->rows; row++) {
        struct region to_row = region_span(to->region.start + row * to->pitch, transfer->row_bytes);
        struct region from_row =
            region_span(from->region.start + row * from->pitch, transfer->row_bytes);
        defined_copy(to->allocation, &to_row, from->allocation, &from_row);
    }
}

static void end_transfer(void *context)
{
    struct transfer *transfer = context;
    struct allocation *to = transfer->to.allocation, *from = transfer->from.allocation;
    check_source(transfer);
    move_bytes(transfer);
    if (is_on_device(&transfer->to))
        mark_defined(transfer);
    if (from)
        task_use(&transfer->task, from, transfer->from.region, false);
    if (to) {
        bool keeps_old_bytes = region_bytes(&transfer->to.region) < to->bytes;
        to->stale = (to->stale && keeps_old_bytes) || (from && from->stale);
        to->writes_done++;
        task_use(&transfer->task, to, transfer->to.region, true);
    }
    task_log(&transfer->task, (struct logged_task){.bytes = transfer->row_bytes * transfer->rows});
    task_finish(&transfer->task);
}

/* The timing model knows host memory as NULL. */
static struct allocation *timed_allocation(const struct end *end, bool writes)
{
    if (!is_on_device(end))
        return NULL;
    bool on_host = is_managed(end->allocation) &&
                   managed_copy(end->allocation, &end->region, writes) == SIDE_HOST;
    return on_host ? NULL : end->allocation;
}

static void start_transfer(struct task *task)
{
    struct transfer *transfer = (struct transfer *)task;
    struct copy copy = {.to = timed_allocation(&transfer->to, true),
                        .from = timed_allocation(&transfer->from, false),
                        .to_region = transfer->to.region,
                        .from_region = transfer->from.region,
                        .is_fill = transfer->is_fill};
    timing_copy(machine_timing(host.machine), &copy, (struct callback){end_transfer, transfer});
}

/* ---- Queueing ---- */

static aclError find_end(const void *pointer, uint64_t pitch, const struct request *request,
                         const char *what, struct end *end)
{
    uint64_t extent;
    TRY(require_pointer(pointer, what));
    if (__builtin_mul_overflow(request->rows - 1, pitch, &extent) ||
        __builtin_add_overflow(extent, request->row_bytes, &extent) || extent > PTRDIFF_MAX)
        return refuse(ACL_ERROR_INVALID_PARAM, "%s is larger than any memory", what);
    struct allocation *allocation;
    TRY(allocation_require(pointer, extent, what, &allocation));

    uint64_t address = allocation ? allocation_address(allocation, pointer) : 0;
    *end = (struct end){allocation,
                        allocation ? allocation_data(allocation, address) : (uint8_t *)pointer,
                        pitch, region_make(address, request->row_bytes, request->rows, pitch)};
    return ACL_SUCCESS;
}

static void watch_ends(struct transfer *transfer, bool asynchronous)
{
    struct allocation *to = transfer->to.allocation, *from = transfer->from.allocation;
    if ((to && is_managed(to)) || (from && is_managed(from)))
        watch_managed();
    if (asynchronous && to && is_pinned(to))
        watch_region(to, &transfer->to.region);
    if (to)
        to->writes_queued++;
    if (asynchronous && from && is_pinned(from) && from->writes_done == from->writes_queued) {
        transfer->has_digest = true;
        transfer->digest = digest_of_source(transfer);
        transfer->source_writes = from->writes_queued;
    }
}

static aclError submit(const struct request *request, struct stream *stream)
{
    static const struct task_type type = {start_transfer};
    struct end to, from = {0};
    TRY(find_end(request->to, request->to_pitch, request, "the destination", &to));
    if (!request->is_fill)
        TRY(find_end(request->from, request->from_pitch, request, "the source", &from));
    if (stream->context && !request->is_fill && !is_on_device(&to) && !is_on_device(&from))
        return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy from host to host");
    if (request->to == request->from && request->to_pitch == request->from_pitch)
        return ACL_SUCCESS;

    /* The device cannot reach ordinary memory by itself, so the call waits for such a copy. */
    bool asynchronous = stream->context && to.allocation && (from.allocation || request->is_fill);
    stream_make_room(stream);
    struct transfer *transfer = task_new(struct transfer, &type);
    *transfer =
        (struct transfer){transfer->task,   to,           from, request->row_bytes, request->rows,
                          request->is_fill, request->byte};
    watch_ends(transfer, asynchronous);
    task_queue(stream, &transfer->task);
    if (!asynchronous)
        task_wait(&transfer->task);
    return ACL_SUCCESS;
}

/* `handle` is NULL for a call without a stream. */
static aclError submit_to(const struct request *request, const aclrtStream *handle)
{
    struct context *context;
    struct stream *stream;
    if (handle) {
        TRY(stream_require(*handle, &stream));
    } else {
        TRY(context_require(&context));
        stream = host.streams->pdata[0];
    }
    return submit(request, stream);
}

static aclError check_kind(aclrtMemcpyKind kind)
{
    if ((unsigned)kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE)
        return refuse(ACL_ERROR_INVALID_PARAM, "this call takes no copy of kind %d", (int)kind);
    return ACL_SUCCESS;
}

static aclError check_room(size_t room_bytes, size_t bytes)
{
    if (bytes > room_bytes)
        return mistake(ACL_ERROR_RT_PARAM_INVALID,
                       "%zu bytes do not fit in the destination's stated %zu", bytes, room_bytes);
    return ACL_SUCCESS;
}

static aclError copy_bytes(void *to, size_t room_bytes, const void *from, size_t bytes,
                           aclrtMemcpyKind kind, const aclrtStream *stream)
{
    if (bytes == 0)
        return ACL_SUCCESS;
    TRY(check_kind(kind));
    TRY(check_room(room_bytes, bytes));
    return submit_to(&(struct request){to, from, bytes, bytes, bytes, 1}, stream);
}

static aclError copy_rows(const struct request *request, aclrtMemcpyKind kind,
                          const aclrtStream *stream)
{
    if (request->row_bytes == 0 || request->rows == 0)
        return ACL_SUCCESS;
    TRY(check_kind(kind));
    if (request->row_bytes > MIN(request->to_pitch, request->from_pitch))
        return refuse(ACL_ERROR_INVALID_PARAM, "a row of %zu bytes is wider than the pitch of %zu",
                      request->row_bytes, MIN(request->to_pitch, request->from_pitch));
    return submit_to(request, stream);
}

static aclError set_bytes(void *to, size_t room_bytes, int32_t byte, size_t bytes,
                          const aclrtStream *stream)
{
    if (bytes == 0)
        return ACL_SUCCESS;
    TRY(check_room(room_bytes, bytes));
    return submit_to(&(struct request){to, NULL, bytes, 0, bytes, 1, true, (uint8_t)byte}, stream);
}

aclError aclrtMemcpy(void *to, size_t room_bytes, const void *from, size_t bytes,
                     aclrtMemcpyKind kind)
{
    HOST_CALL();
    return copy_bytes(to, room_bytes, from, bytes, kind, NULL);
}

aclError aclrtMemcpyAsync(void *to, size_t room_bytes, const void *from, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream)
{
    HOST_CALL();
    return copy_bytes(to, room_bytes, from, bytes, kind, &stream);
}

aclError aclrtMemcpy2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                       size_t row_bytes, size_t rows, aclrtMemcpyKind kind)
{
    HOST_CALL();
    return copy_rows(&(struct request){to, from, to_pitch, from_pitch, row_bytes, rows}, kind,
                     NULL);
}

aclError aclrtMemcpy2dAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t row_bytes, size_t rows, aclrtMemcpyKind kind, aclrtStream stream)
{
    HOST_CALL();
    return copy_rows(&(struct request){to, from, to_pitch, from_pitch, row_bytes, rows}, kind,
                     &stream);
}

aclError aclrtMemset(void *to, size_t room_bytes, int32_t byte, size_t bytes)
{
    HOST_CALL();
    return set_bytes(to, room_bytes, byte, bytes, NULL);
}

aclError aclrtMemsetAsync(void *to, size_t room_bytes, int32_t byte, size_t bytes,
                          aclrtStream stream)
{
    HOST_CALL();
    return set_bytes(to, room_bytes, byte, bytes, &stream);
}
