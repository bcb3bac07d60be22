#include "sim/cli/explain.h"

#include "sim/cli/terminal.h"
#include "sim/record/source.h"

#include <inttypes.h>

enum { QUOTED_LETTERS = 48, TEXT_COLUMNS = 96, LABEL_COLUMNS = 8, TABLE_ROWS = 15 };

static void print_place(const struct case_file *spec, const struct site *site)
{
    printf("%s:%d", case_relative_path(spec, site->file), site->line);
}

void print_quoted_site(const struct case_file *spec, const struct site *site)
{
    g_autofree char *source = source_line(site->file, site->line);
    const char *text = source ? g_strstrip(source) : site->name;
    g_autofree char *shown =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), QUOTED_LETTERS));
    print_place(spec, site);
    printf("  %s%s\n", shown, strlen(shown) < strlen(text) ? "..." : "");
}

/* Breaks the text between words, and keeps it to the right of the labels. */
G_GNUC_PRINTF(2, 3) static void print_labelled(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    terminal_paint(stdout, COLOUR_BOLD, label);
    int column = LABEL_COLUMNS - 1;
    printf("%*s", column - (int)strlen(label), "");
    for (char **word = words; *word; word++) {
        if (word != words && column + 1 + strlen(*word) > TEXT_COLUMNS)
            column = printf("\n%*s", LABEL_COLUMNS - 1, "") - 1;
        column += printf(" %s", *word);
    }
    putchar('\n');
}

static double percent_of_run(const struct explanation *explanation, double cycles)
{
    return 100 * cycles / MAX(1, explanation->cycles);
}

/* ---- The bound and the advice ---- */

static void print_advice(const struct case_result *result, const char *label,
                         const struct advice *advice)
{
    const struct site *site = advice->site;
    g_autofree char *place =
        site ? g_strdup_printf("%s:%d: ", case_relative_path(result->spec, site->file), site->line)
             : g_strdup("");
    print_labelled(label, "%s%s", place, advice->cause);
    print_labelled("", "to save about %.0f cycles (%.0f%%), %s", advice->gain_cycles,
                   percent_of_run(result->explanation, advice->gain_cycles), advice->mend);
}

static void print_bound(const struct bound *bound)
{
    enum { NOTABLE_POINTS = 15 };
    g_autofree char *busiest =
        100 * (bound->most_share - bound->share) >= NOTABLE_POINTS
            ? g_strdup_printf(", and %.0f%% on the busiest core", 100 * bound->most_share)
            : g_strdup("");
    print_labelled("bound", "by %s (%s), at %.0f%% of its roof%s", bound_name(bound),
                   bound_role(bound), 100 * bound->share, busiest);
}

void print_bound_and_advice(const struct case_result *result, bool in_full)
{
    const struct explanation *explanation = result->explanation;
    const GArray *advice = explanation->advice;
    if (result->log.profile->instructions == 0)
        return;
    putchar('\n');
    print_bound(&explanation->bound);
    /* Advice on the launch would hide any on the kernel. */
    guint shown = advice->len && !g_array_index(advice, struct advice, 0).site ? 2 : 1;
    shown = in_full ? advice->len : MIN(shown, advice->len);
    for (guint i = 0; i < shown; i++)
        print_advice(result, "advice", &g_array_index(advice, struct advice, i));
    if (in_full && advice->len == 0)
        print_labelled("advice", "none that would save %.0f%% of the cycles", 100 * LEAST_GAIN);
    if (shown < advice->len)
        print_labelled("", "--explain shows %u more", advice->len - shown);
}

/* ---- The tables ---- */

static void print_heading(const char *heading)
{
    putchar('\n');
    terminal_paint(stdout, COLOUR_BOLD, heading);
    putchar('\n');
}

static void print_rest(const GArray *rows)
{
    if (rows->len > TABLE_ROWS)
        printf("  and %u more, which --json has\n", rows->len - TABLE_ROWS);
}

static void print_critical_path(const struct case_result *result)
{
    const struct explanation *explanation = result->explanation;
    const struct sample *sample = &explanation->sample;
    GString *heading = g_string_new("critical path, as in block ");
    g_string_append_printf(heading, "%" PRId64, sample->block);
    if (sample->studied_records < sample->records)
        g_string_append_printf(heading, " (%" PRIu64 " of its %" PRIu64 " records)",
                               sample->studied_records, sample->records);
    if (!sample->is_typical)
        g_string_assign(
            heading, "critical path, guessed from all the work: the longest block was not studied");
    print_heading(heading->str);
    g_string_free(heading, true);

    printf("  %11s %6s  line\n", "cycles", "share");
    for (guint i = 0; i < MIN(explanation->critical_path->len, TABLE_ROWS); i++) {
        const struct path_line *line =
            &g_array_index(explanation->critical_path, struct path_line, i);
        printf("  %11.0f %5.1f%%  ", line->cycles, percent_of_run(explanation, line->cycles));
        if (line->site)
            print_quoted_site(result->spec, line->site);
        else
            puts("(starting blocks)");
    }
    print_rest(explanation->critical_path);
}

static void print_named_site(const struct case_file *spec, const char *before,
                             const struct site *site)
{
    printf("%s%s ", before, site->name);
    print_place(spec, site);
}

static void print_stalls(const struct case_result *result)
{
    const GArray *stalls = result->explanation->stalls;
    if (stalls->len == 0)
        return;
    print_heading("stalls, summed over the cores");
    printf("  %11s  line, and what it waited on\n", "cycles");
    for (guint i = 0; i < MIN(stalls->len, TABLE_ROWS); i++) {
        const struct stall *stall = &g_array_index(stalls, struct stall, i);
        printf("  %11.0f", stall->cycles);
        print_named_site(result->spec, "  ", stall->site);
        if (stall->on)
            print_named_site(result->spec, "  on ", stall->on);
        else if (stall->through)
            fputs("  on another core", stdout);
        if (stall->through && stall->through != stall->site)
            print_named_site(result->spec, "  through ", stall->through);
        putchar('\n');
    }
    print_rest(stalls);
}

static void print_needless(const struct case_result *result)
{
    const GArray *needless = result->explanation->needless;
    if (needless->len)
        print_heading("flags and barriers that order nothing in that block");
    for (guint i = 0; i < MIN(needless->len, TABLE_ROWS); i++) {
        const struct site *site = g_array_index(needless, struct needless_sync, i).site;
        fputs("  ", stdout);
        print_quoted_site(result->spec, site);
    }
    print_rest(needless);
}

static void print_conflicts(const struct case_result *result)
{
    const GArray *lines = result->log.profile->lines;
    if (result->explanation->conflict_cycles == 0)
        return;
    print_heading("bank conflicts, summed over the cores");
    printf("  %11s %6s  line\n", "cycles", "share");
    for (guint i = 0; i < lines->len; i++) {
        const struct line_profile *line = &g_array_index(lines, struct line_profile, i);
        if (line->conflict_cycles == 0)
            continue;
        printf("  %11.0f %5.1f%%  ", line->conflict_cycles,
               100 * line->conflict_cycles / line->cycles);
        print_quoted_site(result->spec, line->site);
    }
}

static void print_memory(const struct case_result *result)
{
    const struct traffic_counts *traffic = &result->log.profile->traffic;
    g_autofree char *read = describe_bytes(traffic->read_bytes);
    g_autofree char *written = describe_bytes(traffic->written_bytes);
    g_autofree char *hbm = describe_bytes(traffic->hbm_bytes);
    print_labelled("memory", "%s read, %s written, %s through HBM; %.0f%% of reads hit L2", read,
                   written, hbm, 100 * result->explanation->l2_hit_rate);
}

static void print_figures(const struct case_result *result)
{
    const struct explanation *explanation = result->explanation;
    const struct balance *balance = &explanation->balance;
    putchar('\n');
    print_memory(result);
    print_labelled("banks", "conflicts add %.0f cycles to the mean vector core",
                   explanation->conflict_cycles);
    print_labelled("cores", "%d of %d have blocks, for %.0f to %.0f cycles; the mean is %.0f",
                   balance->cores_used, balance->cores, balance->least_cycles, balance->most_cycles,
                   balance->mean_cycles);
    print_labelled(
        "sync", "perfect synchronisation would take %.0f cycles (%.0f%% fewer)",
        explanation->perfect_sync_cycles,
        percent_of_run(explanation, explanation->cycles - explanation->perfect_sync_cycles));
}

void print_explanation(const struct case_result *result)
{
    if (result->log.profile->instructions == 0)
        return;
    print_critical_path(result);
    print_stalls(result);
    print_needless(result);
    print_conflicts(result);
    print_figures(result);
}
