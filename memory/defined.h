/* Which bytes of global memory have been written. Regions hold addresses and lie in the
 * allocation. Many threads may test at once, while none marks. */
#ifndef MEMORY_DEFINED_H
#define MEMORY_DEFINED_H

#include "memory/global.h"

/* Call it on a new allocation, before any of the others. */
void defined_track(struct allocation *allocation);

/* Returns true only if none of the bytes was defined before, but not whenever that is so. */
bool defined_mark(struct allocation *allocation, const struct region *region);
/* The two regions have the same runs. */
void defined_copy(struct allocation *to, const struct region *to_region,
                  const struct allocation *from, const struct region *from_region);

/* A quick test: true only if all of it is defined, but not whenever that is so. */
static inline bool defined_wholly(const struct allocation *allocation)
{
    const uint8_t *whole = allocation->notes[NOTES_DEFINED];
    return !whole || *whole;
}

bool defined_throughout(const struct allocation *allocation, const struct region *region);
/* The first address from `start` that is defined, or that is not; `end` if there is none. */
uint64_t defined_find(const struct allocation *allocation, uint64_t start, uint64_t end,
                      bool defined);

#endif
