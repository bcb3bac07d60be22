/* What the host asks of the clock: callbacks and copies. */
#include "sim/timing/model.h"

struct errand {
    struct transfer transfer; /* first, so that it leads to the errand */
    struct callback done;
    uint64_t number;
    GList link;
    struct copy copy;
    struct timed_span span;
};

static struct errand *add_errand(struct timing *timing, struct callback done)
{
    struct errand *errand = g_new(struct errand, 1);
    *errand = (struct errand){.done = done, .number = timing->errands++, .link = {.data = errand}};
    g_queue_push_tail_link(&timing->open_errands, &errand->link);
    return errand;
}

void timing_call_at(struct timing *timing, double cycle, struct callback callback)
{
    struct errand *errand = add_errand(timing, callback);
    double tick = in_ticks(cycle);
    tick += tick < cycle ? 1.0 / TICKS_PER_CYCLE : 0;
    schedule(timing, later(tick, timing->now), EVENT_ERRAND_END, errand->number, errand);
}

void timing_copy(struct timing *timing, const struct copy *copy, struct callback done)
{
    const struct device *device = timing->device;
    struct errand *errand = add_errand(timing, done);
    errand->transfer.is_copy = true;
    errand->copy = *copy;
    errand->span.start_cycle = timing->now;
    double start_cycles = in_ticks(cycles_of_us(device, device->figures.link.copy_start_us));
    schedule(timing, timing->now + start_cycles, EVENT_COPY_START, errand->number, errand);
}

/* Copies go to and from HBM, and leave nothing new in L2. */
static void weigh_copy(struct timing *timing, const struct copy *copy, struct transfer *transfer)
{
    const struct device *device = timing->device;
    const struct figures *figures = &device->figures;
    double bytes = (double)region_bytes(&copy->to_region);
    double *cycles = transfer->channel_cycles;
    bool reads_device = copy->from && !copy->is_fill;
    if (reads_device)
        cycles[CHANNEL_HBM] += cycles_at_rate(device, bytes, figures->hbm.read_gb_per_s);
    if (copy->to) {
        cycles[CHANNEL_HBM] += cycles_at_rate(device, bytes, figures->hbm.write_gb_per_s);
        l2_forget(timing->traffic.l2, copy->to, &copy->to_region);
    }

    double link_cycles = cycles_at_rate(device, bytes, figures->link.gb_per_s);
    if (!copy->to && !reads_device)
        transfer->end_cycle += in_ticks(cycles_at_rate(device, bytes, figures->link.host_gb_per_s));
    else if (!copy->to)
        cycles[CHANNEL_TO_HOST] = link_cycles;
    else if (!reads_device && !copy->is_fill)
        cycles[CHANNEL_TO_DEVICE] = link_cycles;
}

void copy_start(struct timing *timing, struct errand *errand)
{
    const struct copy *copy = &errand->copy;
    struct transfer *transfer = &errand->transfer;
    transfer->end_cycle = timing->now;
    if (copy->is_prefetch) {
        struct piece piece = {copy->from, copy->from_region, L2_READS, .is_last = true};
        traffic_weigh(&timing->traffic, transfer, &piece, timing->now);
    } else {
        weigh_copy(timing, copy, transfer);
    }
    traffic_start(&timing->traffic, transfer, timing->now);
}

void copy_end_transfer(struct timing *timing, struct transfer *transfer)
{
    struct errand *errand = (struct errand *)transfer;
    errand->span.end_cycle = transfer->end_cycle;
    schedule(timing, transfer->end_cycle, EVENT_ERRAND_END, errand->number, errand);
}

struct callback errand_finish(struct timing *timing, struct errand *errand)
{
    struct callback done = errand->done;
    if (errand->transfer.is_copy)
        report_copy(timing, &errand->copy, errand->span);
    g_queue_unlink(&timing->open_errands, &errand->link);
    g_free(errand);
    return done;
}
