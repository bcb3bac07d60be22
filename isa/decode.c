#include "isa/decode.h"

#include "isa/flow.h"
#include "isa/operand.h"
#include "isa/require.h"

static enum instruction_set other_set(const struct isa_rules *rules)
{
    return rules->set == SET_A5 ? SET_A2A3 : SET_A5;
}

bool call_check_device(const struct call *call, struct fault *fault)
{
    const struct isa_rules *rules = call->rules;
    if (instruction_types(call->instruction, rules))
        return true;
    if (call->instruction->on_paper)
        return fault_set(fault, FAULT_TYPE, "no chip has this instruction, and nor does %s",
                         rules->device_name) ||
               fault_mend(fault, "a device with `paper_instructions: true` has it");
    return fault_set(fault, FAULT_TYPE, "%s lacks this instruction; %s has it", rules->device_name,
                     instruction_set_name(other_set(rules)));
}

bool call_read_options(const struct call *call, uint8_t *option, struct fault *fault)
{
    memset(option, 0, GROUP_COUNT);
    for (int i = call->form->count; operand_kind(call->kinds, i); i++) {
        if (operand_kind(call->kinds, i) != PTO_OPERAND_OPTION)
            continue;
        int code = ((const pto_option *)call->operands[i])->code;
        if (code <= PTO_OPTION_UNSET || code >= PTO_OPTION_CODE_COUNT)
            return fault_set(fault, FAULT_TYPE, "operand %d is no option that exists", i + 1);
        enum option_group group = option_group(code);
        if (!(call->form->options >> group & 1))
            return fault_set(fault, FAULT_TYPE, "this form does not take %s", option_name(code));
        if (option[group])
            return fault_set(fault, FAULT_TYPE, "%s and %s exclude each other",
                             option_name(option[group]), option_name(code));
        option[group] = (uint8_t)code;
    }
    return true;
}

static bool read_tile(const struct call *call, int i, struct op *op, struct fault *fault)
{
    pto_tile tile = *(const pto_tile *)call->operands[i];
    /* Only a scratch tile's capacity counts. */
    if (i == form_find(call->form, "tmp"))
        tile = pto_valid(tile, MIN(tile.valid[0], tile.rows), MIN(tile.valid[1], tile.cols));
    if (!tile_to_view(&tile, call->offset[i], call->rules, op_operand_name(op, i), &op->view[i],
                      fault))
        return false;
    if (op->view[i].space == SPACE_VEC)
        op->view[i].space = call->vec_space;
    return true;
}

static bool read_operand(const struct call *call, int i, struct op *op, struct fault *fault)
{
    switch (call->form->operand[i].role) {
    case ROLE_IMAGE:
        op->first_geometry = op->geometry;
        op->geometry = ((const pto_image *)call->operands[i])->geometry;
        return read_tile(call, i, op, fault);
    case ROLE_TILE:
        return read_tile(call, i, op, fault);
    case ROLE_GM:
        return tensor_to_view(call->operands[i], op_operand_name(op, i), &op->view[i], fault);
    default:
        op->number[i].kind = operand_kind(call->kinds, i);
        op->number[i].natural = *(const uint64_t *)call->operands[i];
        return true;
    }
}

static bool check_type(struct op *op, struct fault *fault)
{
    int typed = op->form->typed;
    if (typed < 0)
        return true;
    op->dtype = op->view[typed].dtype;
    const uint32_t *types = op->instruction->types;
    if (types[op->rules->set] >> op->dtype & 1)
        return true;

    g_autoptr(GString) taken = g_string_new(NULL);
    describe_types(taken, types[op->rules->set]);
    if (types[other_set(op->rules)] >> op->dtype & 1)
        g_string_append_printf(taken, "; %s takes %s", instruction_set_name(other_set(op->rules)),
                               dtype_name(op->dtype));
    return fault_set(fault, FAULT_TYPE, "%s is %s, and %s takes %s", op_operand_name(op, typed),
                     dtype_name(op->dtype), op->rules->device_name, taken->str);
}

static bool check_windows(const struct call *call, const struct op *op, struct fault *fault)
{
    for (int i = 0; i < call->form->count; i++)
        if (call->form->operand[i].role == ROLE_GM && op->view[i].rows && op->view[i].cols &&
            !tensor_check_inside(call->operands[i], op_operand_name(op, i), fault))
            return false;
    return true;
}

bool call_decode(struct call *call, struct op *op, struct fault *fault)
{
    const struct instruction *instruction = call->instruction;
    if (instruction->family->choose_form)
        call->form = instruction->family->choose_form(call->form, call->operands);
    *op = (struct op){.instruction = instruction,
                      .form = call->form,
                      .rules = call->rules,
                      .pipe =
                          instruction->pipes ? (pto_pipe)__builtin_ctz(instruction->pipes) : PIPE_V,
                      .flow = flow_by_all,
                      .is_part = call->is_part,
                      .view_count = call->form->count,
                      .detail = instruction->detail,
                      .latches = instruction->uses_latches ? call->latches : NULL};

    if (!call_check_device(call, fault) || !call_read_options(call, op->option, fault))
        return false;
    for (int i = 0; i < call->form->count; i++)
        if (!read_operand(call, i, op, fault))
            return false;
    return check_type(op, fault) && check_windows(call, op, fault) &&
           instruction->family->prepare(op, fault);
}
