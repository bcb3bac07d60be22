#include "sim/files/tensor_file.h"

#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/files/npy.h"
#include "sim/files/output.h"
#include "sim/files/reorder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

struct tensor_file {
    char *path;
    int descriptor;
    int64_t bytes;
    bool is_npy;
    struct npy_header header; /* all zeros for a raw file */
    struct shape shape;
    GMappedFile *mapping;
    void *copy;
};

static bool named_npy(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !g_ascii_strcasecmp(dot, ".npy");
}

static bool read_at(const struct tensor_file *file, int64_t offset, void *data, int64_t bytes,
                    GError **error)
{
    for (int64_t done = 0; done < bytes;) {
        ssize_t got =
            pread(file->descriptor, (char *)data + done, (size_t)(bytes - done), offset + done);
        if (got > 0)
            done += got;
        else if (got == 0)
            return file_fail(error, file->path, "got shorter while it was being read");
        else if (errno != EINTR)
            return file_fail_errno(error, file->path, "read");
    }
    return true;
}

static bool read_header(struct tensor_file *file, GError **error)
{
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status))
        return file_fail_errno(error, file->path, "read");
    if (!S_ISREG(status.st_mode))
        return file_fail(error, file->path, "is a %s, not a file",
                         S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    file->bytes = status.st_size;

    char start[NPY_MAX_HEADER_BYTES + 1];
    int64_t size = MIN(file->bytes, NPY_MAX_HEADER_BYTES);
    if (!read_at(file, 0, start, size, error))
        return false;
    start[size] = '\0';
    file->is_npy = npy_has_magic(start, (size_t)size);
    if (file->is_npy)
        return npy_parse(file->path, start, (size_t)size, &file->header, error);
    if (g_str_has_prefix(start, "version https://git-lfs"))
        return file_fail(error, file->path,
                         "is a Git LFS pointer; get the data with `git lfs pull`");
    if (g_str_has_prefix(start, "PK\3\4") && !g_str_has_suffix(file->path, ".bin"))
        return file_fail(error, file->path, "is a zip archive; save one array with numpy.save");
    return !named_npy(file->path) ||
           file_fail(error, file->path, "%s",
                     size ? "has no .npy header; name a raw file .bin" : "is empty");
}

static struct tensor_file *open_file(const char *path, GError **error)
{
    g_autoptr(tensor_file) file = g_new0(struct tensor_file, 1);
    file->path = g_strdup(path);
    /* Opening a pipe would otherwise wait for its writer. */
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return read_header(file, error) ? g_steal_pointer(&file) : NULL;
}

static bool has_spread_nibbles(const struct tensor_file *file)
{
    return file->is_npy && dtype_bits(file->shape.dtype) == 4;
}

static int64_t stored_bytes(const struct tensor_file *file)
{
    return has_spread_nibbles(file) ? shape_elements(&file->shape) : shape_bytes(&file->shape);
}

static bool settle_npy_shape(struct tensor_file *file, const struct shape *wanted, GError **error)
{
    pto_dtype stored = file->header.shape.dtype;
    file->shape = file->header.shape;
    if (wanted->dtype != DTYPE_UNKNOWN)
        file->shape.dtype = wanted->dtype;
    if (file->shape.dtype == DTYPE_UNKNOWN)
        return file_fail(error, file->path,
                         "holds one-byte elements with no type; give a dtype, such as f8e4m3");
    if (!npy_holds(stored, file->shape.dtype))
        return file_fail(error, file->path, "holds %s, not %s",
                         stored == DTYPE_UNKNOWN ? "one-byte elements" : dtype_name(stored),
                         dtype_name(wanted->dtype));
    if (wanted->rank == RANK_UNKNOWN)
        return true;

    g_autofree char *has = shape_describe(&file->shape);
    pto_dtype dtype = file->shape.dtype;
    file->shape = *wanted;
    file->shape.dtype = dtype;
    g_autofree char *needed = shape_describe(&file->shape);
    return shape_same_extents(&file->header.shape, wanted) ||
           file_fail(error, file->path, "holds %s, not %s", has, needed);
}

static bool settle_raw_shape(struct tensor_file *file, const struct shape *wanted, GError **error)
{
    file->shape = *wanted;
    bool sized = wanted->rank != RANK_UNKNOWN;
    if (!file->bytes && (!sized || shape_elements(wanted)))
        return file_fail(error, file->path, "is empty");
    if (wanted->dtype == DTYPE_UNKNOWN)
        return file_fail(error, file->path, "a raw file does not say its type; give a dtype");
    if (sized)
        return true;
    int bits = dtype_bits(wanted->dtype);
    file->shape = (struct shape){wanted->dtype};
    if (file->bytes > INT64_MAX / 8 || !shape_extend(&file->shape, file->bytes * 8 / bits))
        return file_fail(error, file->path, SHAPE_LIMITS);
    return file->bytes * 8 % bits == 0 ||
           file_fail(error, file->path, "has %" PRId64 " bytes, which is no whole number of %s",
                     file->bytes, dtype_name(wanted->dtype));
}

static bool check_size(const struct tensor_file *file, GError **error)
{
    int64_t bytes = file->bytes - (int64_t)file->header.bytes;
    g_autofree char *shape = shape_describe(&file->shape);
    return bytes == stored_bytes(file) ||
           file_fail(error, file->path, "has %" PRId64 " bytes%s, but %s takes %" PRId64, bytes,
                     file->is_npy ? " after its header" : "", shape, stored_bytes(file));
}

struct tensor_file *tensor_file_open(const char *path, const struct shape *wanted, GError **error)
{
    g_autoptr(tensor_file) file = open_file(path, error);
    bool settled =
        file && (file->is_npy ? settle_npy_shape : settle_raw_shape)(file, wanted, error);
    return settled && check_size(file, error) ? g_steal_pointer(&file) : NULL;
}

struct shape tensor_file_peek(const char *path)
{
    g_autoptr(tensor_file) file = open_file(path, NULL);
    return file && file->is_npy ? file->header.shape : (struct shape){DTYPE_UNKNOWN, RANK_UNKNOWN};
}

pto_dtype tensor_file_dtype(const char *path)
{
    return tensor_file_peek(path).dtype;
}

const struct shape *tensor_file_shape(const struct tensor_file *file)
{
    return &file->shape;
}

static void *allocate(const struct tensor_file *file, int64_t bytes, GError **error)
{
    void *memory = g_try_malloc0((size_t)bytes + 1);
    if (!memory)
        file_fail(error, file->path, "there is not enough memory for its %" PRId64 " bytes", bytes);
    return memory;
}

static bool is_transposed(const struct tensor_file *file)
{
    return file->header.fortran_order && file->header.shape.rank > 1;
}

static bool read_in_order(const struct tensor_file *file, void *data, GError **error)
{
    int64_t offset = (int64_t)file->header.bytes, bytes = stored_bytes(file);
    if (!is_transposed(file))
        return read_at(file, offset, data, bytes, error);
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(file->descriptor, false, NULL);
    if (!mapping)
        return file_fail_errno(error, file->path, "map");
    reverse_dimensions(data, g_mapped_file_get_contents(mapping) + offset, &file->header.shape,
                       (int)dtype_bytes(file->shape.dtype, 1));
    return true;
}

static bool read_nibbles(const struct tensor_file *file, uint8_t *data, GError **error)
{
    g_autofree uint8_t *spread = allocate(file, stored_bytes(file), error);
    if (!spread || !read_in_order(file, spread, error))
        return false;
    for (int64_t i = 0, bytes = shape_bytes(&file->shape); i < bytes; i++)
        data[i] = (uint8_t)((spread[2 * i] & 0xf) | spread[2 * i + 1] << 4);
    return true;
}

bool tensor_file_read(struct tensor_file *file, void *data, GError **error)
{
    if (has_spread_nibbles(file))
        return read_nibbles(file, data, error);
    if (!read_in_order(file, data, error))
        return false;
    const struct dtype_traits *traits = &dtype_traits[file->shape.dtype];
    if (file->header.big_endian)
        swap_bytes(data, stored_bytes(file),
                   traits->bits / (traits->class == CLASS_COMPLEX ? 16 : 8));
    return true;
}

const void *tensor_file_view(struct tensor_file *file, GError **error)
{
    g_assert(!file->mapping && !file->copy);
    bool as_in_memory =
        !is_transposed(file) && !file->header.big_endian && !has_spread_nibbles(file);
    if (as_in_memory && file->bytes)
        file->mapping = g_mapped_file_new_from_fd(file->descriptor, false, NULL);
    if (file->mapping)
        return g_mapped_file_get_contents(file->mapping) + file->header.bytes;
    file->copy = allocate(file, shape_bytes(&file->shape), error);
    return file->copy && tensor_file_read(file, file->copy, error) ? file->copy : NULL;
}

void tensor_file_close(struct tensor_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
    g_free(file->copy);
    g_free(file->path);
    g_free(file);
}

bool tensor_file_write(const char *path, const struct shape *shape, const void *data,
                       GError **error)
{
    if (!named_npy(path))
        return output_write_file(path, data, (size_t)shape_bytes(shape), error);
    struct output *output = output_open(path, error);
    if (!output)
        return false;
    FILE *stream = output_stream(output);
    g_autoptr(GString) header = g_string_new(NULL);
    npy_append_header(header, shape);
    fwrite(header->str, 1, header->len, stream);
    if (dtype_bits(shape->dtype) == 4)
        for (int64_t i = 0, count = shape_elements(shape); i < count; i++)
            putc_unlocked((int)element_load(data, shape->dtype, i), stream);
    else if (shape_bytes(shape))
        fwrite(data, 1, (size_t)shape_bytes(shape), stream);
    return output_commit(output, error);
}
