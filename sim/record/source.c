#include "sim/record/source.h"

#include <glib.h>
#include <string.h>

char **source_lines(const char *file)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(file, &bytes, &length, NULL))
        return NULL;

    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
    char **lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        for (char *c = g_strchomp(*line); *c; c++)
            if (g_ascii_iscntrl(*c) && *c != '\t')
                *c = ' ';
    return lines;
}

char *source_line(const char *file, int line)
{
    g_auto(GStrv) lines = source_lines(file);
    return lines && line >= 1 && (guint)line <= g_strv_length(lines) ? g_strdup(lines[line - 1])
                                                                     : NULL;
}

char *source_name(const char *file, const char *folder)
{
    if (!*file)
        return g_strdup("");
    if (folder) {
        g_autofree char *path = g_canonicalize_filename(file, NULL);
        g_autofree char *root = g_canonicalize_filename(folder, NULL);
        if (g_str_has_prefix(path, root) && path[strlen(root)] == '/')
            return g_strdup(path + strlen(root) + 1);
    }
    return g_path_get_basename(file);
}
