/* Checking cases against their golden data and recorded traces. */
#ifndef SIM_CASE_SUITE_H
#define SIM_CASE_SUITE_H

#include "sim/case/run.h"

/* In order of gravity, from VERDICT_PASSED on. */
enum verdict { VERDICT_SKIPPED, VERDICT_PASSED, VERDICT_DIFFERS, VERDICT_BROKEN, VERDICT_FAULT };

struct suite_options {
    struct case_overrides overrides;
    struct machine_options machine;
    bool update; /* records the trace of a case that passes, in place of comparing it */
};

/* Appends the paths of the case files in or below a folder, in order, or a file's own. */
bool suite_find(const char *path, GPtrArray *cases, GError **error);

/* `summary` gets a few words, and `details` whole lines. */
enum verdict suite_check(const char *path, const struct suite_options *options, GString *summary,
                         GString *details);

#endif
