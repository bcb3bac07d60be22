/* One case at each point of a product of defines, device keys, devices and block counts. */
#ifndef SIM_CASE_SWEEP_H
#define SIM_CASE_SWEEP_H

#include "sim/case/run.h"

enum { SWEEP_MAX_POINTS = 100000 };

enum axis_kind { AXIS_DEFINE, AXIS_SETTING, AXIS_DEVICE, AXIS_BLOCKS };

struct axis {
    enum axis_kind kind;
    char *name;
    GPtrArray *values;
};

struct sweep_point {
    size_t number; /* from 0, with the last axis the fastest */
    /* `status` is that of a run, or "error". `code` is empty, the code of a fault's first
     * diagnostic, "compile" or "input". `message` is empty for a pass. */
    char *status, *code, *message;
    bool timed; /* the run came to its end, so the next two hold */
    int64_t cycles;
    double time_us;
    bool needed_values, resumed;
};

/* Of its message's many lines, the first that names an error. Free it with g_free. */
char *sweep_point_reason(const struct sweep_point *point);

struct sweep {
    const char *path; /* of the case */
    GArray *axes;
    int shard,
        shards; /* it takes the points whose number leaves `shard` when divided by `shards` */
    struct machine_options machine;
    GArray *points; /* in order, once it has run */
};

void sweep_init(struct sweep *sweep, const char *path);
void sweep_clear(struct sweep *sweep);
typedef struct sweep sweep_plan; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sweep_plan, sweep_clear)

/* `text` is NAME=A,B,C, or for a device or blocks A,B,C. A comma inside brackets or quotes is
 * part of a value. */
bool sweep_add_axis(struct sweep *sweep, enum axis_kind kind, const char *text, GError **error);
/* Of all shards. */
size_t sweep_size(const struct sweep *sweep);
const char *sweep_value(const struct sweep *sweep, size_t number, guint axis);

static inline struct axis *sweep_axis(const struct sweep *sweep, guint index)
{
    return &g_array_index(sweep->axes, struct axis, index);
}

/* Refuses to write to a file that the case reads. */
bool sweep_may_write(const struct sweep *sweep, const char *path, GError **error);

/* It goes on from where the same sweep was interrupted, with the points whose inputs
 * are unchanged. */
bool sweep_run(struct sweep *sweep, void (*progress)(size_t done, size_t total), GError **error);
/* Forgets what a later sweep could resume from. For when the results are safe. */
void sweep_forget(const struct sweep *sweep);

#endif
