/* One run of a case, or a sweep, as an HTML file. page/data.js describes what the pages get. */
#ifndef SIM_REPORT_REPORT_H
#define SIM_REPORT_REPORT_H

#include "sim/case/run.h"

#include <stdio.h>

struct report;
struct sweep;

/* Adds its probes to the options. `focus_block` is the block of the first launch to step through.
 */
struct report *report_create(const struct device *device, int64_t focus_block,
                             struct machine_options *options);
void report_write(struct report *report, const struct case_result *result, FILE *stream);
/* Accepts NULL. */
void report_free(struct report *report);

void report_write_sweep(const struct sweep *sweep, FILE *stream);

#endif
