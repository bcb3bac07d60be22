/* The result of a run, for a person. */
#ifndef SIM_CLI_SUMMARY_H
#define SIM_CLI_SUMMARY_H

#include "sim/case/result.h"

void print_summary(const struct case_result *result);

#endif
