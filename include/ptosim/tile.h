/* Making tiles. */
#ifndef PTOSIM_TILE_H
#define PTOSIM_TILE_H

#include <ptosim/types.h>

/* A valid region may be empty, so "all of it" needs a value of its own. */
#define PTO_WHOLE INT64_MIN

/* clang-format off */
#ifdef __cplusplus
#define PTO_DEFAULT_(...) = __VA_ARGS__
#define PTO_TILE_OPTIONS_(...) pto_tile_options{__VA_ARGS__}
#else
/* PTO_TILE lets the caller's `.valid` replace its own. */
#pragma GCC diagnostic ignored "-Woverride-init"
#define PTO_DEFAULT_(...)
#define PTO_TILE_OPTIONS_(...) (pto_tile_options){.valid = {PTO_WHOLE, PTO_WHOLE}, __VA_ARGS__}
#endif

typedef struct pto_tile_options {
    int64_t valid[2] PTO_DEFAULT_({PTO_WHOLE, PTO_WHOLE});
    pto_layout layout PTO_DEFAULT_(PTO_DEFAULT_LAYOUT);
    pto_pad pad PTO_DEFAULT_(PTO_PAD_NONE);
    float pad_value PTO_DEFAULT_(0);
} pto_tile_options;

/* Each evaluation makes a new tile, which takes room in its buffer when it is first used. */
#define PTO_TILE(where, dtype, rows, cols, ...) \
    pto_make_tile(where, dtype, rows, cols, PTO_TILE_OPTIONS_(__VA_ARGS__), __FILE__, __LINE__)
/* clang-format on */

PTO_API pto_tile pto_make_tile(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                               pto_tile_options options, const char *file, int line);

/* Sizes past 32 bits stay too large, so the instruction that meets them still refuses. */
static inline int32_t pto_narrow_(int64_t size)
{
    return size > INT32_MAX ? INT32_MAX : size < INT32_MIN ? INT32_MIN : (int32_t)size;
}

/* The same tile with another valid region. */
static inline pto_tile pto_valid(pto_tile tile, int64_t rows, int64_t cols)
{
    tile.valid[0] = pto_narrow_(rows);
    tile.valid[1] = pto_narrow_(cols);
    return tile;
}

static inline int64_t pto_tile_rows(pto_tile tile)
{
    return tile.valid[0];
}

static inline int64_t pto_tile_cols(pto_tile tile)
{
    return tile.valid[1];
}

/* The room that a tile takes in its buffer. */
PTO_API int64_t pto_tile_bytes(pto_tile tile);

#endif
