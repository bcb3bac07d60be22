/* The cache holds two files for each library. KEY.txt is the seal, the files that the compiler
 * read, an empty line and its warnings. SEAL.so is the library, which is good while the seal can be
 * worked out again from those files as they are now. */
#include "sim/case/compile.h"

#include "sim/case/cache.h"
#include "sim/case/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const char *const flags[] = {
    "-std=gnu11", "-g", "-pipe", "-fPIC", "-shared",
    /* A kernel's own arithmetic gives the same bits on every host. */
    "-ffp-contract=off", "-fsigned-char", "-fno-math-errno",
    /* A mistake crashes or hangs where it stands, and is not optimised into something else. */
    "-fno-strict-aliasing", "-fwrapv", "-fno-delete-null-pointer-checks",
    "-fstack-clash-protection",
    /* A copy of a library kernel calls its own functions, not those of the same name in ptosim. */
    "-Wl,-Bsymbolic",
    /* A function that is just `inline` links without optimisation too. */
    "-fgnu89-inline", "-Wall", "-Werror=implicit-function-declaration", "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types"};

struct job {
    const struct compile_request *request;
    GPtrArray *command; /* all but the names of the outputs */
    char *folder, *key;
};

static char *cached_path(const struct job *job, const char *name, const char *ending)
{
    return g_strconcat(job->folder, "/", name, ending, NULL);
}

/* An installation and the build tree both have bin/ptosim and include/ptosim/. */
static char *header_folder(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename("../../include", program);
    g_autofree char *header = g_build_filename(folder, "ptosim", "kernel.h", NULL);
    if (g_file_test(header, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&folder);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "%s is missing: ptosim needs the include folder that stands beside its bin folder",
                header);
    return NULL;
}

/* A define or a path is one word that starts with text of ours, so neither can be an option. */
static bool make_command(struct job *job, GError **error)
{
    const struct compile_request *request = job->request;
    const char *compiler = getenv("CC");
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(compiler && *compiler ? compiler : "cc", NULL, &words, error)) {
        g_prefix_error(error, "cannot read $CC: ");
        return false;
    }
    g_autofree char *headers = header_folder(error);
    if (!headers)
        return false;

    for (char **word = words; *word; word++)
        g_ptr_array_add(job->command, g_strdup(*word));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_ptr_array_add(job->command, g_strdup(flags[i]));
    if (request->optimise)
        g_ptr_array_add(job->command, g_strdup("-O3"));
    g_ptr_array_add(job->command, g_strconcat("-I", headers, NULL));
    for (char *const *define = request->defines; *define; define++)
        g_ptr_array_add(job->command, g_strconcat("-D", *define, NULL));
    g_ptr_array_add(job->command, g_strdup("-xc"));
    g_ptr_array_add(job->command,
                    g_strconcat(strchr("-@", *request->source) ? "./" : "", request->source, NULL));
    g_ptr_array_add(job->command, g_strdup("-lm"));
    job->key = inputs_key((char **)job->command->pdata, g_strv_length(words), request->source);
    return true;
}

static void tell(const struct compile_request *request, const char *warnings, char *const *files)
{
    g_string_append(request->warnings, warnings);
    for (; *files; files++)
        g_ptr_array_add(request->files, g_strdup(*files));
}

static char *find_library(const struct job *job)
{
    g_autofree char *path = cached_path(job, job->key, ".txt"), *text = NULL;
    char *gap = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "\n\n") : NULL;
    if (!gap || gap == text)
        return NULL;
    *gap = '\0';
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *library = cached_path(job, lines[0], ".so");
    g_autofree char *seal = cache_touch(library) ? inputs_seal(job->key, lines + 1, library) : NULL;
    if (g_strcmp0(seal, lines[0]) != 0)
        return NULL;
    cache_touch(path);
    tell(job->request, gap + 2, lines + 1);
    return g_steal_pointer(&library);
}

/* Returns what the compiler said, if it succeeded. */
static char *run_compiler(const struct job *job, const char *library, const char *rule,
                          GError **error)
{
    /* gcc hands the file's name, without its folder, to a program that reads options from @FILE. */
    g_autofree char *name = g_path_get_basename(job->request->source);
    if (*name == '@') {
        g_set_error(error, COMPILE_ERROR, 0, "%s: the name of a source may not start with @",
                    job->request->source);
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)job->command->pdata);
    g_strv_builder_add_many(builder, "-MD", "-MTlibrary", "-MF", rule, "-o", library, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autofree char *said = NULL;
    int ending = 0;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                      NULL, NULL, &said, &ending, error)) {
        g_prefix_error(error, "cannot start the C compiler; install one, or name it in $CC: ");
        return NULL;
    }
    if (g_spawn_check_wait_status(ending, NULL))
        return g_steal_pointer(&said);
    g_set_error(error, COMPILE_ERROR, 0, "%s does not compile:\n%s", job->request->source,
                g_strchomp(said));
    return NULL;
}

/* Moves a new library into the cache. Returns NULL if what it was made from is not known for sure,
 * as when a file was saved while the compiler ran. */
static char *keep_library(const struct job *job, const char *fresh, char **files, const char *said,
                          int64_t started)
{
    g_autofree char *seal = inputs_seal(job->key, files, fresh);
    if (!seal || inputs_changed_since(files, started))
        return NULL;
    g_autofree char *library = cached_path(job, seal, ".so");
    if (rename(fresh, library) != 0)
        return NULL;

    g_autofree char *list = g_strjoinv("\n", files);
    g_autofree char *text = g_strconcat(seal, "\n", list, "\n\n", said, NULL);
    g_autofree char *path = cached_path(job, job->key, ".txt");
    /* Failing here costs the next run a compile, and nothing else. */
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    return g_steal_pointer(&library);
}

static char *build_library(const struct job *job, GError **error)
{
    g_autofree char *fresh = cached_path(job, "new-XXXXXX", ".so");
    int file = g_mkstemp(fresh);
    if (file < 0) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot write to the compile cache %s: %s", job->folder, g_strerror(errno));
        return NULL;
    }
    close(file);

    g_autofree char *rule_path = g_strconcat(fresh, ".d", NULL), *rule = NULL;
    int64_t started = g_get_real_time();
    g_autofree char *said = run_compiler(job, fresh, rule_path, error);
    g_file_get_contents(rule_path, &rule, NULL, NULL);
    unlink(rule_path);
    if (!said) {
        unlink(fresh);
        return NULL;
    }
    g_auto(GStrv) files = inputs_parse_rule(rule ? rule : "");
    tell(job->request, said, files);
    char *library = keep_library(job, fresh, files, said, started);
    cache_trim(job->folder);
    return library ? library : g_steal_pointer(&fresh);
}

char *compile(const struct compile_request *request, GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, true);
    g_autofree char *folder = cache_folder(error);
    struct job job = {.request = request, .command = command, .folder = folder};
    if (!folder || !make_command(&job, error))
        return NULL;
    char *library = find_library(&job);
    if (!library)
        library = build_library(&job, error);
    g_free(job.key);
    return library;
}
