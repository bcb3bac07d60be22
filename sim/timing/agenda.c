#include "sim/timing/agenda.h"

#include <glib.h>

static bool comes_before(const struct appointment *a, const struct appointment *b)
{
    return (a->time < b->time) | ((a->time == b->time) & (a->rank < b->rank));
}

static void rise_from(struct appointment *heap, size_t hole, struct appointment appointment)
{
    for (; hole > 0 && comes_before(&appointment, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = appointment;
}

void agenda_add(struct agenda *agenda, struct appointment appointment)
{
    if (agenda->count == agenda->capacity) {
        agenda->capacity = MAX(16, 2 * agenda->capacity);
        agenda->heap = g_renew(struct appointment, agenda->heap, agenda->capacity);
    }
    rise_from(agenda->heap, agenda->count++, appointment);
}

/* The hole sinks all the way first, which takes no branch that is hard to predict. */
struct appointment agenda_take(struct agenda *agenda)
{
    struct appointment *heap = agenda->heap;
    struct appointment first = heap[0];
    size_t count = --agenda->count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += (child + 1 < count) & comes_before(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    rise_from(heap, hole, heap[count]);
    return first;
}

void agenda_cancel(struct agenda *agenda, const void *subject)
{
    size_t count = agenda->count;
    agenda->count = 0;
    for (size_t i = 0; i < count; i++)
        if (agenda->heap[i].subject != subject)
            agenda_add(agenda, agenda->heap[i]);
}

void agenda_clear(struct agenda *agenda)
{
    g_free(agenda->heap);
    *agenda = (struct agenda){0};
}
