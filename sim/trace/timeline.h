/* A run as Chrome trace JSON, for Perfetto. It goes to disk as the run goes. */
#ifndef SIM_TRACE_TIMELINE_H
#define SIM_TRACE_TIMELINE_H

#include "sim/device/device.h"
#include "sim/runtime/probe.h"

struct timeline;

/* Adds a probe to the list. Files below `folder`, which may be NULL, are named from there. The
 * device must outlive the timeline. */
struct timeline *timeline_open(const char *path, const struct device *device, const char *folder,
                               struct probes *probes, GError **error);
/* Both accept NULL. Without a commit there is no file, and after one nothing more is written. */
bool timeline_commit(struct timeline *timeline, GError **error);
void timeline_free(struct timeline *timeline);

#endif
