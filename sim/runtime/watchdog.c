#include "sim/runtime/watchdog.h"

#include <math.h>

enum {
    /* Ticks are counted, not the time between them, so a pause in a debugger is one tick. */
    TICK_MICROSECONDS = 50000,
    /* How long kernels get to reach their next instruction, where they stop by themselves. */
    GRACE_TICKS = 10,
    SEEN_BITS_LOG2 = 26
};

static void tick(struct watchdog *watchdog)
{
    if (atomic_exchange(&watchdog->progressed, false) && !watchdog->expired)
        watchdog->idle_ticks = 0;
    double limit_ticks = ceil(watchdog->limit_seconds * G_USEC_PER_SEC / TICK_MICROSECONDS) + 1;
    double idle_ticks = (double)++watchdog->idle_ticks;

    if (idle_ticks > 1 && idle_ticks >= limit_ticks / 8 && !watchdog->tracking) {
        watchdog->seen = g_malloc0(1 << (SEEN_BITS_LOG2 - 3));
        watchdog->tracking = true;
    } else if (idle_ticks > limit_ticks) {
        watchdog->expired = true;
    }
    if (idle_ticks > limit_ticks + GRACE_TICKS)
        watchdog->interrupt(watchdog->context);
}

static void *watch(void *data)
{
    struct watchdog *watchdog = data;
    g_mutex_lock(&watchdog->lock);
    while (!watchdog->closing) {
        gint64 next = g_get_monotonic_time() + TICK_MICROSECONDS;
        if (!g_cond_wait_until(&watchdog->closed, &watchdog->lock, next) && watchdog->armed)
            tick(watchdog);
    }
    g_mutex_unlock(&watchdog->lock);
    return NULL;
}

void watchdog_init(struct watchdog *watchdog, double limit_seconds, void (*interrupt)(void *),
                   void *context)
{
    *watchdog = (struct watchdog){
        .limit_seconds = limit_seconds, .interrupt = interrupt, .context = context};
    g_mutex_init(&watchdog->lock);
    g_cond_init(&watchdog->closed);
}

void watchdog_clear(struct watchdog *watchdog)
{
    g_mutex_lock(&watchdog->lock);
    watchdog->closing = true;
    g_cond_signal(&watchdog->closed);
    g_mutex_unlock(&watchdog->lock);
    if (watchdog->thread)
        g_thread_join(watchdog->thread);
    g_free((void *)watchdog->seen);
    g_mutex_clear(&watchdog->lock);
    g_cond_clear(&watchdog->closed);
}

void watchdog_arm(struct watchdog *watchdog, bool armed)
{
    if (armed && !watchdog->thread && isfinite(watchdog->limit_seconds))
        watchdog->thread = g_thread_try_new("ptosim-watchdog", watch, watchdog, NULL);
    watchdog->armed = armed;
}

void watchdog_restart(struct watchdog *watchdog)
{
    g_mutex_lock(&watchdog->lock);
    watchdog->tracking = watchdog->expired = false;
    watchdog->idle_ticks = 0;
    g_free((void *)watchdog->seen);
    watchdog->seen = NULL;
    g_mutex_unlock(&watchdog->lock);
}

void watchdog_track(struct watchdog *watchdog, uint64_t address, uint32_t salt)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bit = (address + ((uint64_t)salt << 46)) * golden_ratio >> (64 - SEEN_BITS_LOG2);
    uint8_t mask = (uint8_t)(1 << bit % 8);
    if (atomic_load_explicit(&watchdog->seen[bit / 8], memory_order_relaxed) & mask)
        return;
    atomic_fetch_or_explicit(&watchdog->seen[bit / 8], mask, memory_order_relaxed);
    watchdog_note_progress(watchdog);
}
