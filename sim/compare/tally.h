/* Keeps count of the wrong elements, and of where they are. */
#ifndef SIM_COMPARE_TALLY_H
#define SIM_COMPARE_TALLY_H

#include <ptosim/compare.h>

enum axis { AXIS_BATCH, AXIS_ROW, AXIS_COL, AXIS_COUNT };

/* The places along one axis that have wrong elements. */
struct spread {
    int64_t extent, least, most;
    int64_t period; /* every distance between them is a multiple of it; 0 if there is only one */
    int64_t in_last;
};

struct tally {
    pto_comparison *result;
    struct spread spread[AXIS_COUNT];
    int64_t on_edge; /* in the last row or the last column */
    int64_t zeros, nans;
    pto_mismatch latest; /* only its place */
};

void tally_start(struct tally *tally, const pto_array *array, pto_comparison *result);
/* In any order, but the two parts of a complex element come one after the other. */
void tally_add(struct tally *tally, const pto_mismatch *mismatch);

#endif
