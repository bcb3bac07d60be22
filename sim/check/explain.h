/* The checker's findings in words. */
#ifndef SIM_CHECK_EXPLAIN_H
#define SIM_CHECK_EXPLAIN_H

#include "sim/check/block.h"
#include "sim/check/hazard.h"

/* Fills in a new diagnostic. */
void explain_finding(const struct checked_block *block, const struct finding *finding,
                     struct diagnostic *diagnostic);

/* The others count a report too. */

/* `bytes` of the access are undefined. `index` names the operand if they steer an instruction, and
 * `origin` is NULL if nothing has written the access's own bytes. */
void explain_undefined(struct checked_block *block, const struct stamp *stamp,
                       const struct access *access, struct overlap bytes, const char *index,
                       const struct origin *origin);
void explain_unflushed_at_end(struct checked_block *block, const struct stamp *stamp,
                              const struct allocation *allocation, const struct region *line);
void explain_overwritten(struct checked_block *block, const struct stamp *stamp,
                         const char *operand, const struct slot *slot, const struct slot *intruder);
void explain_misread(struct checked_block *block, const struct misread *misread);

#endif
