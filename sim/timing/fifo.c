#include "sim/timing/fifo.h"

#include <glib.h>

enum { FIRST_ITEMS = 16 };

void fifo_make_room(struct fifo *fifo, size_t item_bytes)
{
    size_t used = (size_t)(fifo->end - fifo->first);
    size_t capacity = (size_t)(fifo->room_end - fifo->room);
    if (used > 0)
        memmove(fifo->room, fifo->first, used);
    if (2 * used >= capacity) {
        capacity = MAX(2 * capacity, FIRST_ITEMS * item_bytes);
        fifo->room = g_realloc(fifo->room, capacity);
    }
    *fifo = (struct fifo){fifo->room, fifo->room + used, fifo->room, fifo->room + capacity};
}

void fifo_clear(struct fifo *fifo)
{
    g_free(fifo->room);
    *fifo = (struct fifo){0};
}
