/* Which lines of global memory the shared cache holds. It evicts the least recently used lines a
 * generation at a time, so a touch costs one stamp for each line. Not safe on several threads. */
#ifndef MEMORY_L2_H
#define MEMORY_L2_H

#include "memory/global.h"

/* A generation is this share of the capacity, which is how exactly the cache evicts. */
enum { L2_GENERATIONS = 64 };

struct l2;

enum l2_use {
    L2_READS = 1,
    L2_WRITES = 2,
    L2_BYPASSES = 4 /* lines that miss are not brought in */
};

/* In lines. A line counts once for each run that reaches it, and misses at most once. */
struct l2_outcome {
    uint64_t lines, misses;
    double write_backs; /* the dirty share of what had to make room */
};

/* It starts empty. `line_bytes` is a power of two. */
struct l2 *l2_create(uint64_t capacity_bytes, uint64_t line_bytes);
void l2_destroy(struct l2 *l2);

/* The region holds addresses and lies in the allocation, which only this cache may have touched. */
struct l2_outcome l2_touch(struct l2 *l2, struct allocation *allocation,
                           const struct region *region, unsigned use);
/* Drops lines that something has overwritten behind the cache. */
void l2_forget(struct l2 *l2, struct allocation *allocation, const struct region *region);

#endif
