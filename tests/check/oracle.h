/* A brute-force judge of races, for any kernel. It draws a graph of the records, closes it
 * transitively, and compares every two accesses byte by byte. It shares no code with the checker.
 */
#ifndef TESTS_CHECK_ORACLE_H
#define TESTS_CHECK_ORACLE_H

#include "sim/runtime/machine.h"

struct oracle_race {
    struct party earlier, later; /* in the order that they ran */
    enum severity severity;
    enum space space;
};

struct oracle;

struct oracle *oracle_create(void);
void oracle_destroy(struct oracle *oracle);

/* For machine_options. */
const struct probe *oracle_probe(struct oracle *oracle);

/* Every `struct oracle_race` of the one launch that it has watched since the last call. */
GArray *oracle_take_races(struct oracle *oracle, const struct sync_rules *rules);

/* NULL if the checker's reports are all true and leave out no race; else what is amiss, to be
 * freed with g_free. */
char *oracle_disagreement(const GArray *races, const struct diagnostics *diagnostics);

#endif
