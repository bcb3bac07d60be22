/* The options of the subcommands that run cases. */
#ifndef SIM_CLI_RUN_OPTIONS_H
#define SIM_CLI_RUN_OPTIONS_H

#include "sim/case/run.h"
#include "sim/cli/command.h"

/* For a COMMAND's shared_options. */
extern const GOptionEntry machine_option_entries[];

/* What those options and the environment ask for. */
bool read_machine_options(struct machine_options *options, GError **error);

/* Refuses a file that two options name. Any of the three paths may be NULL. */
bool outputs_differ(const char *first, const char *second, const char *third, GError **error);

static inline enum exit_status exit_status_of(enum run_status status)
{
    return status == RUN_PASS    ? STATUS_RIGHT
           : status == RUN_FAULT ? STATUS_FAULT
                                 : STATUS_DIFFERENT;
}

#endif
