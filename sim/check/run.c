/* What the checker does with each record. */
#include "memory/defined.h"
#include "sim/check/explain.h"
#include "sim/check/global.h"

static void make_site_room(struct chip *chip, uint32_t index)
{
    uint32_t room = 2 * index + 64;
    chip->site_counts = g_renew(struct site_count, chip->site_counts, room);
    memset(chip->site_counts + chip->site_room, 0,
           (room - chip->site_room) * sizeof *chip->site_counts);
    chip->site_room = room;
}

static inline uint32_t count_execution(struct checked_block *block, const struct record *record)
{
    struct chip *chip = block->chip;
    if (record->site->index >= chip->site_room)
        make_site_room(chip, record->site->index);
    struct site_count *count = &chip->site_counts[record->site->index];
    if (count->block != block->order.block)
        *count = (struct site_count){block->order.block};
    block->noted_count = 0;
    return ++count->executions[lane_core(record->lane)];
}

static inline bool may_be_hazard(const struct stamp *earlier, bool writes,
                                 const struct clock *known)
{
    return earlier->epoch > known->done.of[earlier->lane] && (writes || earlier->use == USE_WRITE);
}

static void judge_by_slot(struct checked_block *block, const struct slot *slot,
                          const struct region *region, const struct stamp *later,
                          const struct clock *known)
{
    for (const struct stamp *old = slot->stamps, *end = old + slot->stamp_count; old < end; old++)
        if (may_be_hazard(old, later->use == USE_WRITE, known) && hazard_between(old, later)) {
            struct trail first = trail_of(&slot->node.region, old),
                         second = trail_of(region, later);
            hazard_judge(block, &(struct place){slot->space}, &first, &second, &known->done);
        }
}

/* ---- Instructions ---- */

/* An instruction has a phase on its own lane, and may have one on the scalar lane before that. */
struct phase {
    uint32_t lane, epoch;
    const struct clock *known;
};

struct execution {
    const struct record *record;
    uint32_t number;
    bool has_scalar_phase;
    struct phase own, scalar;
    /* For each access. */
    struct slot **slots;
    struct spot *spots;
};

static inline unsigned mode_of(struct spot spot)
{
    return (struct stamp){.kind = spot.kind}.mode;
}

static inline bool mode_writes(unsigned mode)
{
    return mode & (ACCESS_WRITE | ACCESS_CLOBBER);
}

static inline struct phase phase_of(const struct execution *execution, struct spot spot)
{
    return execution->has_scalar_phase && (mode_of(spot) & ACCESS_SCALAR) ? execution->scalar
                                                                          : execution->own;
}

static inline struct stamp stamp_of(const struct checked_block *block,
                                    const struct execution *execution, struct spot spot)
{
    return (struct stamp){execution->record->site, block->index, phase_of(execution, spot).epoch,
                          execution->number, .kind = spot.kind};
}

static uint32_t kind_of(const struct record *record, const struct access *access)
{
    unsigned pact = access->mode & ACCESS_UNIT_FLAG ? PACT_UNIT_FLAG : NO_PACT;
    if (access->mode & ACCESS_ATOMIC)
        pact = MAX(record->op->option[GROUP_ATOMIC], PTO_OPTION_ATOMIC_ADD);
    int lane = access->mode & ACCESS_SCALAR ? scalar_lane(record->lane) : record->lane;
    return stamp_kind((unsigned)lane, mode_writes(access->mode) ? USE_WRITE : USE_READ, pact,
                      access->mode);
}

/* Fills in a slot and a spot for each access, and returns all their modes. */
__attribute__((noinline)) static unsigned study(struct chip *chip, const struct record *record,
                                                struct slot **slots, struct spot *spots)
{
    unsigned modes = 0;
    for (int i = 0; i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        uint32_t kind = kind_of(record, access);
        slots[i] = access->space == SPACE_GM
                       ? NULL
                       : slots_get(&chip->slots, access, &record->op->view[access->view]);
        spots[i] = (struct spot){kind, slots[i] ? slot_stamp_place(slots[i], kind) : 0};
        modes |= access->mode;
    }
    return modes;
}

/* The same through the op's notes, or else in the chip's own room. */
static inline unsigned recall(struct checked_block *block, struct execution *execution)
{
    const struct record *record = execution->record;
    struct check_notes *notes = record->notes;
    struct chip *chip = block->chip;
    if (slots_need_sweep(&chip->slots))
        slots_sweep(&chip->slots);
    if (notes) {
        execution->slots = notes->slots;
        execution->spots = notes->spots;
        if (G_UNLIKELY(notes->block != block->order.block || notes->sweeps != chip->slots.sweeps)) {
            notes->block = block->order.block;
            notes->sweeps = chip->slots.sweeps;
            notes->modes = study(chip, record, notes->slots, notes->spots);
        }
        return notes->modes;
    }
    if (record->access_count > chip->found_room) {
        chip->found_room = 2 * record->access_count;
        chip->found = g_renew(struct slot *, chip->found, chip->found_room);
        chip->spots = g_renew(struct spot, chip->spots, chip->found_room);
    }
    execution->slots = chip->found;
    execution->spots = chip->spots;
    return study(chip, record, chip->found, chip->spots);
}

/* Whether all that the slot holds is plainly no hazard to the access: the usual case. */
static inline bool is_quiet(const struct slot *slot, unsigned mode, struct phase phase)
{
    const struct stamp *old = slot->stamps;
    for (uint32_t left = slot->stamp_count; left; left--, old++)
        if (G_UNLIKELY(may_be_hazard(old, mode_writes(mode), phase.known)) &&
            !((mode & ACCESS_IN_ORDER) && old->lane == phase.lane))
            return false;
    return true;
}

static inline bool has_unknown_elements(const struct chip *chip, enum space space,
                                        const struct clock *known)
{
    const struct elements *elements = &chip->elements[space];
    return elements->last_epoch > known->done.of[elements->lane];
}

static inline bool all_is_quiet(const struct chip *chip, const struct slot *slot, unsigned mode,
                                struct phase phase)
{
    if (!is_quiet(slot, mode, phase) || slot->straddles ||
        (G_UNLIKELY(chip->has_elements) && has_unknown_elements(chip, slot->space, phase.known)))
        return false;
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        if (!is_quiet(slot->neighbours[i], mode, phase))
            return false;
    return true;
}

__attribute__((noinline)) static void
judge_on_chip(struct checked_block *block, const struct record *record, const struct access *access,
              const struct slot *slot, const struct stamp *stamp, const struct clock *known)
{
    const struct region *region = &access->region;
    judge_by_slot(block, slot, region, stamp, known);
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        judge_by_slot(block, slot->neighbours[i], region, stamp, known);
    if (has_unknown_elements(block->chip, slot->space, known))
        judge_by_ledger(block, &block->chip->elements[slot->space].ledger, slot->space, region,
                        stamp, known);
    const struct slot *intruder =
        slot->straddles && (access->mode & ACCESS_READ) ? slot_overwritten_by(slot) : NULL;
    if (intruder)
        explain_overwritten(block, stamp, op_operand_name(record->op, access->view), slot,
                            intruder);
}

/* These two return whether the access meets only defined bytes. */
__attribute__((noinline)) static bool judge_global(struct checked_block *block,
                                                   const struct access *access,
                                                   const struct stamp *stamp,
                                                   const struct clock *known)
{
    struct ledger *ledger = global_ledger(block, access->allocation);
    if (mode_writes(access->mode) || (ledger->shelves & WRITING_SHELVES))
        judge_by_ledger(block, ledger, SPACE_GM, &access->region, stamp, known);
    return !(access->mode & ACCESS_READ) || defined_wholly(access->allocation);
}

static inline __attribute__((always_inline)) bool
judge_access(struct checked_block *block, const struct execution *execution, int i)
{
    const struct slot *slot = execution->slots[i];
    struct spot spot = execution->spots[i];
    struct phase phase = phase_of(execution, spot);
    if (G_LIKELY(slot && all_is_quiet(block->chip, slot, mode_of(spot), phase)))
        return slot->defined;

    struct stamp stamp = stamp_of(block, execution, spot);
    const struct access *access = &execution->record->accesses[i];
    if (!slot)
        return judge_global(block, access, &stamp, phase.known);
    judge_on_chip(block, execution->record, access, slot, &stamp, phase.known);
    return slot->defined;
}

static inline __attribute__((always_inline)) void
record_access(struct checked_block *block, const struct execution *execution, int i)
{
    struct slot *slot = execution->slots[i];
    struct spot spot = execution->spots[i];
    if (G_UNLIKELY(!slot)) {
        const struct access *access = &execution->record->accesses[i];
        struct stamp stamp = stamp_of(block, execution, spot);
        ledger_record(global_ledger(block, access->allocation), &access->region, &stamp,
                      phase_of(execution, spot).known->remote);
        return;
    }
    struct stamp *stamp = &slot->stamps[spot.place];
    if (G_LIKELY(stamp->epoch <= phase_of(execution, spot).epoch))
        *stamp = stamp_of(block, execution, spot);
    if (mode_writes(mode_of(spot))) {
        slot->written_at = ++block->chip->slots.writes;
        slot->writer_kind = spot.kind;
    }
}

/* All accesses are judged before any is recorded: an instruction does not race with itself. */
static inline __attribute__((always_inline)) void
run_accesses(struct checked_block *block, struct execution execution, unsigned modes)
{
    const struct record *record = execution.record;
    int lane = record->lane, count = record->access_count;
    execution.own = (struct phase){
        (uint32_t)lane,
        order_tick(&block->order, lane, block->rules->order[lane_pipe(lane)] == PIPE_ORDERED),
        &block->order.lane[lane].clock};

    bool settled = !(modes & ACCESS_CLOBBER);
    for (int i = 0; i < count; i++)
        settled &= judge_access(block, &execution, i);
    bool unsettled = !settled && block->values;
    if (G_UNLIKELY(unsettled || record->op->placed_by_hand)) {
        struct stamp stamp = {record->site, block->index, execution.own.epoch, execution.number,
                              .lane = (uint8_t)lane};
        if (record->op->placed_by_hand)
            tenants_follow(block, record, &stamp);
        if (unsettled)
            undefined_follow(block, record, execution.slots, &stamp);
    }
    for (int i = 0; i < count; i++)
        record_access(block, &execution, i);
}

/* Few have a scalar phase, and the others get code that does not ask. */
static inline void run_instruction(struct checked_block *block, const struct record *record)
{
    struct execution execution = {record, count_execution(block, record)};
    unsigned modes = recall(block, &execution);
    if (G_LIKELY(!(modes & ACCESS_SCALAR))) {
        run_accesses(block, execution, modes);
        return;
    }
    const struct clock *known = NULL;
    uint32_t epoch = order_scalar_phase(&block->order, record->lane, &known);
    execution.has_scalar_phase = true;
    execution.scalar = (struct phase){(uint32_t)scalar_lane(record->lane), epoch, known};
    run_accesses(block, execution, modes);
}

/* ---- Scalar accesses ---- */

struct element_trial {
    struct checked_block *block;
    const struct region *region;
    const struct stamp *stamp;
    const struct clock *known;
};

static bool judge_element(struct region_node *node, void *context)
{
    const struct element_trial *trial = context;
    judge_by_slot(trial->block, slot_of_node(node), trial->region, trial->stamp, trial->known);
    return true;
}

/* Elements get no slots: a loop over a tile would fill the table with them. */
__attribute__((noinline)) static void run_scalar(struct checked_block *block,
                                                 const struct record *record)
{
    const struct access *access = &record->accesses[0];
    const struct clock *known = &block->order.lane[record->lane].clock;
    struct chip *chip = block->chip;
    struct stamp stamp = {record->site, block->index, .execution = count_execution(block, record),
                          .kind = stamp_kind((unsigned)record->lane,
                                             mode_writes(access->mode) ? USE_WRITE : USE_READ,
                                             NO_PACT, access->mode)};
    if (block->values)
        undefined_scalar_access(block, access, &stamp);
    if (record->kind == RECORD_POLL)
        return;

    stamp.epoch = order_tick_scalar(&block->order, lane_core(record->lane));
    if (access->space == SPACE_GM) {
        global_access(block, access->allocation, &access->region, &stamp, known);
        cache_access(block, access, &stamp);
        return;
    }
    region_index_search(&chip->slots.index[access->space], &access->region, judge_element,
                        &(struct element_trial){block, &access->region, &stamp, known});
    struct elements *elements = &chip->elements[access->space];
    if (!elements->last_epoch)
        ledger_open(&elements->ledger, NULL, NULL);
    ledger_record(&elements->ledger, &access->region, &stamp, NULL);
    chip->has_elements = true;
    elements->lane = stamp.lane;
    elements->last_epoch = stamp.epoch;
}

static void run_flush(struct checked_block *block, const struct record *record)
{
    int core = lane_core(record->lane);
    if (!record->access_count)
        cache_flush(block, core, NULL);
    for (int i = 0; i < record->access_count; i++)
        cache_flush(block, core, &record->accesses[i].region);
}

__attribute__((noinline)) static void run_on_data(struct checked_block *block,
                                                  const struct record *record)
{
    if (!block->chip)
        block_take_chip(block);
    order_begin(&block->order, record->lane);
    if (record->kind == RECORD_WORK)
        run_instruction(block, record);
    else if (record->kind == RECORD_FLUSH)
        run_flush(block, record);
    else
        run_scalar(block, record);
}

void check_run(struct checked_block *block, const struct record *record)
{
    if (record->kind > RECORD_WORK && record->kind <= RECORD_BARRIER_ALL)
        order_synchronise(&block->order, record);
    else
        run_on_data(block, record);
}
