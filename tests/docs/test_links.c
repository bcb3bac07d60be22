#include "tests/docs/page.h"
#include "tests/support/command.h"

/* The first group of each match outside the page's blocks. */
static GPtrArray *find_all(const char *page, const char *pattern)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GArray) parts = read_page(page);
    for (guint i = 0; i < parts->len; i++) {
        if (part_at(parts, i)->info)
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(regex, part_at(parts, i)->text->str, 0, &match);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL))
            g_ptr_array_add(found, g_match_info_fetch(match, 1));
    }
    return found;
}

/* GitHub's rule: lower case, no punctuation but - and _, and - for a space. */
static gboolean has_anchor(const void *heading, const void *anchor)
{
    const char *wanted = anchor;
    for (const char *c = heading; *c; c++)
        if ((g_ascii_isalnum(*c) || strchr("-_ ", *c)) &&
            *wanted++ != (*c == ' ' ? '-' : g_ascii_tolower(*c)))
            return false;
    return !*wanted;
}

static bool resolves(const char *page, const char *link)
{
    g_auto(GStrv) halves = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *target =
        *halves[0] ? g_build_filename(folder, halves[0], NULL) : g_strdup(page);
    if (!file_exists(target) || !halves[1])
        return file_exists(target);
    g_autoptr(GPtrArray) headings = find_all(target, "^#+ (.*)");
    return g_ptr_array_find_with_equal_func(headings, halves[1], has_anchor, NULL);
}

TEST(every_relative_link_resolves)
{
    g_autoptr(GPtrArray) pages = list_pages();
    int checked = 0, broken = 0;
    for (guint p = 0; p < pages->len; p++) {
        const char *page = pages->pdata[p];
        g_autoptr(GPtrArray) links = find_all(page, "(?:\\]\\(| src=\")(?![a-z]+:)([^)\"\\s]+)");
        for (guint i = 0; i < links->len; i++, checked++) {
            if (resolves(page, links->pdata[i]))
                continue;
            print_error("%s: the link to %s is broken\n", page, (char *)links->pdata[i]);
            broken++;
        }
    }
    assert_true(checked > 0);
    assert_int_equal(broken, 0);
}

TEST(a_link_needs_its_file_and_its_heading)
{
    enter_new_folder();
    write_text("a.md", "# Top-k, with `pto_poll`\n```sh\n# comment\n```\n");
    assert_true(resolves("b.md", "a.md#top-k-with-pto_poll"));
    assert_false(resolves("a.md", "#top-k"));
    assert_false(resolves("a.md", "#comment"));
    assert_false(resolves("a.md", "c.md"));
}
