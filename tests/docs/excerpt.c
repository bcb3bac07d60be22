#include "tests/docs/excerpt.h"

#include "tests/docs/page.h"

static bool is_gap(const char *line)
{
    return g_str_equal(line + strspn(line, " "), "...");
}

static gboolean same_but_for_figures(const void *first, const void *second)
{
    const char *a = first, *b = second, *figures = "0123456789#.+- ";
    for (;; a++, b++) {
        a += strspn(a, figures);
        b += strspn(b, figures);
        if (!*a || *a != *b)
            return *a == *b;
    }
}

/* If they match, each line of `shown` becomes the one that it stands for. */
static bool match(char **shown, char **output, GEqualFunc same)
{
    if (!*shown)
        return !*output;
    if (is_gap(*shown)) {
        while (!match(shown + 1, output, same))
            if (!*output++)
                return false;
        return true;
    }
    if (!*output || !same(*shown, *output) || !match(shown + 1, output + 1, same))
        return false;
    g_free(*shown);
    *shown = g_strdup(*output);
    return true;
}

bool is_excerpt(const char *shown, const char *output)
{
    g_auto(GStrv) shown_lines = split_lines(shown);
    g_auto(GStrv) lines = split_lines(output);
    return match(shown_lines, lines, g_str_equal);
}

static gboolean any_line(const void *first G_GNUC_UNUSED, const void *second G_GNUC_UNUSED)
{
    return true;
}

char *renew_excerpt(const char *shown, const char *output)
{
    g_auto(GStrv) shown_lines = split_lines(shown);
    g_auto(GStrv) lines = split_lines(output);
    bool fits =
        match(shown_lines, lines, same_but_for_figures) || match(shown_lines, lines, any_line);
    g_autofree char *joined = g_strjoinv("\n", fits ? shown_lines : lines);
    return g_strconcat(joined, "\n", NULL);
}
