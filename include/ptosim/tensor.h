/* Making views of global memory. None of this touches the bytes. */
#ifndef PTOSIM_TENSOR_H
#define PTOSIM_TENSOR_H

#include <ptosim/tile.h>

/* clang-format off */
typedef struct pto_tensor_options {
    int64_t ld PTO_DEFAULT_(0); /* elements from one row (PTO_DN: column) to the next; 0 packs */
    pto_layout layout PTO_DEFAULT_(PTO_DEFAULT_LAYOUT);
} pto_tensor_options;

typedef struct pto_tensor_5d_options {
    int64_t shape[5] PTO_DEFAULT_({});
    int64_t stride[5] PTO_DEFAULT_({}); /* all 0 packs */
    pto_layout layout PTO_DEFAULT_(PTO_DEFAULT_LAYOUT);
} pto_tensor_5d_options;

#ifdef __cplusplus
#define PTO_TENSOR_OPTIONS_(type, ...) type{__VA_ARGS__}
#else
#define PTO_TENSOR_OPTIONS_(type, ...) (type){.layout = PTO_DEFAULT_LAYOUT, __VA_ARGS__}
#endif

#define PTO_TENSOR(pointer, dtype, rows, cols, ...) \
    pto_make_tensor(pointer, dtype, rows, cols, \
                    PTO_TENSOR_OPTIONS_(pto_tensor_options, __VA_ARGS__))

/* PTO_TENSOR_5D(pointer, dtype, .shape = {...}, .stride = {...}, .layout = ...) */
#define PTO_TENSOR_5D(pointer, dtype, ...) \
    pto_make_tensor_5d(pointer, dtype, PTO_TENSOR_OPTIONS_(pto_tensor_5d_options, __VA_ARGS__))
/* clang-format on */

PTO_API pto_tensor pto_make_tensor(const void *data, pto_dtype dtype, int64_t rows, int64_t cols,
                                   pto_tensor_options options);
PTO_API pto_tensor pto_make_tensor_5d(const void *data, pto_dtype dtype,
                                      pto_tensor_5d_options options);

/* Part of a matrix. In a fractal layout it starts on a box, and in PTO_NZ it ends on one too. */
PTO_API pto_tensor pto_window(pto_tensor tensor, int64_t row, int64_t col, int64_t rows,
                              int64_t cols);

/* The same bytes with rows and columns swapped: PTO_ND becomes PTO_DN, and back. */
PTO_API pto_tensor pto_transposed(pto_tensor tensor);

PTO_API int64_t pto_tensor_rows(pto_tensor tensor);
PTO_API int64_t pto_tensor_cols(pto_tensor tensor);

PTO_API int pto_dtype_bits(pto_dtype dtype);

#endif
