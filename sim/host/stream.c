/* The calls on streams. */
#include "sim/host/call.h"
#include "sim/host/task.h"

enum { MAX_STREAMS = 1984 };

struct stream *stream_create(struct context *context)
{
    guint slot;
    if (!g_ptr_array_find(host.streams, NULL, &slot)) {
        slot = host.streams->len;
        if (slot > MAX_STREAMS)
            return NULL;
        g_ptr_array_add(host.streams, NULL);
    }
    struct stream *stream = g_new(struct stream, 1);
    *stream = (struct stream){.context = context,
                              .slot = (int)slot,
                              .number = context ? host.streams_made++ : HOST_STREAM};
    host.streams->pdata[slot] = stream;
    return stream;
}

void stream_destroy(struct stream *stream)
{
    task_wait(stream_last_task(stream));
    failure_move(&host.failure, &stream->failure);
    host.streams->pdata[stream->slot] = NULL;
    if (stream->handle)
        handle_remove(stream->handle);
    g_clear_pointer(&stream->clock, g_rc_box_release);
    g_free(stream);
}

static aclError find_stream(aclrtStream handle, struct stream **stream)
{
    struct context *context;
    TRY(context_require(&context));
    *stream = context->default_stream;
    return handle ? handle_require(HANDLE_STREAM, handle, stream) : ACL_SUCCESS;
}

aclError stream_require(aclrtStream handle, struct stream **stream)
{
    struct context *context;
    TRY(context_require(&context));
    TRY(find_stream(handle, stream));
    if ((*stream)->context != context)
        return refuse(ACL_ERROR_RT_STREAM_CONTEXT,
                      "the stream belongs to another context than the thread's current one");
    return ACL_SUCCESS;
}

static aclError create(aclrtStream *handle)
{
    struct context *context;
    TRY(require_pointer(handle, "the place for the stream"));
    TRY(context_require(&context));
    struct stream *stream = stream_create(context);
    if (!stream)
        return refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, "all %d streams are in use", MAX_STREAMS);
    *handle = stream->handle = handle_add(HANDLE_STREAM, stream, NULL);
    return ACL_SUCCESS;
}

aclError aclrtCreateStream(aclrtStream *stream)
{
    HOST_CALL();
    return create(stream);
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flags)
{
    HOST_CALL();
    (void)priority, (void)flags;
    return create(stream);
}

aclError aclrtDestroyStream(aclrtStream handle)
{
    HOST_CALL();
    struct stream *stream;
    TRY(handle_require(HANDLE_STREAM, handle, &stream));
    stream_destroy(stream);
    return ACL_SUCCESS;
}

static aclError synchronise(aclrtStream handle, int32_t timeout_ms)
{
    struct stream *stream;
    double deadline;
    TRY(find_stream(handle, &stream));
    TRY(deadline_after(timeout_ms, &deadline));
    struct task *last = stream_last_task(stream);
    if (last && !task_run(last, deadline))
        return fail_quietly(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                            "the stream is still busy after %d simulated ms", timeout_ms);
    task_wait(last);
    struct failure failure = {0};
    collect_failures(&failure, stream, stream->clock);
    return deliver_failure(&failure, stream->context);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    HOST_CALL();
    return synchronise(stream, -1);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms)
{
    HOST_CALL();
    return synchronise(stream, timeout_ms);
}

aclError aclrtStreamQuery(aclrtStream handle, aclrtStreamStatus *status)
{
    HOST_CALL();
    struct stream *stream;
    TRY(require_pointer(status, "the place for the status"));
    TRY(find_stream(handle, &stream));
    struct task *last = stream_last_task(stream);
    *status = !last || task_poll(last) ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtSetStreamFailureMode(aclrtStream handle, uint64_t mode)
{
    HOST_CALL();
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    if (mode > ACL_STOP_ON_FAILURE)
        return refuse(ACL_ERROR_RT_PARAM_INVALID,
                      "the mode is ACL_CONTINUE_ON_FAILURE or ACL_STOP_ON_FAILURE");
    stream->stops_on_failure = mode == ACL_STOP_ON_FAILURE;
    return ACL_SUCCESS;
}
