#include "sim/case/sweep.h"

static const char *const option_names[] = {"-D", "--set", "--device", "--blocks"};

static void clear_axis(void *data)
{
    struct axis *axis = data;
    g_free(axis->name);
    g_ptr_array_unref(axis->values);
}

static void clear_point(void *data)
{
    struct sweep_point *point = data;
    g_free(point->status);
    g_free(point->code);
    g_free(point->message);
}

void sweep_init(struct sweep *sweep, const char *path)
{
    *sweep = (struct sweep){.path = path,
                            .axes = g_array_new(false, true, sizeof(struct axis)),
                            .shards = 1,
                            .points = g_array_new(false, true, sizeof(struct sweep_point))};
    g_array_set_clear_func(sweep->axes, clear_axis);
    g_array_set_clear_func(sweep->points, clear_point);
}

void sweep_clear(struct sweep *sweep)
{
    g_array_unref(sweep->axes);
    g_array_unref(sweep->points);
}

static GPtrArray *split_values(const char *text)
{
    GPtrArray *values = g_ptr_array_new_null_terminated(1, g_free, true);
    int depth = 0;
    bool quoted = false;
    for (const char *start = text, *c = text;; c++) {
        if (!*c || (*c == ',' && depth <= 0 && !quoted)) {
            g_ptr_array_add(values, g_strstrip(g_strndup(start, (gsize)(c - start))));
            start = c + 1;
        }
        if (!*c)
            return values;
        quoted ^= *c == '"';
        if (!quoted)
            depth += !!strchr("([{", *c) - !!strchr(")]}", *c);
    }
}

bool sweep_add_axis(struct sweep *sweep, enum axis_kind kind, const char *text, GError **error)
{
    const char *option = option_names[kind], *equals = strchrnul(text, '=');
    bool is_named = kind == AXIS_DEFINE || kind == AXIS_SETTING;
    if (kind == AXIS_SETTING && !*equals)
        return file_fail(error, option, "write KEY=A,B,C, not `%s`", text);
    struct axis axis = {kind,
                        is_named ? g_strndup(text, (gsize)(equals - text)) : g_strdup(option + 2),
                        split_values(!is_named ? text
                                     : *equals ? equals + 1
                                               : "1")};
    g_array_append_val(sweep->axes, axis);

    for (guint i = 0; i + 1 < sweep->axes->len; i++)
        if (sweep_axis(sweep, i)->kind == kind &&
            g_str_equal(sweep_axis(sweep, i)->name, axis.name))
            return file_fail(error, option, "`%s` is given twice; list its values once", axis.name);
    if (g_strv_contains((const char *const *)axis.values->pdata, ""))
        return file_fail(error, option, "`%s` has an empty value", text);
    return sweep_size(sweep) <= SWEEP_MAX_POINTS ||
           file_fail(error, option, "that makes %zu points or more, and a sweep has at most %d",
                     sweep_size(sweep), SWEEP_MAX_POINTS);
}

size_t sweep_size(const struct sweep *sweep)
{
    size_t size = 1;
    for (guint i = 0; i < sweep->axes->len; i++)
        size *= sweep_axis(sweep, i)->values->len;
    return size;
}

const char *sweep_value(const struct sweep *sweep, size_t number, guint axis)
{
    for (guint later = axis + 1; later < sweep->axes->len; later++)
        number /= sweep_axis(sweep, later)->values->len;
    const GPtrArray *values = sweep_axis(sweep, axis)->values;
    return values->pdata[number % values->len];
}
