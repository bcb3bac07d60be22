#include "sim/case/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Another run may be about to load a file as young as this. */
enum { IN_USE_SECONDS = 10 };

struct cached_file {
    char *path;
    int64_t bytes;
    time_t used;
};

char *cache_folder(GError **error)
{
    const char *chosen = getenv("PTOSIM_CACHE");
    g_autofree char *folder =
        chosen && *chosen ? g_build_filename(chosen, "compiled", NULL)
                          : g_build_filename(g_get_user_cache_dir(), "ptosim", "compiled", NULL);
    struct stat status;
    const char *trouble = NULL;
    if (g_mkdir_with_parents(folder, 0700) != 0 || lstat(folder, &status) != 0)
        trouble = g_strerror(errno);
    else if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077))
        trouble = "it must be a folder of your own, with mode 700";
    if (!trouble)
        return g_canonicalize_filename(folder, NULL);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ACCES,
                "cannot keep compiled kernels in %s: %s; PTOSIM_CACHE names another place", folder,
                trouble);
    return NULL;
}

bool cache_touch(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0 || errno != ENOENT;
}

static void clear_file(void *file)
{
    g_free(((struct cached_file *)file)->path);
}

static int latest_first(const void *first, const void *second)
{
    const struct cached_file *a = first, *b = second;
    return (a->used < b->used) - (a->used > b->used);
}

static GArray *list_files(const char *folder)
{
    GArray *files = g_array_new(false, false, sizeof(struct cached_file));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        struct cached_file file = {g_steal_pointer(&path), status.st_size, status.st_mtime};
        g_array_append_val(files, file);
    }
    g_array_sort(files, latest_first);
    return files;
}

void cache_trim(const char *folder)
{
    g_autoptr(GArray) files = list_files(folder);
    time_t now = time(NULL);
    int64_t bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const struct cached_file *file = &g_array_index(files, struct cached_file, i);
        bytes += file->bytes;
        if ((bytes > CACHE_MAX_BYTES || i >= CACHE_MAX_FILES) &&
            llabs(now - file->used) > IN_USE_SECONDS)
            unlink(file->path);
    }
}
