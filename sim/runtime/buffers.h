/* The bytes of one block's on-chip buffers. Blocks take turns with them, so that they stay in the
 * host's caches. Every byte starts as all ones, which is a NaN in most types. */
#ifndef SIM_RUNTIME_BUFFERS_H
#define SIM_RUNTIME_BUFFERS_H

#include "isa/rules.h"
#include "memory/space.h"

struct buffers {
    uint8_t *data[ON_CHIP_SPACES];
    /* Above this, a space still holds what an earlier block left. */
    uint64_t fresh_bytes[ON_CHIP_SPACES];
    uint64_t mapped_bytes;
};

/* NULL if the host has no room. */
struct buffers *buffers_create(const struct isa_rules *rules);
void buffers_destroy(struct buffers *buffers);
/* For a new block. */
void buffers_reset(struct buffers *buffers);

void buffers_freshen(struct buffers *buffers, enum space space, uint64_t end);

/* The start of a space that is about to be used up to `end`. */
static inline uint8_t *buffers_reach(struct buffers *buffers, enum space space, uint64_t end)
{
    if (end > buffers->fresh_bytes[space])
        buffers_freshen(buffers, space, end);
    return buffers->data[space];
}

#endif
