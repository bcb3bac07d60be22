/* Scalar access to tiles and tensors. Values go straight to memory; what the scalar cache would do
 * to them is the checker's concern. */
#include "isa/operand.h"
#include "sim/runtime/core.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/mailbox.h"
#include "sim/runtime/placing.h"
#include "sim/runtime/queue.h"
#include "sim/runtime/tensors.h"

#include <inttypes.h>
#include <ptosim/kernel.h>

struct element {
    struct access access;
    pto_dtype dtype;
    uint8_t *data;
    int nibble; /* of a 4-bit element */
};

static struct view checked_tensor(struct core *core, const pto_tensor *tensor)
{
    struct view view;
    struct fault fault;
    if (!tensor_to_view(tensor, "the tensor", &view, &fault) ||
        !tensor_check_inside(tensor, "the tensor", &fault))
        core_fail(core, &fault);
    return view;
}

/* The access counts from the tensor's start. */
static void bind_to_tensor(struct core *core, const pto_tensor *tensor, struct access *access)
{
    struct fault fault;
    struct allocation *allocation =
        tensor_allocation(core->machine->memory, tensor, "the tensor", &fault);
    if (!allocation || !tensor_bind_access(access, allocation, tensor_address(tensor, allocation),
                                           "the tensor", &fault))
        core_fail(core, &fault);
}

static struct view view_of_operand(struct core *core, pto_operand_kind kind, const void *operand)
{
    if (kind == PTO_OPERAND_TENSOR)
        return checked_tensor(core, operand);
    if (kind != PTO_OPERAND_TILE)
        core_refuse(core, FAULT_TYPE, "the first operand must be a tile or a tensor");
    struct view view = tile_view(core, operand, "the tile");
    if (space_buffer(view.space) != PTO_VEC || core_is_a_cube(core))
        core_refuse(core, FAULT_PIPE, "the scalar pipe of %s cannot reach %s", core_kind_name(core),
                    space_name(view.space));
    return view;
}

/* A loop over elements checks its operands once. */
struct known_operand {
    pto_operand_kind kind;
    union {
        pto_tile tile;
        pto_tensor tensor;
    };
    struct view view;
};

/* A view of a tensor does not depend on its pointer, and a tile never leaves its room. */
static bool is_known(const struct known_operand *known, pto_operand_kind kind, const void *operand)
{
    enum {
        START = offsetof(pto_tensor, shape),
        END = offsetof(pto_tensor, outside) + sizeof(bool)
    };
    if (known->kind != kind || kind == PTO_OPERAND_END)
        return false;
    if (kind == PTO_OPERAND_TILE)
        return memcmp((const char *)&known->tile, operand, sizeof(pto_tile)) == 0;
    return memcmp((const char *)&known->tensor + START, (const char *)operand + START,
                  END - START) == 0;
}

static const struct view *known_view(struct core *core, pto_operand_kind kind, const void *operand)
{
    enum { KNOWN_OPERANDS = 8 };
    if (!core->known_operands)
        core->known_operands = g_new0(struct known_operand, KNOWN_OPERANDS);
    struct known_operand *known = &core->known_operands[core->last_site->index % KNOWN_OPERANDS];
    if (!is_known(known, kind, operand)) {
        known->view = view_of_operand(core, kind, operand);
        known->kind = kind;
        memcpy(&known->tensor, operand,
               kind == PTO_OPERAND_TILE ? sizeof(pto_tile) : sizeof(pto_tensor));
    }
    return &known->view;
}

static struct element find_element(struct core *core, pto_operand_kind kind, const void *operand,
                                   int64_t row, int64_t col, unsigned mode)
{
    const struct view *view = known_view(core, kind, operand);
    if (row < 0 || row >= view->capacity_rows || col < 0 || col >= view->capacity_cols)
        core_refuse(core, FAULT_BOUNDS, "(%" PRId64 ", %" PRId64 ") is outside the %dx%d %s", row,
                    col, view->capacity_rows, view->capacity_cols,
                    kind == PTO_OPERAND_TILE ? "tile" : "tensor");
    if (view->dtype > PTO_F64)
        core_refuse(core, FAULT_TYPE, "a scalar cannot hold %s", dtype_name(view->dtype));

    int64_t bit = view_offset(view, row, col) * dtype_bits(view->dtype);
    struct element element = {
        .access = {.region = region_span(view->address + (uint64_t)bit / 8,
                                         (uint64_t)dtype_bytes(view->dtype, 1)),
                   .space = view->space,
                   .mode = (uint8_t)mode},
        .dtype = view->dtype,
        .nibble = bit % 8 != 0};
    struct region *region = &element.access.region;
    if (view->space == SPACE_GM) {
        bind_to_tensor(core, operand, &element.access);
        element.data = allocation_data(element.access.allocation, region->start);
        watchdog_note_access(&core->machine->watchdog, region->start, core->last_site->index);
    } else {
        element.data =
            buffers_reach(core->block->buffers, view->space, region_end(region)) + region->start;
    }
    return element;
}

/* The scalar pipe is free whenever the kernel's code runs, so the record runs at once. */
static void submit(struct core *core, enum record_kind kind, const struct access *access)
{
    queue_submit(core, &(struct task){.record = {.kind = kind,
                                                 .lane = core_lane(core, PIPE_S),
                                                 .site = core->last_site,
                                                 .accesses = access,
                                                 .access_count = access != NULL}});
}

static void touch(struct core *core, const struct access *access)
{
    if (core->auto_sync) {
        auto_sync_wait(core, PIPE_S, access, 1, 0);
        core_settle(core);
        auto_sync_note_scalar(core, access);
    }
    submit(core, RECORD_SCALAR, access);
}

static _Noreturn void ask_for_values(struct core *core)
{
    core->block->needs_values = true;
    core_stop(core);
}

static struct number read_element(struct core *core, pto_operand_kind kind, const void *from,
                                  int64_t row, int64_t col)
{
    struct element element = find_element(core, kind, from, row, col, ACCESS_READ);
    touch(core, &element.access);
    const struct allocation *allocation = element.access.allocation;
    if (core->machine->options.timing_only &&
        (!allocation || __atomic_load_n(&allocation->stale, __ATOMIC_RELAXED)))
        ask_for_values(core);
    uint64_t bits = element_load(element.data, element.dtype, element.nibble);
    core_settle(core);
    return number_decode(bits, element.dtype);
}

double pto_read_float(pto_operand_kind kind, const void *from, int64_t row, int64_t col,
                      const char *file, int line)
{
    struct core *core = core_enter("pto_get_float", file, line);
    return core ? number_real(read_element(core, kind, from, row, col)) : 0;
}

int64_t pto_read_int(pto_operand_kind kind, const void *from, int64_t row, int64_t col,
                     const char *file, int line)
{
    struct core *core = core_enter("pto_get_int", file, line);
    return core ? number_integer(read_element(core, kind, from, row, col)) : 0;
}

void pto_write(pto_operand_kind kind, const void *to, int64_t row, int64_t col,
               pto_operand_kind value_kind, const void *value, const char *file, int line)
{
    struct core *core = core_enter("pto_set", file, line);
    if (!core)
        return;
    if (value_kind < PTO_OPERAND_SIGNED || value_kind > PTO_OPERAND_REAL)
        core_refuse(core, FAULT_TYPE, "the value must be a number");
    struct element element = find_element(core, kind, to, row, col, ACCESS_WRITE);
    struct number number = {.kind = value_kind, .natural = *(const uint64_t *)value};
    touch(core, &element.access);
    element_store(element.data, element.dtype, element.nibble,
                  number_encode(number, element.dtype));
    if (mailbox_takes(&element.access, element.dtype))
        mailbox_note_scalar_write(core, &element.access);
    core_settle(core);
}

void pto_flush_lines(const pto_tensor *tensor, const char *file, int line)
{
    struct core *core = core_enter("pto_flush", file, line);
    if (!core)
        return;
    struct access access = {.space = SPACE_GM};
    if (tensor) {
        struct view view = checked_tensor(core, tensor);
        access.region = view_region(&view);
        if (region_is_empty(&access.region))
            return;
        bind_to_tensor(core, tensor, &access);
    }
    submit(core, RECORD_FLUSH, tensor ? &access : NULL);
    mailbox_flush(core, tensor ? &access.region : NULL);
    core_settle(core);
}

int64_t pto_poll_word(pto_tensor from, int64_t row, int64_t col, const char *file, int line)
{
    struct core *core = core_enter("pto_poll", file, line);
    if (!core)
        return 0;
    struct element word = find_element(core, PTO_OPERAND_TENSOR, &from, row, col, ACCESS_READ);
    if (dtype_is_float(word.dtype) || dtype_bits(word.dtype) < 16)
        core_refuse(core, FAULT_TYPE, "the tensor is %s; it must hold integers of 16 bits or more",
                    dtype_name(word.dtype));
    if (core->machine->options.timing_only)
        ask_for_values(core);
    return number_integer(number_decode(mailbox_poll(core, &word.access, word.dtype), word.dtype));
}
