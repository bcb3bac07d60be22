/* The keys that an explanation adds to a run's JSON. */
#ifndef SIM_CASE_EXPLANATION_JSON_H
#define SIM_CASE_EXPLANATION_JSON_H

#include "sim/case/result.h"

json_t *explanation_json(const struct case_result *result);

#endif
