#include "sim/timing/channel.h"

#include "sim/timing/cycles.h"

#include <math.h>

void channel_init(struct channel *channel)
{
    *channel = (struct channel){.next_end_cycle = INFINITY};
}

double channel_busy_cycles(const struct channel *channel, double now)
{
    return channel->busy_cycles + (channel->jobs.count ? now - channel->cycle : 0);
}

static void serve_until(struct channel *channel, double now)
{
    size_t jobs = channel->jobs.count;
    channel->busy_cycles = channel_busy_cycles(channel, now);
    channel->service_cycles =
        jobs ? channel->service_cycles + (now - channel->cycle) / (double)jobs : 0;
    channel->cycle = now;
}

static void find_next_end(struct channel *channel)
{
    const struct agenda *jobs = &channel->jobs;
    if (jobs->count == 0) {
        channel->next_end_cycle = INFINITY;
        return;
    }
    double lacking_cycles = later(0, jobs->heap[0].time - channel->service_cycles);
    channel->next_end_cycle = channel->cycle + in_ticks(lacking_cycles * (double)jobs->count);
}

void channel_add(struct channel *channel, double now, double cycles, void *owner)
{
    serve_until(channel, now);
    agenda_add(&channel->jobs,
               (struct appointment){channel->service_cycles + cycles, channel->added++, owner});
    find_next_end(channel);
}

void *channel_end_job(struct channel *channel)
{
    serve_until(channel, channel->next_end_cycle);
    void *owner = agenda_take(&channel->jobs).subject;
    find_next_end(channel);
    return owner;
}

void channel_cancel(struct channel *channel, double now, const void *owner)
{
    serve_until(channel, now);
    agenda_cancel(&channel->jobs, owner);
    find_next_end(channel);
}
