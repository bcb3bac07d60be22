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

bool read_count_option(const char *option, const char *text, int most, int *count, GError **error)
{
    int64_t number = 0;
    if (text && (!parse_integer(text, &number) || number < 1 || number > most)) {
        usage_error(error, "%s must be a whole number from 1 to %d, not `%s`", option, most, text);
        return false;
    }
    *count = text ? (int)number : *count;
    return true;
}

bool read_machine_options(struct machine_options *options, GError **error)
{
    options->no_check = no_check;
    if (!host_read_environment(options, error) ||
        !read_count_option("--threads", threads, MAX_THREADS, &options->threads, error))
        return false;
    if (limit && !parse_time_limit(limit, &options->limit_seconds)) {
        usage_error(error, "--limit must be a number of seconds above 0, or none, not `%s`", limit);
        return false;
    }
    return true;
}
