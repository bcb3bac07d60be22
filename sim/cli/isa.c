/* The instruction reference, written from the instruction table. */
#include "isa/form.h"
#include "isa/options.h"
#include "isa/require.h"
#include "sim/cli/command.h"
#include "sim/files/spelling.h"
#include "sim/record/lane.h"

#include <stdio.h>

enum { PAGE_COLUMNS = 100, LABEL_COLUMNS = 15 };

static gboolean as_markdown;

static const char introduction[] =
    "# Instructions\n\n"
    "`ptosim isa --markdown` writes this page from the instruction table, and `ptosim isa "
    "MNEMONIC` prints one entry.\n\n"
    "A call lists its operands, then any options, then any events to wait for, and returns a "
    "`pto_event`. An operand is a `pto_tile` unless its form names another type. A `value` is a "
    "number that is used as data. Types are those of the first tile or tensor, unless another "
    "operand is marked with a star.\n";

static void print_wrapped(const char *label, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int column = printf("  %-*s", LABEL_COLUMNS - 3, label);
    for (char **word = words; *word; word++) {
        if (word > words && column + 1 + strlen(*word) > PAGE_COLUMNS)
            column = printf("\n%*s", LABEL_COLUMNS - 1, "") - 1;
        column += printf(" %s", *word);
    }
    putchar('\n');
}

/* The table's sentences are plain text, with formulas such as a[i] * b[j]. */
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*<[|", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_field(const char *label, const char *text)
{
    if (!text)
        return;
    if (!as_markdown) {
        print_wrapped(label, text);
        return;
    }
    printf("| %s | ", label);
    print_escaped(text);
    puts(" |");
}

static void print_options(uint64_t groups)
{
    for (; groups; groups &= groups - 1) {
        enum option_group group = __builtin_ctzll(groups);
        g_autoptr(GString) names = g_string_new(NULL);
        for (int code = PTO_OPTION_UNSET + 1; code < PTO_OPTION_CODE_COUNT; code++)
            if (option_group(code) == group)
                g_string_append_printf(names, "%s%s", names->len ? " " : "", option_name(code));
        g_autofree char *name = g_ascii_strdown(option_group_name(group), -1);
        g_autofree char *label = g_strdup_printf("[%s]", name);
        print_field(label, names->str);
    }
}

static void print_types(const struct instruction *row)
{
    for (int set = 0; set < SET_COUNT; set++) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (!row->types[set] || row->types[set] == ANY_TYPE)
            g_string_append(text, row->types[set] ? "any type" : "not available");
        else
            describe_types(text, row->types[set]);
        if (row->on_paper && row->types[set])
            g_string_append(text, "; on no chip, so only where a device file enables it");
        g_autofree char *label = g_strconcat("On ", instruction_set_name(set), NULL);
        print_field(label, text->str);
    }
}

static void print_pipes(const struct instruction *row)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned pipes = row->pipes ? row->pipes : ON(V); pipes; pipes &= pipes - 1)
        g_string_append_printf(text, "%s%s", text->len ? " or " : "",
                               pipe_name(__builtin_ctz(pipes)));
    print_field("Pipe", text->str);
}

/* `whole` adds the constraints that the row shares with its family. */
static void print_entry(const struct instruction *row, bool whole)
{
    const struct forms *forms = instruction_forms(row);
    g_autoptr(GString) calls = g_string_new(NULL);
    uint64_t groups = 0;
    for (int i = 0; i < forms->count; i++) {
        form_describe(calls, row, &forms->form[i], true);
        g_string_append_c(calls, '\n');
        groups |= forms->form[i].options;
    }
    if (as_markdown)
        printf("\n### %s\n\n```\n%s```\n\n| | |\n|---|---|\n", row->mnemonic, calls->str);
    else
        printf("%s\n", calls->str);
    print_field("Meaning", row->meaning);
    print_field("Constraints", row->constraints);
    if (whole)
        print_field(row->constraints ? "" : "Constraints", row->family->constraints);
    print_options(groups);
    print_types(row);
    print_pipes(row);
}

static int by_family(const void *first, const void *second)
{
    const struct instruction *a = *(void *const *)first, *b = *(void *const *)second;
    int order = strcmp(a->family->name, b->family->name);
    return order ? order : strcmp(a->mnemonic, b->mnemonic);
}

static bool starts_family(const GPtrArray *rows, guint index)
{
    const struct instruction *row = rows->pdata[index];
    const struct instruction *before = index ? rows->pdata[index - 1] : NULL;
    return !before || !g_str_equal(before->family->name, row->family->name);
}

static void print_index(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const struct instruction *row = rows->pdata[i];
        if (starts_family(rows, i))
            printf("%s%s\n", i ? "\n" : "", row->family->name);
        print_wrapped(row->mnemonic, row->meaning);
    }
}

static void print_contents(const GPtrArray *rows)
{
    fputs("\n| Family | Instructions |\n|---|---", stdout);
    for (guint i = 0; i < rows->len; i++) {
        const struct instruction *row = rows->pdata[i];
        g_autofree char *anchor = g_ascii_strdown(row->mnemonic, -1);
        if (starts_family(rows, i))
            printf("|\n| %s | ", row->family->name);
        printf("[%s](#%s) ", row->mnemonic, anchor);
    }
    puts("|");
}

/* Families with different constraints may share a heading. */
static const char *common_constraints(const GPtrArray *rows, guint first)
{
    const char *common = ((const struct instruction *)rows->pdata[first])->family->constraints;
    for (guint i = first + 1; i < rows->len && !starts_family(rows, i); i++)
        if (g_strcmp0(common, ((const struct instruction *)rows->pdata[i])->family->constraints))
            return NULL;
    return common;
}

static void print_page(const GPtrArray *rows)
{
    fputs(introduction, stdout);
    print_contents(rows);
    const char *common = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const struct instruction *row = rows->pdata[i];
        if (starts_family(rows, i)) {
            printf("\n## %s\n", row->family->name);
            if ((common = common_constraints(rows, i))) {
                putchar('\n');
                print_escaped(common);
                putchar('\n');
            }
        }
        print_entry(row, !common);
    }
}

static enum exit_status explain(const char *mnemonic, GError **error)
{
    g_autofree char *upper = g_ascii_strup(mnemonic, -1);
    const struct instruction *row = instruction_find(upper);
    if (row) {
        print_entry(row, true);
        return STATUS_RIGHT;
    }
    g_autofree const char **names = g_new0(const char *, instruction_count() + 1);
    for (size_t i = 0; i < instruction_count(); i++)
        names[i] = instruction_at(i)->mnemonic;
    g_autofree char *hint = name_advice(upper, names);
    return usage_error(error, "no instruction `%s`%s", mnemonic, hint);
}

static enum exit_status run(char **operands, GError **error)
{
    if (operands[0])
        return explain(operands[0], error);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (size_t i = 0; i < instruction_count(); i++)
        g_ptr_array_add(rows, (void *)instruction_at(i));
    g_ptr_array_sort(rows, by_family);
    (as_markdown ? print_page : print_index)(rows);
    return STATUS_RIGHT;
}

static const GOptionEntry options[] = {
    {"markdown", 0, 0, G_OPTION_ARG_NONE, &as_markdown, "Write the reference as Markdown", NULL},
    {0}};

COMMAND(isa, .operands = "[MNEMONIC]", .most_operands = 1,
        .summary = "List the instructions, or explain one", .options = options, .run = run);
