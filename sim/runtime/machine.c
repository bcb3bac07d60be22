#include "sim/runtime/machine.h"

#include "sim/runtime/block.h"
#include "sim/runtime/crash.h"
#include "sim/runtime/op_cache.h"
#include "sim/runtime/pool.h"
#include "sim/runtime/round.h"
#include "sim/runtime/spares.h"
#include "sim/runtime/trap.h"

#include <stdio.h>

enum { HANDLER_MICROSECONDS = 10000 };

/* Ends the kernels that are in an endless loop of their own C code. */
static void interrupt_kernels(void *context)
{
    struct machine *machine = context;
    /* One that is printing must not be ended with the stream's lock held. */
    flockfile(stdout);
    flockfile(stderr);
    for (int i = 0; i < machine->options.threads; i++) {
        pthread_t thread = machine->workers[i].thread;
        if (thread)
            pthread_kill(thread, SIGNAL_OF_WATCHDOG);
    }
    g_usleep(HANDLER_MICROSECONDS);
    funlockfile(stderr);
    funlockfile(stdout);
}

static void start_probes(struct machine *machine)
{
    const struct probes *probes = &machine->options.probes;
    for (int i = 0; i < probes->count; i++) {
        const struct probe *probe = probes->list[i];
        if (probe->start)
            probe->start(probe->context);
        timing_observe(machine->timing, &probe->timing);
    }
}

struct machine *machine_create(const struct device *device, const struct machine_options *options)
{
    struct machine *machine = g_new0(struct machine, 1);
    int threads = options->threads > 0 ? options->threads : (int)g_get_num_processors();
    machine->device = device;
    machine->options = *options;
    machine->options.threads = MIN(threads, MAX_THREADS);
    machine->memory = global_create((uint64_t)device->memory_bytes);
    machine->timing = timing_create(device);
    machine->checker = options->no_check ? NULL : checker_create(device, !options->timing_only);
    machine->launches = g_ptr_array_new();
    machine->round = g_ptr_array_new();
    machine->serial = true;
    machine->pool = pool_create(machine->options.threads);
    machine->workers = g_aligned_alloc0((gsize)machine->options.threads, sizeof(struct worker),
                                        _Alignof(struct worker));
    g_mutex_init(&machine->spares_lock);
    watchdog_init(&machine->watchdog,
                  options->limit_seconds > 0 ? options->limit_seconds : DEFAULT_LIMIT_SECONDS,
                  interrupt_kernels, machine);
    traps_install(machine->options.threads);
    start_probes(machine);
    return machine;
}

const struct device *machine_device(const struct machine *machine)
{
    return machine->device;
}

const struct probes *machine_probes(const struct machine *machine)
{
    return &machine->options.probes;
}

struct global_memory *machine_memory(const struct machine *machine)
{
    return machine->memory;
}

struct timing *machine_timing(const struct machine *machine)
{
    return machine->timing;
}

static void note_timed_to_the_end(void *launch)
{
    ((struct launch *)launch)->timed_to_the_end = true;
}

static void refuse_for_lack_of_cores(struct launch *launch)
{
    struct fault fault;
    fault_set(&fault, FAULT_PIPE, "%s lacks the cores that this kind of kernel runs on",
              launch->machine->device->name);
    diagnostics_report_fault(&launch->result.diagnostics, &fault, kernel_site(launch));
    launch->result.stopped = true;
}

static void tell_of_launch(const struct launch *launch)
{
    const struct probes *probes = &launch->machine->options.probes;
    struct watched_launch watched = {launch->number, launch->kind, launch->request.blocks,
                                     launch->seats};
    for (int i = 0; i < probes->count; i++)
        if (probes->list[i]->launch)
            probes->list[i]->launch(probes->list[i]->context, &watched);
}

static void tell_of_launch_end(const struct probes *probes, uint64_t launch,
                               const struct launch_result *result)
{
    for (int i = 0; i < probes->count; i++)
        if (probes->list[i]->launch_end)
            probes->list[i]->launch_end(probes->list[i]->context, launch, result);
}

void machine_launch(struct machine *machine, const struct launch_request *request)
{
    const struct device *device = machine->device;
    struct launch *launch = g_new0(struct launch, 1);
    launch->machine = machine;
    launch->number = machine->launched++;
    launch->request = *request;
    launch->kind = request->kernel->kind;
    launch->seats = device_seats(device, launch->kind);
    launch->blocks = g_ptr_array_new();
    launch->letters = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&launch->lock);
    launch->timed = timing_open_launch(machine->timing, launch->kind, request->blocks,
                                       (struct callback){note_timed_to_the_end, launch});
    if (machine->checker)
        launch->checked = check_open_launch(machine->checker, launch->kind, request->blocks);
    g_ptr_array_add(machine->launches, launch);
    tell_of_launch(launch);
    if (launch->seats == 0)
        refuse_for_lack_of_cores(launch);
}

/* Frees the launch, whether it has ended or not, and gives its result. */
static struct launch_result close_launch(struct launch *launch)
{
    struct machine *machine = launch->machine;
    launch->result.profile = timing_close_launch(launch->timed);
    for (guint b = 0; b < launch->blocks->len; b++)
        block_close(launch->blocks->pdata[b]);
    if (launch->checked)
        launch->result.footprint = check_close_launch(launch->checked);
    g_ptr_array_remove(machine->launches, launch);
    machine->idle_rounds = 0;
    watchdog_restart(&machine->watchdog);

    struct launch_result result = launch->result;
    g_ptr_array_unref(launch->blocks);
    g_clear_pointer(&launch->meetings, g_hash_table_unref);
    g_ptr_array_unref(launch->letters);
    signal_pool_clear(&launch->signals);
    g_mutex_clear(&launch->lock);
    g_free(launch);
    return result;
}

void launch_result_clear(struct launch_result *result)
{
    diagnostics_clear(&result->diagnostics);
    g_clear_pointer(&result->profile, profile_destroy);
    g_clear_pointer(&result->footprint, footprint_destroy);
}

void machine_destroy(struct machine *machine)
{
    while (machine->launches->len) {
        struct launch_result result = close_launch(machine->launches->pdata[0]);
        launch_result_clear(&result);
    }
    watchdog_clear(&machine->watchdog);
    pool_destroy(machine->pool);
    traps_remove();
    for (int i = 0; i < machine->options.threads; i++) {
        g_clear_pointer(&machine->workers[i].ops, op_cache_destroy);
        g_free(machine->workers[i].sites);
    }
    g_aligned_free(machine->workers);
    spares_clear(machine);
    g_mutex_clear(&machine->spares_lock);
    g_ptr_array_unref(machine->launches);
    g_ptr_array_unref(machine->round);
    g_clear_pointer(&machine->checker, checker_destroy);
    timing_destroy(machine->timing);
    global_destroy(machine->memory);
    g_free(machine);
}

/* Returns whether there was one. A stopped launch ends once the clock has caught up with it, so
 * that its profile and timeline reach the fault. */
static bool finish_a_launch(struct machine *machine, bool caught_up)
{
    for (guint l = 0; l < machine->launches->len; l++) {
        struct launch *launch = machine->launches->pdata[l];
        if (!launch->timed_to_the_end && !(launch->result.stopped && caught_up))
            continue;
        struct launch_request request = launch->request;
        uint64_t number = launch->number;
        struct launch_result result = close_launch(launch);
        tell_of_launch_end(&machine->options.probes, number, &result);
        if (machine->options.trap_on_fault)
            trap_for_debugger(machine, &result.diagnostics);
        request.done(&result, request.context);
        return true;
    }
    return false;
}

static void close_timed_blocks(struct launch *launch)
{
    guint kept = 0;
    for (guint b = 0; b < launch->blocks->len; b++) {
        struct block *block = launch->blocks->pdata[b];
        if (block->counted && timing_block_is_done(block->timed)) {
            timing_close_block(block->timed);
            block_close(block);
        } else {
            launch->blocks->pdata[kept++] = block;
        }
    }
    g_ptr_array_set_size(launch->blocks, (gint)kept);
}

bool machine_step(struct machine *machine)
{
    machine->memory_version++;
    for (;;) {
        bool called_back = timing_advance(machine->timing) == TIMING_CALLED_BACK;
        if (finish_a_launch(machine, !called_back) || called_back)
            break;
        if (machine->launches->len == 0)
            return false;
        for (guint l = 0; l < machine->launches->len; l++)
            close_timed_blocks(machine->launches->pdata[l]);
        watchdog_arm(&machine->watchdog, true);
        run_round(machine);
        for (guint l = 0; l < machine->launches->len; l++) {
            struct launch *launch = machine->launches->pdata[l];
            if (launch->result.stopped)
                timing_cut_short(launch->timed);
        }
    }
    watchdog_arm(&machine->watchdog, false);
    return true;
}
