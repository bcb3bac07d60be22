#include "isa/transfer.h"

#include "isa/moving.h"
#include "isa/options.h"
#include "isa/require.h"

#include <inttypes.h>

enum { DST, SRC };

/* The widths of the fields that a2a3 describes a transfer in. */
enum { MAX_BURSTS = 4095, MAX_FRACTAL_LINES = 16384, MAX_FRACTAL_STRIDE = 65535 };

/* A contiguous row or column is the same bytes in both plain layouts. */
static void relabel_line(struct view *tensor, pto_layout layout)
{
    if (layout_is_fractal(layout) || layout_is_fractal(tensor->layout) || tensor->scattered ||
        tensor->layout == layout || (tensor->rows > 1 && tensor->cols > 1))
        return;
    int64_t size = dtype_bytes(tensor->dtype, 1);
    bool one_line = (tensor->layout == PTO_ND ? tensor->rows : tensor->cols) == 1;
    if (dtype_bits(tensor->dtype) >= 8 && (one_line || tensor->pitch == size)) {
        tensor->layout = layout;
        view_lay_out_tile(tensor);
    }
}

static bool converts_layout(const struct op *op, const struct view *tile, const struct view *tensor)
{
    bool a5 = op->rules->set == SET_A5;
    if (tile->space != (enum space)PTO_MAT || layout_is_fractal(tensor->layout) ||
        dtype_bits(tile->dtype) == 64)
        return false;
    if (layout_is_of_scales(tile->layout))
        return tile->dtype == PTO_F8E8M0;
    if (tile->layout == PTO_NZ)
        return tensor->layout == PTO_ND || (a5 && dtype_bits(tile->dtype) >= 8);
    return tile->layout == PTO_ZN && tensor->layout == PTO_DN;
}

static bool check_layouts(struct op *op, int tile_view, struct fault *fault)
{
    const struct view *tile = &op->view[tile_view];
    struct view *tensor = &op->view[!tile_view];
    const char *tile_name = op_operand_name(op, tile_view);
    relabel_line(tensor, tile->layout);
    if (tensor->layout == PTO_NZ &&
        (tensor->shape[3] != BOX_SIDE || tensor->shape[4] * dtype_bits(tile->dtype) != 256))
        return fault_set(fault, FAULT_SHAPE,
                         "gm is PTO_NZ, so it must be whole boxes of 16 rows "
                         "by 32 bytes");
    if (tile->layout == PTO_NZ && dtype_bits(tile->dtype) == 64 && op->rules->set == SET_A2A3)
        return fault_set(fault, FAULT_SHAPE, "%s is PTO_NZ, and %s moves %s in plain layouts only",
                         tile_name, op->rules->device_name, dtype_name(tile->dtype));
    if (tile->layout == tensor->layout)
        return true;
    if (tile_view != DST || !converts_layout(op, tile, tensor))
        return fault_set(fault, FAULT_SHAPE,
                         "%s is a %s tile in %s, and gm is %s; %s cannot "
                         "convert between them on this route",
                         tile_name, buffer_name(space_buffer(tile->space)),
                         layout_name(tile->layout), layout_name(tensor->layout),
                         op->rules->device_name) ||
               fault_mend(
                   fault,
                   tile->cols == 1 || tile->rows == 1
                       ? "a single row or column may change layout only if it is contiguous in gm; "
                         "for one column of a matrix, use a PTO_ND tile whose rows take 32 bytes, "
                         "with .valid = {rows, 1}"
                       : "only a load to PTO_MAT converts: PTO_ND to PTO_NZ, and PTO_DN to PTO_ZN");
    return !tensor->scattered || fault_set(fault, FAULT_SHAPE,
                                           "gm's outer dimensions do not continue its rows, and a "
                                           "load that converts layout takes one matrix");
}

static bool beyond_field(const struct op *op, const char *what, int64_t value, int64_t limit,
                         struct fault *fault)
{
    return fault_set(fault, FAULT_SHAPE,
                     "gm has %" PRId64 " %s, and %s takes at most %" PRId64 " on this route", value,
                     what, op->rules->device_name, limit);
}

static bool check_a2a3_limits(const struct op *op, const struct view *tile,
                              const struct view *tensor, struct fault *fault)
{
    if (op->rules->set != SET_A2A3 || tensor->layout == PTO_NZ)
        return true;
    bool by_rows = tensor->layout == PTO_ND;
    const char *lines_name = by_rows ? "rows" : "columns";
    int64_t lines = by_rows ? tensor->rows : tensor->cols;
    int64_t size = dtype_bytes(tensor->dtype, 1),
            bytes = size * (by_rows ? tensor->cols : tensor->rows);
    if (layout_is_fractal(tile->layout)) {
        if (lines > MAX_FRACTAL_LINES)
            return beyond_field(op, lines_name, lines, MAX_FRACTAL_LINES, fault);
        return lines == 1 || tensor->pitch <= MAX_FRACTAL_STRIDE * size ||
               beyond_field(op, "elements in its stride", tensor->pitch / size, MAX_FRACTAL_STRIDE,
                            fault);
    }
    bool is_load = tile == &op->view[DST], in_mat = tile->space == (enum space)PTO_MAT;
    int64_t bursts = is_load && !in_mat ? lines : MIN(lines, tensor->shape[by_rows ? 3 : 4]);
    if (bursts > MAX_BURSTS)
        return beyond_field(op, lines_name, bursts, MAX_BURSTS, fault);
    bool may_be_ragged = !in_mat || (lines == 1 && is_load);
    return may_be_ragged || (bytes | (lines > 1 ? tensor->pitch : 0)) % BLOCK_BYTES == 0 ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "gm's %s take %" PRId64 " bytes, %" PRId64 " apart; to and from a plain "
                     "PTO_MAT tile both must be multiples of %d",
                     lines_name, bytes, tensor->pitch, BLOCK_BYTES);
}

/* Where the device moves one well-defined rectangle although the two sizes differ, both views
 * become that rectangle. Elsewhere they must agree: a2a3 would shear the lines. */
static bool settle_size(struct op *op, int tile_view, struct fault *fault)
{
    struct view *tile = &op->view[tile_view], *tensor = &op->view[!tile_view];
    if (layout_is_fractal(tensor->layout) || tensor->scattered || view_is_empty(tensor))
        return true;
    bool by_rows = tensor->layout == PTO_ND, a5 = op->rules->set == SET_A5;
    bool converts = tile_view == DST && converts_layout(op, tile, tensor);
    int32_t lines = by_rows ? tensor->rows : tensor->cols;
    int32_t *length = by_rows ? &tensor->cols : &tensor->rows;
    int32_t valid_length = by_rows ? tile->cols : tile->rows;
    if (a5 || (lines == 1 && !converts))
        *length = MIN(*length, valid_length);
    if (!converts)
        return true;
    *(by_rows ? &tile->rows : &tile->cols) = lines;
    if (!a5)
        *(by_rows ? &tile->cols : &tile->rows) = *length;
    return require_room(op, tile_view, 0, 0, tile->rows, tile->cols, fault);
}

/* The engines move bytes, so a line that ends in half of one takes the other half along. */
static void take_whole_bytes(struct view *tile, struct view *tensor)
{
    bool by_rows = layout_has_row_lines(tensor->layout);
    int32_t *length = by_rows ? &tensor->cols : &tensor->rows;
    if (dtype_bits(tensor->dtype) >= 8 || *length % 2 == 0)
        return;
    *(by_rows ? &tile->cols : &tile->rows) = ++*length;
    tensor->shape[by_rows ? 4 : 3] = *length;
}

bool transfer_check(struct op *op, int tile, struct fault *fault)
{
    struct view *tensor = &op->view[!tile];
    if (!settle_size(op, tile, fault) ||
        !require_valid(op, tile, tensor->rows, tensor->cols, !tile, fault) ||
        !check_layouts(op, tile, fault) || !check_a2a3_limits(op, &op->view[tile], tensor, fault))
        return false;
    take_whole_bytes(&op->view[tile], tensor);
    return true;
}

bool transfer_check_from_accumulator(struct op *op, struct fault *fault)
{
    struct view *gm = &op->view[DST];
    relabel_line(gm, PTO_ND);
    if (gm->layout == PTO_DN &&
        !require_set(op, SET_A5, "stores of an accumulator to PTO_DN", fault))
        return false;
    if (gm->layout == PTO_NZ && gm->dtype == PTO_I32 && gm->box_cols != BOX_SIDE)
        return fault_set(fault, FAULT_SHAPE,
                         "gm has boxes %d wide, and i32 leaves the accumulator "
                         "in boxes 16 wide",
                         gm->box_cols) ||
               fault_mend(fault, "give PTO_TENSOR_5D a last dimension of 16");
    int64_t strip_cols = gm->scattered ? gm->shape[1] * gm->box_cols : gm->cols;
    if (gm->layout == PTO_NZ && strip_cols % BOX_SIDE)
        return fault_set(fault, FAULT_SHAPE,
                         "gm is PTO_NZ with %" PRId64 " columns, which is no "
                         "multiple of 16",
                         strip_cols);
    return require_valid(op, SRC, gm->rows, gm->cols, DST, fault);
}

bool require_vec_or_mat(const struct op *op, int view, struct fault *fault)
{
    pto_buffer buffer = space_buffer(op->view[view].space);
    return buffer == PTO_VEC || buffer == PTO_MAT ||
           fault_set(fault, FAULT_TYPE, "%s is a %s tile; it must be a PTO_VEC or PTO_MAT tile%s",
                     op_operand_name(op, view), buffer_name(buffer), view ? ", or PTO_ACC" : "") ||
           fault_mend(fault, "TMOV and TEXTRACT fill the cube's other buffers from PTO_MAT");
}

void transfer_add_pass(struct op *op, enum unit unit, const struct view *moved)
{
    op->bypasses_l2 = op_has(op, GROUP_CACHE, PTO_OPTION_L2_BYPASS);
    op_add_pass(op, (struct pass){unit, moved->dtype, .rows = moved->rows, .cols = moved->cols});
}
