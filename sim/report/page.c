#include "sim/report/page.h"

#include "sim/files/embedded.h"

extern const struct embedded_file embedded_page[];

static const char *text_of(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    const struct embedded_file *found = embedded_page;
    while (found->name && !g_str_equal(found->name, file))
        found++;
    g_assert(found->name);
    return found->text;
}

/* A page that is a file cannot import modules. So they are joined, each after those it imports,
 * and share one scope. */
static void append_module(GString *script, const char *name, GHashTable *seen)
{
    if (!g_hash_table_add(seen, g_strdup(name)))
        return;
    g_auto(GStrv) parts = g_regex_split_simple("^import {[^}]*} from \"\\./(\\w+)\\.js\";\\R",
                                               text_of(name, ".js"), G_REGEX_MULTILINE, 0);
    for (int i = 0; parts[i]; i++)
        if (i % 2)
            append_module(script, parts[i], seen);
        else
            g_string_append(script, parts[i]);
}

static char *digest_in_base64(const GString *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize bytes = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text->str, (gssize)text->len);
    g_checksum_get_digest(checksum, digest, &bytes);
    return g_base64_encode(digest, bytes);
}

/* Without a '<', no text can end the element or start a comment. */
static int write_json(const char *bytes, size_t count, void *stream)
{
    for (const char *end = bytes + count, *bracket; bytes < end; bytes = bracket + 1) {
        bracket = memchr(bytes, '<', (size_t)(end - bytes)) ?: end;
        fwrite(bytes, 1, (size_t)(bracket - bytes), stream);
        if (bracket == end)
            break;
        fputs("\\u003c", stream);
    }
    return 0;
}

void page_write(FILE *stream, const char *name, const json_t *data, const char *bulk)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) script = g_string_new(NULL);
    append_module(script, name, seen);
    /* A browser drops these before it takes the digest. */
    g_string_replace(script, "\r", "", 0);
    g_autofree char *digest = digest_in_base64(script);

    /* The policy lets this one script run, and lets nothing be fetched. */
    fprintf(stream,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>ptosim</title>\n<style>\n%s%s</style>\n%s"
            "<script id=\"data\" type=\"application/json\">",
            digest, text_of("theme", ".css"), text_of(name, ".css"), text_of(name, ".html"));
    json_dump_callback(data, write_json, stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fputs("</script>\n", stream);
    if (bulk)
        fprintf(stream, "<script id=\"bulk\" type=\"application/json\">%s</script>\n", bulk);
    fprintf(stream, "<script type=\"module\">%s</script>\n</html>\n", script->str);
}
