#include "sim/timing/line_table.h"

enum { FIRST_PLACES = 16 };

void line_table_init(struct line_table *table)
{
    *table = (struct line_table){g_new0(struct line_profile, FIRST_PLACES), FIRST_PLACES - 1};
}

static struct line_profile *place_of(const struct line_table *table, const struct site *site)
{
    uint32_t place = site->index & table->mask;
    while (table->places[place].site && table->places[place].site != site)
        place = (place + 1) & table->mask;
    return &table->places[place];
}

static void grow(struct line_table *table)
{
    struct line_table old = *table;
    table->mask = 4 * (old.mask + 1) - 1;
    table->places = g_new0(struct line_profile, table->mask + 1);
    for (uint32_t place = 0; place <= old.mask; place++)
        if (old.places[place].site)
            *place_of(table, old.places[place].site) = old.places[place];
    g_free(old.places);
}

struct line_profile *line_table_search(struct line_table *table, const struct site *site)
{
    struct line_profile *line = place_of(table, site);
    if (line->site)
        return line;
    if (2 * ++table->count > table->mask) {
        grow(table);
        line = place_of(table, site);
    }
    *line = (struct line_profile){.site = site, .pipe = PIPE_ALL};
    return line;
}

void line_table_finish(struct line_table *table, GArray *lines)
{
    for (uint32_t place = 0; place <= table->mask; place++)
        if (table->places[place].site)
            g_array_append_val(lines, table->places[place]);
    g_array_sort(lines, line_profile_compare);
    g_free(table->places);
}
