#include "sim/case/child.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t child_fork(GError **error)
{
    fflush(NULL);
    /* Inherited as ignored, it would leave no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FORK, "cannot start a process: %s",
                    g_strerror(errno));
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        child_exit();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return 0;
}

/* There only in a build that counts lines. */
extern void __gcov_dump(void) __attribute__((weak)); /* NOLINT(*-reserved-identifier) */

void child_exit(void)
{
    fflush(NULL);
    if (__gcov_dump)
        __gcov_dump();
    _exit(0);
}

int child_wait(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

char *child_describe_end(int status)
{
    return WIFSIGNALED(status) ? g_strdup_printf("crashed: %s", g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("called exit(%d)", WEXITSTATUS(status));
}
