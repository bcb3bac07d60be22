/* What fills one core's buffers: the tiles placed by hand, and the room that the others took. */
#ifndef SIM_RUNTIME_ROOMS_H
#define SIM_RUNTIME_ROOMS_H

#include "isa/rules.h"
#include "sim/record/site.h"

#include <glib.h>

struct room {
    int64_t start, end;
    uint32_t name; /* a tile's `room`; 0 for what was placed by hand */
    bool several;  /* tiles placed by hand overlap here */
    pto_tile tile;
    const struct site *site; /* where it was made or placed */
};

enum { RECENT_ROOMS = 64 };

/* All zeros is empty. */
struct rooms {
    GArray *taken[PTO_BUFFER_COUNT]; /* of struct room: disjoint, lowest first */
    uint32_t named;
    /* By name modulo RECENT_ROOMS. */
    struct {
        uint32_t name;
        int32_t offset;
    } placed[RECENT_ROOMS];
    const struct site *made_at[RECENT_ROOMS];
};

void rooms_clear(struct rooms *rooms);

/* A name for a new tile's room, which takes no bytes yet. */
uint32_t rooms_name(struct rooms *rooms, const struct site *site);
/* Where a checked tile's room is. At its first use, from `site`, that is the lowest gap that is
 * large enough; -1 if there is none. */
int64_t rooms_find(struct rooms *rooms, const pto_tile *tile, const struct isa_rules *rules,
                   const struct site *site);
/* Notes bytes that are placed by hand. Returns the named room that they overlap, if any. */
const struct room *rooms_claim(struct rooms *rooms, const struct room *claim);

/* Lines that list what fills a buffer. Free it with g_free. */
char *rooms_map(const struct rooms *rooms, pto_buffer buffer, const struct isa_rules *rules);

#endif
