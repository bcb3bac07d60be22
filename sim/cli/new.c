#include "sim/cli/command.h"
#include "sim/files/embedded.h"
#include "sim/files/output.h"

#include <unistd.h>

/* The files of sim/cli/template/, whose names end in ".in". */
extern const struct embedded_file embedded_template[];

static char *path_in(const char *folder, const struct embedded_file *file)
{
    g_autofree char *name = g_strndup(file->name, strlen(file->name) - strlen(".in"));
    return g_build_filename(folder, name, NULL);
}

/* The folder's own name, as far as C allows. */
static char *kernel_name(const char *folder)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *plain = g_str_to_ascii(valid, "C");
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strconcat(g_ascii_isalpha(*plain) ? "" : "kernel_", plain, NULL);
}

static bool write_files(const char *folder, GError **error)
{
    g_autofree char *name = kernel_name(folder);
    for (const struct embedded_file *file = embedded_template; file->name; file++) {
        g_autofree char *path = path_in(folder, file);
        g_autoptr(GString) text = g_string_new(file->text);
        g_string_replace(text, "@NAME@", name, 0);
        if (output_write_file(path, text->str, text->len, error))
            continue;
        while (file-- > embedded_template) {
            g_autofree char *written = path_in(folder, file);
            unlink(written);
        }
        return false;
    }
    return true;
}

static enum exit_status run(char **operands, GError **error)
{
    const char *folder = operands[0];
    if (!*folder)
        return usage_error(error, "the name is empty");
    for (const struct embedded_file *file = embedded_template; file->name; file++) {
        g_autofree char *path = path_in(folder, file);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return usage_error(error, "%s already exists, so nothing is written", path);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0)
        file_fail_errno(error, folder, "make this folder");
    if (*error || !write_files(folder, error))
        return STATUS_BAD_INPUT;

    g_autofree char *path = g_build_filename(folder, "case.yaml", NULL);
    g_autofree char *quoted = g_shell_quote(path);
    bool plain = !path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./")];
    printf("Wrote kernel.c, reference.c and case.yaml in %s. Run them with:\n  ptosim run %s\n",
           folder, plain ? path : quoted);
    return STATUS_RIGHT;
}

COMMAND(new, .operands = "NAME", .least_operands = 1, .most_operands = 1,
        .summary = "Write a working kernel, its reference and its case into the folder NAME",
        .details = "No file is ever overwritten.", .run = run);
