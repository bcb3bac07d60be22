#include "sim/case/parts.h"
#include "sim/files/spelling.h"

#include <inttypes.h>

/* gcc hands all its options on in one variable, which Linux holds to 128 KiB. */
enum { MAX_DEFINE_BYTES = 64 << 10 };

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

/* A truth or a whole number means to C what it means in the case. C would take `yes` for an unknown
 * name and so for 0, read 016 as 14, and refuse 4KiB. */
static char *as_c(const char *text)
{
    bool truth;
    int64_t number;
    if (parse_bool(text, &truth))
        return g_strdup(truth ? "1" : "0");
    char *after_whole, *after_real;
    int64_t whole = g_ascii_strtoll(text, &after_whole, 0);
    g_ascii_strtod(text, &after_real);
    if (!parse_integer(text, &number) || (!*after_whole && whole == number) ||
        (!*after_real && strpbrk(text, ".eEpP")))
        return g_strdup(text);
    return g_strdup_printf("%" PRId64, number);
}

static bool set_define(struct case_file *spec, const struct yaml_node *name, const char *value,
                       GError **error)
{
    size_t length = strlen(name->text);
    if (!is_identifier(name->text, length))
        return yaml_fail(name, error, "`%s` cannot be defined: it is no C identifier", name->text);
    if (strpbrk(value, "\r\n"))
        return yaml_fail(name, error, "the value of `%s` must be one line", name->text);
    g_autofree char *for_c = as_c(value);
    char *define = g_strconcat(name->text, "=", for_c, NULL);
    char **known = find_define(spec, name->text, length);
    if (known) {
        g_free(*known);
        *known = define;
    } else {
        g_ptr_array_add(spec->defines, define);
    }
    size_t bytes = 0;
    for (guint i = 0; i < spec->defines->len; i++)
        bytes += strlen(spec->defines->pdata[i]);
    return (spec->defines->len <= CASE_MAX_DEFINES && bytes <= MAX_DEFINE_BYTES) ||
           yaml_fail(name, error, "a case has at most %d defines, of %d KiB together",
                     CASE_MAX_DEFINES, MAX_DEFINE_BYTES >> 10);
}

bool read_defines(struct case_file *spec, const struct yaml_node *map, GError **error)
{
    if (!map || !yaml_expect(map, YAML_MAP, error))
        return !map;
    for (size_t i = 0; i < map->count; i++) {
        const char *value = "1";
        if ((map->items[i]->kind != YAML_NOTHING && !yaml_string(map->items[i], &value, error)) ||
            !set_define(spec, map->keys[i], value, error))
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
        if (!set_define(spec, make_scalar(spec, "-D", NULL, name), *equals ? equals + 1 : "1",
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
