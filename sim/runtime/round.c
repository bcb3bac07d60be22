#include "sim/runtime/round.h"

#include "sim/runtime/block.h"
#include "sim/runtime/core.h"
#include "sim/runtime/crash.h"
#include "sim/runtime/deadlock.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/op_cache.h"
#include "sim/runtime/pool.h"

enum {
    /* A block sits out while this many of its records are untimed, and a launch opens no more while
     * it has this many blocks for each seat. Both yield once nothing else gets anywhere. */
    BACKLOG_RECORDS = 1024,
    OPEN_BLOCKS_PER_SEAT = 4,
    /* A poll may be in a loop that gives up, so it gets many tries before it is a deadlock. */
    FUTILE_ROUNDS = 20000
};

static void open_blocks(struct launch *launch, bool pressed)
{
    while (launch->opened < launch->request.blocks &&
           launch->opened - launch->ended < launch->seats &&
           (pressed || launch->blocks->len < OPEN_BLOCKS_PER_SEAT * launch->seats))
        g_ptr_array_add(launch->blocks, block_open(launch, launch->opened++));
}

static void choose_blocks(struct machine *machine)
{
    bool pressed = machine->idle_rounds > 0;
    g_ptr_array_set_size(machine->round, 0);
    for (guint l = 0; l < machine->launches->len; l++) {
        struct launch *launch = machine->launches->pdata[l];
        open_blocks(launch, pressed);
        for (guint b = 0; b < launch->blocks->len; b++) {
            struct block *block = launch->blocks->pdata[b];
            if (block_can_run(block) && (pressed || timing_backlog(block->timed) < BACKLOG_RECORDS))
                g_ptr_array_add(machine->round, block);
        }
    }
}

static void run_one_block(int index, int thread, void *context)
{
    struct machine *machine = context;
    struct worker *worker = &machine->workers[thread];
    if (!worker->ops) {
        worker->ops = op_cache_create();
        worker->sites = g_new0(struct site_cache, 1);
    }
    trap_prepare_thread();
    worker->thread = pthread_self();
    if (!watchdog_has_expired(&machine->watchdog))
        block_run(machine->round->pdata[index], worker);
    worker->thread = 0;
}

/* Returns whether any block got anywhere in this round. */
static bool run_serial_phase(struct launch *launch)
{
    for (guint b = 0; b < launch->blocks->len; b++) {
        struct block *block = launch->blocks->pdata[b];
        if (!block->counted)
            block_run_serially(block);
        if (block->ended && !block->counted) {
            block->counted = true;
            launch->ended++;
        }
    }

    bool progressed = false;
    for (guint b = 0; b < launch->blocks->len; b++) {
        struct block *block = launch->blocks->pdata[b];
        for (int i = 0; i < block->core_count; i++)
            if (mailbox_is_polling(&block->cores[i]))
                mailbox_answer(&block->cores[i]);
        if (block_is_deadlocked(block))
            report_block_deadlock(block);
        launch->result.stopped |= block->stopped;
        launch->result.needs_values |= block->needs_values;
        progressed |= block->progressed;
        block->progressed = false;
    }
    return progressed;
}

/* The oldest launch has the first claim on the cores, so the others may be waiting for it. */
static void give_up_on_oldest(struct machine *machine)
{
    struct launch *oldest = machine->launches->pdata[0];
    report_launch_deadlock(oldest);
    oldest->result.stopped = true;
}

/* For when the time ran out between two calls of the kernel's. */
static void give_up_on_running(struct machine *machine)
{
    for (guint l = 0; l < machine->launches->len; l++)
        if (((struct launch *)machine->launches->pdata[l])->result.stopped)
            return;
    for (guint b = 0; b < machine->round->len; b++) {
        struct block *block = machine->round->pdata[b];
        for (int i = 0; i < block->core_count; i++)
            if (block->cores[i].state == CORE_RUNNING) {
                report_limit(&block->cores[i]);
                block->launch->result.stopped = true;
                return;
            }
    }
    watchdog_restart(&machine->watchdog);
}

void run_round(struct machine *machine)
{
    machine->serial = false;
    choose_blocks(machine);
    pool_run(machine->pool, (int)machine->round->len, run_one_block, machine);
    machine->serial = true;

    bool progressed = false;
    for (guint l = 0; l < machine->launches->len; l++)
        progressed |= run_serial_phase(machine->launches->pdata[l]);
    machine->idle_rounds = progressed ? 0 : machine->idle_rounds + 1;

    if (watchdog_has_expired(&machine->watchdog))
        give_up_on_running(machine);
    else if (machine->idle_rounds > (machine->round->len ? FUTILE_ROUNDS : 2))
        give_up_on_oldest(machine);
}
