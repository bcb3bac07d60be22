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
    struct phase own, scalar;
};

static inline const struct phase *phase_of(const struct execution *execution,
                                           const struct access *access)
{
    return access->mode & ACCESS_SCALAR ? &execution->scalar : &execution->own;
}

static inline bool access_writes(const struct access *access)
{
    return access->mode & (ACCESS_WRITE | ACCESS_CLOBBER);
}

static inline uint32_t kind_of(const struct execution *execution, const struct access *access)
{
    unsigned pact = access->mode & ACCESS_UNIT_FLAG ? PACT_UNIT_FLAG : NO_PACT;
    if (access->mode & ACCESS_ATOMIC)
        pact = MAX(execution->record->op->option[GROUP_ATOMIC], PTO_OPTION_ATOMIC_ADD);
    return stamp_kind(phase_of(execution, access)->lane,
                      access_writes(access) ? USE_WRITE : USE_READ, pact, access->mode);
}

static inline void fill_stamp(struct stamp *stamp, const struct checked_block *block,
                              const struct execution *execution, const struct access *access)
{
    stamp->site = execution->record->site;
    stamp->block = block->index;
    stamp->epoch = phase_of(execution, access)->epoch;
    stamp->execution = execution->number;
    stamp->kind = kind_of(execution, access);
}

/* Whether all that the slot holds is plainly no hazard to the access: the usual case. */
static inline bool is_quiet(const struct slot *slot, const struct access *access,
                            const struct phase *phase)
{
    for (const struct stamp *old = slot->stamps, *end = old + slot->stamp_count; old < end; old++)
        if (may_be_hazard(old, access_writes(access), phase->known) &&
            !((access->mode & ACCESS_IN_ORDER) && old->lane == phase->lane))
            return false;
    return true;
}

static inline bool has_unknown_elements(const struct chip *chip, enum space space,
                                        const struct clock *known)
{
    const struct elements *elements = &chip->elements[space];
    return elements->last_epoch > known->done.of[elements->lane];
}

static void judge_in_full(struct checked_block *block, const struct execution *execution,
                          const struct access *access, const struct slot *slot)
{
    const struct clock *known = phase_of(execution, access)->known;
    const struct region *region = &access->region;
    struct stamp stamp;
    fill_stamp(&stamp, block, execution, access);
    if (!slot) {
        judge_by_ledger(block, global_ledger(block, access->allocation), SPACE_GM, region, &stamp,
                        known);
        return;
    }

    judge_by_slot(block, slot, region, &stamp, known);
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        judge_by_slot(block, slot->neighbours[i], region, &stamp, known);
    if (has_unknown_elements(block->chip, slot->space, known))
        judge_by_ledger(block, &block->chip->elements[slot->space].ledger, slot->space, region,
                        &stamp, known);
    const struct slot *intruder =
        slot->straddles && (access->mode & ACCESS_READ) ? slot_overwritten_by(slot) : NULL;
    if (intruder)
        explain_overwritten(block, &stamp, op_operand_name(execution->record->op, access->view),
                            slot, intruder);
}

/* Returns the access's slot, if it is on chip. */
static inline struct slot *judge_access(struct checked_block *block,
                                        const struct execution *execution,
                                        const struct access *access)
{
    if (access->space == SPACE_GM) {
        if (access_writes(access) ||
            (global_ledger(block, access->allocation)->shelves & WRITING_SHELVES))
            judge_in_full(block, execution, access, NULL);
        return NULL;
    }

    const struct phase *phase = phase_of(execution, access);
    struct slot *slot =
        slots_get(&block->chip->slots, access, &execution->record->op->view[access->view]);
    bool quiet = is_quiet(slot, access, phase) && !slot->straddles &&
                 !has_unknown_elements(block->chip, access->space, phase->known);
    for (uint32_t i = 0; quiet && i < slot->neighbour_count; i++)
        quiet = is_quiet(slot->neighbours[i], access, phase);
    if (!quiet)
        judge_in_full(block, execution, access, slot);
    return slot;
}

static inline void record_access(struct checked_block *block, const struct execution *execution,
                                 const struct access *access, struct slot *slot)
{
    const struct phase *phase = phase_of(execution, access);
    if (!slot) {
        struct stamp stamp;
        fill_stamp(&stamp, block, execution, access);
        ledger_record(global_ledger(block, access->allocation), &access->region, &stamp,
                      phase->known->remote);
        return;
    }
    uint32_t kind = kind_of(execution, access);
    struct stamp *stamp = slot_stamp(slot, kind);
    if (stamp->epoch <= phase->epoch)
        fill_stamp(stamp, block, execution, access);
    if (access_writes(access)) {
        slot->written_at = ++block->chip->slots.writes;
        slot->writer_kind = kind;
    }
}

static void prepare_chip(struct chip *chip, int access_count)
{
    if (slots_need_sweep(&chip->slots))
        slots_sweep(&chip->slots);
    if (access_count > chip->found_room) {
        chip->found_room = 2 * access_count;
        chip->found = g_renew(struct slot *, chip->found, chip->found_room);
    }
}

/* All accesses are judged before any is recorded: an instruction does not race with itself. */
static void run_instruction(struct checked_block *block, const struct record *record)
{
    const struct access *accesses = record->accesses;
    struct order *order = &block->order;
    int lane = record->lane, count = record->access_count;
    prepare_chip(block->chip, count);

    unsigned modes = 0;
    for (int i = 0; i < count; i++)
        modes |= accesses[i].mode;
    struct execution execution = {
        record, count_execution(block, record),
        .own = {.lane = (uint32_t)lane, .known = &order->lane[lane].clock}};
    if (modes & ACCESS_SCALAR) {
        execution.scalar.lane = (uint32_t)scalar_lane(lane);
        execution.scalar.epoch = order_scalar_phase(order, lane, &execution.scalar.known);
    }
    execution.own.epoch =
        order_tick(order, lane, block->rules->order[lane_pipe(lane)] == PIPE_ORDERED);

    struct slot **slots = block->chip->found;
    bool settled = !(modes & ACCESS_CLOBBER);
    for (int i = 0; i < count; i++) {
        slots[i] = judge_access(block, &execution, &accesses[i]);
        settled &=
            slots[i] ? slots[i]->defined
                     : !(accesses[i].mode & ACCESS_READ) || defined_wholly(accesses[i].allocation);
    }
    if (!settled && block->values)
        undefined_follow(block, record, slots,
                         &(struct stamp){record->site, block->index, execution.own.epoch,
                                         execution.number, .lane = (uint8_t)lane});
    for (int i = 0; i < count; i++)
        record_access(block, &execution, &accesses[i], slots[i]);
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
static void run_scalar(struct checked_block *block, const struct record *record)
{
    const struct access *access = &record->accesses[0];
    const struct clock *known = &block->order.lane[record->lane].clock;
    struct chip *chip = block->chip;
    struct stamp stamp = {record->site, block->index, .execution = count_execution(block, record),
                          .kind = stamp_kind((unsigned)record->lane,
                                             access_writes(access) ? USE_WRITE : USE_READ, NO_PACT,
                                             access->mode)};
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

void check_run(struct checked_block *block, const struct record *record)
{
    if (record->kind > RECORD_WORK && record->kind <= RECORD_BARRIER_ALL) {
        order_synchronise(&block->order, record);
        return;
    }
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
