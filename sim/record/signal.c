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
    return &chunk->signals[chunk->used++];
}

/* Its clock is let go here and not on release, which mostly falls to the timing's one thread. */
static struct signal *take_spare(struct signal_pool *pool)
{
    struct signal *signal = pool->spare;
    pool->spare = signal->next;
    if (signal->clock.remote)
        remote_release(signal->clock.remote);
    return signal;
}

struct signal *signal_new(struct signal_pool *pool, int32_t sets, bool shared)
{
    struct signal *signal = pool->spare ? take_spare(pool) : take_unused(pool);
    *signal = (struct signal){.sets = sets, .holders = 1, .shared = shared, .pool = pool};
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
