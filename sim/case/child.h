/* Copies of this process, for running a user's code apart from it. */
#ifndef SIM_CASE_CHILD_H
#define SIM_CASE_CHILD_H

#include <glib.h>
#include <sys/types.h>

/* As fork. The child dies with its parent, and what it prints goes to standard error. */
pid_t child_fork(GError **error);
/* Ends a child without running what its parent set up for its own end. */
G_NORETURN void child_exit(void);

/* Returns the status as waitpid gives it. */
int child_wait(pid_t child);
/* "crashed: Segmentation fault", or "called exit(1)". The caller frees it. */
char *child_describe_end(int status);

#endif
