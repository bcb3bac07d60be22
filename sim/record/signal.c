#include "sim/record/signal.h"

/* Most blocks need only a few signals, so a pool's chunks start small. */
enum { FIRST_CHUNK_SIGNALS = 4, MOST_CHUNK_SIGNALS = 64 };

struct signal_chunk {
    struct signal_chunk *older;
    int used, room;
    struct signal signals[];
};

static struct signal *take_unused(struct signal_pool *pool)
{
    struct signal_chunk *chunk = pool->chunks;
    if (!chunk || chunk->used == chunk->room) {
        int room = chunk ? MIN(4 * chunk->room, MOST_CHUNK_SIGNALS) : FIRST_CHUNK_SIGNALS;
        chunk = g_malloc(sizeof *chunk + (size_t)room * sizeof(struct signal));
        *chunk = (struct signal_chunk){pool->chunks, 0, room};
        pool->chunks = chunk;
    }
    chunk->signals[chunk->used] = (struct signal){0};
    return &chunk->signals[chunk->used++];
}

struct signal *signal_new(struct signal_pool *pool, int32_t sets, bool shared)
{
    struct signal *signal = pool->spare ? pool->spare : take_unused(pool);
    pool->spare = signal->next;
    signal->sets = sets;
    signal->sets_run = 0;
    signal->holders = 1;
    signal->shared = shared;
    signal->pool = pool;
    signal->next = NULL;
    signal->arrival = (struct arrival){0};
    /* Here and not on release, which mostly falls to the one thread that does the timing. */
    clock_clear(&signal->clock);
    return signal;
}

void signal_pool_clear(struct signal_pool *pool)
{
    for (struct signal_chunk *chunk = pool->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        for (int i = 0; i < chunk->used; i++)
            if (chunk->signals[i].clock.remote)
                remote_release(chunk->signals[i].clock.remote);
        g_free(chunk);
    }
    *pool = (struct signal_pool){0};
}
