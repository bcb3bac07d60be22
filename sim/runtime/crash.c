#include "sim/runtime/crash.h"

#include "sim/runtime/core.h"
#include "sim/runtime/fiber.h"

#include <inttypes.h>

const struct site *kernel_site(const struct launch *launch)
{
    const pto_kernel *kernel = launch->request.kernel;
    return site_intern(kernel->name, kernel->file, kernel->line);
}

/* Takes `what`, which is put after the kernel's name and before where the core was. */
static void report(struct core *core, enum fault_code code, char *what, const char *mend)
{
    struct block *block = core->block;
    const struct site *last = core->last_site;
    struct diagnostic *diagnostic = diagnostics_report(
        &block->diagnostics, code, SEVERITY_ERROR, last ? last : kernel_site(block->launch), NULL);
    block->stopped = true;
    if (diagnostic) {
        diagnostic->at.block = block->index;
        diagnostic->at.lane = core_lane(core, PIPE_S);
        diagnostic->message = g_strdup_printf(
            "%s %s; block %" PRId64 "%s %s%s", block->launch->request.kernel->name, what,
            block->index, core_suffix(block->launch->kind, core->index),
            last ? "had last reached this " : "had issued nothing", last ? last->name : "");
        diagnostic->mend = g_strdup(mend);
    }
    g_free(what);
}

void report_limit(struct core *core)
{
    report(core, FAULT_LIMIT,
           g_strdup_printf("ran for %g s without ending a block or reaching new global memory",
                           core->machine->watchdog.limit_seconds),
           "look for a loop that never ends; for an honest run, raise the limit with --limit or "
           "PTOSIM_LIMIT");
}

static char *describe_crash(const struct core *core)
{
    switch (core->fatal_signal) {
    case SIGNAL_OF_EXIT:
        return g_strdup("called exit");
    case SIGABRT:
        return g_strdup("aborted, as a failed assert does");
    case SIGFPE:
        return g_strdup("divided an integer by zero");
    case SIGILL:
        return g_strdup("reached an illegal instruction, where a compiler may put undefined code");
    default:
        if (fiber_overflowed(core->fiber, core->fatal_address))
            return g_strdup_printf("overflowed its stack of %d MiB", FIBER_STACK_BYTES >> 20);
        return g_strdup((uintptr_t)core->fatal_address < 4096 ? "followed a null pointer"
                                                              : "followed a bad pointer");
    }
}

void report_fatal_signal(struct core *core)
{
    if (core->fatal_signal == SIGNAL_OF_WATCHDOG)
        report_limit(core);
    else if (is_device_pointer(core->fatal_address))
        report(core, FAULT_HOST, g_strdup("dereferenced a device pointer"),
               "reach global memory through a tensor, with TLOAD or pto_get_float");
    else
        report(core, FAULT_CRASH, describe_crash(core),
               "`ptosim run --gdb` stops at the very line");
}

void trap_for_debugger(struct machine *machine, const struct diagnostics *diagnostics)
{
    const struct diagnostic *error = diagnostics_first_error(diagnostics);
    if (!error || atomic_exchange(&machine->trapped, true))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostic_describe(text, error, false);
    g_printerr("%s", text->str);
    raise(SIGTRAP);
}
