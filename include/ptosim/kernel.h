/* Everything that a kernel uses. Names that end in an underscore serve the macros only. */
#ifndef PTOSIM_KERNEL_H
#define PTOSIM_KERNEL_H

#include <ptosim/launch.h>
#include <ptosim/sync.h>
#include <ptosim/tensor.h>
#include <ptosim/tile.h>

/* One macro for each instruction, generated from the instruction table. */
#include <ptosim/instructions.h>

PTO_API int64_t get_block_idx(void);
PTO_API int64_t get_block_num(void);
/* Which of a mixed block's two vector cores this is; 0 on any other core. */
PTO_API int64_t get_subblockid(void);
PTO_API bool pto_is_cube(void);
/* The size of a buffer on this device, or 0 if the device lacks it. */
PTO_API int64_t pto_buffer_bytes(pto_buffer buffer);

PTO_API double pto_read_float(pto_operand_kind kind, const void *from, int64_t row, int64_t col,
                              const char *file, int line);
PTO_API int64_t pto_read_int(pto_operand_kind kind, const void *from, int64_t row, int64_t col,
                             const char *file, int line);
PTO_API void pto_write(pto_operand_kind kind, const void *to, int64_t row, int64_t col,
                       pto_operand_kind value_kind, const void *value, const char *file, int line);
PTO_API void pto_flush_lines(const pto_tensor *tensor, const char *file, int line);
PTO_API int64_t pto_poll_word(pto_tensor from, int64_t row, int64_t col, const char *file,
                              int line);

/* clang-format off */
/* Scalar access to one element of a tile or a tensor, on the scalar pipe. */
#define pto_get_float(x, row, col) \
    pto_read_float((pto_operand_kind)PTO_KIND_(x), PTO_COPY_(x), row, col, __FILE__, __LINE__)
#define pto_get_int(x, row, col) \
    pto_read_int((pto_operand_kind)PTO_KIND_(x), PTO_COPY_(x), row, col, __FILE__, __LINE__)
#define pto_set(x, row, col, value) \
    pto_write((pto_operand_kind)PTO_KIND_(x), PTO_COPY_(x), row, col, \
              (pto_operand_kind)PTO_KIND_(value), PTO_COPY_(value), __FILE__, __LINE__)

/* Writes back and drops the scalar cache's lines that hold part of `tensor`, or all its lines. */
#define pto_flush(tensor) pto_flush_lines((const pto_tensor *)PTO_COPY_(tensor), __FILE__, __LINE__)
#define pto_flush_all() pto_flush_lines(NULL, __FILE__, __LINE__)

/* Reads a word that another core may be writing, past the scalar cache. What that core finished
 * before it wrote the value happens before all that this core does next. */
#define pto_poll(tensor, row, col) pto_poll_word(tensor, row, col, __FILE__, __LINE__)

/* The size of a tensor, or of a tile's valid region. */
#ifdef __cplusplus
inline int64_t pto_rows(pto_tensor x) { return pto_tensor_rows(x); }
inline int64_t pto_cols(pto_tensor x) { return pto_tensor_cols(x); }
inline int64_t pto_rows(pto_tile x) { return pto_tile_rows(x); }
inline int64_t pto_cols(pto_tile x) { return pto_tile_cols(x); }
#else
#define pto_rows(x) _Generic((x), pto_tile: pto_tile_rows, pto_tensor: pto_tensor_rows)(x)
#define pto_cols(x) _Generic((x), pto_tile: pto_tile_cols, pto_tensor: pto_tensor_cols)(x)
#endif
/* clang-format on */

#endif
