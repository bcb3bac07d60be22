/* A case is refused with a message, or else its fills stay inside their tensors and its arguments
 * can be offered to a kernel. Nothing is compiled, run or written. */
#include "sim/case/program.h"
#include "tests/fuzz/input.h"

#include <ptosim/kernel.h>

enum { MOST_FILLED_ELEMENTS = 1 << 13 };

PTO_KERNEL(any, PTO_VECTOR, (pto_tensor, x), (float *, y), (int8_t, n), (float, f), (pto_dtype, t))
{
}

static void fill_small_tensors(const struct case_file *spec)
{
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(spec, i);
        if (!argument->fill.kind || shape_elements(&argument->shape) > MOST_FILLED_ELEMENTS)
            continue;
        g_autofree void *data = g_malloc0((size_t)MAX(shape_bytes(&argument->shape), 1));
        fill_elements(&argument->fill, argument->shape.dtype, data,
                      shape_elements(&argument->shape), 1);
    }
}

static void offer_arguments(const struct case_file *spec)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(program_code) program = program_create(spec);
    for (guint i = 0; i < program->launch_count; i++)
        program->launches[i].kernel = pto_kernel_any();
    bool bound = program_bind(program, spec, &error);
    g_assert(bound == !error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* With a slash or an escape, a case could name any file of this machine. */
    if (memchr(bytes, '/', size) || memchr(bytes, '\\', size))
        return -1;
    g_autoptr(GError) error = NULL;
    struct yaml_tree *tree = yaml_parse("input", (const char *)bytes, size, &error);
    g_autoptr(case_file) spec =
        tree ? case_from_yaml(tree, &(struct case_overrides){0}, &error) : NULL;
    g_assert(!spec != !error);
    if (spec) {
        fill_small_tensors(spec);
        offer_arguments(spec);
    }
    return 0;
}
