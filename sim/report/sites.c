#include "sim/report/sites.h"

#include "sim/record/source.h"

/* As JSON, where a byte may take six. */
enum { SOURCE_BYTES = 1 << 20 };

void sites_init(struct sites *sites)
{
    *sites = (struct sites){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

void sites_clear(struct sites *sites)
{
    g_ptr_array_unref(sites->list);
    g_hash_table_unref(sites->numbers);
}

int site_number(struct sites *sites, const struct site *site)
{
    int from_one = GPOINTER_TO_INT(g_hash_table_lookup(sites->numbers, site));
    if (site && !from_one) {
        g_ptr_array_add(sites->list, (void *)site);
        from_one = (int)sites->list->len;
        g_hash_table_insert(sites->numbers, (void *)site, GINT_TO_POINTER(from_one));
    }
    return from_one - 1;
}

/* Null if it cannot be read, or is too long for the room that is left. */
static json_t *lines_json(const char *file, size_t *room_bytes)
{
    g_auto(GStrv) lines = source_lines(file);
    size_t bytes = 0;
    for (char **line = lines; line && *line; line++) {
        bytes += sizeof "\"\",";
        for (const char *letter = *line; *letter; letter++)
            bytes += strchr("<\"\\\t", *letter) ? sizeof "\\u003c" : 1;
    }
    if (!lines || bytes > *room_bytes)
        return json_null();
    *room_bytes -= bytes;
    json_t *list = json_array();
    for (char **line = lines; *line; line++)
        if (line[1] || **line)
            json_array_append_new(list, json_string(*line));
    return list;
}

void sites_describe(const struct sites *sites, const char *folder, json_t *page)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    json_t *files = json_array(), *list = json_array();
    size_t room_bytes = SOURCE_BYTES;
    for (guint i = 0; i < sites->list->len; i++) {
        const struct site *site = sites->list->pdata[i];
        guint file = paths->len;
        if (!g_ptr_array_find_with_equal_func(paths, site->file, g_str_equal, &file)) {
            g_autofree char *name = source_name(site->file, folder);
            g_ptr_array_add(paths, (void *)site->file);
            json_array_append_new(files, json_pack("{so so}", "name", json_text(name), "lines",
                                                   lines_json(site->file, &room_bytes)));
        }
        json_array_append_new(list, json_pack("{so si si}", "name", json_text(site->name), "file",
                                              file, "line", site->line));
    }
    json_object_set_new(page, "sites", list);
    json_object_set_new(page, "files", files);
}
