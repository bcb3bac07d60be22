/* The result of a run, for a person. */
#ifndef SIM_CLI_SUMMARY_H
#define SIM_CLI_SUMMARY_H

#include "sim/case/result.h"

/* The result has an explanation, which is shown `in_full` or by its first advice. */
void print_summary(const struct case_result *result, bool in_full);

#endif
