#include "sim/case/inputs.h"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(XXH3_state_t, XXH3_freeState)

static XXH3_state_t *start_digest(void)
{
    XXH3_state_t *digest = XXH3_createState();
    XXH3_128bits_reset(digest);
    return digest;
}

static char *finish_digest(const XXH3_state_t *digest)
{
    XXH128_hash_t hash = XXH3_128bits_digest(digest);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64,
                           hash.low64);
}

static void add_bytes(XXH3_state_t *digest, const void *bytes, size_t count)
{
    XXH3_128bits_update(digest, &count, sizeof count);
    XXH3_128bits_update(digest, bytes, count);
}

static void add_text(XXH3_state_t *digest, const char *text)
{
    add_bytes(digest, text ? text : "", text ? strlen(text) : 0);
}

/* For programs and tensors, which are too large to read for this. Any write changes the stamp. */
static void add_stamp(XXH3_state_t *digest, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    int64_t identity[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec};
    add_bytes(digest, identity, sizeof identity);
}

/* The compiler lists the files that it found, but a new file beside this one can hide one of those
 * or change the answer of __has_include. So each name in quotes adds whether it is there. */
static void add_neighbours(XXH3_state_t *digest, const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    while ((text = strstr(text, "include"))) {
        text += strlen("include");
        text += strspn(text, " \t(");
        if (*text != '"')
            continue;
        g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, "\"\n"));
        g_autofree char *neighbour = g_build_filename(folder, name, NULL);
        add_text(digest, access(neighbour, F_OK) == 0 ? name : NULL);
    }
}

static bool add_file(XXH3_state_t *digest, const char *path, bool is_source)
{
    g_autofree char *bytes = NULL;
    gsize count = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &count, NULL))
        return false;
    add_bytes(digest, bytes, count);
    if (is_source)
        add_neighbours(digest, path, bytes);
    return true;
}

char *inputs_key(char *const *command, guint compiler_words, const char *source)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH",
                                            "COMPILER_PATH", "GCC_EXEC_PREFIX"};
    g_autoptr(XXH3_state_t) digest = start_digest();
    for (guint i = 0; command[i]; i++) {
        add_text(digest, command[i]);
        g_autofree char *program = i < compiler_words ? g_find_program_in_path(command[i]) : NULL;
        add_stamp(digest, program);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        add_text(digest, getenv(variables[i]));
    g_autofree char *folder = g_get_current_dir();
    add_text(digest, folder);
    add_file(digest, source, true);
    add_stamp(digest, "/proc/self/exe");
    return finish_digest(digest);
}

char **inputs_parse_rule(const char *rule)
{
    GPtrArray *files = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GString) name = g_string_new(NULL);
    const char *colon = strchr(rule, ':');
    for (const char *c = colon ? colon + 1 : ""; *c; c++) {
        if ((*c == '\\' && c[1] && strchr(" \t#", c[1])) || (*c == '$' && c[1] == '$')) {
            g_string_append_c(name, *++c);
        } else if (!g_ascii_isspace(*c) && !(*c == '\\' && c[1] == '\n')) {
            g_string_append_c(name, *c);
        } else if (name->len) {
            g_ptr_array_add(files, g_strdup(name->str));
            g_string_truncate(name, 0);
        }
    }
    return (char **)g_ptr_array_free(files, false);
}

char *inputs_seal(const char *key, char *const *files, const char *library)
{
    g_autoptr(XXH3_state_t) digest = start_digest();
    add_text(digest, key);
    for (char *const *file = files; *file; file++)
        if (!add_file(digest, *file, true))
            return NULL;
    return *files && add_file(digest, library, false) ? finish_digest(digest) : NULL;
}

char *inputs_fingerprint(const char *text, char *const *files)
{
    g_autoptr(XXH3_state_t) digest = start_digest();
    add_text(digest, text);
    add_stamp(digest, "/proc/self/exe");
    for (; files && *files; files++)
        add_stamp(digest, *files);
    return finish_digest(digest);
}

bool inputs_changed_since(char *const *files, int64_t microseconds)
{
    for (struct stat status; *files; files++)
        if (stat(*files, &status) != 0 ||
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 > microseconds)
            return true;
    return false;
}
