#include "sim/record/phrases.h"

#include <glib.h>
#include <inttypes.h>

char *site_place(const struct site *site)
{
    return site && site->line > 0 ? g_strdup_printf("%s:%d", site->file, site->line) : NULL;
}

char *allocation_phrase(const struct allocation *allocation)
{
    if (allocation->name)
        return g_strdup_printf("`%s`", allocation->name);
    if (!allocation->made_at)
        return g_strdup_printf("an allocation of %" PRIu64 " bytes", allocation->bytes);
    g_autofree char *place = site_place(allocation->made_at);
    return g_strdup_printf("the %" PRIu64 "-byte allocation from %s", allocation->bytes,
                           place ? place : allocation->made_at->name);
}
