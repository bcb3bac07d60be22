/* The bytes that a whole launch or copy reads and writes, for finding races between streams. */
#ifndef SIM_CHECK_FOOTPRINT_H
#define SIM_CHECK_FOOTPRINT_H

#include "memory/region.h"
#include "sim/record/site.h"

struct footprint;
struct ledgers;

/* One side of a clash. `mode` holds the bits of enum access_mode. */
struct touch {
    struct region region;
    unsigned mode;
    const struct site *site;
};

struct footprint *footprint_create(void);
/* Takes a launch's ledgers over. */
struct footprint *footprint_of_ledgers(struct ledgers *ledgers);
void footprint_destroy(struct footprint *footprint);
void footprint_add(struct footprint *footprint, const struct touch *touch);
/* In an order that is the same in every run. */
void footprint_each(const struct footprint *footprint,
                    void (*visit)(const struct touch *touch, void *context), void *context);

/* Finds a byte in both that at least one writes, unless both touches are atomic. */
bool footprint_clashes_with(const struct footprint *footprint, const struct touch *touch,
                            struct touch *found);
bool footprints_clash(const struct footprint *a, const struct footprint *b, struct touch *in_a,
                      struct touch *in_b);

#endif
