#include "sim/runtime/spares.h"

#include "sim/runtime/fiber.h"

/* The last one in is the first out, since it is the warmest. */
static void *pop(struct machine *machine, GSList **list)
{
    g_mutex_lock(&machine->spares_lock);
    void *spare = *list ? (*list)->data : NULL;
    *list = g_slist_delete_link(*list, *list);
    g_mutex_unlock(&machine->spares_lock);
    return spare;
}

static void push(struct machine *machine, GSList **list, void *spare)
{
    g_mutex_lock(&machine->spares_lock);
    *list = g_slist_prepend(*list, spare);
    g_mutex_unlock(&machine->spares_lock);
}

struct buffers *spares_take_buffers(struct machine *machine)
{
    struct buffers *buffers = pop(machine, &machine->spare_buffers);
    return buffers ? buffers : buffers_create(&machine->device->isa);
}

struct fiber *spares_take_fiber(struct machine *machine)
{
    struct fiber *fiber = pop(machine, &machine->spare_fibers);
    return fiber ? fiber : fiber_create();
}

void spares_return_buffers(struct machine *machine, struct buffers *buffers)
{
    buffers_reset(buffers);
    push(machine, &machine->spare_buffers, buffers);
}

void spares_return_fiber(struct machine *machine, struct fiber *fiber)
{
    push(machine, &machine->spare_fibers, fiber);
}

void spares_clear(struct machine *machine)
{
    while (machine->spare_buffers)
        buffers_destroy(pop(machine, &machine->spare_buffers));
    while (machine->spare_fibers)
        fiber_destroy(pop(machine, &machine->spare_fibers));
}
