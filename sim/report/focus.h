/* What a report keeps of the block in focus: where its tiles lie, and its first instructions with
 * the values of their tiles. */
#ifndef SIM_REPORT_FOCUS_H
#define SIM_REPORT_FOCUS_H

#include "sim/device/device.h"
#include "sim/report/sites.h"
#include "sim/runtime/probe.h"

struct focus;

/* `block` is one of the first launch. It adds a probe to the list. */
struct focus *focus_create(int64_t block, bool with_values, struct probes *probes);
void focus_free(struct focus *focus);

/* The page's `Focus`. */
json_t *focus_json(const struct focus *focus, const struct device *device, struct sites *sites);

#endif
