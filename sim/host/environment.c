/* The variables that set up a run. */
#include "isa/level.h"
#include "sim/files/spelling.h"
#include "sim/host/host.h"

/* NULL if it is unset or blank. The caller frees it. */
static char *variable(const char *name)
{
    const char *value = g_getenv(name);
    char *stripped = value ? g_strstrip(g_strdup(value)) : NULL;
    if (stripped && !*stripped)
        g_clear_pointer(&stripped, g_free);
    return stripped;
}

static bool reject(GError **error, const char *name, const char *wanted)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is \"%s\"; it must be %s",
                name, g_getenv(name), wanted);
    return false;
}

static bool read_threads(int *threads, GError **error)
{
    g_autofree char *text = variable("PTOSIM_THREADS");
    gint64 value = *threads;
    if (text && !g_ascii_string_to_signed(text, 10, 0, MAX_THREADS, &value, NULL))
        return reject(error, "PTOSIM_THREADS", "1 to 1024, or 0 for one thread for each CPU");
    *threads = (int)value;
    return true;
}

static bool read_limit(double *seconds, GError **error)
{
    g_autofree char *text = variable("PTOSIM_LIMIT");
    return !text || parse_time_limit(text, seconds) ||
           reject(error, "PTOSIM_LIMIT", "a number of seconds above 0, or none");
}

static bool read_level(GError **error)
{
    g_autofree char *name = variable("PTOSIM_SIMD");
    if (level_choose(name))
        return true;
    g_autoptr(GString) wanted = g_string_new("a level that runs on this CPU:");
    for (int i = 0; level_name(i); i++)
        g_string_append_printf(wanted, "%s %s", i ? "," : "", level_name(i));
    return reject(error, "PTOSIM_SIMD", wanted->str);
}

bool host_read_environment(struct machine_options *options, GError **error)
{
    return read_threads(&options->threads, error) && read_limit(&options->limit_seconds, error) &&
           read_level(error);
}
