#include "sim/cli/learn_check.h"
#include "sim/cli/terminal.h"
#include "sim/files/spelling.h"

#include <inttypes.h>

/* What the course remembers of a lesson. One that has passed has its best cycles. */
#define BEST_CYCLES "best_cycles"
#define HINTS_SHOWN "hints_shown"

static const struct lesson *first_unfinished(const struct course *course)
{
    for (guint i = 0; i < course->lessons->len; i++)
        if (!course_recall(course, course_lesson(course, i), BEST_CYCLES))
            return course_lesson(course, i);
    return NULL;
}

/* The lesson that an action takes if none is named. */
static const struct lesson *current_lesson(const struct course *course)
{
    return course->here ?: first_unfinished(course);
}

/* What must follow an action for it to take this lesson. */
static char *operand_for(const struct course *course, const struct lesson *lesson)
{
    return lesson == current_lesson(course) ? g_strdup("") : g_strdup_printf(" %d", lesson->number);
}

static void print_next_steps(const struct course *course)
{
    const struct lesson *next = first_unfinished(course);
    if (!next) {
        puts("That is the whole course. `ptosim new NAME` starts a kernel of your own.");
        return;
    }
    g_autofree char *page = course_path(course, next, "README.md");
    g_autofree char *work = course_path(course, next, next->work);
    g_autofree char *operand = operand_for(course, next);
    printf("Next is %s\n"
           "  Read   %s, or run `ptosim learn read%s`\n"
           "  Edit   %s, where it says YOUR TURN\n"
           "  Check  with `ptosim learn check%s`\n",
           next->title, page, operand, work, operand);
}

static void print_progress(const struct course *course)
{
    if (course->is_new)
        printf("The course is now in %s/.\n\n", course->folder);
    guint passed = 0;
    for (guint i = 0; i < course->lessons->len; i++) {
        const struct lesson *lesson = course_lesson(course, i);
        int64_t best = course_recall(course, lesson, BEST_CYCLES);
        passed += best > 0;
        terminal_paint(stdout, COLOUR_GREEN, best ? "  [x] " : "  [ ] ");
        printf("%s%s", lesson->number < 10 ? " " : "", lesson->title);
        if (best && lesson->budget_cycles)
            printf(" (your best: %" PRId64 " cycles)", best);
        putchar('\n');
    }
    printf("\n%u of %u passed.\n", passed, course->lessons->len);
    print_next_steps(course);
}

static enum exit_status read_page(const struct course *course G_GNUC_UNUSED,
                                  const struct lesson *lesson, GError **error G_GNUC_UNUSED)
{
    g_autofree char *page = lesson_text(lesson, "README.md", STARTER);
    fputs(page, stdout);
    return STATUS_RIGHT;
}

static enum exit_status check(const struct course *course, const struct lesson *lesson,
                              GError **error)
{
    terminal_paint(stdout, COLOUR_BOLD, lesson->title);
    puts("\n");
    fflush(stdout);
    int64_t cycles = 0, best = course_recall(course, lesson, BEST_CYCLES);
    enum exit_status status = lesson_check(course, lesson, &cycles, error);
    if (*error)
        return status;
    if (status != STATUS_RIGHT) {
        g_autofree char *operand = operand_for(course, lesson);
        printf("`ptosim learn hint%s` gives a hint.\n", operand);
        return status;
    }
    if (!course_remember(course, lesson, BEST_CYCLES, best ? MIN(best, cycles) : cycles, error))
        return STATUS_BAD_INPUT;
    putchar('\n');
    print_next_steps(course);
    return STATUS_RIGHT;
}

/* Each call shows one more, below those that have been seen. */
static enum exit_status give_hint(const struct course *course, const struct lesson *lesson,
                                  GError **error)
{
    size_t count = lesson->hints->count;
    size_t shown = MIN((size_t)course_recall(course, lesson, HINTS_SHOWN) + 1, count);
    terminal_paint(stdout, COLOUR_BOLD, lesson->title);
    putchar('\n');
    for (size_t i = 0; i < shown; i++)
        printf("\nHint %zu of %zu\n%s", i + 1, count, lesson->hints->items[i]->text);
    g_autofree char *operand = operand_for(course, lesson);
    if (shown == count)
        printf("\nThat is the last. `ptosim learn solution%s` prints a solution.\n", operand);
    return course_remember(course, lesson, HINTS_SHOWN, (int64_t)shown, error) ? STATUS_RIGHT
                                                                               : STATUS_BAD_INPUT;
}

static enum exit_status show_solution(const struct course *course G_GNUC_UNUSED,
                                      const struct lesson *lesson, GError **error G_GNUC_UNUSED)
{
    g_autofree char *text = lesson_text(lesson, lesson->work, SOLUTION);
    fputs(text, stdout);
    return STATUS_RIGHT;
}

static const char *const action_names[] = {"read", "check", "hint", "solution", NULL};
static enum exit_status (*const actions[])(const struct course *, const struct lesson *,
                                           GError **) = {read_page, check, give_hint,
                                                         show_solution};

/* By its number, or by the path of its folder. */
static const struct lesson *named_lesson(const struct course *course, const char *text)
{
    g_autofree char *name = g_path_get_basename(text);
    guint64 number = 0;
    g_ascii_string_to_unsigned(text, 10, 1, course->lessons->len, &number, NULL);
    for (guint i = 0; i < course->lessons->len; i++)
        if (i + 1 == number || g_str_equal(course_lesson(course, i)->name, name))
            return course_lesson(course, i);
    return NULL;
}

static enum exit_status run(char **operands, GError **error)
{
    size_t action = 0;
    while (*operands && action_names[action] && !g_str_equal(action_names[action], *operands))
        action++;
    if (!action_names[action]) {
        g_autofree char *advice = name_advice(*operands, action_names);
        return usage_error(error, "no action `%s`%s", *operands, advice);
    }
    g_autoptr(open_course) course = course_open(!*operands, error);
    if (!course)
        return STATUS_BAD_INPUT;
    if (!*operands) {
        print_progress(course);
        return STATUS_RIGHT;
    }
    const char *named = operands[1];
    const struct lesson *lesson = named ? named_lesson(course, named) : current_lesson(course);
    if (lesson)
        return actions[action](course, lesson, error);
    if (named)
        return usage_error(error, "no lesson `%s`; they are 1 to %u", named, course->lessons->len);
    return usage_error(error, "every lesson has passed; name one, as in `ptosim learn %s 8`",
                       *operands);
}

COMMAND(learn, .operands = "[read|check|hint|solution [LESSON]]", .most_operands = 2,
        .summary = "Learn to write tile kernels, in lessons that check your work",
        .details =
            "  ptosim learn            Copy the course into ptosim-course/, or show progress\n"
            "  ptosim learn read       Print the lesson's page\n"
            "  ptosim learn check      Run your kernel, and say whether the lesson passes\n"
            "  ptosim learn hint       Show one more hint\n"
            "  ptosim learn solution   Print a solution\n\n"
            "LESSON is a number. Without it, the lesson is the one whose folder you are in, "
            "or else the\nfirst that has not passed. No file of yours is ever overwritten; "
            "delete one to get it as new.",
        .run = run);
