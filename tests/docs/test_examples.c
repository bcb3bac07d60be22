/* Runs the examples of the manual. Each page gets a new folder with a copy of kernels/ and traces/,
 * and its fenced blocks are taken in order, also those inside a comment:
 *
 *     ```c file=PATH      Writes the file. Any language will do.
 *     ```diff file=PATH   Edits it. Lines start with a space, - or +, and "..." parts two edits.
 *     ```console          Runs each line that starts with "$ " in sh. What follows the line must be
 *                         its output, with "..." for lines left out. If nothing does, it must
 *                         succeed.
 *
 * With PTOSIM_UPDATE_DOCS=1, outputs that differ are rewritten in the pages. */
#include "tests/docs/excerpt.h"
#include "tests/docs/page.h"
#include "tests/support/command.h"

#include <stdio.h>
#include <unistd.h>

#define PREAMBLE "exec 2>&1 </dev/null\ncc() { " EXAMPLE_CC " \"$@\"; }\n"

struct place {
    const char *page;
    int line;
    int failures, commands;
};

static void complain(struct place *place, const char *problem, const char *detail)
{
    fprintf(stderr, "%s:%d: %s\n%s\n", place->page, place->line, problem, detail);
    place->failures++;
}

static void apply_edit(struct place *place, GString *text, const char *edit)
{
    g_autoptr(GString) old = g_string_new("\n");
    g_autoptr(GString) new = g_string_new("\n");
    g_auto(GStrv) lines = split_lines(edit);
    for (char **line = lines; *line; line++) {
        if (**line != '+')
            g_string_append_printf(old, "%s\n", *line + (**line != 0));
        if (**line != '-')
            g_string_append_printf(new, "%s\n", *line + (**line != 0));
    }
    if (g_string_replace(text, old->str, new->str, 0) != 1)
        complain(place, "the file must have these lines once:", old->str);
}

static void edit_file(struct place *place, const char *path, const char *diff)
{
    g_autoptr(GString) text = g_string_prepend_c(g_string_new(read_text(path)), '\n');
    g_auto(GStrv) edits = g_regex_split_simple("^ *\\.\\.\\.\n", diff, G_REGEX_MULTILINE, 0);
    for (char **edit = edits; *edit; edit++)
        apply_edit(place, text, *edit);
    write_text(path, "%s", text->str + 1);
}

/* Returns what the page should show. */
static char *run_command(struct place *place, const char *command, const char *shown)
{
    place->commands++;
    if (g_str_has_prefix(command, "cd ") && chdir(command + strlen("cd ")) == 0)
        return g_strdup(shown);
    g_autofree char *merged = g_strconcat(PREAMBLE, command, NULL);
    const struct outcome *outcome = shell(merged);
    bool shows_output = shown[strspn(shown, "\n")];
    if (shows_output ? is_excerpt(shown, outcome->out) : outcome->status == 0)
        return g_strdup(shown);
    if (shows_output && getenv("PTOSIM_UPDATE_DOCS"))
        return renew_excerpt(shown, outcome->out);
    g_autofree char *problem =
        g_strdup_printf("`%s` gives status %d, and this output:", command, outcome->status);
    complain(place, problem, outcome->out);
    return g_strdup(shown);
}

static void run_console(struct place *place, GString *block)
{
    g_auto(GStrv) steps =
        g_regex_split_simple("^\\$ ((?:.*\\\\\n)*.*)\n", block->str, G_REGEX_MULTILINE, 0);
    if (!steps[0] || *steps[0]) {
        complain(place, "a console block starts with a command:", block->str);
        return;
    }
    g_string_truncate(block, 0);
    for (char **step = steps + 1; *step; step += step[1] ? 2 : 1) {
        g_autofree char *shown = run_command(place, step[0], step[1] ?: "");
        g_string_append_printf(block, "$ %s\n%s", step[0], shown);
    }
}

static void run_block(struct place *place, struct part *block)
{
    const char *named = strstr(block->info, " file="),
               *path = named ? strchr(named, '=') + 1 : NULL;
    place->line = block->line;
    if (path && g_str_has_prefix(block->info, "diff "))
        edit_file(place, path, block->text->str);
    else if (path)
        write_text(path, "%s", block->text->str);
    else if (g_str_equal(block->info, "console"))
        run_console(place, block->text);
    else if (g_regex_match_simple("^\\$ ptosim", block->text->str, G_REGEX_MULTILINE, 0))
        complain(place, "this is never run; mark it as `console`:", block->text->str);
}

static void run_page(struct place *place)
{
    g_autoptr(GArray) parts = read_page(place->page);
    g_autoptr(GString) text = g_string_new(NULL);
    enter_new_folder();
    assert_status(shell("cp -r '" SOURCE_DIR "/kernels' '" SOURCE_DIR "/traces' ."), 0);
    for (guint i = 0; i < parts->len; i++) {
        if (part_at(parts, i)->info)
            run_block(place, part_at(parts, i));
        g_string_append(text, part_at(parts, i)->text->str);
    }
    if (getenv("PTOSIM_UPDATE_DOCS") && !g_str_equal(text->str, read_text(place->page)))
        assert_true(g_file_set_contents(place->page, text->str, -1, NULL));
}

TEST(the_examples_give_what_the_pages_show)
{
    g_autoptr(GPtrArray) pages = list_pages();
    struct place place = {0};
    for (guint i = 0; i < pages->len; i++) {
        place.page = pages->pdata[i];
        run_page(&place);
    }
    assert_true(place.commands > 0);
    if (place.failures)
        fail_msg("if the new outputs are right, run this again with PTOSIM_UPDATE_DOCS=1");
}

TEST(an_excerpt_leaves_out_lines_only_where_it_says_so)
{
    assert_true(is_excerpt("a\n  ...\nd\n", "a\nb\nc\nd\n"));
    assert_true(is_excerpt("...\nb\n...\n", "b\n"));
    assert_false(is_excerpt("a\nb\n", "a\nb\nc\n"));
    assert_false(is_excerpt("b\n...\n", "a\nb\n"));
    assert_false(is_excerpt("...\n12 cycles\n", "a\n13 cycles\n"));
}

TEST(a_renewed_excerpt_keeps_its_gaps)
{
    static const char *const cases[][3] = {
        {"...\n9 cycles\n...\n", "a\nb\n10 cycles\nc\n", "...\n10 cycles\n...\n"},
        {"old\n...\n", "new\nb\nc\n", "new\n...\n"},
        {"old\n", "a\nb\n", "a\nb\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *renewed = renew_excerpt(cases[i][0], cases[i][1]);
        assert_string_equal(renewed, cases[i][2]);
    }
}
