/* A diagnostic as text. */
#include "sim/record/diagnostics.h"
#include "sim/record/source.h"

#include <inttypes.h>

enum ink { RED = 31, GREEN = 32, MAGENTA = 35, CYAN = 36 };

static void append_label(GString *text, const char *label, enum ink ink, bool colour)
{
    if (colour)
        g_string_append_printf(text, "\033[1;%dm%s:\033[0m ", ink, label);
    else
        g_string_append_printf(text, "%s: ", label);
}

static void append_party(GString *text, const struct site *site, const char *label, enum ink ink,
                         const char *message, bool colour)
{
    if (site && *site->file && site->line > 0)
        g_string_append_printf(text, "%s:%d: ", site->file, site->line);
    else
        g_string_append_printf(text, "%s: ", site && *site->file ? site->file : "ptosim");
    append_label(text, label, ink, colour);
    g_string_append_printf(text, "%s\n", message);

    g_autofree char *source = site ? source_line(site->file, site->line) : NULL;
    if (source)
        g_string_append_printf(text, "%5d | %s\n", site->line, source);
}

void diagnostic_describe(GString *text, const struct diagnostic *diagnostic, bool colour)
{
    g_autofree char *label = g_strdup_printf("%s[%s]", severity_name(diagnostic->severity),
                                             fault_code_name(diagnostic->code));
    g_autofree char *message =
        diagnostic->count > 1
            ? g_strdup_printf("%s (%" PRIu64 " times)", diagnostic->message, diagnostic->count)
            : g_strdup(diagnostic->message);
    append_party(text, diagnostic->at.site, label,
                 diagnostic->severity == SEVERITY_ERROR ? RED : MAGENTA, message, colour);
    if (diagnostic->other.site && diagnostic->other_message)
        append_party(text, diagnostic->other.site, "note", CYAN, diagnostic->other_message, colour);
    if (diagnostic->detail)
        g_string_append(text, diagnostic->detail);
    if (diagnostic->mend) {
        g_string_append(text, "  ");
        append_label(text, "mend", GREEN, colour);
        g_string_append_printf(text, "%s\n", diagnostic->mend);
    }
}

void diagnostics_describe(GString *text, const struct diagnostics *diagnostics, size_t first,
                          bool colour)
{
    enum { MOST_LISTED = 8 };
    g_autoptr(GString) lines = g_string_new(NULL);
    int cured = 0;
    for (size_t i = first; i < diagnostics_count(diagnostics); i++) {
        const struct diagnostic *each = diagnostics_at(diagnostics, i);
        if (diagnostic_needs_mend(each))
            diagnostic_describe(text, each, colour);
        else if (cured++ < MOST_LISTED)
            g_string_append_printf(lines, "%s%d and %d", lines->len ? ", " : "",
                                   each->at.site->line, each->other.site->line);
    }
    if (!cured)
        return;
    append_label(text, "note", CYAN, colour);
    g_string_append_printf(text, "mending the above also cures %d more race%s, of lines %s%s\n",
                           cured, cured == 1 ? "" : "s", lines->str,
                           cured > MOST_LISTED ? ", ..." : "");
}
