#include "isa/fixpipe.h"

#include "isa/form.h"
#include "isa/moving.h"
#include "isa/require.h"

enum { MAX_COLS = 4095 };

unsigned unit_flag_mode(const struct op *op)
{
    return op_has(op, GROUP_PHASE, PTO_OPTION_PHASE_PARTIAL) ||
                   op_has(op, GROUP_PHASE, PTO_OPTION_PHASE_FINAL)
               ? ACCESS_UNIT_FLAG
               : 0;
}

static enum quantising quantising_of(const struct form *form)
{
    return form_find(form, "fp") >= 0           ? QUANT_BY_COLUMN
           : form_find(form, "quant_word") >= 0 ? QUANT_BY_WORD
                                                : QUANT_NONE;
}

static uint32_t result_types(const struct op *op, bool quantises)
{
    bool from_f32 = op->view[FIX_ACC].dtype == PTO_F32;
    if (!quantises)
        return from_f32 ? FLOATS : I32;
    if (op->rules->set == SET_A5)
        return from_f32 ? INT8S | FLOATS | F8E4M3 | HIF8 : INT8S | F16 | BF16;
    return from_f32 ? INT8S : INT8S | F16 | (op->view[FIX_DST].space == SPACE_GM ? 0 : I16);
}

static bool check_types(const struct op *op, bool quantises, struct fault *fault)
{
    pto_dtype result = op->view[FIX_DST].dtype;
    if (!require_type(op, FIX_ACC, F32 | I32, fault))
        return false;
    if (result_types(op, quantises) >> result & 1)
        return true;
    g_autoptr(GString) taken = g_string_new(NULL);
    describe_types(taken, result_types(op, quantises));
    fault_set(fault, FAULT_TYPE,
              "%s is %s, but %s a quant word %s turns an accumulator of %s into %s",
              op_operand_name(op, FIX_DST), dtype_name(result), quantises ? "with" : "without",
              op->rules->device_name, dtype_name(op->view[FIX_ACC].dtype), taken->str);
    if (result_types(op, !quantises) >> result & 1)
        fault_mend(fault, quantises ? "leave out the quant word"
                                    : "pass pto_quant_word(multiplier, offset, type) after it");
    return false;
}

static bool check_words(struct op *op, enum quantising quantising, struct fault *fault)
{
    if (quantising == QUANT_BY_WORD && op->number[FIX_WORDS].kind == PTO_OPERAND_REAL)
        return fault_set(fault, FAULT_TYPE, "quant_word is a real number; it must be 64 bits") ||
               fault_mend(fault, "make it with pto_quant_word(multiplier, offset, type)");
    if (quantising != QUANT_BY_COLUMN)
        return true;
    int32_t cols = op->view[FIX_ACC].cols;
    if (!require_buffer(op, FIX_WORDS, PTO_SCALING, fault) ||
        !require_type(op, FIX_WORDS, INT64S, fault) ||
        !require_layout(op, FIX_WORDS, PTO_ND, fault) ||
        !require_room(op, FIX_WORDS, 0, 0, 1, cols, fault))
        return false;
    op_access_part(op, FIX_WORDS, 1, cols, ACCESS_READ);
    return true;
}

bool fixpipe_prepare(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[FIX_DST], *acc = &op->view[FIX_ACC];
    enum quantising quantising = quantising_of(op->form);
    op->pipe = PIPE_FIX;
    op->parameter[FIX_QUANT] = quantising;
    if (!require_buffer(op, FIX_ACC, PTO_ACC, fault) ||
        !require_layout(op, FIX_ACC, PTO_NZ, fault) ||
        !check_types(op, quantising != QUANT_NONE, fault))
        return false;
    if (acc->cols > MAX_COLS)
        return fault_set(fault, FAULT_SHAPE, "%s has %d columns, and the fixpipe moves at most %d",
                         op_operand_name(op, FIX_ACC), acc->cols, MAX_COLS);
    if (view_is_empty(acc))
        return true;
    if (!check_words(op, quantising, fault))
        return false;

    op_access(op, FIX_ACC, ACCESS_READ | unit_flag_mode(op));
    enum unit unit = dst->space == SPACE_GM                ? UNIT_ACC_TO_GM
                     : space_buffer(dst->space) == PTO_VEC ? UNIT_ACC_TO_VEC
                                                           : UNIT_ACC_TO_MAT;
    op_add_pass(op, (struct pass){unit, dst->dtype, .rows = acc->rows, .cols = acc->cols});
    return true;
}
