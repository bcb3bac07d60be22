#include "sim/case/parts.h"

/* All the defines together must fit on the compiler's command line. */
enum { MAX_VALUE_BYTES = 1024 };

static bool is_identifier(const char *name, size_t length)
{
    return length && !g_ascii_isdigit(*name) &&
           strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") >= length;
}

static char **find_define(const struct case_file *spec, const char *name, size_t length)
{
    for (guint i = 0; i < spec->defines->len; i++) {
        char **define = (char **)&spec->defines->pdata[i];
        if (!strncmp(*define, name, length) && (*define)[length] == '=')
            return define;
    }
    return NULL;
}

static bool set_define(struct case_file *spec, const struct yaml_node *name, const char *value,
                       GError **error)
{
    size_t length = strlen(name->text);
    if (!is_identifier(name->text, length))
        return yaml_fail(name, error, "`%s` cannot be defined: it is no C identifier", name->text);
    if (strpbrk(value, "\r\n") || strlen(value) > MAX_VALUE_BYTES)
        return yaml_fail(name, error, "the value of `%s` must be one line of at most %d bytes",
                         name->text, MAX_VALUE_BYTES);

    char **known = find_define(spec, name->text, length);
    if (!known && spec->defines->len == CASE_MAX_DEFINES)
        return yaml_fail(name, error, "a case has at most %d defines", CASE_MAX_DEFINES);
    char *define = g_strconcat(name->text, "=", value, NULL);
    if (known) {
        g_free(*known);
        *known = define;
    } else {
        g_ptr_array_add(spec->defines, define);
    }
    return true;
}

/* Python and YAML write a truth in ways that C would take for an unknown name, and so for 0. */
static const char *as_c(const char *text)
{
    if (!g_ascii_strcasecmp(text, "true"))
        return "1";
    return g_ascii_strcasecmp(text, "false") ? text : "0";
}

bool read_defines(struct case_file *spec, const struct yaml_node *map, GError **error)
{
    if (!map || !yaml_expect(map, YAML_MAP, error))
        return !map;
    for (size_t i = 0; i < map->count; i++) {
        const char *value = "1";
        if ((map->items[i]->kind != YAML_NOTHING && !yaml_string(map->items[i], &value, error)) ||
            !set_define(spec, map->keys[i], as_c(value), error))
            return false;
    }
    return true;
}

bool add_defines(struct case_file *spec, char *const *assignments, GError **error)
{
    spec->own_defines = spec->defines->len;
    for (; assignments && *assignments; assignments++) {
        const char *equals = strchrnul(*assignments, '=');
        g_autofree char *name = g_strndup(*assignments, (gsize)(equals - *assignments));
        if (!set_define(spec, make_scalar(spec, "-D", NULL, name), *equals ? as_c(equals + 1) : "1",
                        error))
            return false;
    }
    return true;
}

static void *keep(const struct case_file *spec, void *memory)
{
    g_ptr_array_add(spec->made_nodes, memory);
    return memory;
}

const struct yaml_node *make_scalar(const struct case_file *spec, const char *origin,
                                    const char *name, const char *text)
{
    struct yaml_node node = {.kind = YAML_SCALAR,
                             .file = origin,
                             .name = name,
                             .text = keep(spec, g_utf8_make_valid(text, -1))};
    return keep(spec, g_memdup2(&node, sizeof node));
}

static const struct yaml_node *scalar_with_define(const struct case_file *spec,
                                                  const struct yaml_node *node)
{
    size_t length = strlen(node->text);
    char **define =
        is_identifier(node->text, length) ? find_define(spec, node->text, length) : NULL;
    if (!define)
        return node;
    struct yaml_node *copy = keep(spec, g_memdup2(node, sizeof *node));
    copy->text = keep(spec, g_utf8_make_valid(*define + length + 1, -1));
    return copy;
}

const struct yaml_node *with_defines(const struct case_file *spec, const struct yaml_node *node)
{
    if (!node || node->kind != YAML_LIST)
        return node ? scalar_with_define(spec, node) : NULL;
    struct yaml_node *copy = keep(spec, g_memdup2(node, sizeof *node));
    copy->items = keep(spec, g_new(const struct yaml_node *, node->count));
    for (size_t i = 0; i < node->count; i++)
        copy->items[i] = scalar_with_define(spec, node->items[i]);
    return copy;
}
