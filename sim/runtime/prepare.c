#include "sim/runtime/prepare.h"

#include "sim/runtime/core.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/placing.h"
#include "sim/runtime/tensors.h"

static bool is_tile(const struct form *form, int operand)
{
    enum role role = form->operand[operand].role;
    return role == ROLE_TILE || role == ROLE_IMAGE;
}

static void require_own_buffers(struct core *core, const struct call *call, const struct op *op)
{
    if (op->crosses_cores && core->block->launch->kind != PTO_MIXED)
        core_refuse(core, FAULT_PIPE,
                    "this route goes to another core's buffer, so it needs a PTO_MIXED kernel");
    for (int i = 0; i < call->form->count; i++) {
        const pto_tile *tile = call->operands[i];
        if (!is_tile(call->form, i) || (tile->where == PTO_VEC) != core_is_a_cube(core))
            continue;
        if (!op->crosses_cores)
            core_refuse(core, FAULT_PIPE, "%s is a %s tile, and %s has no such buffer",
                        op_operand_name(op, i), buffer_name(tile->where), core_kind_name(core));
        if (tile->room)
            core_refuse(core, FAULT_CAPACITY,
                        "%s is in another core's buffer, so both cores must place it with TASSIGN",
                        op_operand_name(op, i));
    }
}

static void study_accesses(struct decoded *decoded)
{
    const struct op *op = &decoded->op;
    unsigned modes = 0;
    decoded->publishes = false;
    for (int i = 0; i < op->access_count; i++) {
        const struct access *access = &op->access[i];
        modes |= access->mode;
        decoded->relative_start[i] = access->region.start;
        if (access->space == SPACE_GM) {
            decoded->tensors |= 1U << access->view;
            decoded->publishes |= mailbox_takes(access, op->view[access->view].dtype);
        } else {
            uint32_t *reach = &decoded->reach_bytes[access->view];
            *reach = MAX(*reach, (uint32_t)region_end(&access->region));
        }
    }
    decoded->has_scalar_phase = modes & ACCESS_SCALAR;
    decoded->has_unit_flag = modes & ACCESS_UNIT_FLAG;
    decoded->serial = (modes & ACCESS_ATOMIC) || op->drains_pipes;
    /* A located write's mode is not known yet. */
    decoded->serial |=
        op->option[GROUP_ATOMIC] && !op_has(op, GROUP_ATOMIC, PTO_OPTION_ATOMIC_NONE);
}

static void study_operands(struct decoded *decoded)
{
    const struct op *op = &decoded->op;
    decoded->tiles = decoded->tensors = decoded->values = 0;
    decoded->memory_version = decoded->notes.block = 0;
    for (int i = 0; i < op->view_count; i++) {
        const struct view *view = &op->view[i];
        decoded->reach_bytes[i] = 0;
        if (i < op->form->count && op->form->operand[i].role != ROLE_INT && op->number[i].kind)
            decoded->values |= 1U << i;
        if (view->space == SPACE_GM && op->locate && view->rows && view->cols)
            decoded->tensors |= 1U << i;
        if (view->space != SPACE_GM && view->capacity_rows) {
            struct region room = view_capacity_region(view);
            decoded->tiles |= 1U << i;
            decoded->reach_bytes[i] = (uint32_t)MIN(
                region_end(&room), (uint64_t)op->rules->buffer_bytes[space_buffer(view->space)]);
        }
    }
}

static struct decoded *decode(struct core *core, struct call *call, uint64_t who)
{
    struct decoded *decoded = op_cache_next(core->worker->ops);
    call->rules = &core->machine->device->isa;
    call->vec_space = core_vec_space(core->index);
    call->latches = &core->latches;
    if (!call_decode(call, &decoded->op, &decoded->flaw))
        core_fail(core, &decoded->flaw);
    core_require_pipe(core, decoded->op.pipe);
    require_own_buffers(core, call, &decoded->op);

    memcpy(decoded->offset, call->offset, sizeof call->offset);
    decoded->cost = cost_of(&decoded->op, core->machine->device);
    for (int i = 0; i < call->form->count; i++)
        if (is_tile(call->form, i) && !((const pto_tile *)call->operands[i])->room)
            decoded->op.placed_by_hand |= 1U << i;
    study_operands(decoded);
    study_accesses(decoded);
    if (!call->instruction->uses_latches)
        op_cache_keep(core->worker->ops, call, who);
    return decoded;
}

__attribute__((noinline)) static void bind_tensors(struct core *core, const struct call *call,
                                                   struct decoded *decoded)
{
    struct machine *machine = core->machine;
    struct op *op = &decoded->op;
    struct fault fault;
    for (unsigned left = decoded->tensors; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        const pto_tensor *tensor = call->operands[i];
        struct allocation **allocation = &op->allocation[i];
        if (decoded->memory_version != machine->memory_version ||
            !tensor_starts_in(tensor, *allocation)) {
            struct allocation *found =
                tensor_allocation(machine->memory, tensor, op_operand_name(op, i), &fault);
            if (!found)
                core_fail(core, &fault);
            *allocation = found;
        }
        op->view[i].address = tensor_address(tensor, *allocation);
        op->view[i].data = allocation_data(*allocation, op->view[i].address);
        watchdog_note_access(&machine->watchdog, op->view[i].address, core->last_site->index);
    }
    decoded->memory_version = machine->memory_version;

    for (int i = 0; i < op->access_count; i++) {
        struct access *access = &op->access[i];
        if (access->space != SPACE_GM)
            continue;
        access->region.start = decoded->relative_start[i];
        if (!tensor_bind_access(access, op->allocation[access->view],
                                op->view[access->view].address,
                                op->form->operand[access->view].name, &fault))
            core_fail(core, &fault);
    }
}

static void bind_tiles(struct block *block, struct decoded *decoded)
{
    for (unsigned left = decoded->tiles; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        struct view *view = &decoded->op.view[i];
        view->data =
            buffers_reach(block->buffers, view->space, decoded->reach_bytes[i]) + view->address;
    }
}

/* At a block's first use of a call. `decoded` is what the cache has for it, or NULL. */
__attribute__((noinline)) static struct decoded *
prepare_for_block(struct core *core, struct call *call, uint64_t who, struct decoded *decoded)
{
    const struct form *form = call->form;
    for (int i = 0; i < MAX_OPERANDS; i++)
        call->offset[i] = i < form->count && is_tile(form, i)
                              ? tile_offset(core, call->operands[i], form->operand[i].name)
                              : 0;
    if (decoded && memcmp(decoded->offset, call->offset, sizeof call->offset) != 0) {
        op_cache_clear(core->worker->ops);
        decoded = NULL;
    }
    if (!decoded)
        decoded = decode(core, call, who);
    if (!core->machine->options.timing_only)
        bind_tiles(core->block, decoded);
    decoded->block_serial = core->block->serial;
    return decoded;
}

static void bind(struct core *core, const struct call *call, struct decoded *decoded)
{
    struct op *op = &decoded->op;
    for (unsigned left = decoded->values; left; left &= left - 1)
        op->number[__builtin_ctz(left)].natural =
            *(const uint64_t *)call->operands[__builtin_ctz(left)];
    for (unsigned left = op->placed_by_hand; left; left &= left - 1) {
        const pto_tile *tile = call->operands[__builtin_ctz(left)];
        op->placing[__builtin_ctz(left)] = (struct placed_tile){tile->identity, tile->offset};
    }
    if (decoded->tensors)
        bind_tensors(core, call, decoded);
}

struct decoded *prepare(struct core *core, struct call *call)
{
    uint64_t who = 2 * ((uint64_t)core->block->launch->kind * MAX_CORES + (uint64_t)core->index) +
                   call->is_part;
    struct decoded *decoded = op_cache_find(core->worker->ops, call, who);
    if (!decoded || decoded->block_serial != core->block->serial)
        decoded = prepare_for_block(core, call, who, decoded);
    bind(core, call, decoded);
    return decoded;
}
