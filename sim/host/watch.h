/* Finds the program's own reads and writes of pinned and managed memory that queued work is using.
 * It learns of them afterwards, by the page: see memory/mirror.h. It reports only what is certain,
 * so a page that a task shares with other data goes unchecked. */
#ifndef SIM_HOST_WATCH_H
#define SIM_HOST_WATCH_H

#include "sim/host/task.h"

/* Call these before queueing a task: for the bytes of a mirrored allocation that it may write or
 * migrate, or for all managed memory. */
void watch_region(struct allocation *allocation, const struct region *region);
void watch_managed(void);

/* Reports the program's touches of what a task wrote, as it retires. */
void watch_check(const struct task *task);

#endif
