/* Judges two accesses to the same bytes. */
#ifndef SIM_CHECK_HAZARD_H
#define SIM_CHECK_HAZARD_H

#include "sim/check/clock.h"
#include "sim/check/trail.h"
#include "sim/record/diagnostics.h"

struct checked_block;

enum hazard {
    HAZARD_NONE,
    HAZARD_RACE,
    HAZARD_STALE_READ,  /* a cached line is older than a write to it */
    HAZARD_UNFLUSHED,   /* a read cannot see bytes that are still in another's cache */
    HAZARD_SHARED_LINE, /* two cores write back one line */
    HAZARD_MIXED_LINE   /* a line is written back over a tile's store */
};

/* What goes wrong unless the earlier is complete before the later starts. */
static inline enum hazard hazard_between(const struct stamp *earlier, const struct stamp *later)
{
    if (stamp_is_scalar(earlier) && stamps_share_lane(earlier, later))
        return HAZARD_NONE;

    switch (1 << earlier->use | 1 << later->use) {
    case 1 << USE_READ | 1 << USE_WRITE:
    case 1 << USE_WRITE:
        return (earlier->pact && earlier->pact == later->pact) ||
                       ((later->mode & ACCESS_IN_ORDER) && stamps_share_lane(earlier, later))
                   ? HAZARD_NONE
                   : HAZARD_RACE;
    case 1 << USE_CACHED_READ | 1 << USE_WRITE:
        return later->use == USE_CACHED_READ && !stamp_is_scalar(earlier) ? HAZARD_STALE_READ
                                                                          : HAZARD_NONE;
    case 1 << USE_CACHED_READ | 1 << USE_DIRTY:
        return later->use == USE_CACHED_READ ? HAZARD_STALE_READ : HAZARD_NONE;
    case 1 << USE_READ | 1 << USE_DIRTY:
        return HAZARD_UNFLUSHED;
    case 1 << USE_WRITE_BACK:
        return HAZARD_SHARED_LINE;
    case 1 << USE_WRITE | 1 << USE_WRITE_BACK:
        return stamp_is_scalar(earlier) && stamp_is_scalar(later) ? HAZARD_NONE : HAZARD_MIXED_LINE;
    default:
        return HAZARD_NONE;
    }
}

struct place {
    enum space space;
    const struct allocation *allocation; /* in global memory */
};

/* Two single accesses that are a hazard to each other. */
struct finding {
    enum hazard hazard;
    enum severity severity;
    struct place place;
    struct stamp earlier, later;
    struct overlap bytes;
};

/* Reports the later trail's accesses that are a hazard to the earlier one's. `known` is what they
 * all know of the earlier one's block. Both are of one block each. Returns whether it found an
 * error. */
bool hazard_judge(struct checked_block *block, const struct place *place,
                  const struct trail *earlier, const struct trail *later,
                  const struct epochs *known);

#endif
