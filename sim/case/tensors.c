#include "sim/case/tensors.h"

#include "memory/defined.h"
#include "memory/dtype.h"
#include "memory/units.h"
#include "sim/compare/compare.h"
#include "sim/files/output.h"
#include "sim/host/host.h"

#include <acl/acl.h>
#include <inttypes.h>

static bool read_file(const struct case_path *file, void *data, GError **error)
{
    g_autoptr(tensor_file) opened = tensor_file_open(file->path, &file->shape, error);
    return opened && tensor_file_read(opened, data, error);
}

static bool write_values(const struct case_argument *argument, void *data, int threads,
                         GError **error)
{
    pto_dtype dtype = argument->shape.dtype;
    if (argument->file.path)
        return read_file(&argument->file, data, error);
    if (!argument->listed)
        fill_elements(&argument->fill, dtype, data, shape_elements(&argument->shape), threads);
    for (guint i = 0; argument->listed && i < argument->listed->len; i++)
        element_store(data, dtype, i,
                      number_encode(g_array_index(argument->listed, struct number, i), dtype));
    return true;
}

static uint64_t digest_of(const struct tensors *tensors, guint index)
{
    return trace_digest(tensors->allocations[index]->data,
                        (size_t)shape_bytes(&case_argument_at(tensors->spec, index)->shape));
}

static bool place(struct tensors *tensors, guint index, const struct machine_options *options,
                  GError **error)
{
    const struct case_argument *argument = case_argument_at(tensors->spec, index);
    int64_t bytes = shape_bytes(&argument->shape);
    void *pointer = NULL;
    if (aclrtMalloc(&pointer, (size_t)MAX(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS)
        return yaml_fail(argument->key, error, "no room for the %" PRId64 " bytes of `%s`: %s",
                         bytes, argument->name, aclGetRecentErrMsg());
    struct allocation *allocation = tensors->allocations[index] = host_allocation(pointer);
    g_free(allocation->name);
    allocation->name = g_strdup(argument->name);
    if (!case_has_values(argument))
        return true;

    struct region whole = region_span(allocation->address, allocation->bytes);
    defined_mark(allocation, &whole);
    allocation->stale = options->timing_only;
    if (options->timing_only)
        return true;
    if (!write_values(argument, allocation->data, options->threads, error))
        return false;
    tensors->first_digests[index] = digest_of(tensors, index);
    return true;
}

bool tensors_place(struct tensors *tensors, const struct case_file *spec,
                   const struct machine_options *options, GError **error)
{
    *tensors = (struct tensors){spec, g_new0(struct allocation *, spec->arguments->len),
                                g_new0(uint64_t, spec->arguments->len)};
    for (guint i = 0; i < spec->arguments->len; i++)
        if (case_argument_at(spec, i)->is_tensor && !place(tensors, i, options, error))
            return false;
    return true;
}

void tensors_clear(struct tensors *tensors)
{
    g_clear_pointer(&tensors->allocations, g_free);
    g_clear_pointer(&tensors->first_digests, g_free);
}

/* What a tensor is compared with. */
struct expected {
    const uint8_t *data; /* or NULL */
    pto_dtype dtype;
};

static pto_comparison *compare(const struct case_argument *argument, const void *actual,
                               struct expected expected)
{
    pto_array got = array_of_shape(&argument->shape, actual), wanted = got;
    wanted.data = expected.data;
    wanted.dtype = expected.dtype;
    pto_comparison *comparison = g_new(pto_comparison, 1);
    compare_arrays(&wanted, &got, &argument->shape, &argument->tolerance, comparison);
    return comparison;
}

/* An unwritten element is a mismatch, once, whatever its bytes happen to be. */
static void count_unwritten(struct output_result *output, const struct allocation *allocation,
                            struct expected expected)
{
    const struct shape *shape = &output->argument->shape;
    uint64_t base = allocation->address, end = base + (uint64_t)shape_bytes(shape);
    int64_t bits = dtype_bits(shape->dtype);
    struct rule rule;
    rule_init(&rule, expected.dtype, shape->dtype, output->argument->tolerance);
    for (uint64_t at = base; (at = defined_find(allocation, at, end, false)) < end;) {
        int64_t first = (int64_t)(at - base) * 8 / bits;
        int64_t stop_bits = (int64_t)(defined_find(allocation, at, end, true) - base) * 8;
        int64_t stop = MIN(count_of_units(stop_bits, bits), shape_elements(shape));

        output->unwritten += stop - first;
        output->mismatches += stop - first;
        if (expected.data)
            output->mismatches -= count_wrong(&rule, expected.data, allocation->data, first, stop);
        at = base + (uint64_t)dtype_bytes(shape->dtype, stop);
    }
}

static bool judge(struct output_result *output, const struct allocation *allocation,
                  struct expected expected, bool checked, GError **error)
{
    const struct case_argument *argument = output->argument;
    if (expected.data) {
        output->comparison = compare(argument, allocation->data, expected);
        g_assert(output->comparison->verdict != PTO_INCOMPARABLE);
        output->mismatches = output->comparison->mismatches;
    } else if (argument->has_tolerance) {
        return yaml_fail(
            argument->key, error,
            "`%s` has a `tolerance`, but no `golden` file or reference to compare with",
            argument->name);
    }
    if (checked && !case_has_values(argument))
        count_unwritten(output, allocation, expected);
    /* A workspace need not be filled. */
    if (!expected.data && !argument->save.path)
        output->mismatches = 0;
    return true;
}

static bool judge_by_golden(struct output_result *output, const struct allocation *allocation,
                            bool checked, GError **error)
{
    const struct case_path *golden = &output->argument->golden;
    g_autoptr(tensor_file) file = tensor_file_open(golden->path, &golden->shape, error);
    struct expected expected = {file ? tensor_file_view(file, error) : NULL, golden->shape.dtype};
    return expected.data && judge(output, allocation, expected, checked, error);
}

bool tensors_judge(const struct tensors *tensors, const struct reference *reference, bool checked,
                   GArray *outputs, GError **error)
{
    for (guint i = 0; i < tensors->spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(tensors->spec, i);
        if (!argument->is_tensor)
            continue;
        struct output_result added = {.argument = argument, .digest = digest_of(tensors, i)};
        struct expected computed = {reference ? reference_values(reference, i) : NULL,
                                    argument->shape.dtype};
        if (computed.data && argument->golden.path)
            return yaml_fail(argument->golden.node, error,
                             "the reference computes `%s` too; keep one of the two",
                             argument->name);
        if (case_has_values(argument) && added.digest == tensors->first_digests[i] &&
            !computed.data && !argument->golden.path && !argument->save.path &&
            !argument->has_tolerance)
            continue;

        g_array_append_val(outputs, added);
        struct output_result *output =
            &g_array_index(outputs, struct output_result, outputs->len - 1);
        if (argument->golden.path
                ? !judge_by_golden(output, tensors->allocations[i], checked, error)
                : !judge(output, tensors->allocations[i], computed, checked, error))
            return false;
    }
    return true;
}

bool tensors_can_save(const struct case_file *spec, GError **error)
{
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_path *save = &case_argument_at(spec, i)->save;
        /* Opening a pipe twice would end what reads it. */
        if (!save->path || g_file_test(save->path, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(GError) cause = NULL;
        output_abandon(output_open(save->path, &cause));
        if (cause)
            return yaml_fail(save->node, error, "%s", cause->message);
    }
    return true;
}

bool tensors_save(const struct tensors *tensors, GError **error)
{
    for (guint i = 0; i < tensors->spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(tensors->spec, i);
        if (argument->save.path && !tensor_file_write(argument->save.path, &argument->shape,
                                                      tensors->allocations[i]->data, error))
            return false;
    }
    return true;
}
