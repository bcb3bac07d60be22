#include "sim/files/yaml.h"
#include "tests/support/command.h"

#include <unistd.h>

static struct yaml_tree *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    struct yaml_tree *tree = yaml_parse("in/a.yaml", text, strlen(text), &error);
    if (!tree)
        fail_msg("%s", error->message);
    return tree;
}

static void assert_error(GError **error, const char *message)
{
    assert_non_null(*error);
    assert_contains((*error)->message, message);
    g_clear_error(error);
}

static void assert_refused(const char *text, const char *message)
{
    GError *error = NULL;
    assert_null(yaml_parse("a.yaml", text, strlen(text), &error));
    assert_error(&error, message);
}

static void assert_second_line(const char *bytes, size_t size)
{
    g_autoptr(yaml_tree) tree = yaml_parse("a.yaml", bytes, size, NULL);
    assert_non_null(tree);
    const struct yaml_node *node = yaml_find(tree->root, "b");
    assert_string_equal(node->text, "é");
    assert_int_equal(node->line, 2);
    assert_int_equal(node->column, 4);
}

TEST(line_ends_and_encodings_change_nothing)
{
    static const char *const texts[] = {"a: 1\nb: é",       "a: 1\r\nb: é\r\n",
                                        "a: 1\rb: é\r",     "\ufeffa: 1\nb: é \t\n",
                                        "---\nB: é\n...\n", "a: 1\nb: é\n---\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_second_line(texts[i], strlen(texts[i]));
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize size;
        g_autofree char *wide = g_convert(texts[3], -1, encodings[i], "UTF-8", NULL, &size, NULL);
        assert_second_line(wide, size);
    }
}

TEST(own_keys_win_over_merged_ones_and_earlier_over_later)
{
    g_autoptr(yaml_tree) tree = parse("a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\n"
                                      "c: {<<: [*a, *b], x: 5}\nd: *b\n");
    const struct yaml_node *merged = yaml_find(tree->root, "c");
    assert_int_equal(merged->count, 3);
    assert_string_equal(yaml_find(merged, "x")->text, "5");
    assert_string_equal(yaml_find(merged, "y")->text, "2");
    assert_string_equal(yaml_find(merged, "z")->text, "4");
    assert_int_equal(yaml_find(tree->root, "d")->line, 4);
}

TEST(broken_files_are_refused_with_their_place)
{
    assert_refused("a: 1\nb: 2\na: 3\n",
                   "a.yaml:3:1: repeated key `a`; it is already given on line 1");
    assert_refused("a:\n\tb: 1\n", "a.yaml:2:1: YAML allows no tab here");
    assert_refused("a: 1\nb: caf\xe9 noir\n", "a.yaml:2:8: this is not UTF-8");
    assert_refused("a: [1, 2\nb: 3\n", "that starts on line 1");
    assert_refused("a:\u00a01\nb: 2\n", "a.yaml:1:3: this is a no-break space");
    assert_refused("a:\n\u00a0\u00a0b: 2\n", "a.yaml:2:1: this is a no-break space");
    assert_refused("{\n // one\n \"a\": 1\n}\n", "a.yaml:2:2: a comment in YAML starts with #");
    assert_refused("{\"a\": 1, /* two */\n \"b\": 2}\n", "a.yaml:1:10: a comment in YAML");
    assert_refused("# a // b\na: [1\nb: 3\n", "that starts on line 2");
    assert_refused("```yaml\na: 1\n```\n", "a.yaml:1:1: YAML allows no backtick");
    assert_refused("a: &a [*a]\n", "a.yaml:1:8: no anchor &a");
    assert_refused("a: {<<: 1}\n", "must be a map");
    assert_refused("[a]: 1\n", "a key must be a name");
    assert_refused("a: \"\\0\"\n", "zero byte");
    assert_refused("a: 1\n---\na: 2\n", "a.yaml:3:1: a second document");
    assert_refused("# nothing\n", "a.yaml: is empty");
}

TEST(nesting_is_limited)
{
    g_autofree char *opening = g_strnfill(YAML_MAX_DEPTH, '[');
    g_autofree char *closing = g_strnfill(YAML_MAX_DEPTH, ']');
    g_autofree char *deepest = g_strconcat(opening, closing, NULL);
    yaml_tree_free(parse(deepest));
    g_autofree char *endless = g_strnfill(1 << 20, '[');
    assert_refused(endless, "a.yaml:1:65: lists and maps nest deeper than the limit of 64");
}

TEST(alias_expansion_is_limited)
{
    g_autoptr(GString) text = g_string_new("- &0 [x, x, x, x, x, x, x, x, x, x]\n");
    for (int level = 1; level <= 5; level++) {
        yaml_tree_free(parse(text->str));
        g_string_append_printf(text, "- &%d [", level);
        for (int i = 0; i < 10; i++)
            g_string_append_printf(text, "*%d , ", level - 1);
        g_string_append(text, "]\n");
    }
    assert_refused(text->str, "limit of 1000000 values");
}

TEST(size_is_limited_and_missing_files_are_named)
{
    GError *error = NULL;
    enter_new_folder();
    write_text("big.yaml", "a: 1\n");
    assert_int_equal(truncate("big.yaml", YAML_MAX_BYTES + 1), 0);
    assert_null(yaml_load("big.yaml", &error));
    assert_error(&error, "big.yaml: is larger than the limit of 16 MiB");
    assert_null(yaml_load("none.yaml", &error));
    assert_error(&error, "none.yaml: cannot read: No such file");
    assert_null(yaml_load(".", &error));
    assert_error(&error, "Is a directory");
}

TEST(keys_are_checked_against_their_names)
{
    static const char *const names[] = {"source", "blocks", NULL};
    static const char *const cases[][2] = {
        {"source: a\nblokcs: 1\n", "in/a.yaml:2:1: unknown key `blokcs`; did you mean `blocks`?"},
        {"source: a\nSOURCE: b\n", "2:1: repeated key `SOURCE`"},
        {"{source:a}", "put a space after the colon"},
        {"source\u00a0: a\n", "`source\\u00a0`"},
        {"blocks: 1\n", "1:1: missing key `source`"},
        {"- source\n", "the file must be a map"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        g_autoptr(yaml_tree) tree = parse(cases[i][0]);
        assert_false(yaml_check_keys(tree->root, names, 1, &error));
        assert_error(&error, cases[i][1]);
    }
}

TEST(values_are_checked_against_their_range)
{
    g_autoptr(yaml_tree) tree = parse("n: 1KiB\nx: 5e-1\nnan: .nan\nnone:\n");
    const struct yaml_node *n = yaml_find(tree->root, "n"), *x = yaml_find(tree->root, "x");
    GError *error = NULL;
    int64_t whole = 7;
    double real = 0;
    assert_true(yaml_integer(NULL, 0, 1, &whole, &error) && whole == 7);
    assert_true(yaml_integer(n, 1024, 1024, &whole, &error) && whole == 1024);
    assert_true(yaml_real(x, 0.5, 0.5, &real, &error) && real == 0.5);
    assert_false(yaml_integer(n, 0, 1023, &whole, &error));
    assert_error(&error, "1:4: `n` must be at most 1023, not `1KiB`");
    assert_false(yaml_real(x, 0.75, 1, &real, &error));
    assert_error(&error, "at least 0.75");
    assert_false(yaml_integer(x, 0, 1, &whole, &error));
    assert_error(&error, "whole number");
    assert_false(yaml_real(yaml_find(tree->root, "nan"), 0, 1, &real, &error));
    assert_error(&error, "must be a number");
    assert_false(yaml_real(yaml_find(tree->root, "none"), 0, 1, &real, &error));
    assert_error(&error, "not empty");
}

TEST(paths_start_from_their_file)
{
    g_autoptr(yaml_tree) tree = parse("- données\\x y.npy\n- /x.npy\n");
    g_autofree char *relative = NULL, *absolute = NULL;
    assert_true(yaml_path(tree->root->items[0], &relative, NULL));
    assert_true(yaml_path(tree->root->items[1], &absolute, NULL));
    assert_string_equal(relative, "in/données/x y.npy");
    assert_string_equal(absolute, "/x.npy");
}

TEST(written_texts_read_back)
{
    static const char *const pieces[] = {"a", " ", ":",      "#",  "\n", "\"",   "\\",
                                         "é", "-", ",",      "\t", "}",  "null", "1",
                                         "*", "=", "\u2028", "'",  "../"};
    for (int i = 0; i < 2000; i++) {
        g_autoptr(GString) text = g_string_new(NULL), file = g_string_new("{key: ");
        for (int count = random_between(0, 4); count > 0; count--)
            g_string_append(text, pieces[random_between(0, G_N_ELEMENTS(pieces) - 1)]);
        yaml_append_string(file, text->str);
        g_autoptr(yaml_tree) tree = parse(g_string_append_c(file, '}')->str);
        assert_int_equal(tree->root->items[0]->kind, YAML_SCALAR);
        assert_string_equal(tree->root->items[0]->text, text->str);
    }
}

TEST(tabs_may_stand_on_lines_that_say_nothing)
{
    g_autoptr(yaml_tree) tree = parse("a:\n\t\n  b: 1\r\n \t# c\n  d: \"\t\"\n\t");
    assert_string_equal(yaml_find(yaml_find(tree->root, "a"), "d")->text, "\t");
    assert_refused("a:\n\tb: 1", "a.yaml:2:1: YAML allows no tab");
    assert_refused("a:1\nb: 2", "a.yaml:2:2: a key cannot start here");
}
