/* A run's explanation, for a person to read. */
#ifndef SIM_CLI_EXPLAIN_H
#define SIM_CLI_EXPLAIN_H

#include "sim/case/result.h"

/* The first advice, or all of it. */
void print_bound_and_advice(const struct case_result *result, bool in_full);
/* The critical path, the stalls, and the figures behind the advice. */
void print_explanation(const struct case_result *result);

/* Ends a line of output with a place in the source and the start of its text. */
void print_quoted_site(const struct case_file *spec, const struct site *site);

#endif
