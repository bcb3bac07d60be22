#include "sim/case/parts.h"
#include "sim/files/spelling.h"
#include "sim/runtime/machine.h"

static const char *const launch_keys[] = {"name",   "source", "kernel", "blocks",
                                          "stream", "after",  "args",   NULL};

struct reader {
    struct case_file *spec;
    const struct yaml_node *blocks, *forced_blocks;
    GHashTable *streams;  /* from a name to its number plus one */
    GHashTable *launches; /* from a name to the latest launch that has it, plus one */
};

void clear_launch(void *launch)
{
    g_array_unref(((struct case_launch *)launch)->after);
}

/* A launch's own key, or else the case's. */
static const struct yaml_node *inherited(const struct reader *reader, const struct yaml_node *map,
                                         const char *key)
{
    const struct yaml_node *own = yaml_find(map, key);
    return own ? own : yaml_find(reader->spec->tree->root, key);
}

static bool read_blocks(const struct reader *reader, const struct yaml_node *own, int64_t *blocks,
                        GError **error)
{
    const struct yaml_node *node = reader->forced_blocks ?: own ?: reader->blocks;
    node = with_defines(reader->spec, node);
    *blocks = node && same_name(node->text, "all") ? ALL_BLOCKS : 1;
    return *blocks == ALL_BLOCKS || yaml_integer(node, 1, MAX_BLOCKS, blocks, error);
}

static bool read_stream(const struct reader *reader, const struct yaml_node *node, int *stream,
                        GError **error)
{
    const char *name = "0";
    if (!yaml_string(node, &name, error))
        return false;
    if (!g_hash_table_contains(reader->streams, name)) {
        if (reader->spec->streams == CASE_MAX_STREAMS)
            return yaml_fail(node ? node : reader->spec->tree->root, error,
                             "a case has at most %d streams", CASE_MAX_STREAMS);
        g_hash_table_insert(reader->streams, (void *)name,
                            GINT_TO_POINTER(++reader->spec->streams));
    }
    *stream = GPOINTER_TO_INT(g_hash_table_lookup(reader->streams, name)) - 1;
    return true;
}

static bool add_wait(const struct reader *reader, const struct yaml_node *node, GArray *after,
                     GError **error)
{
    if (!yaml_expect(node, YAML_SCALAR, error))
        return false;
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reader->launches, node->text));
    if (earlier--) {
        g_array_append_val(after, earlier);
        return true;
    }
    g_autofree void *names = g_hash_table_get_keys_as_array(reader->launches, NULL);
    g_autofree char *advice = name_advice(node->text, names);
    return yaml_fail(node, error, "no earlier launch is named `%s`%s", node->text, advice);
}

static bool read_waits(const struct reader *reader, const struct yaml_node *node, GArray *after,
                       GError **error)
{
    if (!node || node->kind == YAML_SCALAR)
        return !node || add_wait(reader, node, after, error);
    if (!yaml_expect(node, YAML_LIST, error))
        return false;
    for (size_t i = 0; i < node->count; i++)
        if (!add_wait(reader, node->items[i], after, error))
            return false;
    return true;
}

/* `map` is NULL for the one launch of a case that lists none. */
static bool read_launch(const struct reader *reader, const struct yaml_node *map, GError **error)
{
    struct case_file *spec = reader->spec;
    struct case_launch added = {.node = map ? map : spec->tree->root,
                                .source = inherited(reader, map, "source"),
                                .kernel = inherited(reader, map, "kernel"),
                                .args = yaml_find(map, "args"),
                                .after = g_array_new(false, false, sizeof(guint))};
    g_array_append_val(spec->launches, added);
    struct case_launch *launch = case_launch_at(spec, spec->launches->len - 1);

    const char *name = NULL;
    if (!yaml_check_keys(map, launch_keys, 0, error) ||
        !yaml_expect(launch->source, YAML_SCALAR, error) ||
        !yaml_string(launch->kernel, &name, error) ||
        !yaml_string(yaml_find(map, "name"), &name, error) ||
        !yaml_expect(launch->args, YAML_MAP, error) ||
        !read_blocks(reader, yaml_find(map, "blocks"), &launch->blocks, error) ||
        !read_stream(reader, yaml_find(map, "stream"), &launch->stream, error) ||
        !read_waits(reader, yaml_find(map, "after"), launch->after, error))
        return false;
    if (name)
        g_hash_table_insert(reader->launches, (void *)name, GUINT_TO_POINTER(spec->launches->len));
    return launch->source || yaml_fail(launch->node, error, "missing key `source`");
}

bool read_launches(struct case_file *spec, const struct yaml_node *blocks,
                   const struct yaml_node *forced_blocks, GError **error)
{
    g_autoptr(GHashTable) streams = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) launches = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {spec, blocks, forced_blocks, streams, launches};
    const struct yaml_node *list = yaml_find(spec->tree->root, "launches");
    if (!list)
        return read_launch(&reader, NULL, error);
    if (!yaml_expect(list, YAML_LIST, error))
        return false;
    if (list->count < 1 || list->count > CASE_MAX_LAUNCHES)
        return yaml_fail(list, error, "`launches` must list from 1 to %d launches",
                         CASE_MAX_LAUNCHES);
    for (size_t i = 0; i < list->count; i++)
        if (!read_launch(&reader, list->items[i], error))
            return false;
    return true;
}
