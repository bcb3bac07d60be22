/* What one block has done to one allocation, or its scalar lanes to one buffer. */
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

/* All zeros is an empty ledger of a buffer. */
struct ledger {
    struct allocation *allocation;
    bool has_writes;
    int open_count, next_to_close;
    struct entry open[OPEN_TRAILS]; /* still growing: at most one for each site and kind */
    struct trail_set closed[2];     /* reads, writes */
    GArray *unmerged;               /* entries closed since the last merge */
};

void ledger_open(struct ledger *ledger, struct allocation *allocation);
void ledger_record(struct ledger *ledger, const struct region *region, const struct stamp *stamp,
                   struct remote_clock *remote);
/* Visits the trails of writes that meet the region, and with `reads_too` those of reads. */
bool ledger_search(struct ledger *ledger, const struct region *region, bool reads_too,
                   trail_visitor *visit, void *context);
/* Visits the entries that have accesses which no earlier call saw. */
void ledger_merge(struct ledger *ledger, void (*visit)(const struct entry *entry, void *context),
                  void *context);
/* Leaves all zeros. */
void ledger_clear(struct ledger *ledger);

/* How many trails of an allocation are worth keeping unsorted. */
uint32_t waiting_limit_for(const struct allocation *allocation);

#endif
