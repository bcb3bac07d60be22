/* Transposing matrices, and changing the format of images. */
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/image.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/copy.h"
#include "memory/units.h"

#include <inttypes.h>

enum { DST, SRC, TMP };

static void transpose(const struct op *op)
{
    struct view turned = view_transposed(&op->view[SRC]);
    copy_view(&op->view[DST], &turned);
}

static void transpose_through_scratch(const struct op *op)
{
    const struct view *dst = &op->view[DST];
    struct view turned = view_transposed(&op->view[SRC]);
    struct view stage =
        view_of_bytes(op->view[TMP].data, dst->dtype, dst->layout, dst->rows, dst->cols);
    copy_view(&stage, &turned);
    copy_view(dst, &stage);
}

/* The vector unit transposes 16 rows at a time, or 32 of bytes. */
static int64_t scratch_bytes(pto_dtype dtype, int64_t rows, int64_t cols)
{
    int64_t unit = dtype_bits(dtype) == 8 ? 32 : 16;
    return dtype_bytes(dtype, in_whole_units(rows, unit) * cols);
}

static void declare_work(struct op *op, int32_t rows, int32_t cols, int32_t times)
{
    int first = op->rules->multi_pass ? TMP : DST;
    op_add_pass(op, (struct pass){UNIT_TRANSPOSE, op->dtype, 1U << SRC, 1U << first, rows, cols,
                                  .times = times});
    if (op->rules->multi_pass)
        op_add_pass(op, (struct pass){UNIT_COPY, op->dtype, 1U << TMP, 1U << DST, cols, rows,
                                      .times = times});
}

static bool prepare_matrix(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    const struct view *src = &op->view[SRC];
    if (!require_layout(op, SRC, src->layout == PTO_DN ? PTO_DN : PTO_ND, fault) ||
        !require_layout(op, DST, src->layout, fault) ||
        !require_room(op, DST, 0, 0, src->cols, src->rows, fault))
        return false;
    if (view_is_empty(src))
        return true;
    dst->rows = src->cols;
    dst->cols = src->rows;
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    declare_work(op, src->rows, src->cols, 0);
    op->compute = transpose;
    if (!op->rules->multi_pass) {
        forbid_overlap(op, DST, SRC, fault);
        return true;
    }
    use_scratch(op, TMP, scratch_bytes(op->dtype, src->rows, src->cols), fault);
    if (!op->flawed && regions_meet(&op->access[0].region, &op->access[1].region))
        op->compute = transpose_through_scratch;
    return true;
}

/* Where each plane of C0 channels by H*W pixels is, in elements. */
struct placing {
    int64_t group, item, depth, channel_block;
    pto_layout layout; /* of a plane, with a row for each pixel */
    int64_t pitch;
};

/* `whole` gives the sizes that a format of filters folds together. */
static struct placing placing_of(const struct image *image, const struct image *whole, int64_t c0)
{
    int64_t pixels = whole->height * whole->width, volume = whole->depth * pixels;
    if (image_holds_filters(image)) {
        int64_t plane = pixels * image->batch * c0, blocks = (whole->channels + c0 - 1) / c0;
        return (struct placing){
            whole->depth * blocks * plane, c0, blocks * plane, plane, PTO_ND, image->batch * c0};
    }
    int64_t item = image->channels * volume;
    return image->c0
               ? (struct placing){image->batch * item, item, 0, c0 * pixels, PTO_ND, c0}
               : (struct placing){image->batch * item, item, pixels, c0 * volume, PTO_DN, volume};
}

static struct view plane_of(const struct view *image, const struct placing *placing, int64_t g,
                            int64_t n, int64_t d, int64_t block)
{
    int64_t offset = g * placing->group + n * placing->item + d * placing->depth +
                     block * placing->channel_block;
    return (struct view){.data = image->data + dtype_bytes(image->dtype, offset),
                         .dtype = image->dtype,
                         .layout = placing->layout,
                         .pitch = dtype_bytes(image->dtype, placing->pitch)};
}

static void change_format(const struct op *op)
{
    struct image to = image_of(&op->first_geometry), from = image_of(&op->geometry);
    int64_t c0 = MAX(to.c0, from.c0), channels = to.c0 ? from.channels : to.channels;
    struct placing out = placing_of(&to, &from, c0), in = placing_of(&from, &from, c0);
    if (to.elements > from.elements)
        memset(op->view[DST].data, 0, (size_t)dtype_bytes(op->dtype, to.elements));
    for (int64_t item = 0; item < from.groups * from.batch * from.depth; item++) {
        int64_t d = item % from.depth, n = item / from.depth % from.batch,
                g = item / from.depth / from.batch;
        for (int64_t block = 0; block * c0 < channels; block++) {
            struct view plane = plane_of(&op->view[DST], &out, g, n, d, block);
            struct view source = plane_of(&op->view[SRC], &in, g, n, d, block);
            plane.rows = (int32_t)(from.height * from.width);
            plane.cols = (int32_t)MIN(c0, channels - block * c0);
            copy_view(&plane, &source);
        }
    }
}

static bool check_formats(const struct image *to, const struct image *from, struct fault *fault)
{
    static const unsigned targets[PTO_IMAGE_FORMAT_COUNT] = {
        [PTO_NCHW] = 1U << PTO_NC1HWC0,
        [PTO_NC1HWC0] = 1U << PTO_NCHW | 1U << PTO_FRACTAL_Z,
        [PTO_GNCHW] = 1U << PTO_GNC1HWC0,
        [PTO_GNC1HWC0] = 1U << PTO_GNCHW | 1U << PTO_FRACTAL_Z,
        [PTO_NCDHW] = 1U << PTO_FRACTAL_Z_3D};
    return targets[from->format] >> to->format & 1 ||
           fault_set(fault, FAULT_SHAPE, "src is %s, which cannot be turned into dst's %s",
                     image_format_name(from->format), image_format_name(to->format));
}

static bool check_sizes(const struct image *to, const struct image *from, struct fault *fault)
{
    int64_t c0 = MAX(to->c0, from->c0), blocks = (from->channels + c0 - 1) / c0;
    bool fits =
        (!to->c0 || !from->c0 || to->c0 == from->c0) &&
        (image_holds_filters(to)
             ? to->batch >= from->batch &&
                   to->height == from->groups * from->depth * blocks * from->height * from->width
             : to->groups == from->groups && to->batch == from->batch &&
                   to->height == from->height && to->width == from->width &&
                   (to->channels + c0 - 1) / c0 == blocks);
    return fits ||
           fault_set(fault, FAULT_SHAPE,
                     "dst's shape does not hold src's, which has G = %" PRId64 ", N = %" PRId64
                     ", D = %" PRId64 ", C1 = %" PRId64 ", H = %" PRId64 ", W = %" PRId64
                     " and C0 = %" PRId64,
                     from->groups, from->batch, from->depth, blocks, from->height, from->width, c0);
}

static bool prepare_images(struct op *op, struct fault *fault)
{
    struct image to, from;
    if (!require_buffer(op, DST, PTO_VEC, fault) || !require_buffer(op, SRC, PTO_VEC, fault) ||
        !image_read(op, DST, &op->first_geometry, &to, fault) ||
        !image_read(op, SRC, &op->geometry, &from, fault) || !check_formats(&to, &from, fault) ||
        !check_sizes(&to, &from, fault))
        return false;
    op_access_region(
        op, SRC,
        region_span(op->view[SRC].address, (uint64_t)dtype_bytes(op->dtype, from.elements)),
        ACCESS_READ);
    op_access_region(
        op, DST, region_span(op->view[DST].address, (uint64_t)dtype_bytes(op->dtype, to.elements)),
        ACCESS_WRITE);
    forbid_overlap(op, DST, SRC, fault);
    op->compute = change_format;

    int32_t c0 = (int32_t)MAX(to.c0, from.c0), pixels = (int32_t)(from.height * from.width);
    int32_t planes = (int32_t)(MAX(to.elements, from.elements) / c0 / pixels);
    if (to.c0 && from.c0) {
        op_add_pass(op,
                    (struct pass){UNIT_COPY, op->dtype, 1U << SRC, 1U << DST, planes, pixels * c0});
        return true;
    }
    int32_t rows = to.c0 ? c0 : pixels, cols = to.c0 ? pixels : c0;
    declare_work(op, rows, cols, planes);
    if (op->rules->multi_pass)
        use_scratch(op, TMP, scratch_bytes(op->dtype, rows, cols), fault);
    return true;
}

static bool prepare_transpose(struct op *op, struct fault *fault)
{
    op->flow = flow_by_moving;
    return require_all_in_vec(op, fault) && require_same_size(op, DST, SRC, fault) &&
           (op->form->operand[DST].role == ROLE_IMAGE ? prepare_images(op, fault)
                                                      : prepare_matrix(op, fault));
}

static const struct family transposing = {.name = "Rearranging", .prepare = prepare_transpose};

INSTRUCTION(TTRANS, .family = &transposing,
            .types = {FLOATS | INTS, FLOATS | INTS | FLOAT8S | F8E8M0},
            .forms = "dst src tmp | dst:image src:image tmp",
            .meaning = "dst[j, i] = src[i, j], over src's valid region; or the image src in dst's "
                       "format, with zeros for the channels and filters that it lacks.",
            .constraints = "All are in PTO_VEC. On a2a3 tmp holds src with its rows rounded up to "
                           "16 (32 for bytes), or one such plane of C0 channels. "
                           "PTO_NCHW and PTO_GNCHW go to and from their forms with C0; those go to "
                           "PTO_FRACTAL_Z; PTO_NCDHW goes to PTO_FRACTAL_Z_3D.");
