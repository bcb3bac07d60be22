/* Tiles that hold a feature map or a filter, for convolution. */
#ifndef PTOSIM_IMAGE_H
#define PTOSIM_IMAGE_H

#include <ptosim/types.h>

/* Compared byte by byte: keep it free of padding. */
typedef struct pto_geometry {
    int32_t format;
    int32_t shape[7];
    int32_t filter[2], stride[2], dilation[2];
    int32_t padding[4]; /* top, bottom, left, right */
    float pad_value;
} pto_geometry;

typedef struct pto_image {
    pto_tile tile;
    pto_geometry geometry;
} pto_image;

#endif
