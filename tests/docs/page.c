#include "tests/docs/page.h"

#include "tests/support/command.h"

#include <glob.h>

GPtrArray *list_pages(void)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/{README,docs/*}.md", GLOB_BRACE, NULL, &found), 0);
    GPtrArray *pages = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_ptr_array_add(pages, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return pages;
}

char **split_lines(const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    return g_strsplit(trimmed, "\n", -1);
}

static void clear_part(void *item)
{
    struct part *part = item;
    g_free(part->info);
    g_string_free(part->text, true);
}

static struct part *add_part(GArray *parts, int line, const char *info)
{
    g_array_append_vals(parts, &(struct part){line, g_strdup(info), g_string_new(NULL)}, 1);
    return part_at(parts, parts->len - 1);
}

GArray *read_page(const char *path)
{
    GArray *parts = g_array_new(false, false, sizeof(struct part));
    g_array_set_clear_func(parts, clear_part);
    g_auto(GStrv) lines = split_lines(read_text(path));
    struct part *part = add_part(parts, 1, NULL);
    for (int i = 0; lines[i]; i++) {
        bool is_fence = g_str_has_prefix(lines[i], "```"), opens = is_fence && !part->info;
        if (is_fence && !opens)
            part = add_part(parts, i + 1, NULL);
        g_string_append_printf(part->text, "%s\n", lines[i]);
        if (opens)
            part = add_part(parts, i + 2, lines[i] + strlen("```"));
    }
    return parts;
}
