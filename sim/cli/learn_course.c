#include "sim/cli/learn_course.h"

#include "sim/cli/command.h"
#include "sim/files/embedded.h"
#include "sim/files/output.h"

#define DEFAULT_FOLDER "ptosim-course"
/* A lesson's title, hints and budget. It is not copied. */
#define PLAN "/lesson.yaml"
/* One text holds a starter and its solution: #ifdef SOLVED ... [#else ...] #endif */
#define GAP_START "#ifdef SOLVED\n"

/* The files below kernels/lessons/. A case ends in ".in", so that `ptosim test` passes it by. */
extern const struct embedded_file embedded_lessons[];

static char *copied_name(const struct embedded_file *file)
{
    return g_strndup(file->name,
                     strlen(file->name) - (g_str_has_suffix(file->name, ".in") ? 3 : 0));
}

static char *in_edition(const char *text, enum edition edition)
{
    g_autoptr(GRegex) gap = g_regex_new("^" GAP_START "(.*?)(?:^#else\n(.*?))?^#endif\n",
                                        G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(gap, text, -1, 0, edition == SOLUTION ? "\\1" : "\\2", 0, NULL);
}

static const char *built_in_text(const struct lesson *lesson, const char *file)
{
    g_autofree char *start = g_strconcat(lesson->name, "/", file, NULL);
    const struct embedded_file *each = embedded_lessons;
    while (!g_str_has_prefix(each->name, start))
        each++;
    return each->text;
}

char *lesson_text(const struct lesson *lesson, const char *file, enum edition edition)
{
    return in_edition(built_in_text(lesson, file), edition);
}

static void add_lesson(GArray *lessons, const struct embedded_file *plan)
{
    struct lesson lesson = {.number = (int)lessons->len + 1,
                            .name = g_path_get_dirname(plan->name),
                            .tree = yaml_parse(plan->name, plan->text, strlen(plan->text), NULL)};
    g_assert(lesson.tree);
    const struct yaml_node *root = lesson.tree->root;
    yaml_integer(yaml_find(root, "budget_cycles"), 1, INT64_MAX, &lesson.budget_cycles, NULL);
    yaml_bool(yaml_find(root, "by_hand"), &lesson.by_hand, NULL);
    lesson.hints = yaml_find(root, "hints");
    lesson.work = strstr(built_in_text(&lesson, "kernel.c"), GAP_START) ? "kernel.c" : "case.yaml";

    const char *heading = built_in_text(&lesson, "README.md") + strlen("# ");
    lesson.title = g_strndup(heading, strcspn(heading, "\n"));
    g_array_append_val(lessons, lesson);
}

static void clear_lesson(void *item)
{
    struct lesson *lesson = item;
    yaml_tree_free(lesson->tree);
    g_free(lesson->title);
    g_free(lesson->name);
}

static char *path_below(const struct course *course, const char *name)
{
    return g_str_equal(course->folder, ".") ? g_strdup(name)
                                            : g_build_filename(course->folder, name, NULL);
}

char *course_path(const struct course *course, const struct lesson *lesson, const char *file)
{
    g_autofree char *name = g_build_filename(lesson->name, file, NULL);
    return lesson == course->here ? g_strdup(file) : path_below(course, name);
}

static const char *find_copy(void)
{
    static const char *const places[] = {".", "..", DEFAULT_FOLDER};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *state = g_build_filename(places[i], COURSE_STATE, NULL);
        if (g_file_test(state, G_FILE_TEST_IS_DIR))
            return places[i];
    }
    return NULL;
}

static const struct lesson *lesson_here(const struct course *course)
{
    g_autofree char *folder = g_get_current_dir(), *name = g_path_get_basename(folder);
    for (guint i = 0; g_str_equal(course->folder, "..") && i < course->lessons->len; i++)
        if (g_str_equal(course_lesson(course, i)->name, name))
            return course_lesson(course, i);
    return NULL;
}

static bool make_folder_for(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           file_fail_errno(error, folder, "make this folder");
}

static bool copy_missing_files(const struct course *course, GError **error)
{
    for (const struct embedded_file *file = embedded_lessons; file->name; file++) {
        g_autofree char *name = copied_name(file), *path = path_below(course, name);
        if (g_str_has_suffix(name, PLAN) ||
            g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            continue;
        g_autofree char *text = in_edition(file->text, STARTER);
        if (!make_folder_for(path, error) || !output_write_file(path, text, strlen(text), error))
            return false;
        if (!course->is_new)
            fprintf(stderr, "note: %s was missing, and is as new again\n", path);
    }
    return true;
}

static char *progress_path(const struct course *course)
{
    return path_below(course, COURSE_STATE "/progress");
}

static bool read_progress(const struct course *course, GError **error)
{
    g_autofree char *path = progress_path(course);
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return make_folder_for(path, error);
    return g_key_file_load_from_file(course->progress, path, G_KEY_FILE_NONE, &cause) ||
           file_fail(error, path, "cannot read the progress: %s; delete this file to reset it",
                     cause->message);
}

struct course *course_open(bool may_start, GError **error)
{
    const char *found = find_copy();
    if (!found && !may_start) {
        usage_error(error, "there is no course in this folder; `ptosim learn` starts one");
        return NULL;
    }
    struct course *course = g_new(struct course, 1);
    *course = (struct course){.lessons = g_array_new(false, false, sizeof(struct lesson)),
                              .folder = found ?: DEFAULT_FOLDER,
                              .progress = g_key_file_new(),
                              .is_new = !found};
    g_array_set_clear_func(course->lessons, clear_lesson);
    for (const struct embedded_file *file = embedded_lessons; file->name; file++)
        if (g_str_has_suffix(file->name, PLAN))
            add_lesson(course->lessons, file);
    course->here = lesson_here(course);
    if (copy_missing_files(course, error) && read_progress(course, error))
        return course;
    course_free(course);
    return NULL;
}

void course_free(struct course *course)
{
    g_key_file_unref(course->progress);
    g_array_unref(course->lessons);
    g_free(course);
}

int64_t course_recall(const struct course *course, const struct lesson *lesson, const char *key)
{
    return MAX(0, g_key_file_get_int64(course->progress, lesson->name, key, NULL));
}

bool course_remember(const struct course *course, const struct lesson *lesson, const char *key,
                     int64_t value, GError **error)
{
    g_key_file_set_int64(course->progress, lesson->name, key, value);
    g_autofree char *path = progress_path(course);
    g_autofree char *text = g_key_file_to_data(course->progress, NULL, NULL);
    return output_write_file(path, text, strlen(text), error);
}
