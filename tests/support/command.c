#include "tests/support/command.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char *root;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void make_root(void)
{
    if (root)
        return;
    root = g_dir_make_tmp("ptosim-test-XXXXXX", NULL);
    assert_non_null(root);
    atexit(remove_root);

    g_autofree char *cache = g_build_filename(root, "cache", NULL);
    g_autofree char *path = g_strconcat(BUILD_DIR "/bin:", getenv("PATH"), NULL);
    setenv("PTOSIM_CACHE", cache, true);
    setenv("PATH", path, true);
}

void enter_new_folder(void)
{
    make_root();
    g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);
    assert_non_null(g_mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
}

void write_bytes(const char *path, const void *bytes, size_t count)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    write_bytes(path, text, strlen(text));
}

const char *read_text(const char *path)
{
    static char *text;
    g_clear_pointer(&text, g_free);
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return text;
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The address sanitizer prints this in each run that starts a kernel. */
static char *without_sanitizer_notice(char *text)
{
    g_autoptr(GRegex) notice =
        g_regex_new("==\\d+==WARNING: ASan doesn't fully.*\n", G_REGEX_RAW, 0, NULL);
    char *rest = g_regex_replace_literal(notice, text, -1, 0, "", 0, NULL);
    g_free(text);
    return rest;
}

const struct outcome *run_program(const char *const *arguments)
{
    static struct outcome last;
    struct outcome next = {0};
    int ending = 0;
    make_root();
    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                             &next.out, &next.err, &ending, NULL));
    next.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    next.out = without_sanitizer_notice(next.out);
    next.err = without_sanitizer_notice(next.err);
    g_free(last.out);
    g_free(last.err);
    last = next;
    return &last;
}

const struct outcome *check_status(const struct outcome *outcome, int wanted, const char *file,
                                   int line)
{
    if (outcome->status != wanted) {
        print_error("status %d, not %d, after:\n%s%s\n", outcome->status, wanted, outcome->out,
                    outcome->err);
        _fail(file, line);
    }
    return outcome;
}
