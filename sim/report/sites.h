/* The sites that a page speaks of, numbered as they first come up, and their files. */
#ifndef SIM_REPORT_SITES_H
#define SIM_REPORT_SITES_H

#include "sim/case/json.h"
#include "sim/record/site.h"

struct sites {
    GPtrArray *list;
    GHashTable *numbers;
};

void sites_init(struct sites *sites);
void sites_clear(struct sites *sites);
/* -1 for NULL. */
int site_number(struct sites *sites, const struct site *site);

/* Sets "sites" and "files", with the text of as many files as there is room for. */
void sites_describe(const struct sites *sites, const char *folder, json_t *page);

#endif
