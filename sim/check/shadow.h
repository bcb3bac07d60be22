/* Which bits of an on-chip buffer are undefined, and why. It keeps a state for each granule of 32
 * bytes: defined, undefined, or as the marks for its single bits say. */
#ifndef SIM_CHECK_SHADOW_H
#define SIM_CHECK_SHADOW_H

#include "memory/region.h"

/* An origin is the caller's number for a cause. All starts undefined, with this one. */
enum { NEVER_WRITTEN };

struct shadow {
    uint8_t *state, *origin;
    uint8_t *marks; /* a set bit is an undefined bit */
    uint64_t used_granules;
};

void shadow_init(struct shadow *shadow, uint64_t buffer_bytes);
/* Makes all undefined again. */
void shadow_reset(struct shadow *shadow);
void shadow_free(struct shadow *shadow);

void shadow_define(struct shadow *shadow, const struct region *region);
void shadow_undefine(struct shadow *shadow, const struct region *region, uint8_t origin);
/* Whether a bit of the region is undefined, and the address of the first. */
bool shadow_find(const struct shadow *shadow, const struct region *region, uint64_t *address);
uint8_t shadow_origin(const struct shadow *shadow, uint64_t address);

/* Makes the marks stand for the region, so that they can be read and changed. */
void shadow_expand(struct shadow *shadow, const struct region *region);
/* Gives an origin to whatever is undefined in an expanded region. */
void shadow_blame(struct shadow *shadow, const struct region *region, uint8_t origin);

/* The marked bytes of a region, where `marks` stands for address `base`. */
struct overlap marks_survey(const uint8_t *marks, uint64_t base, const struct region *region);

#endif
