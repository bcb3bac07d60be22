/* Between global memory and the buffers of a core. */
#include "isa/fixpipe.h"
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/require.h"
#include "isa/route.h"
#include "isa/simd/atomic.h"
#include "isa/simd/copy.h"
#include "isa/simd/fixpipe.h"

#include <inttypes.h>

enum { DST, SRC };
/* In op->parameter: how many rows or columns a load pads, and with what. */
enum { PAD_ROWS, PAD_COLS, PAD_BITS };

/* The widths of the fields that a2a3 describes a transfer in. */
enum { MAX_BURSTS = 4095, MAX_FRACTAL_LINES = 16384, MAX_FRACTAL_STRIDE = 65535 };

enum {
    ATOMIC_TYPES = FLOATS | I8 | I16 | I32,
    A2A3_TYPES = FLOATS | INTS | INT64S,
    A5_TYPES = A2A3_TYPES | FLOAT8S | F8E8M0 | FLOAT4S
};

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

struct storing {
    const struct view *tile;
    enum combination how;
};

static void store_matrix(const struct view *part, int32_t row, int32_t col, void *context)
{
    const struct storing *storing = context;
    struct view from = view_window(storing->tile, row, col, part->rows, part->cols);
    combine_view(part, &from, storing->how);
}

static void store_by(const struct op *op, enum combination how)
{
    if (op->view[DST].scattered)
        view_each_matrix(&op->view[DST], store_matrix, &(struct storing){&op->view[SRC], how});
    else
        combine_view(&op->view[DST], &op->view[SRC], how);
}

static void store(const struct op *op)
{
    store_by(op, op_combination(op));
}

static void store_marks(const struct op *op, const struct op *marks)
{
    store_by(marks, op_marks_combination(op));
}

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
    if (tile->layout == PTO_ZZ || tile->layout == PTO_NN)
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
                       ? "a single row or column may change layout only if it is contiguous in gm"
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
    bool one_burst = lines == 1 || (tensor->pitch == bytes && tile->pitch == bytes);
    if (!one_burst && !tensor->scattered && lines > MAX_BURSTS)
        return beyond_field(op, lines_name, lines, MAX_BURSTS, fault);
    bool may_be_ragged =
        tile->space != (enum space)PTO_MAT || (lines == 1 && tile == &op->view[DST]);
    return may_be_ragged || (bytes | (lines > 1 ? tensor->pitch : 0)) % BLOCK_BYTES == 0 ||
           fault_set(fault, FAULT_ALIGNMENT,
                     "gm's %s take %" PRId64 " bytes, %" PRId64 " apart; to and from a plain "
                     "PTO_MAT tile both must be multiples of %d",
                     lines_name, bytes, tensor->pitch, BLOCK_BYTES);
}

static bool check_transfer(struct op *op, int tile, struct fault *fault)
{
    const struct view *tensor = &op->view[!tile];
    return require_valid(op, tile, tensor->rows, tensor->cols, !tile, fault) &&
           check_layouts(op, tile, fault) && check_a2a3_limits(op, &op->view[tile], tensor, fault);
}

static bool require_vec_or_mat(const struct op *op, int view, struct fault *fault)
{
    pto_buffer buffer = space_buffer(op->view[view].space);
    return buffer == PTO_VEC || buffer == PTO_MAT ||
           fault_set(fault, FAULT_TYPE, "%s is a %s tile; it must be a PTO_VEC or PTO_MAT tile%s",
                     op_operand_name(op, view), buffer_name(buffer), view ? ", or PTO_ACC" : "") ||
           fault_mend(fault, "TMOV and TEXTRACT fill the cube's other buffers from PTO_MAT");
}

static void add_path(struct op *op, enum unit unit, const struct view *moved)
{
    op->bypasses_l2 = op_has(op, GROUP_CACHE, PTO_OPTION_L2_BYPASS);
    op_add_pass(op, (struct pass){unit, moved->dtype, .rows = moved->rows, .cols = moved->cols});
}

/* A load that pads does so to the end of each line's last block. */
static void plan_padding(struct op *op)
{
    const struct view *dst = &op->view[DST];
    bool by_rows = layout_has_row_lines(dst->layout), fractal = layout_is_fractal(dst->layout);
    bool zeros = dst->space == (enum space)PTO_MAT && (fractal || op->rules->set == SET_A2A3);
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

/* An image is packed, so it takes the tensor's own rows. */
static bool reshape_image(struct op *op, struct fault *fault)
{
    struct view *image = &op->view[DST];
    const struct view *tensor = &op->view[SRC];
    int64_t has = (int64_t)image->rows * image->cols, given = (int64_t)tensor->rows * tensor->cols;
    if (!require_layout(op, DST, PTO_ND, fault) || !require_layout(op, SRC, PTO_ND, fault))
        return false;
    if (has != given)
        return fault_set(fault, FAULT_SHAPE, "dst holds %" PRId64 " elements, and gm has %" PRId64,
                         has, given);
    image->rows = image->capacity_rows = tensor->rows;
    image->cols = image->capacity_cols = tensor->cols;
    image->pad = PTO_PAD_NONE;
    view_lay_out_tile(image);
    return true;
}

static bool prepare_load(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[DST], *gm = &op->view[SRC];
    bool is_image = op->form->operand[DST].role == ROLE_IMAGE;
    if (!require_vec_or_mat(op, DST, fault) || !require_same_size(op, DST, SRC, fault))
        return false;
    if (view_is_empty(dst))
        return true;
    if (is_image ? !reshape_image(op, fault) : !check_transfer(op, DST, fault))
        return false;

    if (!is_image)
        plan_padding(op);
    op_access_tensor(op, SRC, ACCESS_READ);
    op_access_part(op, DST, dst->rows + (int32_t)op->parameter[PAD_ROWS],
                   dst->cols + (int32_t)op->parameter[PAD_COLS], ACCESS_WRITE);
    add_path(op,
             dst->space != (enum space)PTO_MAT ? UNIT_GM_TO_VEC
             : dst->layout == gm->layout       ? UNIT_GM_TO_MAT
                                               : UNIT_GM_TO_MAT_FRACTAL,
             dst);
    op->compute = load;
    op->flow = load_marks;
    return true;
}

static bool check_atomic(const struct op *op, struct fault *fault)
{
    enum combination how = op_combination(op);
    if (how == COMBINE_MAX || how == COMBINE_MIN)
        return fault_set(fault, FAULT_TYPE, "%s is only for MSCATTER; a store can only add",
                         option_name(op->option[GROUP_ATOMIC]));
    return how == COMBINE_REPLACE || require_type(op, DST, ATOMIC_TYPES, fault);
}

static bool check_accumulator_target(struct op *op, struct fault *fault)
{
    struct view *gm = &op->view[DST];
    relabel_line(gm, PTO_ND);
    if (gm->layout == PTO_DN)
        return fault_set(fault, FAULT_SHAPE,
                         "gm is PTO_DN; an accumulator goes to PTO_ND or PTO_NZ");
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

static bool prepare_accumulator_store(struct op *op, struct fault *fault)
{
    if (!fixpipe_prepare(op, fault))
        return false;
    if (view_is_empty(&op->view[SRC]))
        return true;
    if (!check_accumulator_target(op, fault))
        return false;
    op_access_tensor(op, DST, op_store_mode(op));
    op->bypasses_l2 = op_has(op, GROUP_CACHE, PTO_OPTION_L2_BYPASS);
    op->compute = fixpipe_compute;
    op->flow = fixpipe_flow;
    return true;
}

static bool prepare_store(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    if (!check_atomic(op, fault))
        return false;
    if (src->space == (enum space)PTO_ACC || op->form->count > 2)
        return prepare_accumulator_store(op, fault);

    bool from_mat = src->space == (enum space)PTO_MAT;
    if (!require_vec_or_mat(op, SRC, fault) || !require_same_size(op, DST, SRC, fault) ||
        (from_mat && !require_set(op, SET_A2A3, "stores from a PTO_MAT tile", fault)) ||
        !forbid_option(op, GROUP_PHASE, "a PTO_ACC source", fault) ||
        !forbid_option(op, GROUP_RELU, "a PTO_ACC source", fault))
        return false;
    if (view_is_empty(src))
        return true;
    if (!check_transfer(op, SRC, fault))
        return false;

    op_access(op, SRC, ACCESS_READ);
    op_access_tensor(op, DST, op_store_mode(op));
    add_path(op, from_mat ? UNIT_MAT_TO_GM : UNIT_VEC_TO_GM, src);
    op->compute = store;
    op->flow = store_marks;
    return true;
}

static void flow_nothing(const struct op *op, const struct op *marks)
{
    (void)op;
    (void)marks;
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
    add_path(op, dst->space == (enum space)PTO_MAT ? UNIT_GM_TO_MAT : UNIT_GM_TO_VEC, gm);
    op->flow = flow_nothing;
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
    add_path(op, UNIT_PREFETCH, gm);
    op->flow = flow_nothing;
    return true;
}

static const struct family loading = {
    .name = "Loads and stores",
    .prepare = prepare_load,
    .constraints = "The tile's valid region has the tensor's size, and their elements have one "
                   "size."};

INSTRUCTION(TLOAD, .family = &loading, .types = {A2A3_TYPES, A5_TYPES}, .pipes = ON(MTE2),
            .forms = "dst gm:gm [cache] | dst:image gm:gm [cache]",
            .meaning = "dst = gm, for a PTO_VEC or PTO_MAT tile.",
            .constraints =
                "The layouts agree, but a load to PTO_MAT may turn PTO_ND into PTO_NZ and PTO_DN "
                "into PTO_ZN (a5 also PTO_DN into PTO_NZ, and f8e8m0 into PTO_ZZ or PTO_NN), and "
                "then fills each last block with zeros. Any other load pads to the end of the "
                "block if dst has a pad. An image takes gm's elements in order.");

static const struct family storing = {
    .name = "Loads and stores",
    .prepare = prepare_store,
    .constraints = "The tile's valid region has the tensor's size. PTO_ATOMIC_ADD takes f32, f16, "
                   "bf16, i8, i16 and i32. An accumulator goes to PTO_ND or PTO_NZ through the "
                   "fixpipe."};

INSTRUCTION(TSTORE, .family = &storing, .types = {A2A3_TYPES, A5_TYPES},
            .pipes = ON(MTE3) | ON(FIX),
            .forms = "gm:gm src* [phase] [atomic] [relu] [cache] | "
                     "gm:gm acc* quant_word:value [phase] [atomic] [relu] [cache]",
            .meaning = "gm = src, or gm += src, from a PTO_VEC, PTO_ACC or (a2a3) PTO_MAT tile.",
            .constraints = "From the other buffers, the layouts and the sizes of the elements "
                           "agree; a contiguous row or column may be in either plain layout.");
INSTRUCTION(TSTORE_FP, .family = &storing, .types = {F32 | I32, F32 | I32}, .pipes = ON(FIX),
            .forms = "gm:gm acc* fp [phase] [atomic] [relu] [cache]",
            .meaning = "Stores an accumulator, with column j quantised by the word fp[0, j].");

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
