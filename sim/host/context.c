/* The calls on the device and its contexts. */
#include "sim/host/call.h"
#include "sim/host/task.h"

static _Thread_local aclrtContext current;

aclError context_require(struct context **context)
{
    *context = handle_find(HANDLE_CONTEXT, current);
    if (!*context)
        return refuse(ACL_ERROR_RT_CONTEXT_NULL,
                      "this thread has no context; call aclrtSetDevice on it first");
    return ACL_SUCCESS;
}

static void free_context(void *data)
{
    struct context *context = data;
    failure_clear(&context->halt);
    g_free(context);
}

static aclError create_context(struct context **made)
{
    struct context *context = g_new0(struct context, 1);
    context->default_stream = stream_create(context);
    if (!context->default_stream) {
        g_free(context);
        return refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, "no stream is left for a new context");
    }
    context->handle = handle_add(HANDLE_CONTEXT, context, free_context);
    *made = context;
    return ACL_SUCCESS;
}

/* The context's first stream from `*slot` on, or NULL. */
static struct stream *next_stream(const struct context *context, guint *slot)
{
    while (*slot < host.streams->len) {
        struct stream *stream = host.streams->pdata[(*slot)++];
        if (stream && stream->context == context)
            return stream;
    }
    return NULL;
}

static void destroy_context(struct context *context)
{
    struct stream *stream;
    for (guint slot = 0; (stream = next_stream(context, &slot));)
        stream_destroy(stream);
    handle_remove(context->handle);
}

static aclError require_device(int64_t device)
{
    if (device != 0)
        return refuse(ACL_ERROR_RT_INVALID_DEVICEID,
                      "there is no device %" G_GINT64_FORMAT "; the only one is 0", device);
    return ACL_SUCCESS;
}

aclError context_use_default(void)
{
    if (!host.default_context)
        TRY(create_context(&host.default_context));
    host.device_users++;
    current = host.default_context->handle;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device)
{
    HOST_CALL();
    TRY(require_device(device));
    TRY(host_ensure_started());
    return context_use_default();
}

static aclError reset(int32_t device, bool force)
{
    TRY(require_device(device));
    if (!host.default_context)
        return fail_quietly(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "the device is not set");
    if (force || --host.device_users == 0) {
        host.device_users = 0;
        destroy_context(g_steal_pointer(&host.default_context));
    }
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t device)
{
    HOST_CALL();
    return reset(device, false);
}

aclError aclrtResetDeviceForce(int32_t device)
{
    HOST_CALL();
    return reset(device, true);
}

/* Programs ask this to learn whether there is one, so none is not worth a warning. */
static aclError ask_for_context(void)
{
    if (!handle_find(HANDLE_CONTEXT, current))
        return fail_quietly(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context");
    return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t *device)
{
    HOST_CALL();
    TRY(require_pointer(device, "the place for the device"));
    TRY(ask_for_context());
    *device = 0;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t *count)
{
    HOST_CALL();
    TRY(require_pointer(count, "the place for the count"));
    *count = 1;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t device_id, aclrtDevAttr attribute, int64_t *value)
{
    HOST_CALL();
    TRY(require_pointer(value, "the place for the value"));
    TRY(require_device(device_id));
    TRY(host_ensure_started());
    const struct device *device = host_device();
    const struct {
        aclrtDevAttr attribute;
        int64_t value;
    } answers[] = {{ACL_DEV_ATTR_AICORE_CORE_NUM, device->cube_cores},
                   {ACL_DEV_ATTR_CUBE_CORE_NUM, device->cube_cores},
                   {ACL_DEV_ATTR_VECTOR_CORE_NUM, device->vector_cores},
                   {ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE, device->isa.buffer_bytes[PTO_VEC]},
                   {ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, device->memory_bytes},
                   {ACL_DEV_ATTR_L2_CACHE_SIZE, device->figures.l2.bytes}};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        if (answers[i].attribute == attribute) {
            *value = answers[i].value;
            return ACL_SUCCESS;
        }
    return refuse(ACL_ERROR_RT_PARAM_INVALID, "there is no attribute %d", (int)attribute);
}

const char *aclrtGetSocName(void)
{
    HOST_CALL();
    return host_ensure_started() ? NULL : g_intern_string(host_device()->name);
}

aclError aclrtCreateContext(aclrtContext *handle, int32_t device)
{
    HOST_CALL();
    struct context *context = NULL;
    TRY(require_pointer(handle, "the place for the context"));
    TRY(require_device(device));
    TRY(host_ensure_started());
    TRY(create_context(&context));
    *handle = current = context->handle;
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext handle)
{
    HOST_CALL();
    struct context *context;
    TRY(handle_require(HANDLE_CONTEXT, handle, &context));
    if (context == host.default_context)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "aclrtResetDevice ends the default context");
    destroy_context(context);
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext handle)
{
    HOST_CALL();
    struct context *context;
    TRY(handle_require(HANDLE_CONTEXT, handle, &context));
    current = handle;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *handle)
{
    HOST_CALL();
    TRY(require_pointer(handle, "the place for the context"));
    TRY(ask_for_context());
    *handle = current;
    return ACL_SUCCESS;
}

static aclError synchronise(int32_t timeout_ms)
{
    struct context *context;
    struct stream *stream;
    double deadline;
    TRY(context_require(&context));
    TRY(deadline_after(timeout_ms, &deadline));
    for (guint slot = 0; (stream = next_stream(context, &slot));)
        if (stream->next && !task_run(stream_last_task(stream), deadline))
            return fail_quietly(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                                "stream %d is still busy after %d simulated ms", stream->number,
                                timeout_ms);

    struct failure failure = {0};
    for (guint slot = 0; (stream = next_stream(context, &slot));) {
        task_wait(stream_last_task(stream));
        collect_failures(&failure, stream, stream->clock);
    }
    return deliver_failure(&failure, context);
}

aclError aclrtSynchronizeDevice(void)
{
    HOST_CALL();
    return synchronise(-1);
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms)
{
    HOST_CALL();
    return synchronise(timeout_ms);
}
