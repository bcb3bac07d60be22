#include "sim/explain/tidy.h"

static int compare_sites(const struct site *a, const struct site *b)
{
    return a == b ? 0 : !a || !b ? !a - !b : site_compare(a, b);
}

static int compare_advice(const void *first, const void *second)
{
    const struct advice *a = first, *b = second;
    return (int)a->kind - (int)b->kind ?: compare_sites(a->site, b->site);
}

static int compare_stalls(const void *first, const void *second)
{
    const struct stall *a = first, *b = second;
    return compare_sites(a->site, b->site)       ?:
           compare_sites(a->through, b->through) ?: compare_sites(a->on, b->on);
}

/* For entries that start with their site. */
static int compare_by_site(const void *first, const void *second)
{
    return compare_sites(*(const struct site *const *)first, *(const struct site *const *)second);
}

static int compare_launches(const void *first, const void *second)
{
    const struct path_step *a = first, *b = second;
    return (a->launch > b->launch) - (a->launch < b->launch);
}

static double *cycles_in(const void *entry, size_t offset)
{
    return (double *)((char *)entry + offset);
}

static int most_cycles_first(const void *first, const void *second, void *offset)
{
    double a = *cycles_in(first, (size_t)offset), b = *cycles_in(second, (size_t)offset);
    return (a < b) - (a > b);
}

/* Each entry has a number of cycles at `offset`, unless that is 0. GLib's sorts are stable. */
static void merge_and_rank(GArray *list, GCompareFunc compare, size_t offset)
{
    size_t bytes = g_array_get_element_size(list);
    g_array_sort(list, compare);
    for (guint i = list->len; i-- > 1;) {
        char *entry = list->data + i * bytes;
        if (compare(entry - bytes, entry) != 0)
            continue;
        if (offset)
            *cycles_in(entry - bytes, offset) += *cycles_in(entry, offset);
        g_array_remove_index(list, i);
    }
    if (offset)
        g_array_sort_with_data(list, most_cycles_first, (void *)offset);
}

static void tidy_advice(struct explanation *explanation, double scale)
{
    GArray *list = explanation->advice;
    merge_and_rank(list, compare_advice, offsetof(struct advice, gain_cycles));
    for (guint i = list->len; i-- > 0;) {
        struct advice *advice = &g_array_index(list, struct advice, i);
        advice->gain_cycles *= scale;
        if (advice->gain_cycles < LEAST_GAIN * explanation->cycles)
            g_array_remove_index(list, i);
    }
}

static void tidy_critical_path(struct explanation *explanation, double scale)
{
    GArray *list = explanation->critical_path;
    struct path_line rest = {NULL, explanation->cycles};
    for (guint i = 0; i < list->len; i++)
        rest.cycles -= g_array_index(list, struct path_line, i).cycles *= scale;
    if (rest.cycles >= 0.5)
        g_array_append_val(list, rest);
    merge_and_rank(list, compare_by_site, offsetof(struct path_line, cycles));
}

void tidy_lists(struct explanation *explanation, double scale)
{
    tidy_advice(explanation, scale);
    tidy_critical_path(explanation, scale);
    merge_and_rank(explanation->stalls, compare_stalls, offsetof(struct stall, cycles));
    merge_and_rank(explanation->needless, compare_by_site, 0);
    g_array_sort(explanation->path_steps, compare_launches);
}
