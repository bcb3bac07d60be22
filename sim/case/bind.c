/* Gives each parameter of each launch its argument, and checks it against the parameter's type. */
#include "memory/dtype.h"
#include "sim/case/parts.h"
#include "sim/case/program.h"
#include "sim/files/spelling.h"

struct binder {
    const struct case_file *spec;
    struct program *program;
    bool *used; /* for each argument */
};

/* The element type that holds what the parameter does, or PTO_DTYPE_COUNT. */
static pto_dtype scalar_dtype(const pto_parameter *parameter)
{
    static const pto_dtype candidates[] = {PTO_F16, PTO_F32, PTO_F64, PTO_I8,  PTO_I16, PTO_I32,
                                           PTO_I64, PTO_U8,  PTO_U16, PTO_U32, PTO_U64};
    if (parameter->kind < PTO_OPERAND_SIGNED || parameter->kind > PTO_OPERAND_REAL)
        return PTO_DTYPE_COUNT;
    enum dtype_class class = parameter->kind == PTO_OPERAND_REAL ? CLASS_FLOAT
                             : parameter->is_unsigned            ? CLASS_UNSIGNED
                                                                 : CLASS_SIGNED;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (dtype_traits[candidates[i]].class == class &&
            (size_t)dtype_bytes(candidates[i], 1) == parameter->bytes)
            return candidates[i];
    return PTO_DTYPE_COUNT;
}

static bool read_scalar(const pto_parameter *parameter, const struct yaml_node *value,
                        pto_dtype dtype, struct number *number, GError **error)
{
    bool truth = false;
    pto_dtype named = PTO_F32;
    if (g_str_has_suffix(parameter->type, "pto_dtype")) {
        bool read = yaml_dtype(value, &named, error);
        *number = number_of_integer(named);
        return read;
    }
    if (!dtype_is_float(dtype) && parse_bool(value->text, &truth)) {
        *number = number_of_integer(truth);
        return true;
    }
    if (g_str_equal(parameter->type, "bool") || g_str_has_suffix(parameter->type, "_Bool")) {
        *number = number_of_integer(0);
        return yaml_integer(value, 0, 1, &number->integer, error);
    }
    return read_number(value, dtype, number, error);
}

static bool bind_scalar(const pto_parameter *parameter, const struct yaml_node *value, void *packed,
                        struct number *number, GError **error)
{
    pto_dtype dtype = scalar_dtype(parameter);
    if (dtype == PTO_DTYPE_COUNT)
        return yaml_fail(value, error, "a case can give tensors and numbers, but `%s` is a `%s`",
                         parameter->name, parameter->type);
    g_autoptr(GError) cause = NULL;
    if (!read_scalar(parameter, value, dtype, number, &cause)) {
        g_set_error(error, cause->domain, cause->code, "%s (the parameter is `%s %s`)",
                    cause->message, parameter->type, parameter->name);
        return false;
    }
    uint64_t bits = number_encode(*number, dtype);
    *number = number_decode(bits, dtype);
    memcpy((char *)packed + parameter->offset, &bits, parameter->bytes);
    return true;
}

/* A launch's own `args` give a parameter a value, or an argument of another name. */
static const struct yaml_node *own_value(const struct case_launch *launch, const char *name)
{
    for (size_t i = 0; launch->args && i < launch->args->count; i++)
        if (g_str_equal(launch->args->keys[i]->text, name))
            return launch->args->items[i];
    return NULL;
}

static bool bind_parameter(struct binder *binder, guint launch_index, int place, GError **error)
{
    const struct case_file *spec = binder->spec;
    const struct case_launch *launch = case_launch_at(spec, launch_index);
    struct bound_launch *bound = &binder->program->launches[launch_index];
    const pto_parameter *parameter = &bound->kernel->parameters[place];
    const struct yaml_node *own = own_value(launch, parameter->name);
    int index = case_find_argument(spec, own ? own->text : parameter->name);
    if (index < 0 && !own)
        return yaml_fail(launch->args ?: yaml_find(spec->tree->root, "args") ?: launch->node, error,
                         "`args` lacks `%s`, a %s parameter of %s", parameter->name,
                         parameter->type, bound->kernel->name);

    const struct case_argument *argument = index < 0 ? NULL : case_argument_at(spec, (guint)index);
    const struct yaml_node *value = argument ? argument->value : with_defines(spec, own);
    bool is_tensor = argument && argument->is_tensor;
    bound->tensor[place] = is_tensor ? index : NO_TENSOR;
    if (argument)
        binder->used[index] = true;

    struct number unnamed;
    if (parameter->kind != PTO_OPERAND_TENSOR && parameter->kind != PTO_OPERAND_POINTER)
        return bind_scalar(parameter, value, bound->packed,
                           argument ? &binder->program->numbers[index] : &unnamed, error);
    if (is_tensor || (value->kind == YAML_NOTHING && parameter->kind == PTO_OPERAND_POINTER))
        return true;
    g_autofree char *advice = argument ? g_strdup(", such as {dtype: f32, shape: [16, 64]}")
                                       : case_argument_advice(spec, value->text);
    return yaml_fail(value, error, "the parameter `%s %s` takes a tensor%s%s", parameter->type,
                     parameter->name, argument ? "" : " of the case's `args`", advice);
}

static void add_parameter_names(GPtrArray *names, const pto_kernel *kernel)
{
    for (const pto_parameter *parameter = kernel->parameters; parameter->name; parameter++)
        if (!g_ptr_array_find_with_equal_func(names, parameter->name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)parameter->name);
}

/* `kernel` is NULL for any of the case's. */
static bool refuse_key(const struct yaml_node *key, const pto_kernel *kernel,
                       const GPtrArray *names, GError **error)
{
    g_autofree char *advice = name_advice(key->text, (const char *const *)names->pdata);
    return kernel ? yaml_fail(key, error, "%s has no parameter `%s`%s", kernel->name, key->text,
                              advice)
                  : yaml_fail(key, error, "no launch uses `%s`%s", key->text, advice);
}

/* A misspelt name is found here, before it shows as a parameter without an argument. */
static bool check_keys(const struct yaml_node *map, const pto_kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    add_parameter_names(names, kernel);
    for (size_t i = 0; map && i < map->count; i++)
        if (!g_strv_contains((const char *const *)names->pdata, map->keys[i]->text))
            return refuse_key(map->keys[i], kernel, names, error);
    return true;
}

static bool check_all_used(const struct binder *binder, GError **error)
{
    for (guint i = 0; i < binder->spec->arguments->len; i++) {
        if (binder->used[i])
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
        for (guint launch = 0; launch < binder->program->launch_count; launch++)
            add_parameter_names(names, binder->program->launches[launch].kernel);
        return refuse_key(case_argument_at(binder->spec, i)->key, NULL, names, error);
    }
    return true;
}

bool program_bind(struct program *program, const struct case_file *spec, GError **error)
{
    g_autofree bool *used = g_new0(bool, spec->arguments->len);
    struct binder binder = {spec, program, used};
    const struct yaml_node *root = spec->tree->root;
    for (guint i = 0; i < program->launch_count; i++) {
        const struct case_launch *launch = case_launch_at(spec, i);
        const pto_kernel *kernel = program->launches[i].kernel;
        if (!check_keys(launch->node == root ? yaml_find(root, "args") : launch->args, kernel,
                        error))
            return false;
        program->launches[i].packed = g_malloc0(kernel->argument_bytes);
        for (int place = 0; kernel->parameters[place].name; place++)
            if (!bind_parameter(&binder, i, place, error))
                return false;
    }
    return check_all_used(&binder, error);
}
