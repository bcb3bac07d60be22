/* One missing flag makes many races. This tells those that need a mend from those that the mend of
 * another cures. */
#ifndef SIM_CHECK_CURES_H
#define SIM_CHECK_CURES_H

#include "sim/check/order.h"
#include "sim/check/stamp.h"
#include "sim/record/diagnostics.h"

/* The order that one race's mend would add. */
struct cure {
    struct epochs done;     /* all that is complete once `after` is, given earlier mends */
    struct stamp after, at; /* the race's earlier access, and its later one */
    /* Valid only while `at` is judged. */
    struct diagnostic *diagnostic;
};

/* Forgetting one only shows a race that could have been left out. */
enum { MAX_CURES = 16 };

/* It is empty if `count` is 0. */
struct cures {
    uint64_t count;
    struct cure latest[MAX_CURES];
};

/* Weighs one occurrence of a race inside a core. `known` is what the later access knows, or
 * NULL if that overtook the earlier one and was judged before. */
void cures_weigh(struct cures *cures, const struct order *order, struct diagnostic *race,
                 const struct stamp *earlier, const struct stamp *later,
                 const struct epochs *known);

#endif
