#include "sim/files/shape.h"

#include "memory/dtype.h"
#include "sim/files/spelling.h"

#include <inttypes.h>

bool shape_extend(struct shape *shape, int64_t extent)
{
    /* An empty tensor's other extents count too, since strides are made of them. */
    int64_t room = SHAPE_MAX_ELEMENTS;
    for (int i = 0; i < shape->rank; i++)
        room /= MAX(shape->extents[i], 1);
    if (shape->rank == SHAPE_MAX_RANK || extent < 0 || extent > room)
        return false;
    shape->extents[shape->rank++] = extent;
    return true;
}

bool yaml_shape(const struct yaml_node *node, struct shape *shape, GError **error)
{
    if (!node)
        return true;
    if (node->kind == YAML_SCALAR && parse_shape(node->text, shape))
        return true;
    if (node->kind != YAML_LIST)
        return yaml_fail(node, error, "`%s` must be a list of sizes, such as [16, 64]", node->name);
    shape->rank = 0;
    for (size_t i = 0; i < node->count; i++) {
        int64_t extent;
        if (!yaml_integer(node->items[i], 0, INT64_MAX, &extent, error))
            return false;
        if (!shape_extend(shape, extent))
            return yaml_fail(node, error, SHAPE_LIMITS);
    }
    return true;
}

bool parse_shape(const char *text, struct shape *shape)
{
    g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(text), "[]()", ' '));
    if (g_str_has_suffix(bare, ","))
        bare[strlen(bare) - 1] = '\0';
    bool by_commas = strchr(bare, ',') || g_str_has_prefix(bare, "0x");
    g_auto(GStrv) words = g_strsplit_set(bare, by_commas ? "," : "xX", SHAPE_MAX_RANK + 1);
    shape->rank = 0;
    for (char **word = words; *word; word++) {
        int64_t extent;
        if (!parse_integer(*word, &extent) || !shape_extend(shape, extent))
            return false;
    }
    return *text;
}

int64_t shape_elements(const struct shape *shape)
{
    int64_t elements = 1;
    for (int i = 0; i < shape->rank; i++)
        elements *= shape->extents[i];
    return elements;
}

int64_t shape_bytes(const struct shape *shape)
{
    return dtype_bytes(shape->dtype, shape_elements(shape));
}

static struct shape squeezed(const struct shape *shape)
{
    struct shape result = {0};
    for (int i = 0; i < shape->rank; i++)
        if (shape->extents[i] != 1)
            result.extents[result.rank++] = shape->extents[i];
    return result;
}

bool shape_same_extents(const struct shape *a, const struct shape *b)
{
    struct shape first = squeezed(a), second = squeezed(b);
    return first.rank == second.rank && !memcmp(first.extents, second.extents, sizeof a->extents);
}

void shape_append_extents(GString *text, const struct shape *shape)
{
    g_string_append_c(text, '[');
    for (int i = 0; i < shape->rank; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? ", " : "", shape->extents[i]);
    g_string_append_c(text, ']');
}

char *shape_describe(const struct shape *shape)
{
    GString *text = g_string_new(dtype_name(shape->dtype));
    shape_append_extents(g_string_append_c(text, ' '), shape);
    return g_string_free(text, false);
}
