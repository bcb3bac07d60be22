/* Tasks and the streams that queue them. Nothing runs until the host waits or polls.
 *
 * A task is queued, then finished on the simulated clock, and then retired: the host has been told
 * that it is finished. Only order on a stream, events and retirement order two tasks. */
#ifndef SIM_HOST_TASK_H
#define SIM_HOST_TASK_H

#include "sim/host/state.h"

/* For each stream's slot, the serial of its latest task that happens before. It never changes, and
 * is shared by counting; NULL knows of none. */
struct stream_clock {
    int slots;
    uint64_t serials[];
};

struct task;

struct task_type {
    /* It calls task_finish, at once or from the simulated clock. */
    void (*start)(struct task *task);
    void (*clear)(struct task *task); /* or NULL */
};

/* Each type's own struct starts with this. */
struct task {
    const struct task_type *type;
    const struct site *site;
    struct stream *stream; /* until it is retired */
    int slot, number;      /* of its stream */
    uint64_t serial;       /* counts the tasks of all streams from 1 */
    uint64_t retired_at;   /* the first serial that was queued after its retirement, or 0 */
    struct stream_clock *clock;
    bool started, finished;
    double start_cycle, end_cycle;
    struct task *awaited; /* it starts only when this one has finished; a counted reference */
    GSList *waiters;      /* of streams */
    GList unfinished_link;

    /* What it touched, for sim/host/history.h. It sets them before it finishes. */
    GArray *uses;                /* of struct use, or NULL */
    struct footprint *footprint; /* a launch's; then `uses` only has regions around it */
    uint64_t compared_with;
};

struct stream {
    void *handle;            /* NULL unless the program made it */
    struct context *context; /* NULL for the synchronous copies */
    int slot, number;
    GQueue tasks; /* that are not retired */
    GList *next;  /* the first of them that is unfinished */
    struct stream_clock *clock;
    bool stops_on_failure;
    struct failure failure;
};

#define task_new(type_struct, type) ((type_struct *)task_allocate(sizeof(type_struct), type))
struct task *task_allocate(size_t bytes, const struct task_type *type);
struct task *task_ref(struct task *task);
void task_unref(struct task *task);

/* Waits until the stream can take a task, as the chip's host does when the queue is full. */
void stream_make_room(struct stream *stream);
/* After stream_make_room. The stream takes the caller's reference. */
void task_queue(struct stream *stream, struct task *task);
void task_finish(struct task *task);
/* Adds a finished launch or copy to the run's log. */
void task_log(const struct task *task, struct logged_task entry);

/* Runs the device until the task has finished or the clock is at `deadline_cycle`. */
bool task_run(struct task *task, double deadline_cycle);
/* Retires a finished task, and all that happen before it. */
void task_retire(struct task *task);
/* Both of those. NULL is allowed. */
void task_wait(struct task *task);
/* Whether it has finished; then it is retired. If not, some simulated time passes. */
bool task_poll(struct task *task);

static inline struct task *stream_last_task(struct stream *stream)
{
    return g_queue_peek_tail(&stream->tasks);
}

/* Every task before this serial has finished. */
uint64_t first_unfinished_serial(void);
bool task_happens_before(const struct task *earlier, const struct task *later);

/* ---- Synchronising ---- */

/* Checks a timeout in milliseconds and gives the cycle when it ends. */
aclError deadline_after(int32_t timeout_ms, double *cycle);
/* Takes the failures of the retired tasks of `stream`, and of those that `clock` knows. Either may
 * be NULL. */
void collect_failures(struct failure *into, struct stream *stream,
                      const struct stream_clock *clock);
/* Ends a synchronise call with the collected failure, the host's, or what halted the context. */
aclError deliver_failure(struct failure *failure, const struct context *context);
void wait_for_all_streams(void);

#endif
