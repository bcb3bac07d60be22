/* A growing first-in, first-out queue of items of one size. */
#ifndef SIM_TIMING_FIFO_H
#define SIM_TIMING_FIFO_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is empty. The items lie side by side from `first` to `end`. */
struct fifo {
    char *first, *end;
    char *room, *room_end;
};

void fifo_make_room(struct fifo *fifo, size_t item_bytes);
void fifo_clear(struct fifo *fifo);

static inline bool fifo_is_empty(const struct fifo *fifo)
{
    return fifo->first == fifo->end;
}

/* Returns the new item to fill in. It may move the others. */
static inline void *fifo_push(struct fifo *fifo, size_t item_bytes)
{
    if (__builtin_expect(fifo->end == fifo->room_end, 0))
        fifo_make_room(fifo, item_bytes);
    fifo->end += item_bytes;
    return fifo->end - item_bytes;
}

/* The item stays where it is until the next push. */
static inline void *fifo_pop(struct fifo *fifo, size_t item_bytes)
{
    fifo->first += item_bytes;
    return fifo->first - item_bytes;
}

/* Empties it and keeps its room. */
static inline void fifo_reset(struct fifo *fifo)
{
    fifo->first = fifo->end = fifo->room;
}

#endif
