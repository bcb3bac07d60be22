/* A tensor file is refused with a message, or else it reads the same by both ways. */
#include "sim/compare/compare.h"
#include "tests/fuzz/input.h"

static void check_file(const char *path, pto_dtype dtype)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(tensor_file) file =
        tensor_file_open(path, &(struct shape){dtype, RANK_UNKNOWN}, &error);
    g_assert(!file != !error);
    if (!file)
        return;
    const struct shape *shape = tensor_file_shape(file);
    g_autofree void *data = g_malloc(MAX((size_t)shape_bytes(shape), 1));
    g_assert(tensor_file_read(file, data, NULL));
    pto_array read = array_of_shape(shape, data);
    pto_array viewed = array_of_shape(shape, tensor_file_view(file, NULL));
    g_assert(pto_compare(&read, &viewed, NULL, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = input_as_file(bytes, size);
    check_file(path, DTYPE_UNKNOWN);
    check_file(path, PTO_I4);
    return 0;
}
