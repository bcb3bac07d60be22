/* What the dimensions of an image mean, whatever its format. */
#ifndef ISA_IMAGE_H
#define ISA_IMAGE_H

#include "isa/op.h"

struct image {
    pto_image_format format;
    int64_t groups, batch, depth, channels, height, width;
    int64_t c0;       /* the channels that lie side by side; 0 in a planar format */
    int64_t elements; /* of the whole */
};

/* Of a geometry that image_read has accepted. For PTO_FRACTAL_Z and its kin, `batch` is N1 * N0,
 * `channels` is C0, and `height` is the whole first dimension. */
struct image image_of(const pto_geometry *geometry);
/* The same, after checking the geometry against itself and its view. */
bool image_read(const struct op *op, int view, const pto_geometry *geometry, struct image *image,
                struct fault *fault);

static inline bool image_holds_filters(const struct image *image)
{
    return image->format == PTO_FRACTAL_Z || image->format == PTO_FRACTAL_Z_3D;
}

/* As kernels write it: "PTO_NCHW". */
const char *image_format_name(pto_image_format format);

/* Makes the view of the op's image of filters the PTO_ZN matrix that it is. */
bool view_filters_as_matrix(struct op *op, int view, struct fault *fault);

#endif
