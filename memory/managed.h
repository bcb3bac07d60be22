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
    uint64_t pages; /* that the device lacked; each is a page fault */
    uint64_t bytes; /* that cross the link first: pages from the host, or bytes used from afar */
    double arrival_cycle; /* when the pages that earlier touches sent for are all there */
};

/* The device touches a region of a managed allocation, and holds its pages from now on. Call it in
 * the order of simulated time. If `pages` is not 0, call managed_arrive next. */
struct migration managed_touch(struct allocation *allocation, const struct region *region,
                               bool writes);
/* Says when the pages that the last touch of this region sent for arrive. */
void managed_arrive(struct allocation *allocation, const struct region *region, double cycle);

/* ---- For the host runtime ---- */

enum side { SIDE_NONE, SIDE_HOST, SIDE_DEVICE };

struct page_advice {
    bool read_mostly;
    bool accessed_by[SIDE_DEVICE + 1]; /* that side uses a page in its preferred place from afar */
    enum side preferred, last_prefetch;
};

/* Makes a mirrored allocation managed, with its pages on neither side. */
void managed_track(struct allocation *allocation, uint64_t page_bytes);

/* The advice of the page that holds an address; `next` becomes the following page's address. */
struct page_advice *managed_advice(struct allocation *allocation, uint64_t address, uint64_t *next);

/* The program has read or written the page that holds an address. */
void managed_host_touch(struct allocation *allocation, uint64_t address);

/* The bytes that a prefetch would send over the link, and the prefetch itself. */
uint64_t managed_bytes_away(struct allocation *allocation, const struct region *region,
                            enum side side);
void managed_prefetch(struct allocation *allocation, const struct region *region, enum side side);

/* A copy works on the device if all its pages are there, and otherwise on the host. */
enum side managed_copy(struct allocation *allocation, const struct region *region, bool writes);

#endif
