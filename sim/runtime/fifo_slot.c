#include "sim/runtime/fifo_slot.h"

#include "isa/operand.h"
#include "sim/runtime/core.h"
#include "sim/runtime/issue.h"
#include "sim/runtime/placing.h"

#include <inttypes.h>
#include <ptosim/tensor.h>

/* The operands of the instruction that does the moving. */
struct operands {
    int count;
    uint64_t kinds;
    void *each[MAX_OPERANDS];
    pto_option options[MAX_OPERANDS];
};

/* The whole slot, and where this core's part of it starts. */
struct geometry {
    int64_t rows, cols;
    int64_t row, col;
};

static void add(struct operands *operands, pto_operand_kind kind, void *operand)
{
    operands->kinds |= (uint64_t)kind << 4 * operands->count;
    operands->each[operands->count++] = operand;
}

static void add_option(struct operands *operands, int code)
{
    operands->options[operands->count].code = code;
    if (code)
        add(operands, PTO_OPERAND_OPTION, &operands->options[operands->count]);
}

static pto_event issue_with(struct core *core, const char *mnemonic, struct operands *operands)
{
    return issue_part(core, mnemonic,
                      &(struct call){.kinds = operands->kinds, .operands = operands->each});
}

static struct geometry geometry_of(const struct core *core, const struct transfer *transfer,
                                   int64_t rows, int64_t cols)
{
    int split = core_is_a_cube(core) ? 0 : transfer->option[GROUP_SPLIT];
    if (split == PTO_OPTION_SPLIT_ROWS)
        return (struct geometry){2 * rows, cols, transfer->half * rows, 0};
    if (split == PTO_OPTION_SPLIT_COLS)
        return (struct geometry){rows, 2 * cols, 0, transfer->half * cols};
    /* Of an odd number, the first half has one more than the second. */
    int64_t half = transfer->half, other = half ? 1 : -1;
    if (split == PTO_OPTION_SPLIT_ROWS_ODD)
        return (struct geometry){MAX(2 * rows + other, 0), cols, half * (rows + 1), 0};
    if (split == PTO_OPTION_SPLIT_COLS_ODD)
        return (struct geometry){rows, MAX(2 * cols + other, 0), 0, half * (cols + 1)};
    return (struct geometry){rows, cols, 0, 0};
}

static void require_fit(struct core *core, const pto_fifo *fifo, int64_t rows, int64_t cols)
{
    int64_t bytes = dtype_bytes(fifo->dtype, rows * cols);
    if (bytes > fifo->slot_bytes)
        core_refuse(core, FAULT_CAPACITY,
                    "%" PRId64 "x%" PRId64 " of %s is %" PRId64 " bytes, and a slot has %d", rows,
                    cols, dtype_name(fifo->dtype), bytes, fifo->slot_bytes);
}

static void check_tile(struct core *core, const struct transfer *transfer, pto_buffer cube_buffer)
{
    const pto_tile *tile = transfer->tile;
    pto_buffer buffer = core_is_a_cube(core) ? cube_buffer : PTO_VEC;
    struct fault fault;
    if (!tile_check(tile, &core->machine->device->isa, "the tile", &fault))
        core_fail(core, &fault);
    if (tile->where != buffer)
        core_refuse(core, FAULT_TYPE, "the tile is a %s tile; on %s it must be a %s tile",
                    buffer_name(tile->where), core_kind_name(core), buffer_name(buffer));
    if (buffer != PTO_ACC && tile->dtype != transfer->fifo->dtype)
        core_refuse(core, FAULT_TYPE, "the tile is %s, and the FIFO's .dtype is %s",
                    dtype_name(tile->dtype), dtype_name(transfer->fifo->dtype));
}

static void *slot_pointer(const struct transfer *transfer)
{
    uintptr_t distance = (uintptr_t)(transfer->slot * transfer->fifo->slot_bytes);
    return (void *)((uintptr_t)transfer->fifo->ring + distance);
}

/* Where the tile's valid region goes in a ring in global memory, which holds it without gaps. */
static pto_tensor slot_window(struct core *core, const struct transfer *transfer)
{
    const pto_tile *tile = transfer->tile;
    struct geometry slot = geometry_of(core, transfer, tile->valid[0], tile->valid[1]);
    require_fit(core, transfer->fifo, slot.rows, slot.cols);
    return pto_window(
        PTO_TENSOR(slot_pointer(transfer), transfer->fifo->dtype, slot.rows, slot.cols), slot.row,
        slot.col, tile->valid[0], tile->valid[1]);
}

static int64_t slot_offset(const struct transfer *transfer)
{
    return transfer->fifo->offset + transfer->slot * transfer->fifo->slot_bytes;
}

/* The slot of a ring on chip, as the consumer's tile. */
static pto_tile slot_tile(struct core *core, const struct transfer *transfer, pto_buffer buffer,
                          int64_t rows, int64_t cols)
{
    require_fit(core, transfer->fifo, rows, cols);
    pto_tile tile = tile_make(buffer, transfer->fifo->dtype, rows, cols, &PTO_TILE_OPTIONS_(),
                              &core->machine->device->isa);
    tile.offset = pto_narrow_(slot_offset(transfer));
    return tile;
}

/* Adds the accumulator and what the fixpipe is to do to it. */
static void add_accumulator(struct core *core, const struct transfer *transfer,
                            struct operands *operands)
{
    add(operands, PTO_OPERAND_TILE, transfer->tile);
    if (core->latches.quant == LATCHED_QUANT_SCALAR)
        add(operands, PTO_OPERAND_UNSIGNED, &core->latches.quant_word);
    if (core->latches.quant == LATCHED_QUANT_VECTOR)
        add(operands, PTO_OPERAND_TILE, &core->latches.quant_tile);
    add_option(operands, transfer->option[GROUP_RELU]);
    add_option(operands, transfer->option[GROUP_PHASE]);
}

static pto_event store_in_ring(struct core *core, const struct transfer *transfer)
{
    pto_tensor window = slot_window(core, transfer);
    struct operands operands = {0};
    add(&operands, PTO_OPERAND_TENSOR, &window);
    if (!core_is_a_cube(core)) {
        add(&operands, PTO_OPERAND_TILE, transfer->tile);
        return issue_with(core, "TSTORE", &operands);
    }
    add_accumulator(core, transfer, &operands);
    return issue_with(core, core->latches.quant == LATCHED_QUANT_VECTOR ? "TSTORE_FP" : "TSTORE",
                      &operands);
}

static pto_event move_to_vector_cores(struct core *core, const struct transfer *transfer)
{
    const pto_tile *tile = transfer->tile;
    int down = transfer->option[GROUP_SPLIT] == PTO_OPTION_SPLIT_ROWS;
    int across = transfer->option[GROUP_SPLIT] == PTO_OPTION_SPLIT_COLS;
    int64_t rows = MAX(((int64_t)tile->valid[0] + down) >> down, 1);
    pto_tile slot = pto_valid(slot_tile(core, transfer, PTO_VEC, rows, tile->cols >> across),
                              tile->valid[0] >> down, tile->valid[1] >> across);
    struct operands operands = {0};
    add(&operands, PTO_OPERAND_TILE, &slot);
    add_accumulator(core, transfer, &operands);
    add_option(&operands, down     ? PTO_OPTION_TO_BOTH_BY_ROWS
                          : across ? PTO_OPTION_TO_BOTH_BY_COLS
                                   : PTO_OPTION_TO_VEC0);
    return issue_with(core, "TMOV", &operands);
}

static pto_event move_to_cube(struct core *core, const struct transfer *transfer)
{
    struct geometry whole = geometry_of(core, transfer, transfer->tile->rows, transfer->tile->cols);
    pto_tile slot = slot_tile(core, transfer, PTO_MAT, whole.rows, whole.cols);
    struct operands operands = {0};
    add(&operands, PTO_OPERAND_TILE, &slot);
    add(&operands, PTO_OPERAND_TILE, transfer->tile);
    add(&operands, PTO_OPERAND_SIGNED, &whole.row);
    add(&operands, PTO_OPERAND_SIGNED, &whole.col);
    return issue_with(core, "TINSERT", &operands);
}

pto_event slot_write(struct core *core, const struct transfer *transfer)
{
    check_tile(core, transfer, PTO_ACC);
    if (!core_is_a_cube(core) && (transfer->option[GROUP_RELU] || transfer->option[GROUP_PHASE]))
        core_refuse(core, FAULT_TYPE, "ReLU and the unit flag are for a push from the accumulator");
    if (transfer->fifo->ring)
        return store_in_ring(core, transfer);
    return core_is_a_cube(core) ? move_to_vector_cores(core, transfer)
                                : move_to_cube(core, transfer);
}

pto_event slot_load(struct core *core, const struct transfer *transfer)
{
    check_tile(core, transfer, PTO_MAT);
    pto_tensor window = slot_window(core, transfer);
    struct operands operands = {0};
    add(&operands, PTO_OPERAND_TILE, transfer->tile);
    add(&operands, PTO_OPERAND_TENSOR, &window);
    return issue_with(core, "TLOAD", &operands);
}

void slot_point_tile(struct core *core, const struct transfer *transfer)
{
    const pto_fifo *fifo = transfer->fifo;
    check_tile(core, transfer, PTO_MAT);
    require_fit(core, fifo, transfer->tile->rows, transfer->tile->cols);
    /* No other tile may be given room in a slot that is yet to be popped. */
    pto_tile ring = {.dtype = PTO_U8,
                     .where = transfer->tile->where,
                     .layout = PTO_ND,
                     .rows = fifo->slots,
                     .cols = fifo->slot_bytes};
    tile_place(core, &ring, fifo->offset, "the ring");
    tile_place(core, transfer->tile, slot_offset(transfer), "the tile");
}

void slot_point_tensor(struct core *core, const struct transfer *transfer)
{
    pto_tensor *tensor = transfer->tensor;
    struct view view;
    struct fault fault;
    if (!transfer->fifo->ring)
        core_refuse(core, FAULT_TYPE, "a tensor can point only into a .ring in global memory");
    if (!tensor_to_view(tensor, "slot", &view, &fault))
        core_fail(core, &fault);
    if (view.dtype != transfer->fifo->dtype)
        core_refuse(core, FAULT_TYPE, "slot is %s, and the FIFO's .dtype is %s",
                    dtype_name(view.dtype), dtype_name(transfer->fifo->dtype));

    struct geometry slot = geometry_of(core, transfer, view.rows, view.cols);
    require_fit(core, transfer->fifo, view.rows && view.cols ? slot.rows : 0, slot.cols);
    *tensor = pto_window(PTO_TENSOR(slot_pointer(transfer), view.dtype, slot.rows, slot.cols),
                         slot.row, slot.col, view.rows, view.cols);
}
