/* The header of a .npy
 * file: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html */
#ifndef SIM_FILES_NPY_H
#define SIM_FILES_NPY_H

#include "sim/files/shape.h"

enum { NPY_MAX_HEADER_BYTES = 16384 };

/* A 4-bit element has a byte to itself, and lies in the low half. */
struct npy_header {
    struct shape shape; /* its type is DTYPE_UNKNOWN for bytes that have no type */
    bool fortran_order, big_endian;
    size_t bytes; /* where the elements start */
};

bool npy_has_magic(const char *bytes, size_t size);
/* `bytes` is the start of a file that has the magic. */
bool npy_parse(const char *path, const char *bytes, size_t size, struct npy_header *header,
               GError **error);
/* Whether a file that names the type `stored` holds elements of `dtype`. */
bool npy_holds(pto_dtype stored, pto_dtype dtype);
void npy_append_header(GString *bytes, const struct shape *shape);

#endif
