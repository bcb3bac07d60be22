/* What an explanation takes from profiles alone. */
#ifndef SIM_EXPLAIN_FIGURES_H
#define SIM_EXPLAIN_FIGURES_H

#include "sim/explain/study.h"

/* Of the time that each core has a block or, with `of_work`, of the work that it is given. */
struct balance balance_of(const struct ended_launch *launch, bool of_work);

/* Fills in the cycles, the bound, the roofline, the hit rate and the conflicts. */
void take_figures(struct explanation *explanation, const struct profile *profile,
                  const struct device *device, double vector_elements);

#endif
