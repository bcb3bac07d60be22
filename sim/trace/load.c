#include "sim/device/keys.h"
#include "sim/files/spelling.h"
#include "sim/trace/trace.h"

#include <inttypes.h>
#include <math.h>

/* Leaves room for the sums and differences that a diff makes. */
#define MAX_FIGURE (INT64_C(1) << 60)

static bool read_text(struct trace *trace, const struct yaml_node *node, const char **text,
                      GError **error)
{
    if (!yaml_string(node, text, error))
        return false;
    *text = g_string_chunk_insert_const(trace->texts, *text);
    return true;
}

static bool read_figure(const struct yaml_node *map, const char *key, int64_t *value,
                        GError **error)
{
    return yaml_integer(yaml_find(map, key), 0, MAX_FIGURE, value, error);
}

static bool read_pipes(struct trace *trace, const struct yaml_node *pipes, GError **error)
{
    static const char *const keys[] = {"busy", NULL};
    if (!yaml_check_keys(pipes, pipe_keys, 0, error))
        return false;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        const struct yaml_node *map = yaml_find(pipes, pipe_name(pipe));
        double busy = -0.001;
        if (!yaml_check_keys(map, keys, 1, error) ||
            !yaml_real(yaml_find(map, "busy"), 0, 1e6, &busy, error))
            return false;
        trace->busy_permille[pipe] = llround(busy * 1000);
    }
    return true;
}

static bool read_digest(const struct yaml_node *node, uint64_t *digest, GError **error)
{
    return (strlen(node->text) == 2 * sizeof *digest &&
            g_ascii_string_to_unsigned(node->text, 16, 0, UINT64_MAX, digest, NULL)) ||
           yaml_fail(node, error, "`digest` must be 16 hexadecimal digits");
}

static bool read_outputs(struct trace *trace, const struct yaml_node *outputs, GError **error)
{
    static const char *const keys[] = {"dtype", "shape", "digest", NULL};
    if (!yaml_expect(outputs, YAML_MAP, error))
        return false;
    for (size_t i = 0; outputs && i < outputs->count; i++) {
        const struct yaml_node *map = outputs->items[i];
        struct shape shape = {0};
        uint64_t digest;
        if (!yaml_check_keys(map, keys, 3, error) ||
            !yaml_dtype(yaml_find(map, "dtype"), &shape.dtype, error) ||
            !yaml_shape(yaml_find(map, "shape"), &shape, error) ||
            !read_digest(yaml_find(map, "digest"), &digest, error))
            return false;
        trace_add_output(trace, outputs->keys[i]->text, &shape, digest);
    }
    return true;
}

static bool read_setting(struct trace *trace, const struct yaml_node *node, GError **error)
{
    const char *setting = "";
    bool read = read_text(trace, node, &setting, error);
    g_ptr_array_add(trace->settings, (char *)setting);
    return read;
}

static bool read_task(struct trace *trace, const struct yaml_node *map, GError **error)
{
    static const char *const launch_keys[] = {"launch", "blocks", "stream", "start", "end", NULL};
    static const char *const copy_keys[] = {"copy", "bytes", "stream", "start", "end", NULL};
    struct trace_task task = {
        .is_launch = !yaml_find(map, "copy"), .name = "", .stream = HOST_STREAM};
    const char *const *keys = task.is_launch ? launch_keys : copy_keys;
    bool read = yaml_check_keys(map, keys, 5, error) &&
                read_text(trace, yaml_find(map, keys[0]), &task.name, error) &&
                read_figure(map, keys[1], &task.amount, error) &&
                (same_name(yaml_find(map, "stream")->text, "host") ||
                 read_figure(map, "stream", &task.stream, error)) &&
                read_figure(map, "start", &task.start_cycle, error) &&
                read_figure(map, "end", &task.end_cycle, error);
    g_array_append_val(trace->tasks, task);
    return read;
}

static bool read_line(struct trace *trace, const struct yaml_node *map, GError **error)
{
    static const char *const keys[] = {"file",   "line",         "instruction", "count",
                                       "cycles", "stall_cycles", NULL};
    struct trace_line line = {.file = "", .instruction = ""};
    bool read = yaml_check_keys(map, keys, 6, error) &&
                read_text(trace, yaml_find(map, "file"), &line.file, error) &&
                read_text(trace, yaml_find(map, "instruction"), &line.instruction, error) &&
                read_figure(map, "line", &line.line, error) &&
                read_figure(map, "count", &line.count, error) &&
                read_figure(map, "cycles", &line.cycles, error) &&
                read_figure(map, "stall_cycles", &line.stall_cycles, error);
    g_array_append_val(trace->lines, line);
    return read;
}

static bool read_list(struct trace *trace, const struct yaml_node *list,
                      bool (*read_item)(struct trace *, const struct yaml_node *, GError **),
                      GError **error)
{
    bool read = yaml_expect(list, YAML_LIST, error);
    for (size_t i = 0; read && list && i < list->count; i++)
        read = read_item(trace, list->items[i], error);
    return read;
}

/* Comes before all else, since a later version may have other keys. */
static bool check_version(const struct yaml_node *root, GError **error)
{
    const struct yaml_node *node = yaml_find(root, "version");
    if (!node)
        return yaml_fail(root, error, "this is not a trace: it has no `version`");
    int64_t version;
    if (!yaml_integer(node, 1, INT64_MAX, &version, error))
        return false;
    return version <= TRACE_VERSION ||
           yaml_fail(node, error,
                     "this trace has version %" PRId64 ", and ptosim " PTOSIM_VERSION
                     " reads up to version %d; use a newer ptosim",
                     version, TRACE_VERSION);
}

struct trace *trace_from_yaml(const struct yaml_node *root, GError **error)
{
    static const char *const keys[] = {"version",      "device",   "kernel",         "cycles",
                                       "instructions", "settings", "pipes",          "outputs",
                                       "tasks",        "lines",    "unlisted_tasks", NULL};
    struct trace *trace = trace_create_empty();
    if (check_version(root, error) && yaml_check_keys(root, keys, 5, error) &&
        read_text(trace, yaml_find(root, "device"), &trace->device, error) &&
        read_list(trace, yaml_find(root, "settings"), read_setting, error) &&
        read_text(trace, yaml_find(root, "kernel"), &trace->kernel, error) &&
        read_figure(root, "cycles", &trace->cycles, error) &&
        read_figure(root, "instructions", &trace->instructions, error) &&
        read_pipes(trace, yaml_find(root, "pipes"), error) &&
        read_outputs(trace, yaml_find(root, "outputs"), error) &&
        read_list(trace, yaml_find(root, "tasks"), read_task, error) &&
        read_figure(root, "unlisted_tasks", &trace->unlisted_tasks, error) &&
        read_list(trace, yaml_find(root, "lines"), read_line, error))
        return trace;
    trace_free(trace);
    return NULL;
}

struct trace *trace_load(const char *path, GError **error)
{
    g_autoptr(yaml_tree) tree = yaml_load(path, error);
    return tree ? trace_from_yaml(tree->root, error) : NULL;
}
