/* Running a case, as a host program would. */
#ifndef SIM_CASE_RUN_H
#define SIM_CASE_RUN_H

#include "sim/case/program.h"
#include "sim/case/result.h"
#include "sim/runtime/machine.h"

struct run_options {
    struct machine_options machine;
    bool save; /* writes the files that `save` names */
    bool explain;
};

/* A fault or a mismatch is a result. An error is trouble with a file or with the reference. */
struct case_result *case_run(const struct case_file *spec, const struct program *program,
                             const struct run_options *options, GError **error);

#endif
