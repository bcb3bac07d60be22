/* One block's pipes over time, drawn in letters. */
#ifndef SIM_REPORT_TEXT_TIMELINE_H
#define SIM_REPORT_TEXT_TIMELINE_H

#include "sim/trace/slicer.h"

#include <stdio.h>

struct text_timeline;

/* Of that block of the first launch. It adds a probe to the list. */
struct text_timeline *text_timeline_create(const struct device *device, int64_t block,
                                           struct probes *probes);
void text_timeline_print(const struct text_timeline *timeline, FILE *stream);
/* Accepts NULL. */
void text_timeline_free(struct text_timeline *timeline);

#endif
