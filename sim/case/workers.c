#include "sim/case/workers.h"

#include "sim/case/child.h"
#include "sim/files/error.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each holds a file open. */
enum { MAX_WORKERS = 512 };

struct worker {
    pid_t process;
    int answer; /* a file in memory, which unlike a pipe never fills up */
    size_t index;
};

static bool start(const struct jobs *jobs, struct worker *worker, int threads, GError **error)
{
    worker->answer = memfd_create("answer", MFD_CLOEXEC);
    if (worker->answer < 0)
        return file_fail_errno(error, "ptosim", "start a process");
    worker->process = child_fork(error);
    if (worker->process == 0) {
        json_dumpfd(jobs->work(worker->index, threads, jobs->context), worker->answer, 0);
        child_exit();
    }
    if (worker->process < 0)
        close(worker->answer);
    return worker->process > 0;
}

static void finish(const struct jobs *jobs, const struct worker *worker, int status)
{
    lseek(worker->answer, 0, SEEK_SET);
    FILE *stream = fdopen(worker->answer, "r");
    g_autoptr(json_t) answer = json_loadf(stream, 0, NULL);
    fclose(stream);
    g_autofree char *death = answer ? NULL : child_describe_end(status);
    jobs->done(worker->index, answer, death, jobs->context);
}

bool workers_run(const struct jobs *jobs, int threads, GError **error)
{
    size_t all_threads = threads ? (size_t)threads : g_get_num_processors();
    size_t places = MIN(MIN(all_threads, jobs->count), MAX_WORKERS), busy = 0;
    g_autofree struct worker *workers = g_new(struct worker, places);
    bool failed = false;
    for (size_t next = 0; busy || (next < jobs->count && !failed);) {
        if (next < jobs->count && busy < places && !failed) {
            workers[busy].index = next++;
            failed = !start(jobs, &workers[busy], (int)(all_threads / places), error);
            busy += !failed;
            continue;
        }
        int status = 0;
        pid_t ended = wait(&status);
        g_assert(ended > 0 || errno == EINTR);
        for (size_t i = 0; i < busy; i++) {
            if (workers[i].process != ended)
                continue;
            finish(jobs, &workers[i], status);
            workers[i] = workers[--busy];
        }
    }
    return !failed;
}
