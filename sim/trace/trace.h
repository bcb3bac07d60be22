/* A trace: what a run gave and what it cost, as a short YAML file that holds nothing of the host.
 */
#ifndef SIM_TRACE_TRACE_H
#define SIM_TRACE_TRACE_H

#include "sim/device/device.h"
#include "sim/files/shape.h"
#include "sim/timing/profile.h"

/* Steps past the limit are only counted, so that a trace stays short. */
enum { TRACE_VERSION = 1, TRACE_MAX_STEPS = 1000 };

enum step_kind { STEP_LAUNCH, STEP_COPY };

/* One piece of a stream's work, on the simulated clock. */
struct trace_step {
    enum step_kind kind;
    const char *name; /* a kernel's, or for a copy such as "host_to_device" or "prefetch" */
    int64_t stream;
    int64_t amount; /* blocks of a launch, bytes of a copy */
    double start_cycle, end_cycle;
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
    const char *kernel; /* the first one launched; NULL if there was none */
    int64_t cycles, instructions;
    unsigned pipes;
    double busy[PIPE_ALL];
    GArray *steps, *lines, *outputs;
    int64_t unlisted_steps;
    GStringChunk *texts;
};

/* The trace keeps its own copy of all that these are given. */
struct trace *trace_create(const struct device *device);
void trace_add_step(struct trace *trace, const struct trace_step *step);
void trace_add_output(struct trace *trace, const char *name, const struct shape *shape,
                      uint64_t digest);
/* `profile` covers the whole run. A source's path is made relative to `folder` if it lies below
 * it; any other, and with a NULL folder every one, keeps only its last part. */
void trace_set_profile(struct trace *trace, const struct profile *profile, const char *folder);
void trace_free(struct trace *trace);

/* XXH3 of 64 bits. It is printed as 16 hexadecimal digits. */
uint64_t trace_digest(const void *bytes, size_t size);

void trace_format(GString *text, const struct trace *trace);
/* Whole or not at all. */
bool trace_save(const struct trace *trace, const char *path, GError **error);
struct trace *trace_load(const char *path, GError **error);
struct trace *trace_from_yaml(const struct yaml_node *root, GError **error);

/* Appends what changed from one trace to the other: outputs, cycles, and the lines that account
 * for it. Returns whether they differ; lines that only moved in their source are no difference. */
bool trace_diff(GString *text, const struct trace *old, const struct trace *new);

#endif
