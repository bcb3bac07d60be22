#include "sim/files/spelling.h"
#include "sim/files/yaml.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_QUOTED_LETTERS = 60 };

bool yaml_fail(const struct yaml_node *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = node->line
                                 ? g_strdup_printf("%s:%d:%d", node->file, node->line, node->column)
                                 : g_strdup(node->file);
    return file_fail(error, place, "%s", message);
}

static bool is_visible(gunichar letter)
{
    return letter == ' ' || (g_unichar_isgraph(letter) && !g_unichar_isspace(letter));
}

/* A user's text for a message: short, on one line, and with what cannot be seen spelt out. */
static char *quote(const char *text)
{
    GString *quoted = g_string_new("`");
    for (int i = 0; *text && i < MAX_QUOTED_LETTERS; i++, text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        if (is_visible(letter))
            g_string_append_unichar(quoted, letter);
        else
            g_string_append_printf(quoted, "\\u%04x", letter);
    }
    return g_string_free(g_string_append(quoted, *text ? "...`" : "`"), false);
}

bool yaml_fail_unknown(const struct yaml_node *key, const char *text, const char *const *names,
                       GError **error)
{
    g_autofree char *quoted = quote(text), *advice = name_advice(text, names);
    return yaml_fail(key, error, "unknown key %s%s", quoted,
                     strchr(text, ':') ? "; put a space after the colon"
                     : g_ascii_isdigit(*text)
                         ? "; write a list in square brackets, such as [16, 64]"
                         : advice);
}

bool yaml_fail_repeated(const struct yaml_node *key, const struct yaml_node *first, GError **error)
{
    g_autofree char *quoted = quote(key->text);
    return yaml_fail(key, error, "repeated key %s; it is already given on line %d", quoted,
                     first->line);
}

static bool fail_value(const struct yaml_node *node, const char *wanted, const char *advice,
                       GError **error)
{
    static const char *const kinds[] = {
        [YAML_NOTHING] = "empty", [YAML_LIST] = "a list", [YAML_MAP] = "a map"};
    g_autofree char *subject = node->name ? quote(node->name) : g_strdup("the file");
    g_autofree char *found =
        node->kind == YAML_SCALAR ? quote(node->text) : g_strdup(kinds[node->kind]);
    return yaml_fail(node, error, "%s must be %s, not %s%s", subject, wanted, found, advice);
}

const struct yaml_node *yaml_find(const struct yaml_node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == YAML_MAP && i < map->count; i++)
        if (same_name(map->keys[i]->text, key))
            return map->items[i];
    return NULL;
}

bool yaml_expect(const struct yaml_node *node, enum yaml_kind kind, GError **error)
{
    static const char *const wanted[] = {[YAML_NOTHING] = "empty",
                                         [YAML_SCALAR] = "one value",
                                         [YAML_LIST] = "a list, such as [a, b]",
                                         [YAML_MAP] = "a map of `key: value`"};
    return !node || node->kind == kind || (node->kind == YAML_NOTHING && kind != YAML_SCALAR) ||
           fail_value(node, wanted[kind], "", error);
}

bool yaml_check_keys(const struct yaml_node *map, const char *const *names, int required,
                     GError **error)
{
    if (!map || !yaml_expect(map, YAML_MAP, error))
        return !map;
    for (size_t i = 0; i < map->count; i++) {
        const struct yaml_node *key = map->keys[i];
        if (name_index(key->text, names) < 0)
            return yaml_fail_unknown(key, key->text, names, error);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (same_name(map->keys[earlier]->text, key->text))
                return yaml_fail_repeated(key, map->keys[earlier], error);
    }
    for (int i = 0; i < required; i++)
        if (!yaml_find(map, names[i]))
            return yaml_fail(map, error, "missing key `%s`", names[i]);
    return true;
}

bool yaml_string(const struct yaml_node *node, const char **text, GError **error)
{
    if (!node || !yaml_expect(node, YAML_SCALAR, error))
        return !node;
    *text = node->text;
    return true;
}

bool yaml_integer(const struct yaml_node *node, int64_t least, int64_t most, int64_t *value,
                  GError **error)
{
    if (!node)
        return true;
    int64_t number;
    double real = 0;
    bool fits = parse_integer(node->text, &number);
    if (!fits && !(parse_real(node->text, &real) && fabs(real) >= 0x1p63))
        return fail_value(node, "a whole number", number_advice(node->text), error);
    if (!fits || number < least || number > most) {
        bool is_low = fits ? number < least : real < 0;
        g_autofree char *wanted =
            g_strdup_printf("at %s %" PRId64, is_low ? "least" : "most", is_low ? least : most);
        return fail_value(node, wanted, "", error);
    }
    *value = number;
    return true;
}

bool yaml_real(const struct yaml_node *node, double least, double most, double *value,
               GError **error)
{
    if (!node)
        return true;
    double number;
    if (!parse_real(node->text, &number) || (isnan(number) && !(isinf(least) && isinf(most))))
        return fail_value(node, "a number", number_advice(node->text), error);
    if (number < least || number > most) {
        g_autoptr(GString) wanted = g_string_new(number < least ? "at least " : "at most ");
        append_real(wanted, number < least ? least : most);
        return fail_value(node, wanted->str, "", error);
    }
    *value = number;
    return true;
}

bool yaml_bool(const struct yaml_node *node, bool *value, GError **error)
{
    return !node || parse_bool(node->text, value) || fail_value(node, "true or false", "", error);
}

bool yaml_dtype(const struct yaml_node *node, pto_dtype *dtype, GError **error)
{
    if (!node || parse_dtype(node->text, dtype))
        return true;
    g_autofree char *advice = dtype_advice(node->text);
    return fail_value(node, "an element type", advice, error);
}

bool yaml_choice(const struct yaml_node *node, const char *const *names, int *index, GError **error)
{
    if (!node)
        return true;
    int found = name_index(node->text, names);
    if (found < 0) {
        g_autofree char *list = g_strjoinv(", ", (char **)names);
        g_autofree char *wanted = g_strconcat("one of ", list, NULL);
        return fail_value(node, wanted, "", error);
    }
    *index = found;
    return true;
}

bool yaml_path(const struct yaml_node *node, char **path, GError **error)
{
    if (!node)
        return true;
    if (!*node->text)
        return fail_value(node, "the path of a file", "", error);
    /* A file that was written on Windows has backslashes between its folders. */
    g_autofree char *written = g_strdelimit(g_strdup(node->text), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(node->line ? node->file : ".");
    bool as_written = g_path_is_absolute(written) || g_str_equal(folder, ".");
    *path = as_written ? g_strdup(written) : g_build_filename(folder, written, NULL);
    return true;
}

/* Whether every YAML reader takes the text, unquoted, for that text. */
static bool is_plain(const char *text)
{
    double number;
    bool truth;
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-+= ");
    return !text[length] &&
           (g_ascii_isalpha(*text) || *text == '_' || g_str_has_prefix(text, "../")) &&
           text[length - 1] != ' ' && !same_name(text, "null") && !parse_real(text, &number) &&
           !parse_bool(text, &truth);
}

void yaml_append_string(GString *out, const char *text)
{
    if (is_plain(text)) {
        g_string_append(out, text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '"' || letter == '\\')
            g_string_append_printf(out, "\\%c", *at);
        else if (is_visible(letter))
            g_string_append_unichar(out, letter);
        else
            g_string_append_printf(out, "\\U%08x", letter);
    }
    g_string_append_c(out, '"');
}
