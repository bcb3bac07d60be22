/* The pictures of a run that `ptosim run` can make: a timeline, a report and a text timeline. */
#ifndef SIM_CLI_VIEWS_H
#define SIM_CLI_VIEWS_H

#include "sim/case/run.h"

struct view_options {
    char *timeline_path, *report_path, *focus;
    gboolean text_timeline;
};

struct views;

/* Opens the files, so that a bad path costs no run, and adds probes to `machine`. */
struct views *views_open(const struct view_options *options, const struct case_file *spec,
                         struct machine_options *machine, GError **error);
/* Refuses a block in focus that the first launch lacks. */
bool views_fit(const struct views *views, const struct program *program, GError **error);
bool views_write_files(struct views *views, const struct case_result *result, GError **error);
void views_print(const struct views *views, FILE *stream);

void views_free(struct views *views);
typedef struct views run_views; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_views, views_free)

#endif
