/* docs/diagnostics.md quotes the kernels in docs/examples/diagnostics, and what they print. */
#include "isa/fault.h"
#include "tests/support/command.h"

#include <glib/gstdio.h>

#define EXAMPLES SOURCE_DIR "/docs/examples/diagnostics"

/* The lines between the kernel's braces, without their indent, as a block of the page. */
static char *quote_body(const char *name)
{
    g_autofree char *path = g_strconcat(name, ".c", NULL);
    GString *body = g_string_new(strstr(read_text(path), "\n{") + 2);
    g_string_truncate(body, body->len - strlen("}\n"));
    g_string_replace(body, "\n    ", "\n", 0);
    g_string_prepend(body, "```c");
    return g_string_free(g_string_append(body, "```"), false);
}

static void check_example(const char *page, const char *name)
{
    g_autofree char *path = g_strconcat(name, ".yaml", NULL), *body = quote_body(name);
    assert_contains(page, body);

    const struct outcome *faulty =
        ptosim("run", path, "--limit", g_str_equal(name, "limit") ? "0.2" : "none");
    g_autofree char *printed = g_strdup_printf("```\n%s\n```", g_strchomp(faulty->err));
    assert_status(faulty, strstr(printed, "error[") ? 3 : 0);
    assert_contains(page, printed);
    assert_string_equal(assert_status(ptosim("run", path, "-D", "MENDED=1"), 0)->err, "");
}

TEST(the_manual_shows_every_code_with_its_real_output_and_a_mend_that_works)
{
    enter_new_folder();
    g_autofree char *page = g_strdup(read_text(SOURCE_DIR "/docs/diagnostics.md"));
    for (int code = 0; code < FAULT_CODE_COUNT; code++) {
        g_autofree char *label = g_strdup_printf("error[%s]", fault_code_name(code));
        assert_contains(page, label);
    }

    assert_int_equal(g_chdir(EXAMPLES), 0);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *file; (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".c")) {
            g_autofree char *name = g_strndup(file, strlen(file) - strlen(".c"));
            check_example(page, name);
        }
    enter_new_folder();
}
