#include "memory/dtype.h"
#include "sim/case/parts.h"
#include "sim/compare/compare.h"
#include "sim/files/spelling.h"

#include <float.h>
#include <math.h>

static const char *const tensor_keys[] = {"dtype",  "shape",     "fill", "file",
                                          "golden", "tolerance", "save", NULL};

void clear_argument(void *data)
{
    struct case_argument *argument = data;
    g_clear_pointer(&argument->listed, g_array_unref);
    g_free(argument->file.path);
    g_free(argument->golden.path);
    g_free(argument->save.path);
}

int case_find_argument(const struct case_file *spec, const char *name)
{
    for (guint i = 0; i < spec->arguments->len; i++)
        if (g_str_equal(case_argument_at(spec, i)->name, name))
            return (int)i;
    return -1;
}

char *case_argument_advice(const struct case_file *spec, const char *name)
{
    g_autofree const char **names = g_new0(const char *, spec->arguments->len + 1);
    for (guint i = 0; i < spec->arguments->len; i++)
        names[i] = case_argument_at(spec, i)->name;
    return name_advice(name, names);
}

static bool read_path(const struct yaml_node *node, struct case_path *path, GError **error)
{
    path->node = node;
    return yaml_path(node, &path->path, error);
}

/* Completes `shape` from the file. */
static bool inspect(struct case_path *file, struct shape *shape, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(tensor_file) opened = tensor_file_open(file->path, shape, &cause);
    if (!opened)
        return yaml_fail(file->node, error, "%s", cause->message);
    *shape = file->shape = *tensor_file_shape(opened);
    return true;
}

static bool inspect_golden(struct case_argument *argument, GError **error)
{
    struct shape golden = argument->shape;
    golden.dtype = golden_file_dtype(argument->golden.path, golden.dtype);
    if (!inspect(&argument->golden, &golden, error))
        return false;
    if (argument->shape.dtype != DTYPE_UNKNOWN)
        golden.dtype = argument->shape.dtype;
    argument->shape = golden;

    pto_dtype stored = argument->golden.shape.dtype;
    return types_comparable(stored, golden.dtype) ||
           yaml_fail(argument->golden.node, error, "%s holds %s, and `%s` is %s; " GOLDEN_TYPES,
                     argument->golden.path, dtype_name(stored), argument->name,
                     dtype_name(golden.dtype));
}

static bool read_shape(const struct case_file *spec, struct case_argument *argument, GError **error)
{
    const struct yaml_node *map = argument->value;
    struct shape *shape = &argument->shape;
    *shape = (struct shape){.dtype = DTYPE_UNKNOWN, .rank = RANK_UNKNOWN};
    if (!yaml_dtype(with_defines(spec, yaml_find(map, "dtype")), &shape->dtype, error) ||
        !yaml_shape(with_defines(spec, yaml_find(map, "shape")), shape, error) ||
        (argument->file.path && !inspect(&argument->file, shape, error)) ||
        (argument->golden.path && !inspect_golden(argument, error)))
        return false;
    return (shape->dtype != DTYPE_UNKNOWN && shape->rank != RANK_UNKNOWN) ||
           yaml_fail(map, error, "`%s` needs a `%s`, or a .npy file that has one", argument->name,
                     shape->dtype == DTYPE_UNKNOWN ? "dtype" : "shape");
}

static bool read_tolerance(const struct yaml_node *map, struct case_argument *argument,
                           GError **error)
{
    argument->has_tolerance = map;
    pto_tolerance *tolerance = &argument->tolerance;
    if (!map) {
        *tolerance = pto_default_tolerance(argument->shape.dtype);
        return true;
    }
    if (map->kind == YAML_SCALAR)
        return yaml_fail(map, error, "`tolerance` needs its kind: {ulp: N}, {abs: X} or {rel: X}");
    int64_t ulp = 0;
    bool read = yaml_check_keys(map, (const char *const[]){"ulp", "abs", "rel", NULL}, 0, error) &&
                yaml_integer(yaml_find(map, "ulp"), 0, INT64_MAX, &ulp, error) &&
                yaml_real(yaml_find(map, "abs"), 0, INFINITY, &tolerance->abs, error) &&
                yaml_real(yaml_find(map, "rel"), 0, DBL_MAX, &tolerance->rel, error);
    tolerance->ulp = (uint64_t)ulp;
    return read;
}

static bool read_tensor(const struct case_file *spec, struct case_argument *argument,
                        GError **error)
{
    const struct yaml_node *map = argument->value, *fill = yaml_find(map, "fill");
    if (!yaml_check_keys(map, tensor_keys, 0, error) ||
        !read_path(yaml_find(map, "file"), &argument->file, error) ||
        !read_path(yaml_find(map, "golden"), &argument->golden, error) ||
        !read_path(yaml_find(map, "save"), &argument->save, error))
        return false;
    if (fill && argument->file.path)
        return yaml_fail(fill, error, "`%s` has both a `file` and a `fill`", argument->name);
    return read_shape(spec, argument, error) && read_fill(spec, fill, argument, error) &&
           read_tolerance(yaml_find(map, "tolerance"), argument, error);
}

bool read_arguments(struct case_file *spec, const struct yaml_node *map, GError **error)
{
    if (!map || !yaml_expect(map, YAML_MAP, error))
        return !map;
    if (map->count > CASE_MAX_ARGUMENTS)
        return yaml_fail(map, error, "a case has at most %d arguments", CASE_MAX_ARGUMENTS);
    for (guint i = 0; i < map->count; i++) {
        struct case_argument argument = {.name = map->keys[i]->text,
                                         .key = map->keys[i],
                                         .value = with_defines(spec, map->items[i]),
                                         .is_tensor = map->items[i]->kind == YAML_MAP};
        g_array_append_val(spec->arguments, argument);
        if (argument.value->kind == YAML_LIST)
            return yaml_fail(argument.value, error,
                             "`%s` must be a number or a tensor; a list of values goes in a "
                             "tensor's `fill`",
                             argument.name);
        if (argument.is_tensor && !read_tensor(spec, case_argument_at(spec, i), error))
            return false;
    }
    return true;
}
