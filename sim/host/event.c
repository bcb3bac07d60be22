/* The calls on events. A record and a wait are tasks that take no time. */
#include "sim/host/call.h"
#include "sim/host/task.h"

struct event {
    struct task *record; /* the latest, or NULL */
    bool can_reset;
    bool may_be_unrecorded; /* when it is waited for */
};

static const struct task_type marker = {task_finish};

static void free_event(void *data)
{
    struct event *event = data;
    g_clear_pointer(&event->record, task_unref);
    g_free(event);
}

static aclError create(aclrtEvent *handle, struct event event)
{
    struct context *context;
    TRY(require_pointer(handle, "the place for the event"));
    TRY(context_require(&context));
    *handle = handle_add(HANDLE_EVENT, g_memdup2(&event, sizeof event), free_event);
    return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent *event)
{
    HOST_CALL();
    return create(event, (struct event){.can_reset = true});
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags)
{
    HOST_CALL();
    return create(event, (struct event){.can_reset = flags & ACL_EVENT_SYNC});
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags)
{
    HOST_CALL();
    (void)flags;
    return create(event, (struct event){.may_be_unrecorded = true});
}

aclError aclrtDestroyEvent(aclrtEvent handle)
{
    HOST_CALL();
    struct event *event;
    TRY(handle_require(HANDLE_EVENT, handle, &event));
    handle_remove(handle);
    return ACL_SUCCESS;
}

static aclError find_both(aclrtEvent event_handle, struct event **event, aclrtStream stream_handle,
                          struct stream **stream)
{
    TRY(handle_require(HANDLE_EVENT, event_handle, event));
    return stream_require(stream_handle, stream);
}

aclError aclrtRecordEvent(aclrtEvent event_handle, aclrtStream stream_handle)
{
    HOST_CALL();
    struct event *event;
    struct stream *stream;
    TRY(find_both(event_handle, &event, stream_handle, &stream));
    stream_make_room(stream);
    g_clear_pointer(&event->record, task_unref);
    event->record = task_new(struct task, &marker);
    task_queue(stream, task_ref(event->record));
    return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent event_handle, aclrtStream stream_handle)
{
    HOST_CALL();
    struct event *event;
    struct stream *stream;
    TRY(find_both(event_handle, &event, stream_handle, &stream));
    if (!event->can_reset)
        return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                      "make the event with aclrtCreateEventWithFlag and ACL_EVENT_SYNC");
    g_clear_pointer(&event->record, task_unref);
    return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream_handle, aclrtEvent event_handle)
{
    HOST_CALL();
    struct event *event;
    struct stream *stream;
    TRY(find_both(event_handle, &event, stream_handle, &stream));
    if (event->record) {
        stream_make_room(stream);
        struct task *wait = task_new(struct task, &marker);
        wait->awaited = task_ref(event->record);
        task_queue(stream, wait);
    } else if (!event->may_be_unrecorded) {
        report(&(struct finding){FAULT_HOST, SEVERITY_WARNING, call_site(),
                                 .message = "the event is not recorded, so this waits for nothing",
                                 .mend = "call aclrtRecordEvent first"});
    }
    return ACL_SUCCESS;
}

static aclError synchronise(aclrtEvent handle, int32_t timeout_ms)
{
    struct event *event;
    struct context *context;
    double deadline;
    TRY(handle_require(HANDLE_EVENT, handle, &event));
    TRY(context_require(&context));
    TRY(deadline_after(timeout_ms, &deadline));

    struct failure failure = {0};
    struct task *record = event->record;
    if (record) {
        if (!task_run(record, deadline))
            return fail_quietly(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT,
                                "the event has not happened after %d simulated ms", timeout_ms);
        task_retire(record);
        collect_failures(&failure, host.streams->pdata[record->slot], record->clock);
    }
    return deliver_failure(&failure, context);
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    HOST_CALL();
    return synchronise(event, -1);
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout_ms)
{
    HOST_CALL();
    return synchronise(event, timeout_ms);
}

static aclError query(aclrtEvent handle, const void *status, bool *complete)
{
    struct event *event;
    TRY(handle_require(HANDLE_EVENT, handle, &event));
    TRY(require_pointer(status, "the place for the status"));
    *complete = !event->record || task_poll(event->record);
    return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status)
{
    HOST_CALL();
    bool complete;
    TRY(query(event, status, &complete));
    *status = complete ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status)
{
    HOST_CALL();
    bool complete;
    TRY(query(event, status, &complete));
    *status = complete ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

static aclError timestamp(aclrtEvent handle, const char *which, double *cycle)
{
    struct event *event;
    TRY(handle_require(HANDLE_EVENT, handle, &event));
    if (!event->record)
        return refuse(ACL_ERROR_RT_INTERNAL_ERROR, "the %s event was never recorded", which);
    if (!task_poll(event->record))
        return refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                      "the %s event has not happened yet; synchronise first", which);
    *cycle = event->record->end_cycle;
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float *ms, aclrtEvent start, aclrtEvent end)
{
    HOST_CALL();
    double start_cycle = 0, end_cycle = 0;
    TRY(require_pointer(ms, "the place for the time"));
    TRY(timestamp(start, "start", &start_cycle));
    TRY(timestamp(end, "end", &end_cycle));
    *ms = (float)((end_cycle - start_cycle) / cycles_per_us() / 1e3);
    return ACL_SUCCESS;
}
