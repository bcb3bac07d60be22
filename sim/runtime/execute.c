#include "sim/runtime/execute.h"

#include "sim/runtime/core.h"
#include "sim/runtime/tensors.h"

unsigned tell_probes(const struct core *core, enum watch_moment moment, const struct record *record)
{
    struct block *block = core->block;
    const struct probes *probes = &core->machine->options.probes;
    bool skips_timing;
    struct watched_block watched = {block->launch->number, block->index, block->launch->kind,
                                    block->checked, .skips_timing = &skips_timing};
    unsigned skipping = 0;
    for (unsigned rest = block->watchers[moment]; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        skips_timing = false;
        watched.notes = &block->probe_notes[i];
        probes->list[i]->watch[moment](probes->list[i]->context, &watched, record);
        skipping |= (unsigned)skips_timing << i;
    }
    return skipping;
}

static bool has_tensor(const struct op *op, bool scattered)
{
    for (int i = 0; i < op->view_count; i++)
        if (op->view[i].space == SPACE_GM && op->view[i].scattered == scattered)
            return true;
    return false;
}

/* Completes the record's accesses from the data. */
static bool locate(struct core *core, struct record *record, struct fault *fault)
{
    enum { ACCESSES_PER_RECORD = 16 };
    const struct op *op = record->op;
    if (!core->located)
        core->located = g_array_new(false, false, sizeof(struct access));
    g_array_set_size(core->located, 0);
    g_array_append_vals(core->located, op->access, (guint)op->access_count);
    if (!op->locate(op, core->located, fault))
        return false;

    struct access *accesses = (struct access *)core->located->data;
    for (guint i = (guint)op->access_count; i < core->located->len; i++) {
        struct access *access = &accesses[i];
        const struct view *view = &op->view[access->view];
        if (access->space != SPACE_GM)
            continue;
        if (!tensor_bind_access(access, op->allocation[access->view], view->address,
                                op_operand_name(op, access->view), fault))
            return false;
        watchdog_note_access(&core->machine->watchdog, access->region.start, record->site->index);
    }
    record->notes = NULL;
    record->accesses = accesses;
    record->access_count = (int)core->located->len;
    /* The checker and the timing model hold each until the round ends. */
    core->budget -= record->access_count / ACCESSES_PER_RECORD;
    return true;
}

void skip_arithmetic(const struct record *record)
{
    for (int i = 0; i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        if (access->space == SPACE_GM && (access->mode & ACCESS_WRITE) &&
            !__atomic_load_n(&access->allocation->stale, __ATOMIC_RELAXED))
            __atomic_store_n(&access->allocation->stale, true, __ATOMIC_RELAXED);
    }
}

static void flow_nowhere(const struct op *op, const struct op *marks)
{
    (void)op;
    (void)marks;
}

/* An index that is out of range is often one that was never written, which the checker can tell. */
static void check_reads(struct block *block, const struct record *record)
{
    struct op op = *record->op;
    op.flow = flow_nowhere;
    op.access_count = 0;
    for (int i = 0; i < record->op->access_count; i++)
        if (op.access[i].space != SPACE_GM && (op.access[i].mode & ~ACCESS_SCALAR) == ACCESS_READ)
            op.access[op.access_count++] = op.access[i];
    struct record reads = *record;
    reads.op = &op;
    reads.notes = NULL;
    reads.accesses = op.access;
    reads.access_count = op.access_count;
    check_run(block->checked, &reads);
}

void execute_with_data(struct core *core, const struct record *record)
{
    struct block *block = core->block;
    const struct op *op = record->op;
    bool timing_only = core->machine->options.timing_only;
    /* A scattered tensor's bytes follow from its shape; any other's follow from indices. */
    bool from_shapes = has_tensor(op, true);
    if (timing_only && (op->answers_kernel || (!from_shapes && has_tensor(op, false)))) {
        block->needs_values = block->stopped = true;
        return;
    }

    struct record located = *record;
    struct fault fault;
    if (op->locate && (from_shapes || !timing_only) && !locate(core, &located, &fault)) {
        if (block->checked)
            check_reads(block, record);
        core_report(core, &fault, record->site);
        block->stopped = true;
        return;
    }
    if (op->locate)
        timing_locate(block->timed, &located);
    check_and_compute(core, &located);
}
