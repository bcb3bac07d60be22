/* Running a kernel on the test machine with an explainer. */
#ifndef TESTS_EXPLAIN_EXPLAINED_H
#define TESTS_EXPLAIN_EXPLAINED_H

#include "sim/explain/explanation.h"
#include "tests/explain/samples.h"

/* As start_machine_with. */
void start_explained(const char *name, const char *const *settings, struct machine_options options);
/* Of the launch that has just run, which must be clean. It lasts until the next call. */
const struct explanation *explain(const struct launch_result *result);
/* The same for a profile of several launches, or of one with a fault. */
const struct explanation *explain_profile(const struct profile *profile);

/* NULL if there are no more. */
const struct advice *advice_at(const struct explanation *of, guint index);

#define assert_near(value, expected, share) check_near(value, expected, share, __FILE__, __LINE__)
void check_near(double value, double expected, double share, const char *file, int line);

#endif
