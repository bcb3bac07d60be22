#include "sim/host/call.h"

#include "sim/files/escapes.h"
#include "sim/runtime/core.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

struct host host;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct site current;             /* the call that holds the lock */
static _Thread_local struct site noted; /* the call that this thread is about to make */
static GPrivate unread_message = G_PRIVATE_INIT(g_free);
static GPrivate returned_message = G_PRIVATE_INIT(g_free);

void pto_note_call(const char *name, const char *file, int line)
{
    noted = (struct site){name, file, line};
}

/* A call among another call's arguments replaces its note, so the names must agree. */
static struct site take_note(const char *name)
{
    const char *noted_name = g_steal_pointer(&noted.name);
    return noted_name && g_str_equal(noted_name, name) ? (struct site){name, noted.file, noted.line}
                                                       : (struct site){name, ""};
}

/* The thread that waits for this kernel holds the lock. */
static _Noreturn void refuse_kernel(const char *name)
{
    struct site site = take_note(name);
    core_refuse(core_enter(site.name, site.file, site.line), FAULT_HOST,
                "a kernel cannot call this; it is for the host");
}

bool call_enter(const char *name)
{
    if (running_core)
        refuse_kernel(name);
    pthread_mutex_lock(&lock);
    current = take_note(name);
    return true;
}

bool call_try_enter(const char *name)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return false;
    current = take_note(name);
    return true;
}

static void print_new_diagnostics(void)
{
    bool colour = terminal_has_colour(stderr);
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostics_describe(text, &host.log.diagnostics, host.printed, colour);
    host.printed = diagnostics_count(&host.log.diagnostics);
    fputs(text->str, stderr);
}

void call_leave(bool *unused)
{
    (void)unused;
    if (!host.quiet && host.printed < diagnostics_count(&host.log.diagnostics))
        print_new_diagnostics();
    pthread_mutex_unlock(&lock);
}

const struct site *call_site(void)
{
    return site_intern(current.name, current.file, current.line);
}

/* ---- Failures that wait ---- */

void failure_set(struct failure *failure, aclError code, const struct diagnostic *cause)
{
    if (failure->code)
        return;
    GString *text = g_string_new(NULL);
    diagnostic_describe(text, cause, false);
    *failure = (struct failure){code, g_strchomp(g_string_free(text, false))};
}

void failure_move(struct failure *to, struct failure *from)
{
    if (to->code)
        g_free(from->message);
    else
        *to = *from;
    *from = (struct failure){0};
}

void failure_clear(struct failure *failure)
{
    g_free(failure->message);
    *failure = (struct failure){0};
}

void report(const struct finding *finding)
{
    struct diagnostics one = {0};
    struct diagnostic *diagnostic =
        diagnostics_report(&one, finding->code, finding->severity, finding->at, finding->other);
    diagnostic->message = g_strdup_printf("%s: %s", finding->at->name, finding->message);
    diagnostic->other_message = g_strdup(finding->other_message);
    diagnostic->mend = g_strdup(finding->mend);
    if (finding->severity == SEVERITY_ERROR && host.machine)
        failure_set(&host.failure, ACL_ERROR_RT_FAILURE, diagnostic);
    diagnostics_merge(&host.log.diagnostics, &one);
}

/* ---- Failures of the call itself ---- */

aclError fail_quietly(aclError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_private_replace(&unread_message, g_strdup_printf("%s: %s", current.name, message));
    return code;
}

aclError report_and_fail(aclError code, const struct finding *finding)
{
    report(finding);
    return fail_quietly(code, "%s", finding->message);
}

G_GNUC_PRINTF(2, 0)
static void fail_aloud(enum severity severity, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    report_and_fail(0, &(struct finding){FAULT_HOST, severity, call_site(), .message = message});
}

aclError refuse(aclError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_aloud(SEVERITY_WARNING, format, arguments);
    va_end(arguments);
    return code;
}

aclError mistake(aclError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_aloud(SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    return code;
}

aclError require_pointer(const void *pointer, const char *what)
{
    return pointer ? ACL_SUCCESS : refuse(ACL_ERROR_INVALID_PARAM, "%s is NULL", what);
}

const char *aclGetRecentErrMsg(void)
{
    char *message = g_private_get(&unread_message);
    g_private_set(&unread_message, NULL);
    g_private_replace(&returned_message, message);
    return message;
}
