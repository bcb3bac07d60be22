#include "sim/files/error.h"

#include <errno.h>

bool file_fail(GError **error, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, FILES_ERROR, 0, "%s: %s", path, message);
    return false;
}

bool file_fail_errno(GError **error, const char *path, const char *verb)
{
    return file_fail(error, path, "cannot %s: %s", verb, g_strerror(errno));
}
