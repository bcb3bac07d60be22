/* Whole programs on the shared library, and what they print. */
#include "tests/support/command.h"

#include <stdio.h>

#define PROGRAM(name, ...) \
    run_program((const char *const[]){BUILD_DIR "/tests/" name __VA_OPT__(, ) __VA_ARGS__, NULL})

/* A sanitizer may print notes of its own. */
static bool has_diagnostic(const struct outcome *outcome)
{
    return strstr(outcome->err, "error[") || strstr(outcome->err, "warning[");
}

TEST(two_streams_are_faster_than_one_in_the_example)
{
    double one_us, two_us;
    enter_new_folder();
    const struct outcome *outcome =
        assert_status(shell("PTOSIM_TRACE=trace.yaml '" BUILD_DIR "/tests/example_overlap'"), 0);
    assert_false(has_diagnostic(outcome));
    assert_int_equal(
        sscanf(outcome->out, "1 stream(s): %lf us 2 stream(s): %lf us", &one_us, &two_us), 2);
    assert_true(two_us < 0.75 * one_us);
    assert_contains(read_text("trace.yaml"), "square");
}

TEST(the_manual_shows_the_example_as_it_is)
{
    g_autofree char *example = g_strdup(read_text(SOURCE_DIR "/docs/examples/overlap.c"));
    assert_contains(read_text(SOURCE_DIR "/docs/host.md"), example);
    assert_contains(read_text(SOURCE_DIR "/docs/host.md"), PROGRAM("example_overlap")->out);
}

TEST(a_program_in_cxx_runs_and_has_its_lines_reported)
{
    const struct outcome *outcome = assert_status(PROGRAM("program_in_cxx"), 0);
    assert_string_equal(outcome->out, "0 0.5 511.5\n");
    assert_contains(outcome->err, "in_cxx.cpp:42: error[host]: aclrtFree: frees");
}

TEST(a_right_program_prints_nothing)
{
    assert_false(has_diagnostic(assert_status(PROGRAM("program_with_mistakes"), 0)));
}

TEST(leaks_are_listed_at_finalise)
{
    const struct outcome *outcome = assert_status(PROGRAM("program_with_mistakes", "leak"), 0);
    assert_contains(outcome->err, "warning[host]: aclrtMalloc: leak: 256 bytes were never freed");
}

TEST(a_program_that_never_synchronises_is_told_at_exit)
{
    assert_contains(PROGRAM("program_with_mistakes", "never_synchronised")->err,
                    "before stream 0 was synchronised");
}

TEST(a_bad_dereference_is_explained_before_the_program_dies)
{
    const struct outcome *outcome = PROGRAM("program_with_mistakes", "device_pointer");
    assert_int_not_equal(outcome->status, 0);
    assert_contains(outcome->err, "dereferenced a device pointer, at offset 12 of the 256-byte");
    assert_contains(PROGRAM("program_with_mistakes", "freed_pointer")->err,
                    "dereferenced a freed pointer");
}
