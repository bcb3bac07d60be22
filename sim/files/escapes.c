#include "sim/files/escapes.h"

#include <glib.h>
#include <unistd.h>

bool terminal_takes_escapes(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(FILE *stream)
{
    const char *refused = getenv("NO_COLOR");
    return !(refused && *refused) && terminal_takes_escapes(stream);
}
