/* What the checker does with each record. */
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

/* Counts an execution of the record's site, and returns a stamp without an epoch or a use. */
static inline struct stamp begin_stamp(struct checked_block *block, const struct record *record)
{
    struct chip *chip = block->chip;
    if (record->site->index >= chip->site_room)
        make_site_room(chip, record->site->index);
    struct site_count *count = &chip->site_counts[record->site->index];
    if (count->block != block->order.block)
        *count = (struct site_count){block->order.block};
    block->noted_count = 0;
    return (struct stamp){.site = record->site,
                          .block = block->index,
                          .execution = ++count->executions[lane_core(record->lane)],
                          .lane = (uint8_t)record->lane};
}

static __attribute__((noinline)) void
judge_stamp(struct checked_block *block, const struct slot *slot, const struct stamp *earlier,
            const struct region *region, const struct stamp *later, const struct clock *known)
{
    if (hazard_between(earlier, later) == HAZARD_NONE)
        return;
    struct trail first = trail_of(&slot->node.region, earlier), second = trail_of(region, later);
    hazard_judge(block, &(struct place){slot->space}, &first, &second, &known->done);
}

static inline void judge_by_slot(struct checked_block *block, const struct slot *slot,
                                 const struct region *region, const struct stamp *later,
                                 const struct clock *known)
{
    for (const struct stamp *old = slot->stamps, *end = old + slot->stamp_count; old < end; old++)
        if (old->epoch > known->done.of[old->lane] && (old->use | later->use) == USE_WRITE)
            judge_stamp(block, slot, old, region, later, known);
}

/* ---- Instructions ---- */

/* An instruction's stamp and knowledge: those of its own lane, and of its scalar phase. */
struct phase {
    struct stamp stamp;
    const struct clock *known;
};

static inline const struct phase *phase_of(const struct phase phases[2],
                                           const struct access *access)
{
    return &phases[(access->mode & ACCESS_SCALAR) != 0];
}

static inline struct stamp stamp_of(const struct phase *phase, const struct op *op,
                                    const struct access *access)
{
    struct stamp stamp = phase->stamp;
    stamp.mode = access->mode;
    stamp.use = access->mode & (ACCESS_WRITE | ACCESS_CLOBBER) ? USE_WRITE : USE_READ;
    if (access->mode & (ACCESS_ATOMIC | ACCESS_UNIT_FLAG))
        stamp.pact = !(access->mode & ACCESS_ATOMIC) ? PACT_UNIT_FLAG
                     : op->option[GROUP_ATOMIC]      ? op->option[GROUP_ATOMIC]
                                                     : PTO_OPTION_ATOMIC_ADD;
    return stamp;
}

static void warn_if_overwritten(struct checked_block *block, const struct op *op,
                                const struct access *access, const struct slot *slot,
                                const struct stamp *stamp)
{
    const struct slot *intruder = slot_overwritten_by(slot);
    if (intruder && !(intruder->writer.mode & ACCESS_CLOBBER))
        explain_overwritten(block, stamp, op_operand_name(op, access->view), slot, intruder);
}

/* Returns the access's slot, if it is on chip. */
static inline struct slot *judge_access(struct checked_block *block, const struct op *op,
                                        const struct access *access, const struct phase *phase)
{
    struct chip *chip = block->chip;
    struct stamp stamp = stamp_of(phase, op, access);
    const struct region *region = &access->region;
    if (access->space == SPACE_GM) {
        judge_by_ledger(block, global_ledger(block, access->allocation), SPACE_GM, region, &stamp,
                        phase->known);
        return NULL;
    }

    struct slot *slot = slots_get(&chip->slots, access, &op->view[access->view]);
    judge_by_slot(block, slot, region, &stamp, phase->known);
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        judge_by_slot(block, slot->neighbours[i], region, &stamp, phase->known);
    if (chip->scalar_spaces >> access->space & 1)
        judge_by_ledger(block, &chip->scalar_accesses[access->space], access->space, region, &stamp,
                        phase->known);
    if (slot->straddles && (access->mode & ACCESS_READ))
        warn_if_overwritten(block, op, access, slot, &stamp);
    return slot;
}

static inline void record_access(struct checked_block *block, const struct op *op,
                                 const struct access *access, const struct phase *phase,
                                 struct slot *slot)
{
    struct stamp stamp = stamp_of(phase, op, access);
    if (!slot) {
        ledger_record(global_ledger(block, access->allocation), &access->region, &stamp,
                      phase->known->remote);
        return;
    }
    slot_record(slot, &stamp);
    if (stamp.use == USE_WRITE) {
        slot->written_at = ++block->chip->slots.writes;
        slot->writer = stamp;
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
    const struct op *op = record->op;
    struct order *order = &block->order;
    int lane = record->lane, count = record->access_count;
    prepare_chip(block->chip, count);

    unsigned modes = 0;
    for (int i = 0; i < count; i++)
        modes |= accesses[i].mode;
    struct phase phases[2];
    phases[0] = (struct phase){begin_stamp(block, record), &order->lane[lane].clock};
    if (modes & ACCESS_SCALAR) {
        phases[1].stamp = phases[0].stamp;
        phases[1].stamp.lane = (uint8_t)scalar_lane(lane);
        phases[1].stamp.epoch = order_scalar_phase(order, lane, &phases[1].known);
    }
    phases[0].stamp.epoch =
        order_tick(order, lane, block->rules->order[lane_pipe(lane)] == PIPE_ORDERED);

    struct slot **slots = block->chip->found;
    bool settled = !(modes & ACCESS_CLOBBER);
    for (int i = 0; i < count; i++) {
        slots[i] = judge_access(block, op, &accesses[i], phase_of(phases, &accesses[i]));
        settled &= slots[i] ? slots[i]->defined : !(accesses[i].mode & ACCESS_READ);
    }
    if (!settled && block->values)
        undefined_follow(block, record, slots, &phases[0].stamp);
    for (int i = 0; i < count; i++)
        record_access(block, op, &accesses[i], phase_of(phases, &accesses[i]), slots[i]);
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
    judge_by_slot(trial->block, (struct slot *)node, trial->region, trial->stamp, trial->known);
    return true;
}

/* Elements get no slots: a loop over a tile would fill the table with them. */
static void run_scalar(struct checked_block *block, const struct record *record)
{
    const struct access *access = &record->accesses[0];
    const struct clock *known = &block->order.lane[record->lane].clock;
    struct chip *chip = block->chip;
    struct stamp stamp = begin_stamp(block, record);
    stamp.mode = access->mode;
    stamp.use = access->mode & ACCESS_WRITE ? USE_WRITE : USE_READ;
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
    ledger_record(&chip->scalar_accesses[access->space], &access->region, &stamp, NULL);
    chip->scalar_spaces |= 1U << access->space;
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
