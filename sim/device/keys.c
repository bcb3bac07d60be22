#include "sim/device/keys.h"

#include "sim/files/spelling.h"

#include <inttypes.h>

enum { MAX_CHILDREN = 128 };

const char *const pipe_keys[] = {"S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX", NULL};
const char *const buffer_keys[] = {"ub",   "l1",      "l0a",        "l0b",         "l0c",
                                   "bias", "scaling", "left_scale", "right_scale", NULL};

/* One value, group or array within the object. */
struct slot {
    const struct key *key;
    char *at;
};

struct children {
    int count;
    const char *names[MAX_CHILDREN + 1];
    struct slot slots[MAX_CHILDREN];
};

struct given {
    const struct yaml_node *node;
    int layer;
    bool by_name; /* and not by `other` */
};

static bool has_children(const struct key *key)
{
    return key->kind >= VALUE_GROUP;
}

static void add_child(struct children *children, const char *name, const struct key *key, char *at)
{
    g_assert(children->count < MAX_CHILDREN);
    children->slots[children->count] = (struct slot){key, at};
    children->names[children->count++] = name;
    children->names[children->count] = NULL;
}

static void add_children(struct children *children, struct slot parent)
{
    const struct key *key = parent.key;
    if (key->kind == VALUE_EACH) {
        for (size_t i = 0; key->names[i]; i++) {
            g_assert((i + 1) * key->members->size <= key->size);
            if (*key->names[i])
                add_child(children, key->names[i], key->members,
                          parent.at + i * key->members->size);
        }
        return;
    }
    for (const struct key *member = key->members; member->name; member++) {
        if (member->kind == VALUE_INLINE)
            add_children(children, (struct slot){member, parent.at + member->offset});
        else
            add_child(children, member->name, member, parent.at + member->offset);
    }
}

static void list_children(struct children *children, struct slot parent)
{
    children->count = 0;
    children->names[0] = NULL;
    add_children(children, parent);
}

static bool read_choice(const struct yaml_node *node, struct slot slot, GError **error)
{
    int first = 0, index;
    while (!*slot.key->names[first])
        first++;
    if (!yaml_choice(node, slot.key->names + first, &index, error))
        return false;
    if (slot.key->size == 1)
        *slot.at = (char)(first + index);
    else
        *(int *)slot.at = first + index;
    return true;
}

static bool read_value(const struct yaml_node *node, struct slot slot, GError **error)
{
    const struct key *key = slot.key;
    switch (key->kind) {
    case VALUE_REAL:
        return yaml_real(node, key->least, key->most, (double *)slot.at, error);
    case VALUE_BOOL:
        return yaml_bool(node, (bool *)slot.at, error);
    case VALUE_CHOICE:
        return read_choice(node, slot, error);
    default:
        return yaml_integer(node, (int64_t)key->least, (int64_t)key->most, (int64_t *)slot.at,
                            error);
    }
}

/* One key of a map on its way down the tables. */
struct entry {
    const struct yaml_node *key, *value;
    const char *path; /* the part of the key that is still to follow */
    bool by_name;
};

static bool give(struct filling *filling, struct slot slot, struct entry entry, GError **error)
{
    if (slot.key->kind == VALUE_APART)
        return true;
    const struct given *earlier = g_hash_table_lookup(filling->given, slot.at);
    if (earlier && earlier->by_name && !entry.by_name) {
        /* It changes nothing here, but a wrong value is still refused. */
        int64_t unused = 0;
        return read_value(entry.value, (struct slot){slot.key, (char *)&unused}, error);
    }
    if (earlier && earlier->layer == filling->layer && earlier->by_name)
        return yaml_fail_repeated(entry.key, earlier->node, error);
    struct given given = {entry.value, filling->layer, entry.by_name};
    g_hash_table_insert(filling->given, slot.at, g_memdup2(&given, sizeof given));
    return read_value(entry.value, slot, error);
}

/* The path of the first key of that name, for one that was given outside its group. */
static char *find_key_below(struct slot parent, const char *name)
{
    struct children children;
    list_children(&children, parent);
    int index = name_index(name, children.names);
    if (index >= 0)
        return g_strdup(children.names[index]);
    for (int i = 0; i < children.count; i++) {
        g_autofree char *below =
            has_children(children.slots[i].key) ? find_key_below(children.slots[i], name) : NULL;
        if (below)
            return g_strconcat(children.names[i], ".", below, NULL);
    }
    return NULL;
}

static bool apply(struct filling *filling, struct slot slot, struct entry entry, GError **error);

static bool follow_path(struct filling *filling, struct slot parent,
                        const struct children *children, struct entry entry, GError **error)
{
    size_t length = strcspn(entry.path, ".");
    g_autofree char *name = g_strndup(entry.path, length);
    entry.path = entry.path[length] ? entry.path + length + 1 : NULL;

    if (parent.key->kind == VALUE_EACH && same_name(name, "other")) {
        entry.by_name = false;
        for (int i = 0; i < children->count; i++)
            if (!apply(filling, children->slots[i], entry, error))
                return false;
        return true;
    }
    int index = name_index(name, children->names);
    g_autofree char *below = index < 0 ? find_key_below(parent, name) : NULL;
    if (below)
        return yaml_fail(entry.key, error, "unknown key `%s`; did you mean `%s`?", name, below);
    return index < 0 ? yaml_fail_unknown(entry.key, name, children->names, error)
                     : apply(filling, children->slots[index], entry, error);
}

static bool apply(struct filling *filling, struct slot slot, struct entry entry, GError **error)
{
    if (!has_children(slot.key))
        return entry.path ? yaml_fail(entry.key, error, "`%s` goes below a key that has one value",
                                      entry.key->text)
                          : give(filling, slot, entry, error);
    struct children children;
    list_children(&children, slot);
    if (entry.path)
        return follow_path(filling, slot, &children, entry, error);

    const struct yaml_node *map = entry.value;
    if (map->kind == YAML_SCALAR && entry.key)
        return yaml_fail(map, error, "`%s` is a group of keys; give one, such as `%s.%s`",
                         map->name, map->name, children.names[0]);
    if (!yaml_expect(map, YAML_MAP, error))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        struct entry below = {map->keys[i], map->items[i], map->keys[i]->text, entry.by_name};
        if (!follow_path(filling, slot, &children, below, error))
            return false;
    }
    return true;
}

void filling_start(struct filling *filling, const struct key *keys, void *object)
{
    *filling = (struct filling){keys, object, g_hash_table_new_full(NULL, NULL, NULL, g_free), 0};
}

bool filling_apply(struct filling *filling, const struct yaml_node *map, GError **error)
{
    struct key root = {AS_GROUP(filling->keys)};
    filling->layer++;
    return apply(filling, (struct slot){&root, filling->object},
                 (struct entry){.value = map, .by_name = true}, error);
}

/* The path of the value at `member`, or for NULL of the first one that was not given. */
static char *find_path(const struct filling *filling, struct slot parent, const void *member)
{
    struct children children;
    list_children(&children, parent);
    for (int i = 0; i < children.count; i++) {
        struct slot slot = children.slots[i];
        if (slot.key->kind == VALUE_APART)
            continue;
        if (has_children(slot.key)) {
            g_autofree char *below = find_path(filling, slot, member);
            if (below)
                return g_strconcat(children.names[i], ".", below, NULL);
        } else if (member ? slot.at == member : !g_hash_table_contains(filling->given, slot.at)) {
            return g_strdup(children.names[i]);
        }
    }
    return NULL;
}

static char *path_of(const struct filling *filling, const void *member)
{
    struct key root = {AS_GROUP(filling->keys)};
    return find_path(filling, (struct slot){&root, filling->object}, member);
}

char *filling_missing(const struct filling *filling)
{
    return path_of(filling, NULL);
}

bool filling_fail(const struct filling *filling, const void *member, const void *other,
                  GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const struct given *given = g_hash_table_lookup(filling->given, member);
    const struct given *other_given = g_hash_table_lookup(filling->given, other);
    if (other_given && other_given->layer > given->layer)
        given = other_given;
    g_autofree char *path = path_of(filling, member);
    return yaml_fail(given->node, error, "`%s` %s", path, message);
}

void filling_finish(struct filling *filling)
{
    g_hash_table_unref(filling->given);
}

static void describe_value(GString *text, struct slot slot)
{
    switch (slot.key->kind) {
    case VALUE_SIZE:
        append_size(text, *(int64_t *)slot.at);
        break;
    case VALUE_REAL:
        append_real(text, *(double *)slot.at);
        break;
    case VALUE_BOOL:
        g_string_append(text, *(bool *)slot.at ? "true" : "false");
        break;
    case VALUE_CHOICE:
        g_string_append(text, slot.key->names[slot.key->size == 1 ? *slot.at : *(int *)slot.at]);
        break;
    default:
        g_string_append_printf(text, "%" PRId64, *(int64_t *)slot.at);
    }
}

static void describe_children(GString *text, struct slot parent, int indent)
{
    struct children children;
    list_children(&children, parent);
    for (int i = 0; i < children.count; i++) {
        if (children.slots[i].key->kind == VALUE_APART)
            continue;
        g_string_append_printf(text, "%*s%s:", indent, "", children.names[i]);
        if (has_children(children.slots[i].key)) {
            describe_children(g_string_append_c(text, '\n'), children.slots[i], indent + 2);
        } else {
            describe_value(g_string_append_c(text, ' '), children.slots[i]);
            g_string_append_c(text, '\n');
        }
    }
}

void keys_describe(GString *text, const struct key *keys, const void *object)
{
    struct key root = {AS_GROUP(keys)};
    describe_children(text, (struct slot){&root, (char *)object}, 0);
}
