/* Host threads that share out a list of jobs. Rounds are short, so a thread spins for a moment
 * before it sleeps, and the caller never waits for one to wake. */
#ifndef SIM_RUNTIME_POOL_H
#define SIM_RUNTIME_POOL_H

struct pool;

/* `thread` is below the pool's size; the caller's is 0. */
typedef void pool_job(int index, int thread, void *context);

/* Threads start when there is first work for them. */
struct pool *pool_create(int size);
void pool_destroy(struct pool *pool);

/* Returns when all `count` jobs are done. */
void pool_run(struct pool *pool, int count, pool_job *job, void *context);

#endif
