/* Notices a launch that will never end. Progress is a block that ends, or an access to global
 * memory that the launch has not made before; an endless loop runs out of both. */
#ifndef SIM_RUNTIME_WATCHDOG_H
#define SIM_RUNTIME_WATCHDOG_H

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct watchdog {
    /* The runtime raises these. */
    atomic_bool armed, progressed;
    /* The watchdog raises these. Accesses are tracked only once a launch has been slow. */
    atomic_bool tracking, expired;

    double limit_seconds;
    /* Called again and again on the watchdog's thread if kernels still run after it expires. */
    void (*interrupt)(void *context);
    void *context;

    _Atomic uint8_t *seen;
    int64_t idle_ticks;
    bool closing;
    GThread *thread;
    GMutex lock;
    GCond closed;
};

void watchdog_init(struct watchdog *watchdog, double limit_seconds, void (*interrupt)(void *),
                   void *context);
void watchdog_clear(struct watchdog *watchdog);

/* Time counts only while it is armed. */
void watchdog_arm(struct watchdog *watchdog, bool armed);
/* Forgets all accesses and idle time. No kernel may be running. */
void watchdog_restart(struct watchdog *watchdog);

void watchdog_track(struct watchdog *watchdog, uint64_t address, uint32_t salt);

/* `salt` tells apart accesses to the same address. */
static inline void watchdog_note_access(struct watchdog *watchdog, uint64_t address, uint32_t salt)
{
    if (atomic_load_explicit(&watchdog->tracking, memory_order_acquire))
        watchdog_track(watchdog, address, salt);
}

static inline void watchdog_note_progress(struct watchdog *watchdog)
{
    atomic_store_explicit(&watchdog->progressed, true, memory_order_relaxed);
}

static inline bool watchdog_has_expired(struct watchdog *watchdog)
{
    return atomic_load_explicit(&watchdog->expired, memory_order_relaxed);
}

#endif
