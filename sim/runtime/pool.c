#include "sim/runtime/pool.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { SPIN_MICROSECONDS = 200 };

struct pool {
    int size;
    GPtrArray *threads;
    atomic_int numbered;

    /* Written before `unclaimed` is raised, and read only with a job claimed. */
    pool_job *job;
    void *context;
    int count;

    atomic_int unclaimed, unfinished, sleepers;
    atomic_bool closing;
    GMutex lock;
    GCond changed;
};

static bool has_news(struct pool *pool)
{
    return pool->unclaimed > 0 || pool->closing;
}

static bool is_finished(struct pool *pool)
{
    return pool->unfinished == 0;
}

static void wait_until(struct pool *pool, bool (*condition)(struct pool *))
{
    for (gint64 end = g_get_monotonic_time() + SPIN_MICROSECONDS; g_get_monotonic_time() < end;)
        if (condition(pool))
            return;
    g_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!condition(pool))
        g_cond_wait(&pool->changed, &pool->lock);
    pool->sleepers--;
    g_mutex_unlock(&pool->lock);
}

static void wake_sleepers(struct pool *pool)
{
    if (pool->sleepers == 0)
        return;
    g_mutex_lock(&pool->lock);
    g_cond_broadcast(&pool->changed);
    g_mutex_unlock(&pool->lock);
}

static void take_jobs(struct pool *pool, int thread)
{
    for (int left = pool->unclaimed; left > 0; left = pool->unclaimed) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->job(pool->count - left, thread, pool->context);
        if (--pool->unfinished == 0 && thread != 0)
            wake_sleepers(pool);
    }
}

static void *serve(void *data)
{
    struct pool *pool = data;
    int thread = ++pool->numbered;
    while (!pool->closing) {
        take_jobs(pool, thread);
        wait_until(pool, has_news);
    }
    return NULL;
}

struct pool *pool_create(int size)
{
    struct pool *pool = g_new0(struct pool, 1);
    pool->size = size;
    pool->threads = g_ptr_array_new();
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->changed);
    return pool;
}

void pool_destroy(struct pool *pool)
{
    pool->closing = true;
    wake_sleepers(pool);
    for (guint i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);
    g_ptr_array_unref(pool->threads);
    g_mutex_clear(&pool->lock);
    g_cond_clear(&pool->changed);
    g_free(pool);
}

static void start_threads(struct pool *pool, int wanted)
{
    while ((int)pool->threads->len + 1 < MIN(wanted, pool->size)) {
        GThread *thread = g_thread_try_new("ptosim", serve, pool, NULL);
        if (thread)
            g_ptr_array_add(pool->threads, thread);
        else
            pool->size = (int)pool->threads->len + 1;
    }
}

void pool_run(struct pool *pool, int count, pool_job *job, void *context)
{
    if (count <= 1 || pool->size == 1) {
        for (int i = 0; i < count; i++)
            job(i, 0, context);
        return;
    }
    start_threads(pool, count);
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    wake_sleepers(pool);
    take_jobs(pool, 0);
    wait_until(pool, is_finished);
}
