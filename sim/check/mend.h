/* What to add to a kernel so that two accesses are ordered. */
#ifndef SIM_CHECK_MEND_H
#define SIM_CHECK_MEND_H

#include "sim/check/block.h"
#include "sim/check/hazard.h"

/* Free both with g_free. */
char *mend_race(const struct checked_block *block, const struct finding *race);
/* A whole line about a flag that looks meant to order the two but does not; NULL if none does. */
char *mend_near_miss(const struct checked_block *block, const struct finding *race);

#endif
