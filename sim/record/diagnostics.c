#include "sim/record/diagnostics.h"

static guint hash_key(const void *key)
{
    const struct diagnostic *diagnostic = key;
    return g_direct_hash(diagnostic->at.site) * 31 + g_direct_hash(diagnostic->other.site);
}

static gboolean same_key(const void *first, const void *second)
{
    const struct diagnostic *a = first, *b = second;
    return a->code == b->code && a->severity == b->severity && a->at.site == b->at.site &&
           a->other.site == b->other.site;
}

static void free_diagnostic(void *data)
{
    struct diagnostic *diagnostic = data;
    if (!diagnostic)
        return;
    g_free(diagnostic->message);
    g_free(diagnostic->other_message);
    g_free(diagnostic->detail);
    g_free(diagnostic->mend);
    g_free(diagnostic);
}

struct diagnostic *diagnostics_find(const struct diagnostics *diagnostics, enum fault_code code,
                                    enum severity severity, const struct site *at,
                                    const struct site *other)
{
    struct diagnostic key = {
        .code = code, .severity = severity, .at.site = at, .other.site = other};
    return diagnostics->by_key ? g_hash_table_lookup(diagnostics->by_key, &key) : NULL;
}

static bool count_repeat(struct diagnostics *diagnostics, const struct diagnostic *repeat)
{
    struct diagnostic *known = diagnostics_find(diagnostics, repeat->code, repeat->severity,
                                                repeat->at.site, repeat->other.site);
    if (!known)
        return false;
    known->count += repeat->count;
    known->cured |= repeat->cured;
    known->uncured += repeat->uncured;
    return true;
}

static void append(struct diagnostics *diagnostics, struct diagnostic *diagnostic)
{
    if (!diagnostics->list) {
        diagnostics->list = g_ptr_array_new_with_free_func(free_diagnostic);
        diagnostics->by_key = g_hash_table_new(hash_key, same_key);
    }
    g_ptr_array_add(diagnostics->list, diagnostic);
    g_hash_table_add(diagnostics->by_key, diagnostic);
}

struct diagnostic *diagnostics_report(struct diagnostics *diagnostics, enum fault_code code,
                                      enum severity severity, const struct site *at,
                                      const struct site *other)
{
    struct diagnostic key = {
        .code = code, .severity = severity, .at.site = at, .other.site = other, .count = 1};
    if (count_repeat(diagnostics, &key))
        return NULL;
    struct diagnostic *diagnostic = g_memdup2(&key, sizeof key);
    append(diagnostics, diagnostic);
    return diagnostic;
}

struct diagnostic *diagnostics_report_fault(struct diagnostics *diagnostics,
                                            const struct fault *fault, const struct site *at)
{
    struct diagnostic *diagnostic =
        diagnostics_report(diagnostics, fault->code, SEVERITY_ERROR, at, NULL);
    if (diagnostic) {
        diagnostic->message = g_strdup_printf("%s: %s", at->name, fault->message);
        diagnostic->mend = *fault->mend ? g_strdup(fault->mend) : NULL;
    }
    return diagnostic;
}

static int compare_need(const void *first, const void *second)
{
    return diagnostic_needs_mend(*(struct diagnostic *const *)second) -
           diagnostic_needs_mend(*(struct diagnostic *const *)first);
}

void diagnostics_merge(struct diagnostics *into, struct diagnostics *from)
{
    if (from->list)
        g_ptr_array_sort(from->list, compare_need);
    for (size_t i = 0; i < diagnostics_count(from); i++)
        if (!count_repeat(into, from->list->pdata[i]))
            append(into, g_steal_pointer(&from->list->pdata[i]));
    diagnostics_clear(from);
}

void diagnostics_clear(struct diagnostics *diagnostics)
{
    g_clear_pointer(&diagnostics->by_key, g_hash_table_unref);
    g_clear_pointer(&diagnostics->list, g_ptr_array_unref);
}

size_t diagnostics_count(const struct diagnostics *diagnostics)
{
    return diagnostics->list ? diagnostics->list->len : 0;
}

const struct diagnostic *diagnostics_at(const struct diagnostics *diagnostics, size_t index)
{
    return diagnostics->list->pdata[index];
}

const struct diagnostic *diagnostics_first_error(const struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics_count(diagnostics); i++)
        if (diagnostics_at(diagnostics, i)->severity == SEVERITY_ERROR)
            return diagnostics_at(diagnostics, i);
    return NULL;
}

const char *severity_name(enum severity severity)
{
    return severity == SEVERITY_ERROR ? "error" : "warning";
}
