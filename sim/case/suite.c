#include "sim/case/suite.h"

#include <inttypes.h>

/* Traces and devices are YAML too. A file that cannot be read may be a case, so it is reported. */
static bool is_case(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(lower, ".yaml") && !g_str_has_suffix(lower, ".yml"))
        return false;
    g_autoptr(yaml_tree) tree = yaml_load(path, NULL);
    return !tree || yaml_find(tree->root, "source") || yaml_find(tree->root, "args") ||
           yaml_find(tree->root, "launches");
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden entries are left out, and links to folders, which could lead in a circle. */
static bool search(const char *folder, GPtrArray *cases, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return file_fail_errno(error, folder, "read");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (*name != '.')
            g_ptr_array_add(paths, g_str_equal(folder, ".") ? g_strdup(name)
                                                            : g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (is_folder && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !search(path, cases, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_case(path))
            g_ptr_array_add(cases, g_strdup(path));
    }
    return true;
}

bool suite_find(const char *path, GPtrArray *cases, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(cases, g_strdup(path));
        return true;
    }
    guint before = cases->len;
    return search(path, cases, error) &&
           (cases->len > before || file_fail(error, path, "there is no case file in this folder"));
}

/* traces/CASE.DEVICE.yaml beside the case, unless its `trace` gives another start. */
static char *trace_path(const struct case_file *spec)
{
    if (spec->trace)
        return g_strconcat(spec->trace, ".", spec->device->name, ".yaml", NULL);
    g_autofree char *stem = g_path_get_basename(spec->path);
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    return g_strconcat(spec->folder, "/traces/", stem, ".", spec->device->name, ".yaml", NULL);
}

static bool record(const struct trace *trace, const char *path, GString *summary, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *old = NULL, *folder = g_path_get_dirname(path);
    trace_format(text, trace);
    if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text->str))
        return true;
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return file_fail_errno(error, folder, "make this folder");
    g_string_append_printf(summary, ", recorded in %s", path);
    return trace_save(trace, path, error);
}

struct check {
    const struct suite_options *options;
    GString *summary, *details;
};

static enum verdict check_trace(const struct check *check, const struct case_result *result,
                                GError **error)
{
    g_autofree char *path = trace_path(result->spec);
    g_autoptr(run_trace) now = result_trace(result);
    if (check->options->update)
        return record(now, path, check->summary, error) ? VERDICT_PASSED : VERDICT_BROKEN;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_string_append(check->summary, ", no trace recorded");
        /* A case that says where its trace is has promised one, for its own device. */
        if (!result->spec->trace || check->options->overrides.device)
            return VERDICT_PASSED;
        g_string_append_printf(check->details, "%s is missing; --update records it\n", path);
        return VERDICT_DIFFERS;
    }
    g_autoptr(run_trace) recorded = trace_load(path, error);
    g_autoptr(GString) changes = g_string_new(NULL);
    if (!recorded || !trace_diff(changes, recorded, now))
        return recorded ? VERDICT_PASSED : VERDICT_BROKEN;
    g_string_append_printf(check->summary, ", differs from %s", path);
    g_string_append_printf(check->details, "%sIf that is meant, --update records it.\n",
                           changes->str);
    return VERDICT_DIFFERS;
}

static bool compares_values(const struct case_result *result)
{
    for (guint i = 0; i < result->outputs->len; i++)
        if (g_array_index(result->outputs, struct output_result, i).comparison)
            return true;
    return false;
}

static enum verdict check_result(const struct check *check, const struct case_result *result,
                                 GError **error)
{
    const char *ending = result_ending(result), *expected = result->spec->expected;
    bool as_expected = g_str_equal(ending, expected);
    if (as_expected && result->status != RUN_PASS) {
        g_string_append_printf(check->summary, "%s, as expected", ending);
        return VERDICT_PASSED;
    }
    result_describe_problems(check->details, result, false);
    if (as_expected) {
        g_string_append_printf(check->summary, "%" PRId64 " cycles%s", result_cycles(result),
                               compares_values(result) ? "" : ", no golden data");
        return check_trace(check, result, error);
    }
    g_string_append(check->summary, ending);
    if (!g_str_equal(expected, "pass"))
        g_string_append_printf(check->summary, ", but %s is expected", expected);
    return result->status == RUN_FAULT ? VERDICT_FAULT : VERDICT_DIFFERS;
}

static enum verdict check_case(const struct check *check, const char *path, GError **error)
{
    g_autoptr(case_file) spec = case_load(path, &check->options->overrides, error);
    if (!spec)
        return VERDICT_BROKEN;
    if (spec->skipped) {
        g_string_append_printf(check->summary, "not for %s", spec->device->name);
        return VERDICT_SKIPPED;
    }
    struct run_options options = {.machine = check->options->machine};
    g_autoptr(program_code) program = program_load(spec, true, check->details, error);
    g_autoptr(case_result) result = program ? case_run(spec, program, &options, error) : NULL;
    return result ? check_result(check, result, error) : VERDICT_BROKEN;
}

enum verdict suite_check(const char *path, const struct suite_options *options, GString *summary,
                         GString *details)
{
    g_autoptr(GError) error = NULL;
    enum verdict verdict = check_case(&(struct check){options, summary, details}, path, &error);
    if (error) {
        g_string_assign(summary, "bad input");
        g_string_append_printf(details, "%s\n", error->message);
    }
    return verdict;
}
