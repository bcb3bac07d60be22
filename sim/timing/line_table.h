/* A launch's line profiles, by site. */
#ifndef SIM_TIMING_LINE_TABLE_H
#define SIM_TIMING_LINE_TABLE_H

#include "sim/timing/profile.h"

/* Open addressing by the site's index. A place without a site is free. */
struct line_table {
    struct line_profile *places;
    uint32_t mask, count;
};

void line_table_init(struct line_table *table);
/* Appends the lines in the order of site_compare, and frees the table. */
void line_table_finish(struct line_table *table, GArray *lines);

struct line_profile *line_table_search(struct line_table *table, const struct site *site);

/* Adds the line if it is new, which may move the others. */
static inline struct line_profile *line_table_get(struct line_table *table, const struct site *site)
{
    struct line_profile *line = &table->places[site->index & table->mask];
    return G_LIKELY(line->site == site) ? line : line_table_search(table, site);
}

#endif
