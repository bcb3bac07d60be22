/* The manual's pages, as text between fenced blocks. */
#ifndef TESTS_DOCS_PAGE_H
#define TESTS_DOCS_PAGE_H

#include <glib.h>

struct part {
    int line;
    char *info; /* what follows the opening fence; NULL for text, which has the fences */
    GString *text;
};

/* The paths of README.md and of the pages in docs/. */
GPtrArray *list_pages(void);

/* Of struct part. Their texts, joined, are the page. */
GArray *read_page(const char *path);

static inline struct part *part_at(const GArray *parts, guint index)
{
    return &g_array_index(parts, struct part, index);
}

/* The lines of a text, without the empty ones at its end. */
char **split_lines(const char *text);

#endif
