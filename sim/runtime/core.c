#include "sim/runtime/core.h"

#include "sim/runtime/crash.h"
#include "sim/runtime/fiber.h"
#include "sim/runtime/flags.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/meetings.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/spares.h"

#include <ptosim/kernel.h>

_Thread_local struct core *running_core;

void complain_of_no_kernel(const char *name, const char *file, int line)
{
    g_printerr("%s:%d: error[host]: %s is called outside a kernel, and does nothing\n",
               file ? file : "ptosim", line, name);
}

const char *core_kind_name(const struct core *core)
{
    return core_is_a_cube(core) ? "a cube core" : "a vector core";
}

struct diagnostic *core_report(struct core *core, const struct fault *fault,
                               const struct site *site)
{
    struct diagnostic *diagnostic =
        diagnostics_report_fault(&core->block->diagnostics, fault, site);
    if (diagnostic) {
        diagnostic->at.block = core->block->index;
        diagnostic->at.lane = core_lane(core, PIPE_S);
    }
    return diagnostic;
}

static void trap_at_first_fault(struct core *core)
{
    if (core->machine->options.trap_on_fault)
        trap_for_debugger(core->machine, &core->block->diagnostics);
}

void core_stop(struct core *core)
{
    core->block->stopped = true;
    trap_at_first_fault(core);
    fiber_leave(core->fiber);
}

void core_fail(struct core *core, const struct fault *fault)
{
    core_report(core, fault, core->last_site);
    core_stop(core);
}

void core_refuse(struct core *core, enum fault_code code, const char *format, ...)
{
    struct fault fault = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    core_fail(core, &fault);
}

void core_require_pipe(struct core *core, pto_pipe pipe)
{
    if ((unsigned)pipe > PIPE_ALL)
        core_refuse(core, FAULT_PIPE, "%d is not a pipe", (int)pipe);
    if (pipe == PIPE_ALL)
        core_refuse(core, FAULT_PIPE, "PIPE_ALL is for pipe_barrier only; name one pipe");
    if (!(core_pipes(core->block->launch->kind, core->index) >> pipe & 1))
        core_refuse(
            core, FAULT_PIPE, "%s has no PIPE_%s; it has %s", core_kind_name(core), pipe_name(pipe),
            core_is_a_cube(core) ? "S, M, MTE1, MTE2, MTE3 and FIX" : "S, V, MTE2 and MTE3");
}

bool core_can_go_on(const struct core *core)
{
    return core->state == CORE_RUNNING && !queue_stalls_issue(core) && !mailbox_is_polling(core);
}

void core_wait_for_turn(struct core *core)
{
    queue_drain(core);
    if (core->block->stopped)
        core_stop(core);
    trap_at_first_fault(core);
    if (watchdog_has_expired(&core->machine->watchdog)) {
        report_limit(core);
        core_stop(core);
    }
    bool gives_way = core->gives_way;
    core->gives_way = false;
    if (gives_way || core->budget <= 0 || !core_can_go_on(core))
        fiber_pause(core->fiber);
}

static void run_kernel(void)
{
    struct core *core = running_core;
    const struct launch_request *request = &core->block->launch->request;
    request->kernel->entry(request->arguments);

    flags_report_leftovers(core);
    meetings_report_leftovers(core);
    if (core->machine->device->sync.flush_at_kernel_end)
        mailbox_flush(core, NULL);
    trap_at_first_fault(core);
    core->state = CORE_RETURNED;
    core->block->progressed = true;
    fiber_leave(core->fiber);
}

static bool start_fiber(struct core *core)
{
    struct block *block = core->block;
    if (!block->buffers)
        block->buffers = spares_take_buffers(core->machine);
    core->fiber = block->buffers ? spares_take_fiber(core->machine) : NULL;
    if (core->fiber) {
        fiber_reset(core->fiber, run_kernel);
        return true;
    }
    struct fault fault;
    fault_set(&fault, FAULT_LIMIT, "the host has no memory left for another core");
    core_report(core, &fault, kernel_site(block->launch));
    block->stopped = true;
    return false;
}

void core_resume(struct core *core, struct worker *worker)
{
    if (!core->fiber && !start_fiber(core))
        return;
    core->worker = worker;
    running_core = core;
    fiber_resume(core->fiber);
    running_core = NULL;
    if (core->fatal_signal)
        report_fatal_signal(core);
    if (core->state != CORE_RUNNING)
        spares_return_fiber(core->machine, g_steal_pointer(&core->fiber));
}

void core_clear(struct core *core)
{
    if (core->fiber)
        spares_return_fiber(core->machine, g_steal_pointer(&core->fiber));
    rooms_clear(&core->rooms);
    g_clear_pointer(&core->located, g_array_unref);
    g_clear_pointer(&core->fifos, g_array_unref);
    g_clear_pointer(&core->flags, flags_destroy);
    g_clear_pointer(&core->meetings, g_free);
    g_clear_pointer(&core->known_operands, g_free);
    g_clear_pointer(&core->auto_sync, g_free);
    g_clear_pointer(&core->unit_flags, g_free);
    g_clear_pointer(&core->post, post_destroy);
}

int64_t get_block_idx(void)
{
    return running_core ? running_core->block->index : 0;
}

int64_t get_block_num(void)
{
    return running_core ? running_core->block->launch->request.blocks : 1;
}

int64_t get_subblockid(void)
{
    return running_core && running_core->index == 2;
}

bool pto_is_cube(void)
{
    return running_core && core_is_a_cube(running_core);
}

int64_t pto_buffer_bytes(pto_buffer buffer)
{
    if (!running_core || buffer >= PTO_BUFFER_COUNT)
        return 0;
    return running_core->machine->device->isa.buffer_bytes[buffer];
}
