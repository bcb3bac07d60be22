/* A device file is refused with a message, or else it prints as a file of the same device. */
#include "sim/device/device.h"
#include "tests/fuzz/input.h"

static GString *describe_file(const void *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    struct device *device = device_load(input_as_file(bytes, size), NULL, &error);
    g_assert(!device != !error);
    if (!device)
        return NULL;
    GString *text = g_string_new(NULL);
    device_describe(text, device);
    device_free(device);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* With a slash or an escape, `base` could name any file of this machine. */
    if (memchr(bytes, '/', size) || memchr(bytes, '\\', size))
        return -1;
    g_autoptr(GString) first = describe_file(bytes, size);
    g_autoptr(GString) again = first ? describe_file(first->str, first->len) : NULL;
    g_assert(!first || (again && g_string_equal(first, again)));
    return 0;
}
