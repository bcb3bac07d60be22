/* Being a learner. */
#ifndef TESTS_LEARN_COURSE_H
#define TESTS_LEARN_COURSE_H

#include "tests/support/command.h"

/* Starts a course in a new folder, and enters it. */
void enter_new_course(void);
/* Puts the solution in place of the file `work`, which is in a lesson's folder. */
void solve(const char *work);
/* `old` must be in the file. */
void replace_in(const char *path, const char *old, const char *new);

#endif
