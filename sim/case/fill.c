#include "sim/case/fill.h"

#include <glib.h>

/* Large enough to be worth a thread, which mostly takes the faults of fresh pages. */
enum { PART_ELEMENTS = 2048 * FILL_RUN_ELEMENTS };

struct filling {
    const struct fill *fill;
    pto_dtype dtype;
    void *data;
    int64_t count;
};

/* Parts count from 1, since a pool takes no NULL. */
static void fill_numbered_part(void *number, void *context)
{
    const struct filling *job = context;
    int64_t first = (int64_t)(GPOINTER_TO_SIZE(number) - 1) * PART_ELEMENTS;
    AT_LEVEL(fill_part)
    (job->fill, job->dtype, job->data, first, MIN(PART_ELEMENTS, job->count - first));
}

void fill_elements(const struct fill *fill, pto_dtype dtype, void *data, int64_t count, int threads)
{
    if (count <= PART_ELEMENTS || threads == 1) {
        AT_LEVEL(fill_part)(fill, dtype, data, 0, count);
        return;
    }
    struct filling job = {fill, dtype, data, count};
    GThreadPool *pool = g_thread_pool_new(
        fill_numbered_part, &job, threads ? threads : (int)g_get_num_processors(), true, NULL);
    for (int64_t part = 0; part * PART_ELEMENTS < count; part++)
        g_thread_pool_push(pool, GSIZE_TO_POINTER(part + 1), NULL);
    g_thread_pool_free(pool, false, true);
}
