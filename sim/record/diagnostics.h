/* The faults and warnings of a run. */
#ifndef SIM_RECORD_DIAGNOSTICS_H
#define SIM_RECORD_DIAGNOSTICS_H

#include "isa/fault.h"
#include "memory/region.h"
#include "memory/space.h"
#include "sim/record/site.h"

#include <glib.h>

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

/* One side of a diagnostic, the first time that it happened. */
struct party {
    const struct site *site; /* NULL if there is no such side */
    /* For pointing into a timeline; `position` is as in a pto_event, or 0. */
    int64_t block;
    int lane;
    uint32_t position;
};

/* The texts are owned, and all but `message` may be NULL. */
struct diagnostic {
    enum fault_code code;
    enum severity severity;
    struct party at, other;
    char *message;
    char *other_message; /* what the other party did */
    char *detail;        /* whole lines: a map of a buffer, or who waits for what */
    char *mend;
    uint64_t count;
    /* Of a race: whether the mend of another has cured it at times, and how often none did. */
    bool cured;
    uint64_t uncured;
    enum space space; /* where `bytes` are, if there are any */
    struct overlap bytes;
};

/* All zeros is an empty list. Not safe on several threads. */
struct diagnostics {
    GPtrArray *list; /* in the order that they first happened */
    GHashTable *by_key;
};

/* Counts one occurrence. The first for a code, severity and pair of sites returns a new diagnostic
 * to fill in; repeats return NULL. */
struct diagnostic *diagnostics_report(struct diagnostics *diagnostics, enum fault_code code,
                                      enum severity severity, const struct site *at,
                                      const struct site *other);
/* The one that such a report counts towards, or NULL. */
struct diagnostic *diagnostics_find(const struct diagnostics *diagnostics, enum fault_code code,
                                    enum severity severity, const struct site *at,
                                    const struct site *other);
/* Reports an error whose text is ready. The message gets the site's name in front. */
struct diagnostic *diagnostics_report_fault(struct diagnostics *diagnostics,
                                            const struct fault *fault, const struct site *at);

/* Leaves `from` empty. Those that need no mend of their own go last. */
void diagnostics_merge(struct diagnostics *into, struct diagnostics *from);
void diagnostics_clear(struct diagnostics *diagnostics);

size_t diagnostics_count(const struct diagnostics *diagnostics);
const struct diagnostic *diagnostics_at(const struct diagnostics *diagnostics, size_t index);
/* NULL if there are only warnings. */
const struct diagnostic *diagnostics_first_error(const struct diagnostics *diagnostics);

static inline bool diagnostic_needs_mend(const struct diagnostic *diagnostic)
{
    return !diagnostic->cured || diagnostic->uncured;
}

const char *severity_name(enum severity severity);
/* Appends it as a compiler would print it, with the source lines if their files can be read. */
void diagnostic_describe(GString *text, const struct diagnostic *diagnostic, bool colour);
/* Appends those from `first` on that need a mend, and a line for the rest. */
void diagnostics_describe(GString *text, const struct diagnostics *diagnostics, size_t first,
                          bool colour);

#endif
