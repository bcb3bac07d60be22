/* For the cube: tiles that hold a feature map or a filter, and the fixpipe's quant words. */
#ifndef PTOSIM_IMAGE_H
#define PTOSIM_IMAGE_H

#include <ptosim/tensor.h>

/* The order of an image's dimensions, outermost first. C0 channels take 32 bytes, and C1 such
 * groups hold all C. N0 is 16 filters, and N1 such groups hold all N. G counts groups. */
typedef enum pto_image_format {
    PTO_NC1HWC0,
    PTO_NDC1HWC0,
    PTO_NCHW,
    PTO_NCDHW,
    PTO_GNCHW,
    PTO_GNC1HWC0,
    PTO_FRACTAL_Z,    /* C1*H*W (times G), N1, N0, C0 */
    PTO_FRACTAL_Z_3D, /* D*C1*H*W (from TLOAD, C1*D*H*W), N1, N0, C0 */
    PTO_IMAGE_FORMAT_COUNT
} pto_image_format;

/* clang-format off */
/* Compared byte by byte: keep it free of padding. */
typedef struct pto_geometry {
    int32_t format PTO_DEFAULT_(PTO_NC1HWC0);
    int32_t shape[7] PTO_DEFAULT_({}); /* in the order of the format */
    /* For TIMG2COL. Each pair is height, then width. */
    int32_t filter[2] PTO_DEFAULT_({1, 1});
    int32_t stride[2] PTO_DEFAULT_({1, 1});
    int32_t dilation[2] PTO_DEFAULT_({1, 1});
    int32_t padding[4] PTO_DEFAULT_({}); /* top, bottom, left, right */
    float pad_value PTO_DEFAULT_(0);
} pto_geometry;

/* Its tile is the packed elements, as rows of 32 bytes. */
typedef struct pto_image {
    pto_tile tile;
    pto_geometry geometry;
} pto_image;

#ifdef __cplusplus
#define PTO_GEOMETRY_(...) pto_geometry{__VA_ARGS__}
#else
#define PTO_GEOMETRY_(...) \
    (pto_geometry){.filter = {1, 1}, .stride = {1, 1}, .dilation = {1, 1}, __VA_ARGS__}
#endif

/* PTO_IMAGE(PTO_MAT, PTO_F16, .shape = {1, 2, 14, 14, 16}, .filter = {3, 3}, ...)
 * Like a tile, it takes room in its buffer when it is first used. */
#define PTO_IMAGE(where, dtype, ...) \
    pto_make_image_(pto_make_tile, where, dtype, PTO_GEOMETRY_(__VA_ARGS__), __FILE__, __LINE__)
/* clang-format on */

static inline pto_image pto_make_image_(__typeof__(pto_make_tile) *make_tile, pto_buffer where,
                                        pto_dtype dtype, pto_geometry geometry, const char *file,
                                        int line)
{
    int64_t elements = geometry.shape[0], bits = pto_dtype_bits(dtype);
    for (int d = 1; d < 7; d++)
        elements = pto_narrow_(elements * (geometry.shape[d] ? geometry.shape[d] : 1));
    int64_t cols = bits > 0 ? 256 / bits : 1;
    pto_tile_options options = {{PTO_WHOLE, PTO_WHOLE}, PTO_ND, PTO_PAD_NONE, 0};
    pto_image image = {
        make_tile(where, dtype, (elements + cols - 1) / cols, cols, options, file, line), geometry};
    return image;
}

/* The word with which the fixpipe computes x * multiplier, plus `offset` (-256 to 255) if the
 * result has 8 bits. The multiplier keeps 10 fraction bits. */
static inline uint64_t pto_quant_word(float multiplier, int offset, pto_dtype result)
{
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &multiplier, sizeof bits);
    return bits | (uint64_t)(offset & 0x1ff) << 37 | (uint64_t)(result == PTO_I8) << 46;
}

/* The word with which it turns i32 into i16, as x >> shift, for a shift of 1 to 16. */
static inline uint64_t pto_shift_word(int shift)
{
    return (uint64_t)((shift - 1) & 15) << 32;
}

#endif
