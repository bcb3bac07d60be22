/* A strided set of bytes: `runs` runs of `run_bytes`, `pitch` apart. */
#ifndef MEMORY_REGION_H
#define MEMORY_REGION_H

#include <stdbool.h>
#include <stdint.h>

/* Runs never touch: region_make folds those that do into one, whose pitch is its length. */
struct region {
    uint64_t start;
    uint64_t run_bytes;
    uint64_t runs;
    uint64_t pitch;
};

static inline struct region region_make(uint64_t start, uint64_t run_bytes, uint64_t runs,
                                        uint64_t pitch)
{
    if (runs == 0 || run_bytes == 0)
        return (struct region){.start = start};
    if (runs == 1 || pitch <= run_bytes) {
        uint64_t bytes = (runs - 1) * pitch + run_bytes;
        return (struct region){start, bytes, 1, bytes};
    }
    return (struct region){start, run_bytes, runs, pitch};
}

static inline struct region region_span(uint64_t start, uint64_t bytes)
{
    return region_make(start, bytes, 1, bytes);
}

static inline bool region_is_empty(const struct region *region)
{
    return region->runs == 0;
}

static inline uint64_t region_bytes(const struct region *region)
{
    return region->runs * region->run_bytes;
}

/* One past the last byte. */
static inline uint64_t region_end(const struct region *region)
{
    return region->start + (region->runs - 1) * region->pitch + region->run_bytes;
}

static inline bool region_equal(const struct region *a, const struct region *b)
{
    return a->start == b->start && a->run_bytes == b->run_bytes && a->runs == b->runs &&
           a->pitch == b->pitch;
}

struct overlap {
    uint64_t first, last; /* the lowest and highest byte in both */
    uint64_t bytes;
};

/* All three are exact to the byte. */
bool regions_meet(const struct region *a, const struct region *b);
struct overlap regions_overlap(const struct region *a, const struct region *b);
bool region_covers(const struct region *outer, const struct region *inner);

/* Holds both: a window of their matrix if one fits in `room`, or else their span. */
struct region region_around(const struct region *a, const struct region *b,
                            const struct region *room);

#endif
