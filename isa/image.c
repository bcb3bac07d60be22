#include "isa/image.h"

#include "isa/require.h"

#include <inttypes.h>

/* A letter for each dimension; `c` is C0. */
static const struct {
    const char *name, *dimensions;
} formats[PTO_IMAGE_FORMAT_COUNT] = {
    [PTO_NC1HWC0] = {"PTO_NC1HWC0", "NCHWc"},    [PTO_NDC1HWC0] = {"PTO_NDC1HWC0", "NDCHWc"},
    [PTO_NCHW] = {"PTO_NCHW", "NCHW"},           [PTO_NCDHW] = {"PTO_NCDHW", "NCDHW"},
    [PTO_GNCHW] = {"PTO_GNCHW", "GNCHW"},        [PTO_GNC1HWC0] = {"PTO_GNC1HWC0", "GNCHWc"},
    [PTO_FRACTAL_Z] = {"PTO_FRACTAL_Z", "HNNc"}, [PTO_FRACTAL_Z_3D] = {"PTO_FRACTAL_Z_3D", "HNNc"},
};

const char *image_format_name(pto_image_format format)
{
    return formats[format].name;
}

struct image image_of(const pto_geometry *geometry)
{
    struct image image = {(pto_image_format)geometry->format, 1, 1, 1, 1, 1, 1, 0, 1};
    int64_t *const sizes[] = {&image.groups, &image.batch, &image.depth,   &image.channels,
                              &image.height, &image.width, &image.channels};
    const char *letters = "GNDCHWc", *dimensions = formats[image.format].dimensions;
    for (int d = 0; dimensions[d]; d++) {
        *sizes[strchr(letters, dimensions[d]) - letters] *= geometry->shape[d];
        image.c0 = dimensions[d] == 'c' ? geometry->shape[d] : 0;
        image.elements *= geometry->shape[d];
    }
    return image;
}

bool image_read(const struct op *op, int view, const pto_geometry *geometry, struct image *image,
                struct fault *fault)
{
    const char *name = op_operand_name(op, view);
    if (geometry->format < 0 || geometry->format >= PTO_IMAGE_FORMAT_COUNT)
        return fault_set(fault, FAULT_TYPE, "%s has no valid format", name) ||
               fault_mend(fault, "make it with PTO_IMAGE(buffer, type, .shape = {...})");
    int count = (int)strlen(formats[geometry->format].dimensions);
    int64_t room = (int64_t)op->view[view].capacity_rows * op->view[view].capacity_cols,
            elements = 1;
    for (int d = 0; d < (int)G_N_ELEMENTS(geometry->shape); d++) {
        int32_t size = geometry->shape[d];
        if (d < count ? size < 1 : size != 0)
            return fault_set(fault, FAULT_SHAPE,
                             "%s has shape[%d] = %d, and %s has %d sizes of at least 1", name, d,
                             size, formats[geometry->format].name, count);
        elements *= MAX(size, 1);
        if (elements > room)
            return fault_set(fault, FAULT_SHAPE,
                             "%s's shape has more elements than the %" PRId64 " of its tile", name,
                             room);
    }
    *image = image_of(geometry);
    return require_layout(op, view, PTO_ND, fault);
}

bool view_filters_as_matrix(struct op *op, int view, struct fault *fault)
{
    struct view *matrix = &op->view[view];
    struct image image;
    if (!image_read(op, view, &op->geometry, &image, fault))
        return false;
    if (!image_holds_filters(&image) || image.batch % BOX_SIDE ||
        dtype_bytes(matrix->dtype, image.c0) != BLOCK_BYTES)
        return fault_set(fault, FAULT_SHAPE,
                         "%s is %s with a C0 of %" PRId64 "; it must be PTO_FRACTAL_Z or "
                         "PTO_FRACTAL_Z_3D, in boxes of 16 filters by 32 bytes",
                         op_operand_name(op, view), image_format_name(image.format), image.c0);
    matrix->layout = PTO_ZN;
    matrix->rows = matrix->capacity_rows = (int32_t)(image.height * image.c0);
    matrix->cols = matrix->capacity_cols = (int32_t)image.batch;
    view_lay_out_tile(matrix);
    return true;
}
