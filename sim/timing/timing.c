/* The clock. */
#include "sim/timing/model.h"

#include <math.h>

struct timing *timing_create(const struct device *device)
{
    const struct figures *figures = &device->figures;
    struct timing *timing = g_new0(struct timing, 1);
    timing->device = device;
    timing->flags = (struct flag_figures){
        in_ticks(figures->flags.pipe_cycles), in_ticks(figures->flags.block_cycles),
        in_ticks(figures->flags.chip_cycles), in_ticks(figures->flags.wait_cycles)};
    timing->issue_cycles[ISSUE_INSTRUCTION] = in_ticks(figures->scalar.instruction_cycles);
    timing->issue_cycles[ISSUE_SYNC] = in_ticks(figures->scalar.sync_cycles);
    timing->core_count = (int)(device->cube_cores + device->vector_cores);
    timing->cores = g_new0(struct timed_core *, timing->core_count);
    traffic_init(&timing->traffic, device);
    return timing;
}

void timing_destroy(struct timing *timing)
{
    timing->audience_count = 0;
    for (struct timed_launch *launch; (launch = g_queue_peek_head(&timing->launches));)
        profile_destroy(timing_close_launch(launch));
    for (struct errand *errand; (errand = g_queue_peek_head(&timing->open_errands));)
        errand_finish(timing, errand);
    for (GList *link; (link = g_queue_pop_head_link(&timing->spare_blocks));)
        block_destroy(link->data);
    for (int id = 0; id < timing->core_count; id++)
        core_destroy(timing->cores[id]);
    g_free(timing->cores);
    agenda_clear(&timing->agenda);
    traffic_clear(&timing->traffic);
    g_free(timing);
}

void timing_observe(struct timing *timing, const struct timing_observer *observer)
{
    g_assert(timing->audience_count < MAX_OBSERVERS);
    timing->audience[timing->audience_count++].observer = *observer;
}

double timing_now(const struct timing *timing)
{
    return timing->now;
}

static void move_clock(struct timing *timing, double cycle)
{
    g_assert(cycle >= timing->now);
    timing->now = cycle;
}

/* Only at events whose times do not depend on batching. */
static void sample_if_due(struct timing *timing)
{
    if (timing->audience_count)
        report_samples(timing, true);
}

static void step_traffic(struct timing *timing)
{
    move_clock(timing, timing->traffic.next_cycle);
    sample_if_due(timing);
    struct transfer *transfer = traffic_step(&timing->traffic);
    if (transfer && transfer->is_copy)
        copy_end_transfer(timing, transfer);
    else if (transfer)
        lane_end_transfer((void *)((char *)transfer - offsetof(struct timed_lane, transfer)));
}

/* Returns false if it has to happen again, after the blocks have issued more. */
static bool happen(struct timing *timing, enum event event, void *subject)
{
    switch (event) {
    case EVENT_HUNGRY_CORE:
        return core_feed(subject);
    case EVENT_DISPATCH:
        return launches_dispatch(timing);
    case EVENT_TRANSFER_START:
        sample_if_due(timing);
        return lane_start_transfer(subject);
    case EVENT_BLOCK_END:
        block_end(subject);
        return true;
    case EVENT_LAUNCH_READY:
        launch_become_ready(subject);
        return true;
    default:
        copy_start(timing, subject);
        return true;
    }
}

static void call_back(struct timing *timing, enum event event, void *subject)
{
    struct callback callback = event == EVENT_LAUNCH_END ? ((struct timed_launch *)subject)->done
                                                         : errand_finish(timing, subject);
    report_samples(timing, false);
    if (callback.function)
        callback.function(callback.context);
}

enum timing_state timing_advance(struct timing *timing)
{
    struct agenda *agenda = &timing->agenda;
    for (;;) {
        double cycle = agenda_next_time(agenda);
        if (timing->traffic.next_cycle <= cycle) {
            if (timing->traffic.next_cycle == INFINITY)
                return TIMING_IDLE;
            step_traffic(timing);
            continue;
        }
        struct appointment due = agenda_take(agenda);
        enum event event = (enum event)(due.rank >> EVENT_SHIFT);
        move_clock(timing, cycle);
        if (event >= EVENT_LAUNCH_END) {
            call_back(timing, event, due.subject);
            return TIMING_CALLED_BACK;
        }
        if (!happen(timing, event, due.subject)) {
            agenda_add(agenda, due);
            return TIMING_STARVED;
        }
    }
}
