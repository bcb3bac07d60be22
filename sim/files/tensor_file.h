/* Tensor files: NumPy's .npy, which carries its type and shape, and raw little-endian bytes. */
#ifndef SIM_FILES_TENSOR_FILE_H
#define SIM_FILES_TENSOR_FILE_H

#include "sim/files/shape.h"

struct tensor_file;

/* Reads the header and checks the file's size. `wanted` is what the user said of the tensor, with
 * DTYPE_UNKNOWN and RANK_UNKNOWN for what was left out. It is an error if a .npy file disagrees
 * with it, or if the type stays unknown. A raw file of unknown shape has one dimension. */
struct tensor_file *tensor_file_open(const char *path, const struct shape *wanted, GError **error);
const struct shape *tensor_file_shape(const struct tensor_file *file);
/* Fills shape_bytes() at `data` with the elements, the last dimension fastest. */
bool tensor_file_read(struct tensor_file *file, void *data, GError **error);
/* The same elements without a copy where that can be. Call it once; they last until the close. */
const void *tensor_file_view(struct tensor_file *file, GError **error);
/* Accepts NULL. */
void tensor_file_close(struct tensor_file *file);
typedef struct tensor_file tensor_file; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tensor_file, tensor_file_close)

/* What a file itself says; unknown where it says nothing, or cannot be read. */
struct shape tensor_file_peek(const char *path);
pto_dtype tensor_file_dtype(const char *path);

/* Whole or not at all: as .npy if the path ends so, and otherwise raw. */
bool tensor_file_write(const char *path, const struct shape *shape, const void *data,
                       GError **error);

#endif
