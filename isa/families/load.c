/* From global memory to the buffers of a core. */
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/blocking.h"
#include "isa/simd/copy.h"
#include "isa/transfer.h"

#include <inttypes.h>

enum { DST, SRC };
/* In op->parameter: how many rows or columns a load pads, and with what. */
enum { PAD_ROWS, PAD_COLS, PAD_BITS };

static void load_matrix(const struct view *part, int32_t row, int32_t col, void *tile)
{
    struct view to = view_window(tile, row, col, part->rows, part->cols);
    copy_view(&to, part);
}

static void load_padded(const struct op *op, uint64_t pad)
{
    const struct view *dst = &op->view[DST];
    if (op->view[SRC].scattered)
        view_each_matrix(&op->view[SRC], load_matrix, (void *)dst);
    else
        copy_view(dst, &op->view[SRC]);
    if (op->parameter[PAD_COLS])
        fill_view(dst, 0, dst->cols, dst->rows, (int32_t)op->parameter[PAD_COLS], pad);
    if (op->parameter[PAD_ROWS])
        fill_view(dst, dst->rows, 0, (int32_t)op->parameter[PAD_ROWS], dst->cols, pad);
}

static void load(const struct op *op)
{
    load_padded(op, (uint64_t)op->parameter[PAD_BITS]);
}

static void load_marks(const struct op *op, const struct op *marks)
{
    (void)op;
    load_padded(marks, 0);
}

/* A load that pads does so to the end of each line's last block. */
static void plan_padding(struct op *op)
{
    const struct view *dst = &op->view[DST];
    bool by_rows = layout_has_row_lines(dst->layout), fractal = layout_is_fractal(dst->layout);
    bool zeros = dst->space == (enum space)PTO_MAT &&
                 (fractal || op->rules->set == SET_A2A3 || dst->pad == PTO_PAD_NONE);
    if (!zeros && dst->pad == PTO_PAD_NONE)
        return;
    int32_t unit = !fractal  ? BLOCK_BYTES * 8 / dtype_bits(dst->dtype)
                   : by_rows ? dst->box_cols
                             : dst->box_rows;
    int32_t length = by_rows ? dst->cols : dst->rows;
    int32_t room = by_rows ? dst->capacity_cols : dst->capacity_rows;
    op->parameter[by_rows ? PAD_COLS : PAD_ROWS] = MIN(-length & (unit - 1), room - length);
    op->parameter[PAD_BITS] = zeros ? 0 : (int64_t)pad_bits(dst);
}

static void declare_load(struct op *op, bool converts)
{
    const struct view *dst = &op->view[DST];
    op_access_tensor(op, SRC, ACCESS_READ);
    op_access_part(op, DST, dst->rows + (int32_t)op->parameter[PAD_ROWS],
                   dst->cols + (int32_t)op->parameter[PAD_COLS], ACCESS_WRITE);
    transfer_add_pass(op,
                      converts                            ? UNIT_GM_TO_MAT_FRACTAL
                      : dst->space == (enum space)PTO_MAT ? UNIT_GM_TO_MAT
                                                          : UNIT_GM_TO_VEC,
                      dst);
    op->compute = load;
    op->flow = load_marks;
}

static bool prepare_image_load(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    const struct view *gm = &op->view[SRC];
    int64_t given = (int64_t)gm->rows * gm->cols;
    struct image image;
    if (!image_read(op, DST, &op->geometry, &image, fault))
        return false;
    bool blocks = dst->space == (enum space)PTO_MAT && is_unblocked(&image, gm);
    if (blocks ? !require_set(op, SET_A5, "loads that split an image's channels into blocks", fault)
               : !require_layout(op, SRC, PTO_ND, fault))
        return false;
    if (!blocks && image.elements != given)
        return fault_set(fault, FAULT_SHAPE, "dst holds %" PRId64 " elements, and gm has %" PRId64,
                         image.elements, given);
    if (dtype_bits(gm->dtype) < 8 && gm->cols % 2)
        return fault_set(fault, FAULT_ALIGNMENT,
                         "gm has %d columns of %s, which is not whole bytes", gm->cols,
                         dtype_name(gm->dtype));

    /* An image is packed, so it can take the tensor's own rows. */
    dst->cols = dst->capacity_cols = blocks ? (int32_t)image.c0 : gm->cols;
    dst->rows = dst->capacity_rows = (int32_t)(image.elements / dst->cols);
    view_lay_out_tile(dst);
    declare_load(op, blocks);
    if (blocks) {
        op->compute = load_in_blocks;
        op->flow = flow_by_moving;
    }
    return true;
}

static bool prepare_load(struct op *op, struct fault *fault)
{
    if (!require_vec_or_mat(op, DST, fault) || !require_same_size(op, DST, SRC, fault))
        return false;
    if (view_is_empty(&op->view[DST]))
        return true;
    if (op->form->operand[DST].role == ROLE_IMAGE)
        return prepare_image_load(op, fault);
    if (!transfer_check(op, DST, fault))
        return false;
    plan_padding(op);
    declare_load(op, op->view[DST].layout != op->view[SRC].layout);
    return true;
}

static bool prepare_prefetch(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST], *gm = &op->view[SRC];
    if (!require_vec_or_mat(op, DST, fault))
        return false;
    if (view_is_empty(gm))
        return true;
    struct region room = view_capacity_region(dst);
    uint64_t bytes = (uint64_t)dtype_bytes(gm->dtype, (int64_t)gm->rows * gm->cols);
    op_access_tensor(op, SRC, ACCESS_READ);
    op_access_region(op, DST, region_span(room.start, MIN(region_end(&room) - room.start, bytes)),
                     ACCESS_WRITE | ACCESS_CLOBBER);
    transfer_add_pass(op, dst->space == (enum space)PTO_MAT ? UNIT_GM_TO_MAT : UNIT_GM_TO_VEC, gm);
    return true;
}

static bool prepare_background_prefetch(struct op *op, struct fault *fault)
{
    const struct view *gm = &op->view[0];
    if (view_is_empty(gm))
        return true;
    if (gm->scattered || view_region(gm).runs > 1)
        return fault_set(fault, FAULT_SHAPE, "gm has gaps between its rows; it must be contiguous");
    op_access(op, 0, ACCESS_READ);
    transfer_add_pass(op, UNIT_PREFETCH, gm);
    return true;
}

static const struct family loading = {
    .name = "Loads and stores",
    .prepare = prepare_load,
    .constraints = "The tile's valid region has the tensor's size, and their elements have one "
                   "size. Only on a5, or if there is just one, may the tensor's rows (PTO_DN: "
                   "columns) be longer: the rest is left out."};

INSTRUCTION(
    TLOAD, .family = &loading, .types = {A2A3_TRANSFER_TYPES, A5_TRANSFER_TYPES}, .pipes = ON(MTE2),
    .forms = "dst gm:gm [cache] | dst:image gm:gm [cache]",
    .meaning = "dst = gm, for a PTO_VEC or PTO_MAT tile.",
    .constraints =
        "The layouts agree, but a load to PTO_MAT may turn PTO_ND into PTO_NZ and PTO_DN "
        "into PTO_ZN (a5 also PTO_DN into PTO_NZ, and f8e8m0 into PTO_ZZ or PTO_NN), and "
        "then takes the tensor's count of rows (PTO_DN: columns), and on a2a3 their length "
        "too, whatever dst's valid region. A load fills the rest of each last block with "
        "dst's pad: in PTO_MAT with zeros, unless a plain tile on a5 has a pad. An image "
        "takes gm's elements in order; on a5, a feature map or a set of filters is also made "
        "from a matrix of its pixels by its channels.");

static const struct family prefetching = {.name = "Loads and stores", .prepare = prepare_prefetch};

INSTRUCTION(TPREFETCH, .family = &prefetching, .types = {ANY_TYPE, ANY_TYPE}, .pipes = ON(MTE2),
            .forms = "dst gm:gm",
            .meaning = "Reads gm to bring it into L2. The bytes land in dst, which is left "
                       "undefined and may be smaller than gm.");

static const struct family prefetching_in_background = {.name = "Loads and stores",
                                                        .prepare = prepare_background_prefetch};

INSTRUCTION(TPREFETCH_ASYNC, .family = &prefetching_in_background, .types = {ANY_TYPE, ANY_TYPE},
            .pipes = ON(MTE2), .forms = "gm:gm | gm:gm ctx:pointer",
            .meaning = "Has an engine outside the core bring gm into L2.",
            .constraints = "gm is contiguous. The engine's workspace ctx is not touched.");
