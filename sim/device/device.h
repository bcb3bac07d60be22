/* A device, as its YAML file describes it. */
#ifndef SIM_DEVICE_DEVICE_H
#define SIM_DEVICE_DEVICE_H

#include "isa/rules.h"
#include "sim/device/figures.h"

#include <glib.h>

/* What becomes of two instructions on one pipe that touch the same bytes with no
 * barrier between. */
enum pipe_order { PIPE_ORDERED, PIPE_UNORDERED, PIPE_DOUBTFUL };

struct sync_rules {
    enum pipe_order order[PIPE_ALL];
    int64_t queue_depth[PIPE_ALL]; /* issued and not yet started; unused for PIPE_S */
    int64_t flag_ids;
    int64_t cross_flag_ids, cross_flag_limit;
    bool cross_wait_stops_issue; /* or else it holds back only the pipe that it names */
    bool cross_one_mode;         /* the device has PTO_CROSS_ONE */
    bool fifos_on_chip;          /* a ring may be in the consumer's own buffer */
    int64_t scalar_cache_line_bytes;
    bool flush_at_kernel_end;
};

struct device {
    char *name, *description;
    char **settings; /* those that it was loaded with; ends with NULL */
    int64_t cube_cores, vector_cores;
    double clock_mhz;
    int64_t memory_bytes;
    int64_t stream_depth;
    int64_t managed_page_bytes;
    struct isa_rules isa;
    struct sync_rules sync;
    struct figures figures;
};

/* `name` is a built-in device or the path of a file. Each of `settings`, which ends with NULL or
 * is NULL, is "key=value" with dots in a nested key. */
struct device *device_load(const char *name, const char *const *settings, GError **error);
void device_free(struct device *device);

/* How many blocks of a kind run at once. */
int64_t device_seats(const struct device *device, pto_kernel_kind kind);

/* The built-in devices, in order; ends with NULL. Free it with g_strfreev. */
char **device_names(void);
/* Appends every key with its value, as a device file that needs no base. */
void device_describe(GString *text, const struct device *device);

#endif
