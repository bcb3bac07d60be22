#include "sim/record/signal.h"

enum { CHUNK_SIGNALS = 32 };

static void add_chunk(struct signal_pool *pool)
{
    struct signal *chunk = g_new0(struct signal, CHUNK_SIGNALS);
    for (int i = 0; i + 1 < CHUNK_SIGNALS; i++)
        chunk[i].next = &chunk[i + 1];
    pool->spare = chunk;
    pool->chunks = g_slist_prepend(pool->chunks, chunk);
}

struct signal *signal_new(struct signal_pool *pool, int32_t sets, bool shared)
{
    if (!pool->spare)
        add_chunk(pool);
    struct signal *signal = pool->spare;
    pool->spare = signal->next;
    signal->sets = sets;
    signal->sets_run = 0;
    signal->holders = 1;
    signal->shared = shared;
    signal->pool = pool;
    signal->next = NULL;
    signal->arrival = (struct arrival){0};
    return signal;
}

static void free_chunk(void *data)
{
    struct signal *chunk = data;
    for (int i = 0; i < CHUNK_SIGNALS; i++)
        clock_clear(&chunk[i].clock);
    g_free(chunk);
}

void signal_pool_clear(struct signal_pool *pool)
{
    g_slist_free_full(pool->chunks, free_chunk);
    *pool = (struct signal_pool){0};
}
