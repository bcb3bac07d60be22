/* Keeps count of the wrong elements, and of where they are. */
#ifndef SIM_COMPARE_TALLY_H
#define SIM_COMPARE_TALLY_H

#include "sim/compare/simd/screen.h"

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
    bool only_zeros, only_nans;
    enum axis along; /* which way the lines run */
    __typeof__(count_above) *count_above;
};

void tally_start(struct tally *tally, const pto_array *array, pto_comparison *result);
/* Takes the errors of `count` elements of one line, from a wrong one at `start` on, in any order of
 * lines. The result's `first` and `worst` get only their places. */
void tally_add(struct tally *tally, const pto_mismatch *start, const double *errors, int count);

#endif
