#include "sim/cli/run_options.h"

#include "sim/files/spelling.h"
#include "sim/host/host.h"

static char *threads, *limit;
static gboolean no_check;

const GOptionEntry machine_option_entries[] = {
    {"threads", 0, 0, G_OPTION_ARG_FILENAME, &threads,
     "Host threads to use; the default is one for each CPU", "N"},
    {"limit", 0, 0, G_OPTION_ARG_FILENAME, &limit,
     "Stop a kernel that makes no progress for this long; `none` never does", "SECONDS"},
    {"no-check", 0, 0, G_OPTION_ARG_NONE, &no_check, "Look for no races or undefined bytes", NULL},
    {0}};

static bool read_threads(int *count, GError **error)
{
    int64_t number = 0;
    if (!parse_integer(threads, &number) || number < 1 || number > MAX_THREADS) {
        usage_error(error, "--threads must be a whole number from 1 to %d, not `%s`", MAX_THREADS,
                    threads);
        return false;
    }
    *count = (int)number;
    return true;
}

bool read_machine_options(struct machine_options *options, GError **error)
{
    options->no_check = no_check;
    if (!host_read_environment(options, error) ||
        (threads && !read_threads(&options->threads, error)))
        return false;
    if (limit && !parse_time_limit(limit, &options->limit_seconds)) {
        usage_error(error, "--limit must be a number of seconds above 0, or none, not `%s`", limit);
        return false;
    }
    return true;
}

bool outputs_differ(const char *first, const char *second, const char *third, GError **error)
{
    const char *paths[] = {first, second, third};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i] && !g_hash_table_add(seen, g_canonicalize_filename(paths[i], NULL)))
            return file_fail(error, paths[i], "two options name this file");
    return true;
}
