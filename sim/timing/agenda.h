/* A priority queue of things that are due at some time. */
#ifndef SIM_TIMING_AGENDA_H
#define SIM_TIMING_AGENDA_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct appointment {
    double time;
    uint64_t rank; /* orders those of one time */
    void *subject;
};

/* All zeros is empty. The first appointment is the earliest. */
struct agenda {
    struct appointment *heap;
    size_t count, capacity;
};

static inline double agenda_next_time(const struct agenda *agenda)
{
    return agenda->count ? agenda->heap[0].time : INFINITY;
}

void agenda_add(struct agenda *agenda, struct appointment appointment);
struct appointment agenda_take(struct agenda *agenda);
/* Takes out all that are about `subject`. */
void agenda_cancel(struct agenda *agenda, const void *subject);
void agenda_clear(struct agenda *agenda);

#endif
