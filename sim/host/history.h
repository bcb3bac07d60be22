/* Who has touched each allocation lately, for finding tasks that nothing orders. A launch's bytes
 * are known only when it has run, so the second of two tasks to finish finds their clash. */
#ifndef SIM_HOST_HISTORY_H
#define SIM_HOST_HISTORY_H

#include "memory/region_index.h"
#include "sim/host/task.h"

struct use {
    struct task *task;
    struct allocation *allocation; /* NULL once its bytes are gone */
    struct touch touch;
    struct region_node node; /* its region is empty until it is indexed */
};

void task_use(struct task *task, struct allocation *allocation, struct region region, bool writes);
/* The task takes the footprint. */
void task_use_footprint(struct task *task, struct footprint *footprint);

static inline guint task_use_count(const struct task *task)
{
    return task->uses ? task->uses->len : 0;
}

static inline struct use *task_use_at(const struct task *task, guint index)
{
    return &g_array_index(task->uses, struct use, index);
}

static inline bool touch_writes(const struct touch *touch)
{
    return touch->mode & ACCESS_WRITE;
}

/* Checks a task that has just finished against the others, and remembers it. */
void history_add(struct task *task);
/* Each stream's tasks leave in order. */
void history_remove(struct task *task);

/* Reports a finished task that uses the allocation and is not retired, as the host frees it. */
void history_check_free(const struct allocation *allocation);
void history_forget(const struct allocation *allocation);

#endif
