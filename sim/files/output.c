#include "sim/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    FILE *stream;
    int descriptor;
    int destination; /* where a commit copies `descriptor` to, or -1 */
    int write_errno; /* of the first write that failed */
    char *path;      /* as the user gave it */
    char *target;    /* the file to replace; NULL when writing directly */
    char *spare;     /* the name that the new file has before it takes the target's */
    bool named;
};

/* stdio keeps that a write failed, but not why. */
static ssize_t write_all(void *cookie, const char *bytes, size_t size)
{
    struct output *output = cookie;
    for (size_t done = 0; done < size && !output->write_errno;) {
        ssize_t written = write(output->descriptor, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            output->write_errno = errno;
    }
    return output->write_errno ? 0 : (ssize_t)size;
}

/* Renaming over the file that a standard stream is redirected to would lose the rest of it. */
static int standard_stream_at(const struct stat *file)
{
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (!fstat(descriptor, &stream) && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return descriptor;
    return -1;
}

static int open_replacement(struct output *output, const struct stat *earlier)
{
    if (earlier && access(output->path, W_OK))
        return -1;
    output->target = earlier ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target)
        return -1;
    g_autofree char *folder = g_path_get_dirname(output->target), *unique = g_uuid_string_random();
    output->spare = g_strdup_printf("%s/.ptosim-%s", folder, unique);

    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    /* Network file systems have no files without names. */
    if (descriptor < 0 && errno == EOPNOTSUPP) {
        descriptor = open(output->spare, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        output->named = descriptor >= 0;
    }
    if (descriptor >= 0 && earlier)
        fchmod(descriptor, earlier->st_mode & 0777);
    return descriptor;
}

static int open_descriptor(struct output *output)
{
    struct stat earlier;
    if (stat(output->path, &earlier))
        return errno == ENOENT && *output->path ? open_replacement(output, NULL) : -1;
    int standard = standard_stream_at(&earlier);
    if (standard >= 0)
        return fcntl(standard, F_DUPFD_CLOEXEC, 0);
    return S_ISREG(earlier.st_mode) ? open_replacement(output, &earlier)
                                    : open(output->path, O_WRONLY | O_CLOEXEC);
}

struct output *output_open(const char *path, GError **error)
{
    struct output *output = g_new0(struct output, 1);
    output->path = g_strdup(path);
    output->destination = -1;
    output->descriptor = open_descriptor(output);
    if (output->descriptor >= 0)
        output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_all});
    if (output->stream)
        return output;
    file_fail_errno(error, path, "write");
    output_abandon(output);
    return NULL;
}

struct output *output_open_restartable(const char *path, GError **error)
{
    struct output *output = output_open(path, error);
    if (!output || output->target)
        return output;
    g_autofree char *spool = NULL;
    output->destination = output->descriptor;
    output->descriptor = g_file_open_tmp(NULL, &spool, error);
    if (output->descriptor < 0) {
        output_abandon(output);
        return NULL;
    }
    unlink(spool);
    return output;
}

void output_restart(struct output *output)
{
    fflush(output->stream);
    if (ftruncate(output->descriptor, 0) || lseek(output->descriptor, 0, SEEK_SET))
        output->write_errno = errno;
}

static void copy_to_destination(struct output *output)
{
    int spool = output->descriptor;
    output->descriptor = output->destination;
    output->destination = spool;
    char bytes[1 << 16];
    ssize_t count = 0;
    for (off_t done = 0; (count = pread(spool, bytes, sizeof bytes, done)) > 0; done += count)
        write_all(output, bytes, (size_t)count);
    if (count < 0)
        output->write_errno = errno;
}

FILE *output_stream(const struct output *output)
{
    return output->stream;
}

static bool replace_target(struct output *output)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", output->descriptor);
    if (!output->named && linkat(AT_FDCWD, handle, AT_FDCWD, output->spare, AT_SYMLINK_FOLLOW))
        return false;
    output->named = true;
    /* Some file systems tell of a full disk only now. */
    int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed || rename(output->spare, output->target))
        return false;
    output->named = false;
    return true;
}

bool output_commit(struct output *output, GError **error)
{
    fflush(output->stream);
    if (output->destination >= 0)
        copy_to_destination(output);
    errno = output->write_errno;
    bool whole = (!errno && (!output->target || replace_target(output))) ||
                 file_fail_errno(error, output->path, "write");
    output_abandon(output);
    return whole;
}

void output_abandon(struct output *output)
{
    if (!output)
        return;
    output->write_errno = ECANCELED;
    if (output->stream)
        fclose(output->stream);
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->destination >= 0)
        close(output->destination);
    if (output->named)
        unlink(output->spare);
    free(output->target);
    g_free(output->spare);
    g_free(output->path);
    g_free(output);
}

bool output_write_file(const char *path, const void *bytes, size_t size, GError **error)
{
    struct output *output = output_open(path, error);
    if (output && size)
        fwrite(bytes, 1, size, output->stream);
    return output && output_commit(output, error);
}
