#include "sim/record/site.h"

#include <glib.h>

int site_compare(const struct site *a, const struct site *b)
{
    int by_file = strcmp(a->file, b->file);
    if (by_file)
        return by_file;
    return a->line != b->line ? (a->line < b->line ? -1 : 1) : strcmp(a->name, b->name);
}

static int compare_keys(const void *a, const void *b)
{
    return site_compare(a, b);
}

const struct site *site_intern(const char *name, const char *file, int line)
{
    static GMutex lock;
    static GTree *sites;
    struct site wanted = {.name = name ? name : "", .file = file ? file : "", .line = line};

    g_mutex_lock(&lock);
    if (!sites)
        sites = g_tree_new(compare_keys);
    struct site *site = g_tree_lookup(sites, &wanted);
    if (!site) {
        site = g_new(struct site, 1);
        *site = (struct site){g_intern_string(wanted.name), g_intern_string(wanted.file), line,
                              (uint32_t)g_tree_nnodes(sites)};
        g_tree_insert(sites, site, site);
    }
    g_mutex_unlock(&lock);
    return site;
}
