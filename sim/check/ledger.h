/* What one block, or a whole launch, has done to one allocation; or what a block's scalar lanes
 * have done to one buffer. */
#ifndef SIM_CHECK_LEDGER_H
#define SIM_CHECK_LEDGER_H

#include "sim/check/clock.h"
#include "sim/check/trail.h"

enum { OPEN_TRAILS = 8 };

/* A trail, and what other blocks need to know of it. */
struct entry {
    struct trail trail;
    struct remote_clock *remote; /* held; what all its accesses knew */
    uint32_t merged;             /* how many of them other blocks have seen */
};

/* Two reads are no hazard to each other, and nor are two atomic adds. The last shelf has what the
 * scalar cache writes. */
enum shelf { SHELF_READS, SHELF_ADDS, SHELF_WRITES, SHELF_LINES, SHELF_COUNT };

/* A set of shelves has two bits for each: for its closed trails, and for its open ones. */
enum {
    CLOSED_SHELVES = (1 << SHELF_COUNT) - 1,
    FIRST_SHELF = 1 << SHELF_COUNT | 1,
    ALL_SHELVES = CLOSED_SHELVES * FIRST_SHELF,
    STORE_SHELVES = FIRST_SHELF << SHELF_ADDS | FIRST_SHELF << SHELF_WRITES,
    WRITING_SHELVES = STORE_SHELVES | FIRST_SHELF << SHELF_LINES
};

static inline enum shelf shelf_of(const struct stamp *stamp)
{
    return !stamp_writes(stamp)                   ? SHELF_READS
           : stamp->use != USE_WRITE              ? SHELF_LINES
           : stamp->pact == PTO_OPTION_ATOMIC_ADD ? SHELF_ADDS
                                                  : SHELF_WRITES;
}

/* The shelves on which an access may find a hazard. */
static inline unsigned rival_shelves(const struct stamp *stamp)
{
    enum shelf shelf = shelf_of(stamp);
    return shelf >= SHELF_WRITES ? ALL_SHELVES : ALL_SHELVES & ~(FIRST_SHELF << shelf);
}

struct ledger {
    struct allocation *allocation;
    uint64_t start, end; /* of the addresses that it is for */
    unsigned shelves;    /* those with anything on them */
    int open_count, next_to_close;
    /* For each shelf: the lanes of its closed trails, and their last epochs. */
    uint32_t lanes[SHELF_COUNT], last_epoch[SHELF_COUNT][LANE_COUNT];
    struct trail_set closed[SHELF_COUNT];
    GArray *unmerged;               /* entries closed since the last merge */
    struct entry open[OPEN_TRAILS]; /* still growing: at most one for each site and kind */
};

/* `allocation` is NULL for a buffer, and `sealed` is as in struct trail_set. */
void ledger_open(struct ledger *ledger, struct allocation *allocation, const bool *sealed);
/* Lets it outlive the allocation and `sealed`. */
void ledger_detach(struct ledger *ledger);
/* A closed ledger keeps a little memory for its next use. All zeros is a closed one. */
void ledger_close(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

/* For a block's ledger. */
void ledger_record(struct ledger *ledger, const struct region *region, const struct stamp *stamp,
                   struct remote_clock *remote);
/* Those that may hold a hazard to an access of the same block, which knows `done`. */
unsigned ledger_unsettled_shelves(const struct ledger *ledger, const struct stamp *stamp,
                                  const struct epochs *done);
/* Visits the entries that have accesses which no earlier call saw. */
void ledger_merge(struct ledger *ledger, void (*visit)(const struct entry *entry, void *context),
                  void *context);
/* For a launch's ledger. A trail is `final` if it will not come again, grown. */
void ledger_adopt(struct ledger *ledger, const struct trail *trail, bool final);

/* Visits the trails on some shelves that meet the region. Returns false if it was stopped. */
bool ledger_search(struct ledger *ledger, const struct region *region, unsigned shelves,
                   trail_visitor *visit, void *context);
bool ledger_each(const struct ledger *ledger, trail_visitor *visit, void *context);

/* False if the region lies outside the allocation. */
static inline bool ledger_may_hold(const struct ledger *ledger, const struct region *region)
{
    return region->start < ledger->end && region_end(region) > ledger->start;
}

/* One for each allocation. Those past the count are spare. All zeros is empty. */
struct ledgers {
    struct ledger **of;
    int count, room;
};

struct ledger *ledgers_add(struct ledgers *ledgers, struct allocation *allocation,
                           const bool *sealed);
void ledgers_clear(struct ledgers *ledgers);
void ledgers_free(struct ledgers *ledgers);

static inline struct ledger *ledgers_get(struct ledgers *ledgers, struct allocation *allocation,
                                         const bool *sealed)
{
    for (int i = 0; i < ledgers->count; i++)
        if (ledgers->of[i]->allocation == allocation)
            return ledgers->of[i];
    return ledgers_add(ledgers, allocation, sealed);
}

#endif
