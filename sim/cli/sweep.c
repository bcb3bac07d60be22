#include "sim/case/sweep.h"
#include "sim/cli/run_options.h"
#include "sim/cli/terminal.h"
#include "sim/files/output.h"
#include "sim/files/spelling.h"
#include "sim/report/report.h"

#include <inttypes.h>
#include <math.h>

static char **defines, **settings, **devices, **blocks;
static char *csv_path, *report_path, *shard;
static gboolean with_values;

static const struct sweep_point *point_at(const GArray *points, guint index)
{
    return &g_array_index(points, struct sweep_point, index);
}

static bool passed(const struct sweep_point *point)
{
    return g_str_equal(point->status, "pass");
}

/* A spreadsheet takes a cell that starts with one of these for a formula, unless it is a number. */
static void print_cell(FILE *stream, const char *text, char end)
{
    char *rest = NULL;
    bool is_number = isfinite(g_ascii_strtod(text, &rest)) && !*rest && !strpbrk(text, "xX");
    g_autoptr(GString) cell =
        g_string_new(*text && strchr("=+-@\t\r", *text) && !is_number ? "'" : "");
    g_string_replace(g_string_append(cell, text), "\"", "\"\"", 0);
    fprintf(stream, strpbrk(text, ",;\"\t\r\n") ? "\"%s\"%c" : "%s%c", cell->str, end);
}

static void print_csv(FILE *stream, const struct sweep *sweep)
{
    fputs("point,", stream);
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        print_cell(stream, sweep_axis(sweep, axis)->name, ',');
    fputs("status,cycles,time_us,code,message\n", stream);
    for (guint i = 0; i < sweep->points->len; i++) {
        const struct sweep_point *point = point_at(sweep->points, i);
        fprintf(stream, "%zu,", point->number + 1);
        for (guint axis = 0; axis < sweep->axes->len; axis++)
            print_cell(stream, sweep_value(sweep, point->number, axis), ',');
        if (point->timed && !*point->code)
            fprintf(stream, "%s,%" PRId64 ",%.4f,,", point->status, point->cycles, point->time_us);
        else
            fprintf(stream, "%s,,,%s,", point->status, point->code);
        g_autofree char *message = sweep_point_reason(point);
        print_cell(stream, message, '\n');
    }
}

/* By time, since points may differ in their clocks. */
static int best_first(const void *first, const void *second)
{
    const struct sweep_point *a = first, *b = second;
    if (!passed(a) || !passed(b))
        return passed(b) - passed(a);
    return (a->time_us > b->time_us) - (a->time_us < b->time_us);
}

static int column_width(const struct axis *axis)
{
    size_t width = strlen(axis->name);
    for (guint i = 0; i < axis->values->len; i++)
        width = MAX(width, strlen(axis->values->pdata[i]));
    return (int)width;
}

static void print_table(const struct sweep *sweep, const GArray *ranked)
{
    g_autofree int *widths = g_new(int, sweep->axes->len);
    fputs("rank", stdout);
    for (guint axis = 0; axis < sweep->axes->len; axis++) {
        widths[axis] = column_width(sweep_axis(sweep, axis));
        printf("  %*s", widths[axis], sweep_axis(sweep, axis)->name);
    }
    printf("  %11s  %10s  %s\n", "cycles", "us", "vs best");
    for (guint i = 0; i < ranked->len; i++) {
        const struct sweep_point *point = point_at(ranked, i);
        printf(passed(point) ? "%4u" : "   -", i + 1);
        for (guint axis = 0; axis < sweep->axes->len; axis++)
            printf("  %*s", widths[axis], sweep_value(sweep, point->number, axis));
        if (passed(point)) {
            double best = point_at(ranked, 0)->time_us;
            printf("  %11" PRId64 "  %10.2f  %6.2fx\n", point->cycles, point->time_us,
                   best > 0 ? point->time_us / best : 1);
            continue;
        }
        g_autofree char *code =
            g_strdup_printf("  %11s", *point->code ? point->code : point->status);
        g_autofree char *message = sweep_point_reason(point);
        terminal_paint(stdout, COLOUR_RED, code);
        printf("  %s\n", message);
    }
}

struct tally {
    guint passed, mismatched, broken, resumed, needed_values;
};

static struct tally count_points(const GArray *points)
{
    struct tally tally = {0};
    for (guint i = 0; i < points->len; i++) {
        const struct sweep_point *point = point_at(points, i);
        tally.passed += passed(point);
        tally.mismatched += g_str_equal(point->status, "mismatch");
        tally.broken += g_str_equal(point->status, "error");
        tally.resumed += point->resumed;
        tally.needed_values += point->needed_values;
    }
    return tally;
}

static void print_results(const struct sweep *sweep, struct tally tally)
{
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(struct sweep_point));
    g_array_append_vals(ranked, sweep->points->data, sweep->points->len);
    g_array_sort(ranked, best_first);
    print_table(sweep, ranked);
    printf("\n%u of %u points %s\n", tally.passed, ranked->len,
           with_values ? "passed" : "timed; --values checks their outputs too");
    if (tally.resumed)
        printf("%u were taken from a sweep that was interrupted\n", tally.resumed);
    if (tally.needed_values)
        printf("%u computed their values, since their paths depend on data\n", tally.needed_values);
}

static bool read_shard(struct sweep *sweep, GError **error)
{
    if (!shard)
        return true;
    g_auto(GStrv) parts = g_strsplit(shard, "/", -1);
    int64_t index = 0, count = 0;
    if (g_strv_length(parts) != 2 || !parse_integer(parts[0], &index) ||
        !parse_integer(parts[1], &count) || index < 1 || index > count || count > SWEEP_MAX_POINTS)
        return file_fail(error, "--shard", "write I/N with I from 1 to N, not `%s`", shard);
    sweep->shard = (int)index - 1;
    sweep->shards = (int)count;
    return true;
}

static bool add_axes(struct sweep *sweep, enum axis_kind kind, char **texts, GError **error)
{
    for (; texts && *texts; texts++)
        if (!sweep_add_axis(sweep, kind, *texts, error))
            return false;
    return true;
}

static bool read_plan(struct sweep *sweep, GError **error)
{
    sweep->machine.timing_only = !with_values;
    bool read = read_machine_options(&sweep->machine, error) && read_shard(sweep, error) &&
                add_axes(sweep, AXIS_DEVICE, devices, error) &&
                add_axes(sweep, AXIS_SETTING, settings, error) &&
                add_axes(sweep, AXIS_BLOCKS, blocks, error) &&
                add_axes(sweep, AXIS_DEFINE, defines, error);
    if (read && !sweep->axes->len)
        usage_error(error, "there is nothing to sweep; try -D NAME=A,B,C or --set KEY=A,B");
    return !*error;
}

/* When no point so much as starts, the mistake is in the case or the command line. A shard may
 * hold only the bad points of a good sweep. */
static bool run_points(struct sweep *sweep, GError **error)
{
    bool ran = sweep_run(sweep, progress_show, error);
    progress_clear();
    if (ran && sweep->shards == 1 && count_points(sweep->points).broken == sweep->points->len)
        usage_error(error, "%s", point_at(sweep->points, 0)->message);
    return !*error;
}

/* Accepts a NULL path. */
static bool open_file(const struct sweep *sweep, const char *path, struct output **file,
                      GError **error)
{
    return !path || (sweep_may_write(sweep, path, error) && (*file = output_open(path, error)));
}

static bool write_files(const struct sweep *sweep, struct output *csv, struct output *report,
                        GError **error)
{
    if (csv)
        print_csv(output_stream(csv), sweep);
    if (csv && !output_commit(csv, error)) {
        output_abandon(report);
        return false;
    }
    if (report)
        report_write_sweep(sweep, output_stream(report));
    return !report || output_commit(report, error);
}

static enum exit_status run(char **operands, GError **error)
{
    g_auto(sweep_plan) sweep;
    sweep_init(&sweep, operands[0]);
    struct output *csv = NULL, *report = NULL;
    if (!read_plan(&sweep, error) || !outputs_differ(csv_path, report_path, NULL, error) ||
        !open_file(&sweep, csv_path, &csv, error) ||
        !open_file(&sweep, report_path, &report, error) || !run_points(&sweep, error)) {
        output_abandon(csv);
        output_abandon(report);
        return STATUS_BAD_INPUT;
    }
    struct tally tally = count_points(sweep.points);
    print_results(&sweep, tally);
    fflush(stdout);
    if (!write_files(&sweep, csv, report, error))
        return STATUS_BAD_INPUT;
    sweep_forget(&sweep);

    if (tally.mismatched)
        return STATUS_DIFFERENT;
    if (tally.passed || !sweep.points->len)
        return STATUS_RIGHT;
    return tally.broken == sweep.points->len ? STATUS_BAD_INPUT : STATUS_FAULT;
}

static const GOptionEntry options[] = {
    {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &defines, "Try each value of a macro",
     "NAME=A,B,C"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Try each value of a device's key",
     "KEY=A,B"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &devices, "Try each device", "A,B"},
    {"blocks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &blocks, "Try each number of blocks", "A,B"},
    {"values", 0, 0, G_OPTION_ARG_NONE, &with_values,
     "Compute and compare outputs; the default is timing only", NULL},
    {"timing-only", 0, G_OPTION_FLAG_REVERSE | G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE,
     &with_values, NULL, NULL},
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &csv_path, "Write one row for each point", "FILE"},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &report_path, "Plot the points, for a browser", "FILE"},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard, "Run only part I of N, counted from 1", "I/N"},
    {0}};

COMMAND(sweep, .operands = "CASE.yaml", .least_operands = 1, .most_operands = 1,
        .summary = "Try every combination of defines and device keys, and rank them",
        .details = "An interrupted sweep resumes when it is started again.\n\n"
                   "Example:\n"
                   "  ptosim sweep scale/case.yaml -D TILE_ROWS=8,16,32 --device a2a3,a5 --csv "
                   "points.csv",
        .options = options, .shared_options = machine_option_entries, .run = run);
