/* How busy each track is over time, in a fixed room however long the run. */
#ifndef SIM_REPORT_OVERVIEW_H
#define SIM_REPORT_OVERVIEW_H

#include "sim/trace/slicer.h"

enum { OVERVIEW_BINS = 1024 };

/* In cycles. */
struct bin {
    float busy, stalled;
};

struct overview {
    struct timed_span span; /* from the first slice's issue to the last one's end */
    double bin_cycles;      /* it doubles whenever the bins run out; 0 before the first slice */
    int track_count;
    struct bin **tracks; /* NULL for one without slices */
};

void overview_init(struct overview *overview, const struct device *device);
/* Empties it. */
void overview_reset(struct overview *overview);
void overview_clear(struct overview *overview);

void overview_add(struct overview *overview, const struct slice *slice);
/* The shares, from 0 to 1, of one of `parts` equal parts of the span. */
struct bin overview_share(const struct overview *overview, int track, int part, int parts);

#endif
