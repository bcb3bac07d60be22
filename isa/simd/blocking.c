#include "isa/simd/blocking.h"

#include "isa/composite.h"
#include "isa/simd/copy.h"
#include "memory/units.h"

enum { DST, SRC };

/* An image as items, such as filters, of pixels by blocks of channels. */
struct blocking {
    uint8_t *data;
    int64_t items, pixels, channels, blocks;
    int64_t item_pitch, block_pitch, pixel_pitch;
};

/* A map has its own sizes. Filters fold theirs into one, so those come from the tensor. */
static struct blocking blocking_of(const struct image *image, const struct view *gm)
{
    int64_t channels = gm->shape[4], blocks = count_of_units(channels, image->c0);
    if (!image_holds_filters(image)) {
        int64_t pixels = image->height * image->width;
        return (struct blocking){.items = image->batch * image->depth,
                                 .pixels = pixels,
                                 .channels = channels,
                                 .blocks = blocks,
                                 .item_pitch = blocks * pixels * BLOCK_BYTES,
                                 .block_pitch = pixels * BLOCK_BYTES,
                                 .pixel_pitch = BLOCK_BYTES};
    }
    return (struct blocking){.items = gm->cols / channels,
                             .pixels = gm->rows,
                             .channels = channels,
                             .blocks = blocks,
                             .item_pitch = BLOCK_BYTES,
                             .block_pitch = gm->rows * image->batch * BLOCK_BYTES,
                             .pixel_pitch = image->batch * BLOCK_BYTES};
}

bool is_unblocked(const struct image *image, const struct view *gm)
{
    if (view_is_empty(gm) || layout_is_fractal(gm->layout) || image->groups > 1 ||
        image->c0 != block_elements(gm))
        return false;
    struct blocking to = blocking_of(image, gm);
    if (image_holds_filters(image))
        return gm->layout == PTO_DN && to.items <= image->batch &&
               to.blocks * to.pixels == image->height;
    bool fills_items = to.blocks * image->c0 == image->channels &&
                       (int64_t)gm->rows * gm->cols == to.items * to.pixels * to.channels;
    return fills_items &&
           (gm->layout == PTO_DN ? to.pixels % gm->rows == 0 : to.channels != image->c0);
}

/* `from` holds pixels of one item, from number `first` of all the image's. */
static void load_pixels(const struct blocking *blocking, const struct view *from, int64_t first)
{
    uint8_t *start = blocking->data + first / blocking->pixels * blocking->item_pitch +
                     first % blocking->pixels * blocking->pixel_pitch;
    int32_t c0 = block_elements(from);
    for (int32_t channel = 0; channel < from->cols; channel += c0, start += blocking->block_pitch) {
        struct view block =
            view_window(from, 0, channel, from->rows, MIN(c0, from->cols - channel));
        struct view to = view_of_bytes(start, from->dtype, PTO_ND, block.rows, block.cols);
        to.pitch = blocking->pixel_pitch;
        copy_view(&to, &block);
    }
}

/* Pixels go on down a PTO_ND tensor's rows, and in a PTO_DN one after each set of channels. */
static void load_matrix(const struct view *part, int32_t row, int32_t col, void *context)
{
    const struct blocking *blocking = context;
    int32_t channels = (int32_t)blocking->channels;
    for (int32_t left = 0; left < part->cols; left += channels) {
        int64_t first = row + (int64_t)(col + left) / channels * part->rows;
        for (int32_t top = 0, rows; top < part->rows; top += rows) {
            int64_t in_item = blocking->pixels - (first + top) % blocking->pixels;
            rows = (int32_t)MIN(in_item, part->rows - top);
            struct view from = view_window(part, top, left, rows, channels);
            load_pixels(blocking, &from, first + top);
        }
    }
}

void load_in_blocks(const struct op *op)
{
    const struct view *gm = &op->view[SRC];
    struct image image = image_of(&op->geometry);
    struct blocking blocking = blocking_of(&image, gm);
    blocking.data = op->view[DST].data;
    if ((int64_t)gm->rows * gm->cols < image.elements)
        memset(blocking.data, 0, (size_t)dtype_bytes(op->dtype, image.elements));
    view_each_matrix(gm, load_matrix, &blocking);
}
