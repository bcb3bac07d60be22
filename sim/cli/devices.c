#include "sim/cli/command.h"
#include "sim/device/device.h"
#include "sim/files/spelling.h"

#include <inttypes.h>
#include <stdio.h>

static char **settings;

static struct device *load(const char *name, GError **error)
{
    return device_load(name, (const char *const *)settings, error);
}

static enum exit_status show(const char *name, GError **error)
{
    struct device *device = load(name, error);
    if (!device)
        return STATUS_BAD_INPUT;
    g_autoptr(GString) text = g_string_new(NULL);
    device_describe(text, device);
    fputs(text->str, stdout);
    device_free(device);
    return STATUS_RIGHT;
}

static enum exit_status list(GError **error)
{
    g_auto(GStrv) names = device_names();
    g_autoptr(GString) text = g_string_new(NULL), size = g_string_new(NULL);
    g_string_printf(text, "%-10s %5s %7s %6s %12s  %s\n", "name", "cube", "vector", "MHz",
                    "tile buffer", "description");
    for (char **name = names; *name; name++) {
        struct device *device = load(*name, error);
        if (!device)
            return STATUS_BAD_INPUT;
        append_size(g_string_truncate(size, 0), device->isa.buffer_bytes[PTO_VEC]);
        g_string_append_printf(text, "%-10s %5" PRId64 " %7" PRId64 " %6g %12s  %s\n", device->name,
                               device->cube_cores, device->vector_cores, device->clock_mhz,
                               size->str, device->description);
        device_free(device);
    }
    fputs(text->str, stdout);
    return STATUS_RIGHT;
}

static enum exit_status devices(char **operands, GError **error)
{
    return operands[0] ? show(operands[0], error) : list(error);
}

static const GOptionEntry options[] = {
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Change a key of the device",
     "KEY=VALUE"},
    {0},
};

COMMAND(devices, .operands = "[NAME]", .most_operands = 1,
        .summary = "List the built-in devices, or print every key of one",
        .details =
            "NAME is a built-in device or a device file. What is printed is a device file too.\n\n"
            "Example:\n"
            "  ptosim devices a2a3 --set buffers.ub=96KiB > small.yaml",
        .options = options, .run = devices);
