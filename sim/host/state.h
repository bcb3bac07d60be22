/* The runtime's state, which one lock guards. */
#ifndef SIM_HOST_STATE_H
#define SIM_HOST_STATE_H

#include "sim/host/host.h"

/* The files that include this one define the calls. */
#define PTOSIM_PLAIN_ACL
#include <acl/acl.h>

/* A failure that waits for a synchronise call. All zeros is none. */
struct failure {
    aclError code;
    char *message;
    uint64_t serial; /* of the task that failed */
};

struct context {
    void *handle;
    struct stream *default_stream;
    struct failure halt; /* once a stream that stops on failure has failed */
};

struct host {
    struct machine *machine; /* NULL while the runtime is not started */
    struct device *own_device;
    bool quiet;
    struct output *trace;      /* or NULL */
    struct timeline *timeline; /* or NULL */
    struct run_log log;
    size_t printed;         /* diagnostics */
    struct failure failure; /* that belongs to no stream */

    GHashTable *handles;
    struct context *default_context;
    uint64_t device_users;
    GPtrArray *streams; /* by slot, with NULL in free slots; slot 0 has the synchronous copies */
    int streams_made;

    uint64_t serial;   /* of the latest task */
    GQueue unfinished; /* of tasks, by serial */
    GQueue retired;    /* of tasks that an unfinished one may still race with */
    GQueue ready;      /* of streams that may be able to start a task */
    double poll_cycles;
    GHashTable *ledgers;

    struct global_memory *pinned;
    GQueue frees;       /* that wait for tasks */
    GPtrArray *managed; /* of live allocations */
    uint64_t touch_epoch;
};

extern struct host host;

static inline const struct device *host_device(void)
{
    return machine_device(host.machine);
}

static inline double host_now(void)
{
    return timing_now(machine_timing(host.machine));
}

static inline double cycles_per_us(void)
{
    return host_device()->clock_mhz;
}

/* Starts the runtime as the environment says, unless it is running. */
aclError host_ensure_started(void);

/* ---- Handles are numbers that are never used twice, so a stale one is always recognised. ---- */

enum handle_kind { HANDLE_CONTEXT, HANDLE_STREAM, HANDLE_EVENT, HANDLE_KINDS };

/* `destroy` runs on the object when the handle is removed, or the runtime ends. */
void *handle_add(enum handle_kind kind, void *object, GDestroyNotify destroy);
void handle_remove(void *handle);
/* NULL if it is not a live handle of that kind. */
void *handle_find(enum handle_kind kind, void *handle);
/* The same, with a refusal in place of NULL. */
aclError handle_require(enum handle_kind kind, void *handle, void *object_out);

/* ---- Contexts and streams ---- */

aclError context_require(struct context **context);
/* Makes the default context the thread's current one, and counts one more user of it. */
aclError context_use_default(void);

/* NULL is the default stream. New work needs a stream of the current context. */
aclError stream_require(aclrtStream handle, struct stream **stream);
/* NULL at the limit. */
struct stream *stream_create(struct context *context);
/* Waits for its work first. */
void stream_destroy(struct stream *stream);

#endif
