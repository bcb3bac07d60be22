/* Leaves one piece of synchronisation out of kernels that are linked in. A piece is a barrier, a
 * SYNCALL, or the sets of one line with the waits of one line that they release. */
#ifndef TESTS_CHECK_OMISSION_H
#define TESTS_CHECK_OMISSION_H

#include <stdbool.h>

/* Runs `work`, which uses one thread, and returns how many pieces its kernels have. `launched` is
 * called after each launch is queued, here and in omission_run, and must wait for it. */
int omission_survey(void (*work)(void), void (*launched)(void *stream));
/* Runs the same work without one of them. */
void omission_run(void (*work)(void), int piece);
const char *omission_name(int piece);

#endif
