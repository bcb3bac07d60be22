#include "sim/runtime/buffers.h"

#include "memory/global.h"
#include "memory/units.h"
#include "memory/view.h"

#include <glib.h>

enum { HOST_LINE_BYTES = 64 };

static uint64_t space_bytes(const struct isa_rules *rules, enum space space)
{
    uint64_t bytes = (uint64_t)rules->buffer_bytes[space_buffer(space)] + ON_CHIP_SLACK_BYTES;
    return in_whole_units(bytes, HOST_LINE_BYTES);
}

struct buffers *buffers_create(const struct isa_rules *rules)
{
    uint64_t total = 0;
    for (int space = 0; space < ON_CHIP_SPACES; space++)
        total += space_bytes(rules, space);
    uint8_t *next = sparse_new(total);
    if (!next)
        return NULL;

    struct buffers *buffers = g_new0(struct buffers, 1);
    buffers->mapped_bytes = total;
    for (int space = 0; space < ON_CHIP_SPACES; space++) {
        buffers->data[space] = next;
        next += space_bytes(rules, space);
    }
    return buffers;
}

void buffers_destroy(struct buffers *buffers)
{
    sparse_free(buffers->data[0], buffers->mapped_bytes);
    g_free(buffers);
}

void buffers_reset(struct buffers *buffers)
{
    memset(buffers->fresh_bytes, 0, sizeof buffers->fresh_bytes);
}

void buffers_freshen(struct buffers *buffers, enum space space, uint64_t end)
{
    uint64_t start = buffers->fresh_bytes[space];
    memset(buffers->data[space] + start, 0xff, end - start);
    buffers->fresh_bytes[space] = end;
}
