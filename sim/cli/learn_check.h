/* Judging a learner's work. */
#ifndef SIM_CLI_LEARN_CHECK_H
#define SIM_CLI_LEARN_CHECK_H

#include "sim/cli/command.h"
#include "sim/cli/learn_course.h"

/* Prints the run and the verdict. If the lesson passes, `cycles` is what it took. */
enum exit_status lesson_check(const struct course *course, const struct lesson *lesson,
                              int64_t *cycles, GError **error);

#endif
