/* What joins sets to the waits that they release. The runtime pairs them as they are issued, so
 * the timing model and the checker agree on the pairs. */
#ifndef SIM_RECORD_SIGNAL_H
#define SIM_RECORD_SIGNAL_H

#include "sim/check/clock.h"
#include "sim/timing/arrival.h"

#include <glib.h>

struct signal_pool {
    struct signal *spare;
    struct signal_chunk *chunks;
};

struct signal {
    int32_t sets;     /* how many it takes */
    int32_t sets_run; /* the runtime's count */
    int32_t holders;
    /* Between blocks. Its waits run in the serial phase. So do its sets, but for a SYNC_MAILBOX
     * one, which no other block can see before then. */
    bool shared;
    struct signal_pool *pool;
    struct signal *next; /* in the pool, or among a flag's unpaired signals */

    /* Both start as zeros. */
    struct arrival arrival;
    struct clock clock;
    struct lone_store store; /* set by a SYNC_MAILBOX set */
};

/* It starts with one holder. */
struct signal *signal_new(struct signal_pool *pool, int32_t sets, bool shared);
/* Frees all the pool's signals, held or not. */
void signal_pool_clear(struct signal_pool *pool);

/* The runtime adds a hold for each record that it gives to the timing model, which lets go when it
 * is done with the record. */
static inline void signal_release(struct signal *signal)
{
    if (--signal->holders > 0)
        return;
    signal->next = signal->pool->spare;
    signal->pool->spare = signal;
}

#endif
