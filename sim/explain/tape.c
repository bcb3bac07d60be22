#include "sim/explain/tape.h"

#include "memory/global.h"
#include "sim/record/signal.h"
#include "sim/timing/cost.h"

struct tape *tape_create(int64_t block)
{
    struct tape *tape = g_new(struct tape, 1);
    *tape = (struct tape){.block = block,
                          .stride = 1,
                          .steps = g_new(struct step, MAX_STRETCHES * STRETCH_RECORDS),
                          .reaches = g_array_new(false, false, sizeof(struct reach)),
                          .conflicted_ops = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          .tensors_read = g_hash_table_new(NULL, NULL),
                          .tensors_written = g_hash_table_new(NULL, NULL)};
    return tape;
}

void tape_destroy(struct tape *tape)
{
    if (!tape)
        return;
    g_free(tape->steps);
    g_array_unref(tape->reaches);
    g_hash_table_unref(tape->conflicted_ops);
    g_hash_table_unref(tape->tensors_read);
    g_hash_table_unref(tape->tensors_written);
    g_free(tape);
}

/* ---- As records are issued ---- */

static void keep_every_other_stretch(struct tape *tape)
{
    struct reach *reaches = (struct reach *)tape->reaches->data;
    uint32_t kept_reaches = tape->stretch[1].first_reach;
    for (int to = 1, from = 2; from < MAX_STRETCHES; to++, from += 2) {
        uint32_t first = tape->stretch[from].first_reach;
        uint32_t count = tape->stretch[from + 1].first_reach - first;
        if (count)
            memmove(reaches + kept_reaches, reaches + first, count * sizeof *reaches);
        for (int i = 0; i < STRETCH_RECORDS; i++) {
            struct step *step = &tape->steps[to * STRETCH_RECORDS + i];
            *step = tape->steps[from * STRETCH_RECORDS + i];
            step->first_reach -= first - kept_reaches;
        }
        tape->stretch[to] = tape->stretch[from];
        tape->stretch[to].first_reach = kept_reaches;
        kept_reaches += count;
    }
    g_array_set_size(tape->reaches, kept_reaches);
    tape->count /= 2;
    tape->stride *= 2;
}

static struct step *add_step(struct tape *tape, int lane)
{
    if (tape->count == MAX_STRETCHES * STRETCH_RECORDS)
        keep_every_other_stretch(tape);
    struct stretch *stretch = &tape->stretch[tape->count / STRETCH_RECORDS];
    if (tape->count % STRETCH_RECORDS == 0) {
        *stretch = (struct stretch){.first_reach = tape->reaches->len};
        memcpy(stretch->first_sequence, tape->sequence, sizeof tape->sequence);
    }
    stretch->untimed[lane]++;
    return &tape->steps[tape->count++];
}

static void note_access(struct tape *tape, struct step *step, const struct access *access)
{
    bool is_global = access->space == SPACE_GM;
    uint64_t bytes = region_bytes(&access->region);
    if (is_global == step->bulk.is_global ? bytes > step->bulk.bytes : is_global)
        step->bulk = (struct bulk){access->region.start, bytes, access->region.run_bytes, is_global,
                                   access->mode & ACCESS_WRITE};
    if (is_global && access->allocation)
        g_hash_table_insert(access->mode & ACCESS_READ ? tape->tensors_read : tape->tensors_written,
                            GSIZE_TO_POINTER(access->allocation->address),
                            GSIZE_TO_POINTER(access->allocation->bytes));
    step->has_scalar_phase |= access->mode & ACCESS_SCALAR && step_pipe(step) != PIPE_S;
    tape->has_atomics |= access->mode & ACCESS_ATOMIC;
}

static void note_accesses(struct tape *tape, struct step *step, const struct access *accesses,
                          int count)
{
    struct reach reaches[MAX_ACCESSES + MAX_VIEWS];
    for (int i = 0; i < count; i++) {
        reaches[i] = (struct reach){accesses[i].region, accesses[i].space, accesses[i].mode};
        note_access(tape, step, &accesses[i]);
    }
    step->reach_count = (uint8_t)count;
    g_array_append_vals(tape->reaches, reaches, (guint)count);
}

static void note_work(struct tape *tape, struct step *step, const struct record *record)
{
    const struct op *op = record->op;
    struct access accesses[MAX_ACCESSES + MAX_VIEWS];
    note_accesses(tape, step, accesses, op_list_accesses(op, accesses));
    step->is_located = op->locate;
    step->least_busy_cycles = record->cost->busy_cycles;
    step->conflict_cycles = record->cost->conflict_cycles;
    if (op->work.count) {
        step->unit = op->work.pass[0].unit;
        step->elements = (float)op->work.pass[0].rows * (float)op->work.pass[0].cols;
    }
    if (step->conflict_cycles > 0 && !g_hash_table_contains(tape->conflicted_ops, step->site))
        g_hash_table_insert(tape->conflicted_ops, (void *)step->site, g_memdup2(op, sizeof *op));
}

G_GNUC_NO_INLINE static void keep_record(struct tape *tape, const struct record *record)
{
    struct step *step = add_step(tape, record->lane);
    *step = (struct step){.site = record->site,
                          .sequence = tape->sequence[record->lane] + 1,
                          .kind = (uint8_t)record->kind,
                          .lane = (uint8_t)record->lane,
                          .origin = (uint8_t)record->origin,
                          .unit = UNIT_COUNT,
                          .first_reach = tape->reaches->len};
    if (record->kind == RECORD_WORK) {
        note_work(tape, step, record);
    } else if (step_is_instruction(step)) {
        note_accesses(tape, step, record->accesses, record->access_count);
    } else if (record->kind == RECORD_SET || record->kind == RECORD_WAIT) {
        step->is_foreign = record->signal->shared || record->origin == SYNC_MAILBOX;
        step->is_crossing = step->is_foreign || record->origin == SYNC_CROSS_FLAG;
    }
}

bool tape_note_issued(struct tape *tape, const struct record *record)
{
    bool keeps = (tape->records++ / STRETCH_RECORDS & (tape->stride - 1)) == 0;
    if (keeps)
        keep_record(tape, record);
    tape->sequence[record->lane]++;
    return keeps;
}

/* ---- As they are timed ---- */

/* A lane's records are timed in order, so it can only be the first that is still untimed. */
static struct step *take_untimed(struct tape *tape, struct record_id id)
{
    int number = (tape->count - 1) / STRETCH_RECORDS;
    while (number > 0 && tape->stretch[number].first_sequence[id.lane] >= id.sequence)
        number--;
    struct stretch *stretch = &tape->stretch[number];
    if (stretch->untimed[id.lane] == 0)
        return NULL;
    struct step *steps = &tape->steps[number * STRETCH_RECORDS];
    uint16_t *cursor = &stretch->cursor[id.lane];
    while (steps[*cursor].lane != id.lane)
        ++*cursor;
    stretch->untimed[id.lane]--;
    return &steps[(*cursor)++];
}

void tape_note_timed(struct tape *tape, const struct timed_record *record)
{
    struct step *step = take_untimed(tape, record->id);
    if (!step)
        return;
    const struct traffic_counts *traffic = &record->traffic;
    double result_cycle = record->kind == RECORD_SET
                              ? MAX(record->start_cycle, record->awaited_cycle)
                              : record->free_cycle;
    step->awaited_lane = (uint8_t)record->awaited.lane;
    step->awaited_sequence = record->awaited.sequence;
    step->start_cycle = record->start_cycle;
    step->busy_cycles = (float)(record->free_cycle - record->start_cycle);
    step->latency_cycles = (float)(record->end_cycle - result_cycle);
    step->stall_cycles = (float)record->stall_cycles;
    step->split_bytes = (float)traffic->split_bytes;
    if (traffic->l2_misses)
        step->missed_share =
            (float)traffic->l2_misses / (float)(traffic->l2_hits + traffic->l2_misses);
}
