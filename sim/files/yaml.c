/* Builds the tree from libyaml's events. Reading values from it is in yaml_values.c. */
#include "sim/files/yaml.h"

#include "sim/files/yaml_syntax.h"

#include <stdio.h>

struct builder {
    struct yaml_input input;
    yaml_event_t event;
    struct yaml_tree *tree;
    GHashTable *anchors; /* of struct anchor, by name */
    size_t nodes;
    GError **error;
};

struct anchor {
    const struct yaml_node *node;
    size_t nodes;
};

/* A list or map that is being read. */
struct children {
    GPtrArray *keys, *items, *merged;
    GHashTable *key_by_text;
};

static void *keep(struct builder *builder, void *allocation)
{
    g_ptr_array_add(builder->tree->allocations, allocation);
    return allocation;
}

static bool advance(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->input.parser, &builder->event) ||
           yaml_fail_syntax(&builder->input, builder->error);
}

static bool count_nodes(struct builder *builder, const struct yaml_node *at, size_t nodes)
{
    builder->nodes += nodes;
    return builder->nodes <= YAML_MAX_NODES ||
           yaml_fail(at, builder->error,
                     "the file has more than the limit of %d values, with its aliases expanded",
                     YAML_MAX_NODES);
}

static bool read_alias(struct builder *builder, struct yaml_node *node)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    const struct anchor *anchor = g_hash_table_lookup(builder->anchors, name);
    if (!anchor)
        return yaml_fail(node, builder->error, "no anchor &%s is complete before this alias", name);
    node->kind = anchor->node->kind;
    node->text = anchor->node->text;
    node->count = anchor->node->count;
    node->items = anchor->node->items;
    node->keys = anchor->node->keys;
    return count_nodes(builder, node, anchor->nodes - 1);
}

static bool read_scalar(struct builder *builder, struct yaml_node *node)
{
    const yaml_event_t *event = &builder->event;
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length)
        return yaml_fail(node, builder->error, "a text may not hold a zero byte");
    if (event->data.scalar.plain_implicit && g_str_has_prefix(text, NO_BREAK_SPACE))
        return yaml_fail(node, builder->error, NO_BREAK_ADVICE);
    if (event->data.scalar.plain_implicit &&
        (!*text || g_str_equal(text, "~") || !g_ascii_strcasecmp(text, "null")))
        return true;
    node->kind = YAML_SCALAR;
    node->text = keep(builder, g_strdup(text));
    return true;
}

static const struct yaml_node *read_node(struct builder *builder, const char *name, int depth);

static void add_entry(struct children *map, const struct yaml_node *key,
                      const struct yaml_node *value)
{
    g_hash_table_insert(map->key_by_text, (char *)key->text, (void *)key);
    g_ptr_array_add(map->keys, (void *)key);
    g_ptr_array_add(map->items, (void *)value);
}

static bool note_merge(struct builder *builder, struct children *map, const struct yaml_node *value)
{
    size_t count = value->kind == YAML_LIST ? value->count : 1;
    for (size_t i = 0; i < count; i++) {
        const struct yaml_node *source = value->kind == YAML_LIST ? value->items[i] : value;
        if (!yaml_expect(source, YAML_MAP, builder->error))
            return false;
        g_ptr_array_add(map->merged, (void *)source);
    }
    return true;
}

/* A map's own keys win over merged ones, and earlier merged ones over later. */
static void add_merged(struct children *map)
{
    for (guint i = 0; i < map->merged->len; i++) {
        const struct yaml_node *source = map->merged->pdata[i];
        for (size_t k = 0; k < source->count; k++)
            if (!g_hash_table_contains(map->key_by_text, source->keys[k]->text))
                add_entry(map, source->keys[k], source->items[k]);
    }
}

static bool read_entry(struct builder *builder, struct children *map, int depth)
{
    const struct yaml_node *key = read_node(builder, "key", depth);
    if (!key)
        return false;
    if (key->kind != YAML_SCALAR)
        return yaml_fail(key, builder->error, "a key must be a name");
    const struct yaml_node *first = g_hash_table_lookup(map->key_by_text, key->text);
    if (first)
        return yaml_fail_repeated(key, first, builder->error);

    const struct yaml_node *value = advance(builder) ? read_node(builder, key->text, depth) : NULL;
    if (!value)
        return false;
    if (g_str_equal(key->text, "<<"))
        return note_merge(builder, map, value);
    add_entry(map, key, value);
    return true;
}

static const struct yaml_node **keep_nodes(struct builder *builder, GPtrArray *nodes)
{
    return keep(builder, g_ptr_array_steal(nodes, NULL));
}

static bool read_map(struct builder *builder, struct yaml_node *node, int depth)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new(), items = g_ptr_array_new();
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    g_autoptr(GHashTable) key_by_text = g_hash_table_new(g_str_hash, g_str_equal);
    struct children map = {keys, items, merged, key_by_text};
    while (advance(builder)) {
        if (builder->event.type == YAML_MAPPING_END_EVENT) {
            add_merged(&map);
            node->kind = YAML_MAP;
            node->count = items->len;
            node->keys = keep_nodes(builder, keys);
            node->items = keep_nodes(builder, items);
            return true;
        }
        if (!read_entry(builder, &map, depth))
            break;
    }
    return false;
}

static bool read_list(struct builder *builder, struct yaml_node *node, int depth)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    while (advance(builder)) {
        if (builder->event.type == YAML_SEQUENCE_END_EVENT) {
            node->kind = YAML_LIST;
            node->count = items->len;
            node->items = keep_nodes(builder, items);
            return true;
        }
        const struct yaml_node *item = read_node(builder, node->name, depth);
        if (!item)
            break;
        g_ptr_array_add(items, (void *)item);
    }
    return false;
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return event->data.mapping_start.anchor;
    default:
        return NULL;
    }
}

static bool read_content(struct builder *builder, struct yaml_node *node, int depth)
{
    if (builder->event.type == YAML_ALIAS_EVENT)
        return read_alias(builder, node);
    if (builder->event.type == YAML_SCALAR_EVENT)
        return read_scalar(builder, node);
    if (depth == YAML_MAX_DEPTH)
        return yaml_fail(node, builder->error, "lists and maps nest deeper than the limit of %d",
                         YAML_MAX_DEPTH);
    return builder->event.type == YAML_MAPPING_START_EVENT ? read_map(builder, node, depth + 1)
                                                           : read_list(builder, node, depth + 1);
}

/* Reads the node that the current event starts, and stops on its last event. */
static const struct yaml_node *read_node(struct builder *builder, const char *name, int depth)
{
    struct yaml_node *node = keep(builder, g_new(struct yaml_node, 1));
    *node = yaml_place(&builder->input, builder->event.start_mark);
    node->name = name;
    g_autofree char *anchor_name = g_strdup((const char *)anchor_of(&builder->event));
    size_t nodes_before = builder->nodes;
    if (!count_nodes(builder, node, 1) || !read_content(builder, node, depth))
        return NULL;
    if (anchor_name) {
        struct anchor anchor = {node, builder->nodes - nodes_before};
        g_hash_table_insert(builder->anchors, g_steal_pointer(&anchor_name),
                            g_memdup2(&anchor, sizeof anchor));
    }
    return node;
}

/* Empty documents, as a stray `---` makes, are passed over. */
static bool read_documents(struct builder *builder)
{
    while (advance(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return builder->tree->root ||
                   file_fail(builder->error, builder->input.file, "is empty");
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const struct yaml_node *root = advance(builder) ? read_node(builder, NULL, 0) : NULL;
        if (!root)
            break;
        if (root->kind == YAML_NOTHING)
            continue;
        if (builder->tree->root)
            return yaml_fail(root, builder->error, "a second document starts here; a file has one");
        builder->tree->root = root;
    }
    return false;
}

/* YAML allows tabs on a line that is blank or holds only a comment, but libyaml does not. */
static char *without_idle_tabs(const char *bytes, size_t size)
{
    char *copy = memcpy(g_malloc0(size + 1), bytes, size);
    for (char *line = copy; *line; line += strspn(line, "\r\n")) {
        size_t indent = strspn(line, " \t");
        if (!line[indent] || strchr("#\r\n", line[indent]))
            memset(line, ' ', indent);
        line += strcspn(line, "\r\n");
    }
    return copy;
}

static struct yaml_tree *build(const char *file, const char *bytes, size_t size, bool has_lines,
                               GError **error)
{
    if (size > YAML_MAX_BYTES) {
        file_fail(error, file, "is larger than the limit of %d MiB", YAML_MAX_BYTES >> 20);
        return NULL;
    }
    g_autoptr(yaml_tree) tree = g_new0(struct yaml_tree, 1);
    tree->allocations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct builder builder = {.tree = tree,
                              .input = {.bytes = bytes, .size = size, .has_lines = has_lines},
                              .anchors = anchors,
                              .error = error};
    builder.input.file = keep(&builder, g_strdup(file));

    g_autofree char *text = without_idle_tabs(bytes, size);
    yaml_parser_initialize(&builder.input.parser);
    yaml_parser_set_input_string(&builder.input.parser, (const unsigned char *)text, size);
    bool read = read_documents(&builder);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.input.parser);
    return read ? g_steal_pointer(&tree) : NULL;
}

struct yaml_tree *yaml_parse(const char *file, const char *bytes, size_t size, GError **error)
{
    return build(file, bytes, size, true, error);
}

struct yaml_tree *yaml_parse_setting(const char *setting, GError **error)
{
    g_autofree char *name = g_strdup_printf("setting %s", setting);
    const char *equals = strchr(setting, '=');
    if (!equals) {
        file_fail(error, name, "write it as KEY=VALUE");
        return NULL;
    }
    g_autofree char *key = g_strstrip(g_strndup(setting, (size_t)(equals - setting)));
    g_autoptr(GString) text = g_string_new(NULL);
    yaml_append_string(text, key);
    g_string_append_printf(text, ": %s", equals + 1);
    return build(name, text->str, text->len, false, error);
}

struct yaml_tree *yaml_load(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        file_fail_errno(error, path, "read");
        return NULL;
    }
    /* A pipe has no size to ask for. Only the pages that get filled cost anything. */
    g_autofree char *bytes = g_malloc(YAML_MAX_BYTES + 1);
    size_t size = fread(bytes, 1, YAML_MAX_BYTES + 1, file);
    bool read = !ferror(file) || file_fail_errno(error, path, "read");
    fclose(file);
    return read ? yaml_parse(path, bytes, size, error) : NULL;
}

void yaml_tree_free(struct yaml_tree *tree)
{
    if (tree)
        g_ptr_array_unref(tree->allocations);
    g_free(tree);
}
