/* Parts of messages. */
#ifndef SIM_RECORD_PHRASES_H
#define SIM_RECORD_PHRASES_H

#include "memory/global.h"
#include "sim/record/site.h"

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* The caller frees these two. "main.c:12", or NULL if the line is not known. */
char *site_place(const struct site *site);
/* "`x`" for a case's tensor, or else "the 256-byte allocation from main.c:12". */
char *allocation_phrase(const struct allocation *allocation);

#endif
