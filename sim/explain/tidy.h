/* Turns what the launches added to an explanation's lists into those of the run. */
#ifndef SIM_EXPLAIN_TIDY_H
#define SIM_EXPLAIN_TIDY_H

#include "sim/explain/explanation.h"

/* Adds up like entries and puts them in order. A launch's cycle is `scale` of the run's. */
void tidy_lists(struct explanation *explanation, double scale);

#endif
