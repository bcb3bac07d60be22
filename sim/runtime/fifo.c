#include "sim/runtime/fifo.h"

#include "sim/runtime/control.h"
#include "sim/runtime/core.h"
#include "sim/runtime/cross.h"
#include "sim/runtime/fifo_slot.h"
#include "sim/runtime/issue.h"
#include "sim/runtime/queue.h"

#include <inttypes.h>

/* One core's place in one ring. */
struct ring_place {
    int32_t flag;
    bool consumes;
    int64_t taken;    /* slots that the core has waited for */
    int64_t released; /* of those, how many it has signalled: as ready, or as free */
};

/* One call's view of its ring. */
struct step {
    struct transfer transfer;
    struct ring_place *place;
    unsigned partners;
};

bool fifo_gives_credit_on(const struct core *core, int id)
{
    for (guint i = 0; core->fifos && i < core->fifos->len; i++) {
        const struct ring_place *place = &g_array_index(core->fifos, struct ring_place, i);
        if (place->consumes && place->flag + 1 == id)
            return true;
    }
    return false;
}

static void check_fifo(struct core *core, const pto_fifo *fifo, bool consumes)
{
    if (core->block->launch->kind != PTO_MIXED)
        core_refuse(core, FAULT_PIPE, "a FIFO joins the cores of a PTO_MIXED kernel");
    if ((unsigned)fifo->direction > PTO_VECTOR_TO_CUBE || fifo->dtype >= PTO_F64)
        core_refuse(core, FAULT_TYPE, "the FIFO has no valid direction or type");
    if (((fifo->direction == PTO_CUBE_TO_VECTOR) == core_is_a_cube(core)) == consumes)
        core_refuse(core, FAULT_PIPE, "this is %s, which is the FIFO's %s", core_kind_name(core),
                    consumes ? "producer" : "consumer");
    cross_require_id(core, fifo->flag);
    cross_require_id(core, (int64_t)fifo->flag + 1);
    if (fifo->slots < 1 || fifo->slot_bytes < 1)
        core_refuse(core, FAULT_SHAPE, "the FIFO has %d slots of %d bytes", fifo->slots,
                    fifo->slot_bytes);
    if (!fifo->ring && !core->machine->device->sync.fifos_on_chip)
        core_refuse(core, FAULT_TYPE,
                    "the FIFO has no .ring in global memory, and %s has no rings on chip; a5 has",
                    core->machine->device->name);
}

static void check_split(struct core *core, const struct transfer *transfer)
{
    int split = transfer->option[GROUP_SPLIT];
    if ((split == PTO_OPTION_SPLIT_ROWS_ODD || split == PTO_OPTION_SPLIT_COLS_ODD) &&
        (!transfer->fifo->ring || transfer->fifo->direction != PTO_CUBE_TO_VECTOR ||
         transfer->tensor))
        core_refuse(
            core, FAULT_TYPE,
            "an odd split is for tiles that go from the cube through a .ring in global memory");
}

static struct ring_place *place_in(struct core *core, const pto_fifo *fifo, bool consumes)
{
    if (!core->fifos)
        core->fifos = g_array_new(false, false, sizeof(struct ring_place));
    for (guint i = 0; i < core->fifos->len; i++) {
        struct ring_place *place = &g_array_index(core->fifos, struct ring_place, i);
        if (place->flag == fifo->flag && place->consumes == consumes)
            return place;
        if (ABS(place->flag - fifo->flag) == 1 && place->consumes != consumes)
            core_refuse(core, FAULT_FLAG,
                        "the FIFOs on flags %d and %d collide: each takes its flag and the next",
                        place->flag, fifo->flag);
    }
    g_array_append_vals(core->fifos, &(struct ring_place){fifo->flag, consumes}, 1);
    return &g_array_index(core->fifos, struct ring_place, core->fifos->len - 1);
}

static struct step begin(struct core *core, const struct call *call, const uint8_t *option,
                         bool consumes)
{
    struct step step = {.transfer = {.option = option, .half = core->index == 2}};
    struct transfer *transfer = &step.transfer;
    for (int i = 0; i < call->form->count; i++) {
        enum role role = call->form->operand[i].role;
        if (role == ROLE_FIFO)
            transfer->fifo = call->operands[i];
        else if (role == ROLE_TILE)
            transfer->tile = call->operands[i];
        else if (role == ROLE_GM)
            transfer->tensor = call->operands[i];
        else
            transfer->half = *(const int64_t *)call->operands[i];
    }
    if (transfer->half != 0 && transfer->half != 1)
        core_refuse(core, FAULT_BOUNDS, "sub_block is %" PRId64 "; it must be 0 or 1",
                    transfer->half);
    check_fifo(core, transfer->fifo, consumes);
    check_split(core, transfer);
    step.place = place_in(core, transfer->fifo, consumes);

    bool first_only = core->machine->device->sync.cross_one_mode && !transfer->tensor &&
                      !transfer_is_split(transfer);
    step.partners = first_only && core->index == 0 ? 2 : cross_other_side(core);
    return step;
}

static int64_t credit_batch(const pto_fifo *fifo)
{
    return fifo->slots <= 2 ? fifo->slots : fifo->slots / 2;
}

/* Waits until the next slot is this core's. */
static void take_slot(struct core *core, struct step *step, pto_pipe pipe)
{
    const pto_fifo *fifo = step->transfer.fifo;
    int64_t turn = step->place->taken++;
    step->transfer.slot = turn % fifo->slots;
    if (step->place->consumes)
        cross_wait(core, pipe, fifo->flag, step->partners);
    else if (turn >= fifo->slots && turn % credit_batch(fifo) == 0)
        cross_wait(core, pipe, fifo->flag + 1, step->partners);
}

/* Hands the oldest slot to the other side once `pipe` is done with it. */
static void release_slot(struct core *core, const struct step *step, pto_pipe pipe)
{
    const pto_fifo *fifo = step->transfer.fifo;
    int64_t count = ++step->place->released;
    pto_cross_mode mode =
        core->machine->device->sync.cross_one_mode ? PTO_CROSS_ONE : PTO_CROSS_BLOCK;
    if (!step->place->consumes)
        cross_set(core, pipe, mode, fifo->flag, step->partners);
    else if (count % credit_batch(fifo) == 0)
        cross_set(core, pipe, mode, fifo->flag + 1, step->partners);
}

static pto_pipe writing_pipe(const struct core *core)
{
    return core_is_a_cube(core) ? PIPE_FIX : PIPE_MTE3;
}

static pto_pipe reading_pipe(const struct core *core, const pto_fifo *fifo)
{
    return fifo->ring ? PIPE_MTE2 : core_is_a_cube(core) ? PIPE_MTE1 : PIPE_V;
}

pto_event do_alloc(struct core *core, const struct call *call, const uint8_t *option)
{
    struct step step = begin(core, call, option, false);
    issue_event_waits(core, call, writing_pipe(core));
    take_slot(core, &step, writing_pipe(core));
    slot_point_tensor(core, &step.transfer);
    return (pto_event){0};
}

pto_event do_push(struct core *core, const struct call *call, const uint8_t *option)
{
    struct step step = begin(core, call, option, false);
    pto_event done = {0};
    issue_event_waits(core, call, writing_pipe(core));
    if (step.transfer.tile) {
        take_slot(core, &step, writing_pipe(core));
        done = slot_write(core, &step.transfer);
    } else if (step.place->released == step.place->taken) {
        core_refuse(core, FAULT_FLAG,
                    "no slot is open: TALLOC comes before each TPUSH of a tensor");
    }
    release_slot(core, &step, writing_pipe(core));
    return done;
}

pto_event do_pop(struct core *core, const struct call *call, const uint8_t *option)
{
    struct step step = begin(core, call, option, true);
    const struct transfer *transfer = &step.transfer;
    pto_pipe pipe = reading_pipe(core, transfer->fifo);
    pto_event done = {0};
    issue_event_waits(core, call, pipe);
    take_slot(core, &step, pipe);
    if (transfer->tensor) {
        slot_point_tensor(core, transfer);
    } else if (!transfer->fifo->ring) {
        slot_point_tile(core, transfer);
    } else {
        done = slot_load(core, transfer);
        release_slot(core, &step, pipe);
    }
    return done;
}

pto_event do_free(struct core *core, const struct call *call, const uint8_t *option)
{
    struct step step = begin(core, call, option, true);
    const pto_fifo *fifo = step.transfer.fifo;
    bool holds_slot = step.place->released < step.place->taken;
    if (!holds_slot && (step.transfer.tensor || !fifo->ring))
        core_refuse(core, FAULT_FLAG, "no slot is held: each TFREE follows a TPOP");
    if (!holds_slot)
        return (pto_event){0};

    issue_event_waits(core, call, reading_pipe(core, fifo));
    if (core->auto_sync && !fifo->ring) {
        /* Any pipe may have used the slot. */
        queue_submit_plain(core, RECORD_BARRIER_ALL, PIPE_S, SYNC_IMPLIED);
        core_settle(core);
    }
    release_slot(core, &step, reading_pipe(core, fifo));
    return (pto_event){0};
}
