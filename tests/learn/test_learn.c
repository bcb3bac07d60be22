#include "tests/learn/course.h"

#include <unistd.h>

#define FIRST "01-load-and-store/"

TEST(a_learners_files_are_kept_and_missing_ones_come_back)
{
    enter_new_folder();
    write_text("ptosim-course/" FIRST "kernel.c", "mine");
    assert_contains(assert_status(ptosim("learn"), 0)->out, "0 of 14 passed");
    assert_int_equal(chdir("ptosim-course"), 0);
    assert_status(ptosim("learn", "solution"), 0);
    assert_string_equal(read_text(FIRST "kernel.c"), "mine");
    assert_contains(assert_status(ptosim("learn", "check"), 2)->err, "does not compile");

    unlink(FIRST "kernel.c");
    assert_contains(assert_status(ptosim("learn"), 0)->err, "kernel.c was missing");
    assert_contains(read_text(FIRST "kernel.c"), "YOUR TURN");
    assert_false(file_exists("ptosim-course"));
    assert_status(shell("grep -r -e 'TADD(a, a, b)' -e hints: 01* .ptosim-learn"), 1);
}

TEST(the_current_lesson_is_the_folders_or_the_first_unfinished)
{
    enter_new_course();
    assert_contains(ptosim("learn", "read")->out, "# 1. Load");
    solve(FIRST "kernel.c");
    assert_contains(assert_status(ptosim("learn", "check"), 0)->out, "Edit   02-edges/kernel.c");
    assert_contains(ptosim("learn", "read")->out, "# 2. Valid");
    assert_contains(ptosim("learn", "read", "08")->out, "# 8. Double");

    assert_status(shell("mv ../ptosim-course '../my course'"), 0);
    assert_int_equal(chdir(FIRST), 0);
    const struct outcome *again = assert_status(ptosim("learn", "check"), 0);
    assert_contains(again->out, "1. Load");
    assert_contains(again->out, "`ptosim learn check 2`");
    assert_contains(ptosim("learn")->out, "[x]  1. Load and store\n  [ ]  2.");
}

TEST(hints_come_one_at_a_time)
{
    enter_new_course();
    const struct outcome *first = assert_status(ptosim("learn", "hint"), 0);
    assert_null(strstr(first->out, "Hint 2"));
    assert_null(strstr(first->out, "solution"));
    assert_contains(ptosim("learn", "hint")->out, "Hint 2 of 2");
    assert_contains(ptosim("learn", "hint")->out, "`ptosim learn solution`");
    assert_null(strstr(ptosim("learn", "hint", "2")->out, "Hint 2"));
}

TEST(editing_the_case_or_the_reference_passes_no_lesson)
{
    enter_new_course();
    replace_in(FIRST "case.yaml", "fill: 0.5", "fill: 0");
    replace_in(FIRST "reference.c", " + pto_at(y, row, col)", " + 0 * y.rows");
    assert_status(ptosim("run", FIRST), 0);
    const struct outcome *check = assert_status(ptosim("learn", "check"), 1);
    assert_contains(check->err, "changes to " FIRST "case.yaml");
    assert_contains(check->err, "changes to " FIRST "reference.c");

    assert_status(shell("cp " FIRST "reference.c .ptosim-learn/01-load-and-store.c"), 0);
    assert_status(ptosim("learn", "check"), 1);

    replace_in("14-streams/case.yaml", "1024", "64");
    assert_contains(assert_status(ptosim("learn", "check", "14"), 1)->out, "the budget is");
    replace_in("14-streams/case.yaml", "launches:", "lunches:");
    assert_contains(assert_status(ptosim("learn", "check", "14"), 2)->err, "needs `launches`");
}

TEST(a_lesson_on_flags_does_not_pass_by_auto_sync)
{
    const char *kernel = "03-pipes-and-flags/kernel.c";
    enter_new_course();
    replace_in(kernel, "TLOAD(", "pto_auto_sync(); TLOAD(");
    assert_contains(assert_status(ptosim("learn", "check", "3"), 1)->out, "without pto_auto_sync");
    solve(kernel);
    replace_in(kernel, "TLOAD(", "/* pto_auto_sync(); */ // pto_auto_sync();\nTLOAD(");
    assert_status(ptosim("learn", "check", "3"), 0);
}

TEST(a_warning_does_not_pass)
{
    enter_new_course();
    solve(FIRST "kernel.c");
    /* `over` writes the last row of `a` again, with the values that it has. */
    replace_in(FIRST "kernel.c", "TLOAD(a, x);",
               "pto_tile over = PTO_TILE(PTO_VEC, PTO_F32, 1, 128);\n"
               "TASSIGN(a, 0); TASSIGN(over, 3840); TLOAD(a, x);\n"
               "TLOAD(over, PTO_TENSOR(x.data, PTO_F32, 1, 128));\n"
               "pto_tile row = pto_valid(over, 1, 64); TLOAD(row, pto_window(x, 15, 0, 1, 64));");
    assert_contains(assert_status(ptosim("learn", "check"), 1)->out, "there is a warning");
}

TEST(mistakes_in_usage_are_named)
{
    enter_new_folder();
    assert_contains(assert_status(ptosim("learn", "check"), 2)->err, "no course in this folder");
    assert_contains(assert_status(ptosim("learn", "hints"), 2)->err, "did you mean `hint`");
    assert_false(file_exists("ptosim-course"));
    write_text("ptosim-course", "a file");
    assert_contains(assert_status(ptosim("learn"), 2)->err, "make this folder");

    enter_new_course();
    assert_contains(assert_status(ptosim("learn", "read", "15"), 2)->err, "they are 1 to 14");
    assert_status(ptosim("learn", "read", "0"), 2);
    write_text(".ptosim-learn/progress", "rubbish");
    assert_contains(assert_status(ptosim("learn"), 2)->err, "delete this file");
}
