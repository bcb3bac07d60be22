/* Starting and ending the runtime, and what can be asked of it. */
#include "sim/files/output.h"
#include "sim/host/allocations.h"
#include "sim/host/call.h"
#include "sim/host/task.h"
#include "sim/runtime/trap.h"
#include "sim/trace/timeline.h"
#include "sim/trace/trace.h"

#include <ptosim/ptosim.h>
#include <unistd.h>

/* What outlasts a run. */
static struct {
    uint64_t initialisations;
    bool finalised;
    pid_t process; /* that started the runtime */
    double cycles, us;
} life;

static aclError write_trace(void)
{
    if (!host.trace)
        return ACL_SUCCESS;
    g_autoptr(GError) error = NULL;
    g_autoptr(run_trace) trace = trace_create(host_device(), &host.log, NULL);
    if (!trace_commit(trace, g_steal_pointer(&host.trace), &error))
        return mistake(ACL_ERROR_INVALID_FILE, "PTOSIM_TRACE: %s", error->message);
    return ACL_SUCCESS;
}

/* After all work has ended. */
static aclError write_files(void)
{
    aclError result = write_trace();
    g_autoptr(GError) error = NULL;
    if (!timeline_commit(host.timeline, &error))
        return mistake(ACL_ERROR_INVALID_FILE, "PTOSIM_TIMELINE: %s", error->message);
    return result;
}

/* ---- Where the program gets no further ---- */

/* The signal then takes its course, so that a debugger stops at the access. */
static bool explain_trap(const siginfo_t *info, void *context, bool in_kernel)
{
    (void)context;
    if (in_kernel || info->si_code <= 0 || !call_try_enter("the host"))
        return false;
    const struct allocation *allocation = host.machine ? allocation_near(info->si_addr) : NULL;
    if (allocation) {
        g_autofree char *what = allocation_phrase(allocation);
        g_autofree char *message =
            g_strdup_printf("dereferenced %s, at offset %" G_GINT64_FORMAT " of %s",
                            !allocation->mirror ? "a device pointer"
                            : allocation->freed ? "a freed pointer"
                                                : "a pointer past the end",
                            (int64_t)((uintptr_t)info->si_addr - allocation->pointer), what);
        report(&(struct finding){
            FAULT_HOST, SEVERITY_ERROR, call_site(), allocation->freed_at, message,
            "it was freed here",
            allocation->mirror ? NULL : "copy it with aclrtMemcpy, or use aclrtMemAllocManaged"});
    }
    call_leave(NULL);
    return false;
}

/* A program that never synchronises still hears what is wrong with its queued work. A child of
 * fork has none of the threads that would run it. */
static void finish_at_exit(void)
{
    if (life.process != getpid() || !call_try_enter("exit"))
        return;
    if (host.machine && !host.quiet) {
        wait_for_all_streams();
        write_files();
    }
    call_leave(NULL);
}

/* ---- Starting ---- */

static void start(const struct device *device, const struct machine_options *options)
{
    if (!life.process)
        atexit(finish_at_exit);
    life.process = getpid();
    life.finalised = false;
    diagnostics_clear(&host.log.diagnostics);
    host = (struct host){.machine = machine_create(device, options),
                         .log.profile = profile_create(),
                         .log.tasks = g_array_new(false, false, sizeof(struct logged_task)),
                         .streams = g_ptr_array_new(),
                         .pinned = global_create(0),
                         .managed = g_ptr_array_new()};
    stream_create(NULL);
    trap_set_filter(explain_trap);
}

void host_start(const struct device *device, const struct machine_options *options)
{
    HOST_CALL();
    g_assert(!host.machine);
    start(device, options);
    host.quiet = true;
    life.initialisations = 1;
    context_use_default();
}

/* The program may change its folder before the file is written. NULL if the variable names none. */
static char *path_from(const char *variable)
{
    const char *path = g_getenv(variable);
    return path && *path ? g_canonicalize_filename(path, NULL) : NULL;
}

/* It takes the device if it succeeds. */
static aclError start_with_files(struct device *device, struct machine_options *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *trace_path = path_from("PTOSIM_TRACE");
    g_autofree char *timeline_path = path_from("PTOSIM_TIMELINE");
    struct output *trace = NULL;
    struct timeline *timeline = NULL;
    if (trace_path && !(trace = output_open(trace_path, &error)))
        return mistake(ACL_ERROR_INVALID_FILE, "PTOSIM_TRACE: %s", error->message);
    if (timeline_path &&
        !(timeline = timeline_open(timeline_path, device, NULL, &options->probes, &error))) {
        output_abandon(trace);
        return mistake(ACL_ERROR_INVALID_FILE, "PTOSIM_TIMELINE: %s", error->message);
    }
    start(device, options);
    host.own_device = device;
    host.trace = trace;
    host.timeline = timeline;
    return ACL_SUCCESS;
}

aclError host_ensure_started(void)
{
    if (host.machine)
        return ACL_SUCCESS;
    /* An earlier failure to start must not hide this one as its repeat. */
    diagnostics_clear(&host.log.diagnostics);
    host.printed = 0;

    g_autoptr(GError) error = NULL;
    struct machine_options options = {0};
    if (!host_read_environment(&options, &error))
        return mistake(ACL_ERROR_INVALID_PARAM, "%s", error->message);
    const char *name = g_getenv("PTOSIM_DEVICE");
    struct device *device = device_load(name && *name ? name : "a2a3", NULL, &error);
    if (!device)
        return mistake(ACL_ERROR_INVALID_DEVICE, "PTOSIM_DEVICE: %s", error->message);
    aclError result = start_with_files(device, &options);
    if (result)
        device_free(device);
    return result;
}

aclError aclInit(const char *config_path)
{
    HOST_CALL();
    if (life.initialisations) {
        life.initialisations++;
        return fail_quietly(ACL_ERROR_REPEAT_INITIALIZE, "it was called before");
    }
    if (config_path && *config_path && access(config_path, R_OK) != 0)
        return refuse(ACL_ERROR_INVALID_FILE, "cannot read %s: %s", config_path, g_strerror(errno));
    TRY(host_ensure_started());
    life.initialisations = 1;
    return ACL_SUCCESS;
}

/* ---- Ending ---- */

/* The diagnostics stay, to be printed and counted. */
static void stop(void)
{
    life.cycles = host_now();
    life.us = life.cycles / cycles_per_us();
    for (guint slot = 0; slot < host.streams->len; slot++)
        if (host.streams->pdata[slot])
            stream_destroy(host.streams->pdata[slot]);
    g_clear_pointer(&host.handles, g_hash_table_unref);
    g_clear_pointer(&host.ledgers, g_hash_table_unref);
    g_ptr_array_unref(host.streams);
    g_ptr_array_unref(host.managed);
    global_destroy(host.pinned);
    machine_destroy(host.machine);
    timeline_free(host.timeline);
    g_clear_pointer(&host.own_device, device_free);
    failure_clear(&host.failure);
    profile_destroy(host.log.profile);
    g_array_unref(host.log.tasks);
    host = (struct host){.log.diagnostics = host.log.diagnostics,
                         .printed =
                             host.quiet ? diagnostics_count(&host.log.diagnostics) : host.printed};
}

static aclError finalise(void)
{
    if (life.finalised)
        return fail_quietly(ACL_ERROR_REPEAT_FINALIZE, "it was called before");
    life.finalised = true;
    life.initialisations = 0;
    if (!host.machine)
        return ACL_SUCCESS;
    wait_for_all_streams();
    if (!host.quiet)
        report_leaks();
    aclError result = write_files();
    stop();
    return result;
}

aclError aclFinalize(void)
{
    HOST_CALL();
    return finalise();
}

aclError aclFinalizeReference(uint64_t *remaining)
{
    HOST_CALL();
    aclError result = ACL_SUCCESS;
    if (life.initialisations > 1)
        life.initialisations--;
    else
        result = finalise();
    if (remaining)
        *remaining = life.initialisations;
    return result;
}

/* ---- Questions ---- */

struct machine *host_machine(void)
{
    return host.machine;
}

const struct run_log *host_log(void)
{
    return &host.log;
}

const char *pto_version(void)
{
    return PTOSIM_VERSION;
}

double pto_elapsed_cycles(void)
{
    HOST_CALL();
    return host.machine ? host_now() : life.cycles;
}

double pto_elapsed_us(void)
{
    HOST_CALL();
    return host.machine ? host_now() / cycles_per_us() : life.us;
}

static int64_t count_diagnostics(enum severity severity, const char *code)
{
    HOST_CALL();
    int64_t count = 0;
    for (size_t i = 0; i < diagnostics_count(&host.log.diagnostics); i++) {
        const struct diagnostic *diagnostic = diagnostics_at(&host.log.diagnostics, i);
        count += diagnostic->severity == severity &&
                 (!code || g_str_equal(code, fault_code_name(diagnostic->code)));
    }
    return count;
}

int64_t pto_error_count(const char *code)
{
    return count_diagnostics(SEVERITY_ERROR, code);
}

int64_t pto_warning_count(const char *code)
{
    return count_diagnostics(SEVERITY_WARNING, code);
}
