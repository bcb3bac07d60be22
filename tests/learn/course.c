#include "tests/learn/course.h"

#include <unistd.h>

void enter_new_course(void)
{
    enter_new_folder();
    assert_status(ptosim("learn"), 0);
    assert_int_equal(chdir("ptosim-course"), 0);
}

void solve(const char *work)
{
    g_autofree char *lesson = g_path_get_dirname(work);
    write_text(work, "%s", assert_status(ptosim("learn", "solution", lesson), 0)->out);
}

void replace_in(const char *path, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(read_text(path));
    assert_contains(text->str, old);
    g_string_replace(text, old, new, 0);
    write_text(path, "%s", text->str);
}
