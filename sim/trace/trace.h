/* A trace: what a run gave and what it cost, as a short YAML file that holds nothing of
 * the host. */
#ifndef SIM_TRACE_TRACE_H
#define SIM_TRACE_TRACE_H

#include "sim/device/device.h"
#include "sim/files/output.h"
#include "sim/files/shape.h"
#include "sim/host/log.h"

/* Tasks past the limit are only counted, so that a trace stays short. */
enum { TRACE_VERSION = 1, TRACE_MAX_TASKS = 1000 };

/* A launch or a copy, on the simulated clock. */
struct trace_task {
    bool is_launch;
    const char *name; /* the kernel's, or the call's */
    int64_t stream;   /* or HOST_STREAM */
    int64_t amount;   /* blocks of a launch, bytes of a copy */
    int64_t start_cycle, end_cycle;
};

struct trace_line {
    const char *file, *instruction;
    int64_t line, count, cycles, stall_cycles;
};

struct trace_output {
    const char *name;
    struct shape shape;
    uint64_t digest;
};

/* Every number is rounded as the file has it, so a trace equals itself when read back. */
struct trace {
    const char *device;
    GPtrArray *settings;
    const char *kernel; /* the first one launched; empty if there was none */
    int64_t cycles, instructions;
    int64_t busy_permille[PIPE_ALL]; /* -1 for a pipe that no core had */
    GArray *outputs, *tasks, *lines;
    int64_t unlisted_tasks;
    GStringChunk *texts;
};

/* The trace keeps its own copy of all that these are given. A source below `folder` is named from
 * there. Any other, and with a NULL folder every one, keeps only the last part of its path. */
struct trace *trace_create(const struct device *device, const struct run_log *log,
                           const char *folder);
void trace_add_output(struct trace *trace, const char *name, const struct shape *shape,
                      uint64_t digest);
struct trace *trace_create_empty(void);
void trace_free(struct trace *trace);
typedef struct trace run_trace; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_trace, trace_free)

/* XXH3 of 64 bits. It is printed as 16 hexadecimal digits. */
uint64_t trace_digest(const void *bytes, size_t size);

void trace_format(GString *text, const struct trace *trace);
/* Both write it whole or not at all. The first frees the output. */
bool trace_commit(const struct trace *trace, struct output *output, GError **error);
bool trace_save(const struct trace *trace, const char *path, GError **error);
struct trace *trace_load(const char *path, GError **error);
struct trace *trace_from_yaml(const struct yaml_node *root, GError **error);

/* Appends what changed from one trace to the other: outputs, cycles, and the lines that account
 * for it. Returns whether they differ; lines that only moved in their source are no difference. */
bool trace_diff(GString *text, const struct trace *old, const struct trace *new);

#endif
