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
    struct region region;
    struct remote_clock *remote; /* held; what all its accesses knew */
    uint32_t merged;             /* how many of them other blocks have seen */
};

/* Two reads are no hazard to each other, and nor are two atomic adds. */
enum shelf { SHELF_READS, SHELF_ADDS, SHELF_WRITES, SHELF_COUNT };

enum { ALL_SHELVES = (1 << SHELF_COUNT) - 1, WRITING_SHELVES = ALL_SHELVES & ~(1 << SHELF_READS) };

static inline enum shelf shelf_of(const struct stamp *stamp)
{
    return !stamp_writes(stamp)                   ? SHELF_READS
           : stamp->pact == PTO_OPTION_ATOMIC_ADD ? SHELF_ADDS
                                                  : SHELF_WRITES;
}

/* The shelves on which an access may find a hazard. */
static inline unsigned rival_shelves(const struct stamp *stamp)
{
    return ALL_SHELVES & ~(1U << shelf_of(stamp) & ~(1U << SHELF_WRITES));
}

/* All zeros is an empty ledger of a buffer. */
struct ledger {
    struct allocation *allocation;
    unsigned shelves; /* those with anything on them */
    int open_count, next_to_close;
    struct entry open[OPEN_TRAILS]; /* still growing: at most one for each site and kind */
    struct trail_set closed[SHELF_COUNT];
    GArray *unmerged; /* entries closed since the last merge */
};

/* `sealed` is as in struct trail_set. */
void ledger_open(struct ledger *ledger, struct allocation *allocation, const bool *sealed);
/* Leaves it empty. */
void ledger_clear(struct ledger *ledger);

/* For a block's ledger. */
void ledger_record(struct ledger *ledger, const struct region *region, const struct stamp *stamp,
                   struct remote_clock *remote);
/* Visits the entries that have accesses which no earlier call saw. */
void ledger_merge(struct ledger *ledger, void (*visit)(const struct entry *entry, void *context),
                  void *context);
/* For a launch's ledger. A trail is `final` if it will not come again, grown. */
void ledger_adopt(struct ledger *ledger, const struct trail *trail, bool final);

/* Visits the trails on some shelves that meet the region. Returns false if it was stopped. */
bool ledger_search(struct ledger *ledger, const struct region *region, unsigned shelves,
                   trail_visitor *visit, void *context);
void ledger_each(const struct ledger *ledger, trail_visitor *visit, void *context);

#endif
