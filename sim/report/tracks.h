/* What a report keeps of the timeline. While all slices fit their room it keeps them all. After
 * that it keeps each core's first ones, and many more of those of the cores that run the block in
 * focus. An overview covers the rest. */
#ifndef SIM_REPORT_TRACKS_H
#define SIM_REPORT_TRACKS_H

#include "sim/report/sites.h"
#include "sim/trace/slicer.h"

struct tracks;

/* It adds a probe to the list. */
struct tracks *tracks_create(const struct device *device, int64_t focus_block, struct sites *sites,
                             struct probes *probes);
void tracks_free(struct tracks *tracks);

/* The track that ran a record, or -1 if its block did not end. */
int tracks_find(const struct tracks *tracks, uint64_t launch, struct record_id id);
/* The page's `Timeline`. */
json_t *tracks_json(const struct tracks *tracks);
/* Appends a JSON list with the `Row`s of each core that is in that. */
void tracks_append_rows(const struct tracks *tracks, GString *text);

#endif
