/* The lessons that are built into the command, and a learner's copy of them. */
#ifndef SIM_CLI_LEARN_COURSE_H
#define SIM_CLI_LEARN_COURSE_H

#include "sim/files/yaml.h"

/* In a learner's copy: their progress, and what the checks need. */
#define COURSE_STATE ".ptosim-learn"

enum edition { STARTER, SOLUTION };

struct lesson {
    int number;
    char *name; /* of its folder: "02-edges" */
    char *title;
    const char *work;      /* the file that the learner finishes */
    int64_t budget_cycles; /* 0 if any time will do */
    bool by_hand;          /* pto_auto_sync does not count */
    const struct yaml_node *hints;
    struct yaml_tree *tree;
};

struct course {
    GArray *lessons; /* of struct lesson */
    const char *folder;
    const struct lesson *here; /* whose folder is the working directory; may be NULL */
    GKeyFile *progress;
    bool is_new;
};

/* Finds the copy in or around the working directory, and writes the files that it lacks. With
 * `may_start`, it makes a copy if there is none. */
struct course *course_open(bool may_start, GError **error);
void course_free(struct course *course);
typedef struct course open_course; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(open_course, course_free)

static inline const struct lesson *course_lesson(const struct course *course, guint index)
{
    return &g_array_index(course->lessons, struct lesson, index);
}

/* The caller frees each of these. */
char *course_path(const struct course *course, const struct lesson *lesson, const char *file);
char *lesson_text(const struct lesson *lesson, const char *file, enum edition edition);

/* A number that is remembered for a lesson; 0 at first. */
int64_t course_recall(const struct course *course, const struct lesson *lesson, const char *key);
bool course_remember(const struct course *course, const struct lesson *lesson, const char *key,
                     int64_t value, GError **error);

#endif
