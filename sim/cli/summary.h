/* The result of a run, for a person. */
#ifndef SIM_CLI_SUMMARY_H
#define SIM_CLI_SUMMARY_H

#include "sim/case/result.h"

/* The result has an explanation, which is shown `in_full` or by its first advice. */
void print_summary(const struct case_result *result, bool in_full);
/* Only the launches, the pipes and the costliest lines. */
void print_time_spent(const struct case_result *result);

#endif
