/* All that one run of a case gave. The summary, the JSON and the trace are views of it. */
#ifndef SIM_CASE_RESULT_H
#define SIM_CASE_RESULT_H

#include "sim/case/case.h"
#include "sim/case/json.h"
#include "sim/explain/explanation.h"
#include "sim/host/log.h"
#include "sim/trace/trace.h"

enum run_status { RUN_PASS, RUN_MISMATCH, RUN_FAULT };

struct output_result {
    const struct case_argument *argument;
    uint64_t digest;
    int64_t unwritten;          /* elements; 0 without the checker */
    int64_t mismatches;         /* wrong elements, and unwritten ones that the case cares about */
    pto_comparison *comparison; /* NULL if there was nothing to compare with */
};

struct case_result {
    const struct case_file *spec;
    enum run_status status;
    const char *kernel; /* of the first launch */
    int64_t blocks;
    struct run_log log;
    GArray *outputs; /* of struct output_result; none if the run stopped or was for timing only */
    struct explanation *explanation; /* NULL unless it was asked for */
    bool timing_only;
    bool needed_values; /* for timing only, but its path depends on data, so it computed them */
};

void result_free(struct case_result *result);
typedef struct case_result case_result; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(case_result, result_free)

int64_t result_cycles(const struct case_result *result);
/* With the cost of launching, as a profiler gives it. */
double result_time_us(const struct case_result *result);
/* "pass", "mismatch" or "fault". */
const char *result_status_name(const struct case_result *result);
/* The same, but for a fault the code of its first error. */
const char *result_ending(const struct case_result *result);

struct trace *result_trace(const struct case_result *result);
json_t *result_json(const struct case_result *result);

/* Appends the diagnostics, then what is wrong with each output. */
void result_describe_problems(GString *text, const struct case_result *result, bool colour);

#endif
