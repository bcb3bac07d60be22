/* A learner may play with the case and the reference, so a check uses the built-in ones. */
#include "sim/cli/learn_check.h"

#include "sim/cli/run_options.h"
#include "sim/cli/summary.h"
#include "sim/cli/terminal.h"
#include "sim/files/output.h"

#include <inttypes.h>

static bool file_holds(const char *path, const char *text)
{
    g_autofree char *held = NULL;
    return g_file_get_contents(path, &held, NULL, NULL) && g_str_equal(held, text);
}

static void note_ignored_edit(const struct course *course, const struct lesson *lesson,
                              const char *file)
{
    g_autofree char *path = course_path(course, lesson, file);
    g_autofree char *text = lesson_text(lesson, file, STARTER);
    if (!g_str_equal(file, lesson->work) && !file_holds(path, text))
        fprintf(stderr, "note: your changes to %s count for `ptosim run`, but not for this check\n",
                path);
}

/* The built-in case, as if it stood in the lesson's folder. */
static struct yaml_tree *built_in_case(const struct course *course, const struct lesson *lesson,
                                       GError **error)
{
    g_autofree char *name = g_strconcat("../" COURSE_STATE "/", lesson->name, ".c", NULL);
    g_autofree char *reference_path = course_path(course, lesson, name);
    g_autofree char *reference = lesson_text(lesson, "reference.c", STARTER);
    if (!file_holds(reference_path, reference) &&
        !output_write_file(reference_path, reference, strlen(reference), error))
        return NULL;

    g_autofree char *path = course_path(course, lesson, "case.yaml");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *starter = lesson_text(lesson, "case.yaml", STARTER);
    g_string_replace(g_string_append(text, starter), "reference.c", name, 0);
    return yaml_parse(path, text->str, text->len, error);
}

/* Where the work is in the case, its launches alone are taken. `own` keeps them alive. */
static bool take_launches(struct yaml_tree *tree, struct yaml_tree **own, GError **error)
{
    if (!(*own = yaml_load(tree->root->file, error)))
        return false;
    const struct yaml_node *launches = yaml_find((*own)->root, "launches");
    if (!launches)
        return yaml_fail((*own)->root, error, "this lesson needs `launches`");
    for (size_t i = 0; i < tree->root->count; i++)
        if (g_str_equal(tree->root->keys[i]->text, "launches"))
            tree->root->items[i] = launches;
    return true;
}

static bool calls_auto_sync(const char *path)
{
    g_autofree char *source = NULL;
    return g_file_get_contents(path, &source, NULL, NULL) &&
           g_regex_match_simple("(?:/\\*.*?\\*/|//[^\n]*)(*SKIP)(*FAIL)|pto_auto_sync", source,
                                G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

/* Why the lesson has not passed, or NULL. */
static char *find_objection(const struct course *course, const struct lesson *lesson,
                            const struct case_result *result)
{
    g_autofree char *kernel = course_path(course, lesson, "kernel.c");
    if (result->status == RUN_FAULT)
        return g_strdup_printf("there is a fault, `%s`", result_ending(result));
    if (result->status == RUN_MISMATCH)
        return g_strdup("the values are wrong");
    if (diagnostics_count(&result->log.diagnostics))
        return g_strdup("the values are right, but there is a warning");
    if (lesson->by_hand && calls_auto_sync(kernel))
        return g_strdup(
            "the values are right, but this lesson is to be done without pto_auto_sync");
    if (lesson->budget_cycles && result_cycles(result) > lesson->budget_cycles)
        return g_strdup_printf("the values are right, but it takes %" PRId64
                               " cycles, and the budget is %" PRId64,
                               result_cycles(result), lesson->budget_cycles);
    return NULL;
}

static enum exit_status judge(const struct course *course, const struct lesson *lesson,
                              const struct case_result *result)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    result_describe_problems(problems, result, terminal_has_colour(stdout));
    g_autofree char *objection = find_objection(course, lesson, result);
    if (problems->len) {
        printf("%s\n", problems->str);
    } else {
        printf("%" PRId64 " cycles on %s\n", result_cycles(result), result->spec->device->name);
        print_time_spent(result);
        putchar('\n');
    }
    if (objection) {
        terminal_paint(stdout, COLOUR_YELLOW, "Not yet");
        printf(": %s.\n", objection);
        return MAX(exit_status_of(result->status), STATUS_DIFFERENT);
    }
    terminal_paint(stdout, COLOUR_GREEN, "Passed");
    printf(": the values are right, and there is no fault");
    if (lesson->budget_cycles)
        printf(", in %" PRId64 " cycles of the %" PRId64 " allowed", result_cycles(result),
               lesson->budget_cycles);
    puts(".");
    return STATUS_RIGHT;
}

enum exit_status lesson_check(const struct course *course, const struct lesson *lesson,
                              int64_t *cycles, GError **error)
{
    note_ignored_edit(course, lesson, "case.yaml");
    note_ignored_edit(course, lesson, "reference.c");
    struct run_options options = {0};
    g_autoptr(yaml_tree) own = NULL;
    g_autoptr(yaml_tree) tree = built_in_case(course, lesson, error);
    if (!tree || !read_machine_options(&options.machine, error) ||
        (g_str_equal(lesson->work, "case.yaml") && !take_launches(tree, &own, error)))
        return STATUS_BAD_INPUT;

    g_autoptr(case_file) spec =
        case_from_yaml(g_steal_pointer(&tree), &(struct case_overrides){0}, error);
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(program_code) program = spec ? program_load(spec, true, warnings, error) : NULL;
    fputs(warnings->str, stderr);
    g_autoptr(case_result) result = program ? case_run(spec, program, &options, error) : NULL;
    if (!result)
        return STATUS_BAD_INPUT;
    *cycles = result_cycles(result);
    return judge(course, lesson, result);
}
