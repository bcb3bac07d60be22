#include "memory/dtype.h"
#include "sim/case/parts.h"
#include "sim/files/spelling.h"
#include "sim/trace/trace.h"

#include <inttypes.h>
#include <math.h>

/* The rules stand first, in the order of enum fill_kind. */
static const char *const keys[] = {"constant", "uniform", "normal", "integers",
                                   "iota",     "seed",    NULL};

static bool read_integer(const struct yaml_node *node, pto_dtype dtype, struct number *number,
                         GError **error)
{
    *number = (struct number){.kind = PTO_OPERAND_UNSIGNED};
    if (dtype == PTO_U64 && parse_unsigned(node->text, &number->natural))
        return true;
    int value_bits = MIN(dtype_bits(dtype) - dtype_is_signed(dtype), 63);
    int64_t most = (int64_t)((UINT64_C(1) << value_bits) - 1);
    number->kind = PTO_OPERAND_SIGNED;
    return yaml_integer(node, dtype_is_signed(dtype) ? -most - 1 : 0, most, &number->integer,
                        error);
}

bool read_number(const struct yaml_node *node, pto_dtype dtype, struct number *number,
                 GError **error)
{
    if (!dtype_is_float(dtype))
        return read_integer(node, dtype, number, error);
    *number = number_of_real(0);
    if (!yaml_real(node, -INFINITY, INFINITY, &number->real, error))
        return false;
    double rounded = number_real(number_decode(number_encode(*number, dtype), dtype));
    return isfinite(rounded) || !isfinite(number->real) ||
           yaml_fail(node, error, "%s is beyond the range of %s", node->text, dtype_name(dtype));
}

static bool read_list(const struct yaml_node *list, struct case_argument *argument, GError **error)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct yaml_node *item = list->items[i];
        struct number number;
        if (item->kind == YAML_LIST ? !read_list(item, argument, error)
                                    : !read_number(item, argument->shape.dtype, &number, error))
            return false;
        if (item->kind != YAML_LIST)
            g_array_append_val(argument->listed, number);
    }
    return true;
}

static bool read_elements(const struct yaml_node *list, struct case_argument *argument,
                          GError **error)
{
    argument->listed = g_array_new(false, false, sizeof(struct number));
    int64_t count = shape_elements(&argument->shape);
    return read_list(list, argument, error) &&
           (argument->listed->len == count ||
            yaml_fail(list, error, "`fill` lists %u values, but `%s` has %" PRId64 " elements",
                      argument->listed->len, argument->name, count));
}

/* The type in which a rule's two numbers are written. */
static pto_dtype pair_dtype(enum fill_kind kind, pto_dtype dtype)
{
    if (dtype_is_float(dtype))
        return kind == FILL_INTEGERS ? PTO_I64 : dtype == PTO_F64 ? PTO_F32 : dtype;
    return kind == FILL_IOTA ? PTO_I64 : dtype;
}

static bool is_ordered(const struct fill *fill)
{
    if (fill->kind == FILL_NORMAL || fill->kind == FILL_IOTA)
        return true;
    if (fill->first.kind == PTO_OPERAND_UNSIGNED)
        return fill->first.natural <= fill->second.natural;
    return fill->first.kind == PTO_OPERAND_REAL ? fill->first.real <= fill->second.real
                                                : fill->first.integer <= fill->second.integer;
}

static bool read_pair(const struct yaml_node *node, pto_dtype dtype, struct fill *fill,
                      GError **error)
{
    static const char *const meanings[] = {[FILL_UNIFORM] = "[low, high]",
                                           [FILL_NORMAL] = "[mean, deviation]",
                                           [FILL_INTEGERS] = "[least, most]",
                                           [FILL_IOTA] = "[start, step]"};
    const char *rule = keys[fill->kind - FILL_CONSTANT];
    if (node->kind != YAML_LIST || node->count != 2)
        return yaml_fail(node, error, "`%s` takes two numbers: %s", rule, meanings[fill->kind]);
    if (!read_number(node->items[0], pair_dtype(fill->kind, dtype), &fill->first, error) ||
        !read_number(node->items[1], pair_dtype(fill->kind, dtype), &fill->second, error))
        return false;
    if (!isfinite(number_real(fill->first)) || !isfinite(number_real(fill->second)))
        return yaml_fail(node, error, "`%s` takes finite numbers", rule);
    return is_ordered(fill) ||
           yaml_fail(node, error, "`%s` takes the lower end first: %s", rule, meanings[fill->kind]);
}

static bool read_rule(const struct case_file *spec, const struct yaml_node *map, pto_dtype dtype,
                      struct fill *fill, GError **error)
{
    int64_t seed = (int64_t)fill->seed;
    if (!yaml_check_keys(map, keys, 0, error) ||
        !yaml_integer(with_defines(spec, yaml_find(map, "seed")), INT64_MIN, INT64_MAX, &seed,
                      error))
        return false;
    fill->seed = (uint64_t)seed;
    if (map->count != 1U + !!yaml_find(map, "seed"))
        return yaml_fail(map, error,
                         "`fill` takes one of constant, uniform, normal, integers and iota");

    const struct yaml_node *value = NULL;
    while (!value)
        value = with_defines(spec, yaml_find(map, keys[fill->kind++]));
    if (fill->kind == FILL_CONSTANT)
        return read_number(value, dtype, &fill->first, error);
    if (!dtype_is_float(dtype) && fill->kind != FILL_INTEGERS && fill->kind != FILL_IOTA)
        return yaml_fail(map, error, "%s holds whole numbers; write {integers: [least, most]}",
                         dtype_name(dtype));
    return read_pair(value, dtype, fill, error);
}

/* A rule's name alone takes 0 and 1 for its two numbers. */
static bool read_word(const struct yaml_node *node, pto_dtype dtype, struct fill *fill,
                      GError **error)
{
    int rule = name_index(node->text, keys) + FILL_CONSTANT;
    if (rule == FILL_IOTA ||
        (dtype_is_float(dtype) && (rule == FILL_UNIFORM || rule == FILL_NORMAL))) {
        *fill = (struct fill){rule, number_of_integer(0), number_of_integer(1), fill->seed};
        return true;
    }
    double number;
    if (g_ascii_isalpha(*node->text) && !parse_real(node->text, &number))
        return yaml_fail(node, error, "`fill` must be a number, a list or a rule such as %s",
                         dtype_is_float(dtype) ? "{uniform: [-1, 1]}" : "{integers: [0, 9]}");
    fill->kind = FILL_CONSTANT;
    return read_number(node, dtype, &fill->first, error);
}

bool read_fill(const struct case_file *spec, const struct yaml_node *node,
               struct case_argument *argument, GError **error)
{
    pto_dtype dtype = argument->shape.dtype;
    if (!node)
        return true;
    if (dtype_traits[dtype].class == CLASS_COMPLEX)
        return yaml_fail(node, error, "a complex tensor comes from a `file`");
    /* So two tensors with one rule differ. */
    argument->fill.seed = trace_digest(argument->name, strlen(argument->name));
    if (node->kind == YAML_LIST)
        return read_elements(node, argument, error);
    return node->kind == YAML_MAP
               ? read_rule(spec, node, dtype, &argument->fill, error)
               : read_word(with_defines(spec, node), dtype, &argument->fill, error);
}
