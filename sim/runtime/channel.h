/* One flag or counter. Its n-th wait to be issued is paired with its n-th set. */
#ifndef SIM_RUNTIME_CHANNEL_H
#define SIM_RUNTIME_CHANNEL_H

#include "sim/record/signal.h"
#include "sim/record/site.h"

enum channel_end { END_SET, END_WAIT };

/* All zeros is a new one. */
struct channel {
    int64_t issued[2], run[2]; /* by enum channel_end */
    const struct site *last_site[2];
    int cross_mode;                 /* between cores: that of the oldest set that has had no wait */
    struct signal *oldest, *newest; /* those that one end has yet to take */
};

/* The holds that a record needs on its signal: the runtime's until it runs, and the timing's. */
enum { RECORD_HOLDS = 2 };

/* The signal for the next set or wait, with RECORD_HOLDS. */
static inline struct signal *channel_pair(struct channel *channel, enum channel_end end,
                                          const struct site *site, struct signal_pool *pool)
{
    channel->last_site[end] = site;
    if (channel->issued[end]++ < channel->issued[!end]) {
        struct signal *signal = channel->oldest;
        channel->oldest = signal->next;
        return signal;
    }
    struct signal *signal = signal_new(pool, 1, false);
    signal->holders = 2 * RECORD_HOLDS;
    *(channel->oldest ? &channel->newest->next : &channel->oldest) = signal;
    channel->newest = signal;
    return signal;
}

/* Sets that no wait has been issued for. */
static inline int64_t channel_surplus(const struct channel *channel)
{
    return channel->issued[END_SET] - channel->issued[END_WAIT];
}

#endif
