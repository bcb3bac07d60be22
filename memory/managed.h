/* Managed memory: which side of the link holds each page. Regions hold addresses and lie in the
 * allocation. Not safe on several threads. */
#ifndef MEMORY_MANAGED_H
#define MEMORY_MANAGED_H

#include "memory/global.h"

static inline bool is_managed(const struct allocation *allocation)
{
    return allocation->notes[NOTES_MANAGED];
}

struct migration {
    uint64_t pages;       /* that the device lacked; each is a page fault */
    uint64_t bytes;       /* that cross the link first; a page that nobody has touched has none */
    double arrival_cycle; /* when the pages that earlier touches sent for are all there */
};

/* The device touches a region of a managed allocation, and holds its pages from now on. Call it in
 * the order of simulated time. If `pages` is not 0, call managed_arrive next. */
struct migration managed_touch(struct allocation *allocation, const struct region *region,
                               bool writes);
/* Says when the pages that the last touch of this region sent for arrive. */
void managed_arrive(struct allocation *allocation, const struct region *region, double cycle);

#endif
