/* One thread's memory of the places that kernels call from, by the addresses of their strings. */
#ifndef SIM_RUNTIME_SITE_CACHE_H
#define SIM_RUNTIME_SITE_CACHE_H

#include "sim/record/site.h"

enum { SITE_CACHE_BITS = 10 };

struct known_site {
    const char *name, *file;
    uint64_t kinds;
    int line;
    const struct site *site;
    /* For an instruction; NULL until pto_issue fills them in. */
    const struct instruction *instruction;
    const struct form *form;
};

struct site_cache {
    struct known_site slot[1 << SITE_CACHE_BITS];
};

static inline struct known_site *site_cache_find(struct site_cache *cache, const char *name,
                                                 const char *file, int line, uint64_t kinds)
{
    /* Neighbouring lines of one name never share a slot. */
    uint64_t hash = ((uintptr_t)name + 3 * (uintptr_t)file + kinds) * UINT64_C(0x9e3779b97f4a7c15);
    struct known_site *known =
        &cache->slot[((hash >> 32) + (unsigned)line) % (1 << SITE_CACHE_BITS)];
    if (known->name != name || known->file != file || known->line != line ||
        known->kinds != kinds || !known->site)
        *known = (struct known_site){name, file, kinds, line, site_intern(name, file, line)};
    return known;
}

#endif
