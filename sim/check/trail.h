/* The accesses of one site in a loop. While their address, epoch and execution advance by fixed
 * steps and their bytes add up to one region, they take the room of one, and nothing is lost. */
#ifndef SIM_CHECK_TRAIL_H
#define SIM_CHECK_TRAIL_H

#include "memory/region_index.h"
#include "sim/check/stamp.h"

struct trail {
    struct region first;
    struct stamp stamp; /* of the first access */
    int64_t address_step;
    uint32_t epoch_step, execution_step;
    uint32_t count;
    /* Blocks in a row that did the same, each `block_step` further on. */
    uint32_t blocks;
    int64_t block_step;
};

static inline struct trail trail_of(const struct region *region, const struct stamp *stamp)
{
    return (struct trail){*region, *stamp, .count = 1, .blocks = 1};
}

/* The same in place: copying a trail that was just built stalls the host's CPU. */
static inline void trail_start(struct trail *trail, const struct region *region,
                               const struct stamp *stamp)
{
    *trail = (struct trail){.count = 1, .blocks = 1};
    trail->first = *region;
    trail->stamp = *stamp;
}

static inline uint32_t trail_last_epoch(const struct trail *trail)
{
    return trail->stamp.epoch + trail->epoch_step * (trail->count - 1);
}

/* Adds an access of the trail's site, block and kind if it is the next in line. */
bool trail_extend(struct trail *trail, const struct region *region, const struct stamp *stamp);
/* `count` of its accesses, from number `from`. */
struct trail trail_part(const struct trail *trail, uint32_t from, uint32_t count);
/* The same two for whole blocks. */
bool trail_add_block(struct trail *trail, const struct trail *next);
struct trail trail_blocks(const struct trail *trail, uint32_t from, uint32_t blocks);

struct region trail_region(const struct trail *trail);
bool trail_meets(const struct trail *trail, const struct region *region);
/* Its accesses after `epoch`; the count may be 0. */
struct trail trail_after(const struct trail *trail, uint32_t epoch);
/* The first of its accesses that meets the region, as one does. */
struct trail trail_first_meeting(const struct trail *trail, const struct region *region);

/* A few scattered accesses are often in line by chance. They then have a pitch of their own and a
 * long span, which slows every search. Each of those is a strand, and any other trail is one. */
uint32_t trail_strands(const struct trail *trail);
void trail_take_strand(struct trail *strand, const struct trail *trail, uint32_t number);

/* Trails that can be searched. One that a later trail stands for is dropped, so the set grows with
 * the bytes touched and not with time. All zeros is empty. */
struct trail_set {
    struct region_index index;
    /* Trails wait here until a search has many to look at, which for an input is never. */
    struct trail *waiting;
    uint32_t waiting_count, waiting_room;
    uint32_t next_thinning; /* at this count, those that others retrace are dropped */
    /* Sorting also drops trails that others cover, so it is due when too many could be covered.
     * Single elements seldom are, and do not count. */
    uint32_t waiting_tiles, waiting_limit;
    /* For each block, whether no other can ever be ordered after it; NULL within one block. */
    const bool *sealed;
};

/* It returns false to stop the search. */
typedef bool trail_visitor(const struct trail *trail, void *context);

void trail_set_add(struct trail_set *set, const struct trail *trail);
/* Both return false if they were stopped. */
bool trail_set_search(struct trail_set *set, const struct region *region, trail_visitor *visit,
                      void *context);
bool trail_set_each(const struct trail_set *set, trail_visitor *visit, void *context);
/* Leaves it empty, with the room for a few trails that it had. */
void trail_set_clear(struct trail_set *set);
/* After that. */
void trail_set_free(struct trail_set *set);

static inline bool trail_set_is_empty(const struct trail_set *set)
{
    return !set->index.root && !set->waiting_count;
}

#endif
