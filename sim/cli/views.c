#include "sim/cli/views.h"

#include "sim/cli/command.h"
#include "sim/files/output.h"
#include "sim/files/spelling.h"
#include "sim/report/report.h"
#include "sim/report/text_timeline.h"
#include "sim/trace/timeline.h"

#include <inttypes.h>

struct views {
    int64_t focus_block;
    struct timeline *timeline;
    struct report *report;
    struct output *report_file;
    struct text_timeline *text;
};

struct views *views_open(const struct view_options *options, const struct case_file *spec,
                         struct machine_options *machine, GError **error)
{
    g_autoptr(run_views) views = g_new0(struct views, 1);
    if (options->focus &&
        !(parse_integer(options->focus, &views->focus_block) && views->focus_block >= 0)) {
        usage_error(error, "--focus must be a block's number, from 0, not `%s`", options->focus);
        return NULL;
    }
    const char *path = options->timeline_path;
    if (path && !(case_may_write(spec, path, error) &&
                  (views->timeline =
                       timeline_open(path, spec->device, spec->folder, &machine->probes, error))))
        return NULL;
    path = options->report_path;
    if (path &&
        !(case_may_write(spec, path, error) && (views->report_file = output_open(path, error))))
        return NULL;
    if (path)
        views->report = report_create(spec->device, views->focus_block, machine);
    if (options->text_timeline)
        views->text = text_timeline_create(spec->device, views->focus_block, &machine->probes);
    return g_steal_pointer(&views);
}

bool views_fit(const struct views *views, const struct program *program, GError **error)
{
    int64_t blocks = program->launches[0].blocks;
    if (views->focus_block >= blocks)
        usage_error(error, "--focus is %" PRId64 ", but the first launch has blocks 0 to %" PRId64,
                    views->focus_block, blocks - 1);
    return views->focus_block < blocks;
}

bool views_write_files(struct views *views, const struct case_result *result, GError **error)
{
    if (!timeline_commit(views->timeline, error))
        return false;
    if (!views->report)
        return true;
    report_write(views->report, result, output_stream(views->report_file));
    return output_commit(g_steal_pointer(&views->report_file), error);
}

void views_print(const struct views *views, FILE *stream)
{
    if (views->text)
        text_timeline_print(views->text, stream);
}

void views_free(struct views *views)
{
    timeline_free(views->timeline);
    report_free(views->report);
    output_abandon(views->report_file);
    text_timeline_free(views->text);
    g_free(views);
}
