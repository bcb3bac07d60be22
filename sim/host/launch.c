/* Kernels as tasks. */
#include "sim/host/call.h"
#include "sim/host/history.h"
#include "sim/host/watch.h"

#include <inttypes.h>

struct launch {
    struct task task;
    struct launch_request request;
};

static _Thread_local GPtrArray *collected;

void pto_register_kernel(const pto_kernel *kernel)
{
    if (collected)
        g_ptr_array_add(collected, (void *)kernel);
}

void host_collect_kernels(void)
{
    collected = g_ptr_array_new();
}

GPtrArray *host_collected_kernels(void)
{
    return g_steal_pointer(&collected);
}

/* The chip tells only which kind of core failed, and whether it hung. */
static aclError code_of(const struct diagnostic *error, pto_kernel_kind kind)
{
    if (error->code == FAULT_DEADLOCK || error->code == FAULT_LIMIT)
        return kind == PTO_VECTOR ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_AICORE_TIMEOUT;
    return kind == PTO_VECTOR ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION : ACL_ERROR_RT_AICORE_EXCEPTION;
}

static void fail_stream(const struct launch *launch, const struct diagnostic *error)
{
    struct stream *stream = launch->task.stream;
    aclError code = code_of(error, launch->request.kernel->kind);
    if (!stream->failure.code) {
        failure_set(&stream->failure, code, error);
        stream->failure.serial = launch->task.serial;
    }
    if (stream->stops_on_failure)
        failure_set(&stream->context->halt, code, error);
}

static void end_launch(struct launch_result *result, void *context)
{
    struct launch *launch = context;
    const struct diagnostic *error = diagnostics_first_error(&result->diagnostics);
    if (error)
        fail_stream(launch, error);
    diagnostics_merge(&host.log.diagnostics, &result->diagnostics);
    host.log.stopped |= result->stopped;
    host.log.needs_values |= result->needs_values;
    task_log(&launch->task, (struct logged_task){.cycles = result->profile->cycles,
                                                 .blocks = launch->request.blocks});
    profile_add(host.log.profile, result->profile);
    profile_destroy(result->profile);

    if (result->footprint)
        task_use_footprint(&launch->task, result->footprint);
    task_finish(&launch->task);
}

static void start_launch(struct task *task)
{
    machine_launch(host.machine, &((struct launch *)task)->request);
}

static void clear_launch(struct task *task)
{
    g_free((void *)((struct launch *)task)->request.arguments);
}

int pto_launch(const pto_kernel *kernel, int64_t blocks, void *stream_handle, const void *arguments,
               const char *file, int line)
{
    static const struct task_type type = {start_launch, clear_launch};
    const char *name = kernel ? kernel->name : __func__;
    pto_note_call(name, file, line);
    HOST_CALL_AS(name);

    struct stream *stream;
    TRY(require_pointer(kernel, "the kernel"));
    TRY(require_pointer(arguments, "the pointer to the arguments"));
    TRY(stream_require(stream_handle, &stream));
    if (blocks < 1 || blocks > MAX_BLOCKS)
        return mistake(ACL_ERROR_RT_PARAM_INVALID, "a launch has 1 to %d blocks, not %" PRId64,
                       MAX_BLOCKS, blocks);

    stream_make_room(stream);
    watch_managed();
    struct launch *launch = task_new(struct launch, &type);
    launch->request = (struct launch_request){
        kernel, blocks, g_memdup2(arguments, kernel->argument_bytes), end_launch, launch};
    task_queue(stream, &launch->task);
    return ACL_SUCCESS;
}
