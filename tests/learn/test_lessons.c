#include "tests/learn/course.h"

#define TOO_SLOW "the values are right, but it takes"
#define WRONG "the values are wrong"

/* Why each starter fails, and the mistakes that its page promises on the way to the solution. */
static const struct lesson {
    const char *work, *reason;
    struct {
        const char *old, *new, *reason;
    } slips[2];
} lessons[] = {
    {"01-load-and-store/kernel.c", WRONG},
    {"02-edges/kernel.c", "error[bounds]", {{"pto_valid(room, rows, cols)", "room", "[shape]"}}},
    {"03-pipes-and-flags/kernel.c",
     "error[race]: TMULS",
     {{"set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);", "", "[deadlock]"}}},
    {"04-race-reports/kernel.c", "error[race]: TLOAD (execution 2"},
    {"05-reductions/kernel.c", WRONG, {{"(out, data)", "(out, scratch)", "[undefined]"}}},
    {"06-softmax/kernel.c",
     WRONG,
     {{"TROWEXPANDSUB(data, data, column);", "", "nan"}, {"TROWMAX", "TROWMIN", WRONG}}},
    {"07-many-cores/kernel.c", TOO_SLOW, {{", PTO_ATOMIC_ADD", "", "[race]"}}},
    {"08-double-buffering/kernel.c",
     TOO_SLOW,
     {{"turn ^= 1;", "", TOO_SLOW}, {"free_both(PIPE_V, PIPE_MTE2);", "", "[deadlock]"}}},
    {"09-bank-conflicts/kernel.c",
     TOO_SLOW,
     {{"2 * TILE_BYTES + 256", "2 * TILE_BYTES + 512", TOO_SLOW}}},
    {"10-top-k/kernel.c", WRONG},
    {"11-matmul/kernel.c", "cannot convert", {{"TMATMUL_ACC", "TMATMUL", WRONG}}},
    {"12-pipelined-gemm/kernel.c",
     TOO_SLOW,
     {{"t->step ^= 1;", "", TOO_SLOW}, {"t->panel ^= 1;", "", TOO_SLOW}}},
    {"13-cube-and-vector/kernel.c",
     "error[deadlock]",
     {{" + get_subblockid() * HALF", "", "[race]"}}},
    {"14-streams/case.yaml", TOO_SLOW, {{", after: project", "", "[race]"}}},
};

static const struct outcome *assert_fails(const char *lesson, const char *reason)
{
    const struct outcome *check = ptosim("learn", "check", lesson);
    assert_contains(check->out, reason);
    assert_contains(check->out, "Not yet");
    assert_status(check, strstr(check->out, "error[") ? 3 : 1);
    return check;
}

static void take_lesson(const struct lesson *lesson)
{
    g_autofree char *name = g_path_get_dirname(lesson->work);
    assert_contains(read_text(lesson->work), "YOUR TURN");
    assert_null(strstr(read_text(lesson->work), "SOLVED"));
    /* The compiler has no warning either. */
    assert_string_equal(assert_fails(name, lesson->reason)->err, "");
    assert_contains(assert_status(ptosim("learn", "hint"), 0)->out, "Hint 1 of");

    for (size_t i = 0; i < G_N_ELEMENTS(lesson->slips) && lesson->slips[i].old; i++) {
        solve(lesson->work);
        replace_in(lesson->work, lesson->slips[i].old, lesson->slips[i].new);
        assert_fails(name, lesson->slips[i].reason);
    }

    solve(lesson->work);
    assert_null(strstr(read_text(lesson->work), "YOUR TURN"));
    const struct outcome *check = assert_status(ptosim("learn", "check"), 0);
    assert_contains(check->out, "Passed");
    assert_string_equal(check->err, "");
}

TEST(every_starter_fails_for_its_reason_and_every_solution_passes)
{
    enter_new_course();
    for (size_t i = 0; i < G_N_ELEMENTS(lessons); i++)
        take_lesson(&lessons[i]);
    g_autofree char *all = g_strdup_printf("%1$zu of %1$zu passed", G_N_ELEMENTS(lessons));
    assert_contains(assert_status(ptosim("learn"), 0)->out, all);
    assert_contains(assert_status(ptosim("learn", "check"), 2)->err, "every lesson has passed");
}
