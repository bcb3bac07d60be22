/* From the buffers of a core to global memory. */
#include "isa/fixpipe.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/atomic.h"
#include "isa/simd/fixpipe.h"
#include "isa/transfer.h"

enum { DST, SRC };
enum { ATOMIC_TYPES = FLOATS | I8 | I16 | I32 };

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

static bool check_atomic(const struct op *op, struct fault *fault)
{
    enum combination how = op_combination(op);
    if (how == COMBINE_MAX || how == COMBINE_MIN)
        return fault_set(fault, FAULT_TYPE, "%s is only for MSCATTER; a store can only add",
                         option_name(op->option[GROUP_ATOMIC]));
    return how == COMBINE_REPLACE || require_type(op, DST, ATOMIC_TYPES, fault);
}

static bool prepare_accumulator_store(struct op *op, struct fault *fault)
{
    if (!fixpipe_prepare(op, fault))
        return false;
    if (view_is_empty(&op->view[SRC]))
        return true;
    if (!transfer_check_from_accumulator(op, fault))
        return false;
    op->drains_own_pipe = op->rules->set == SET_A2A3 && op->parameter[FIX_QUANT] == QUANT_BY_COLUMN;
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
    if (!transfer_check(op, SRC, fault))
        return false;

    op_access(op, SRC, ACCESS_READ);
    op_access_tensor(op, DST, op_store_mode(op));
    transfer_add_pass(op, from_mat ? UNIT_MAT_TO_GM : UNIT_VEC_TO_GM, src);
    op->compute = store;
    op->flow = store_marks;
    return true;
}

static const struct family storing = {
    .name = "Loads and stores",
    .prepare = prepare_store,
    .constraints =
        "The tile's valid region has the tensor's size. PTO_ATOMIC_ADD takes f32, f16, bf16, i8, "
        "i16 and i32. An accumulator goes through the fixpipe to PTO_ND, PTO_NZ or (a5) PTO_DN."};

INSTRUCTION(TSTORE, .family = &storing, .types = {A2A3_TRANSFER_TYPES, A5_TRANSFER_TYPES},
            .pipes = ON(MTE3) | ON(FIX),
            .forms = "gm:gm src* [phase] [atomic] [relu] [cache] | "
                     "gm:gm acc* quant_word:value [phase] [atomic] [relu] [cache]",
            .meaning = "gm = src, or gm += src, from a PTO_VEC, PTO_ACC or (a2a3) PTO_MAT tile.",
            .constraints = "From the other buffers, the layouts and the sizes of the elements "
                           "agree; a contiguous row or column may be in either plain layout. The "
                           "tensor's rows may be longer where TLOAD allows it.");
INSTRUCTION(TSTORE_FP, .family = &storing, .types = {F32 | I32, F32 | I32}, .pipes = ON(FIX),
            .forms = "gm:gm acc* fp [phase] [atomic] [relu] [cache]",
            .meaning = "Stores an accumulator, with column j quantised by the word fp[0, j].");
