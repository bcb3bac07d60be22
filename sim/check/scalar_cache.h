/* A core's scalar cache: write-back, not coherent, and bypassed by tile transfers. Values are
 * written through, so it exists only here. What it does becomes accesses of the scalar lane (see
 * enum use), which are judged like any others. */
#ifndef SIM_CHECK_SCALAR_CACHE_H
#define SIM_CHECK_SCALAR_CACHE_H

#include "sim/check/stamp.h"

struct checked_block;

/* All zeros is empty. */
struct scalar_cache {
    GHashTable *lines; /* by address */
    struct cache_line *last_used;
};

/* One element of global memory is read or written. */
void cache_access(struct checked_block *block, const struct access *access,
                  const struct stamp *stamp);
/* Writes back and drops the lines that meet the region; with NULL, all. */
void cache_flush(struct checked_block *block, int core, const struct region *region);
/* The core has ended, and nothing flushes its lines. */
void cache_report_unflushed(struct checked_block *block, int core);
void cache_clear(struct scalar_cache *cache);

#endif
