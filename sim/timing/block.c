/* What a block has issued, kept until its cores get there. */
#include "sim/timing/model.h"

struct timed_block *timing_open_block(struct timed_launch *launch, int64_t index)
{
    GList *spare = g_queue_pop_head_link(&launch->timing->spare_blocks);
    struct timed_block *block = spare ? spare->data : g_new0(struct timed_block, 1);
    block->launch = launch;
    block->device = launch->timing->device;
    block->index = index;
    block->is_done = false;
    block->next = NULL;
    block->link = (GList){.data = block};
    g_queue_push_tail_link(&launch->open_blocks, &block->link);
    *launch->waiting_end = block;
    launch->waiting_end = &block->next;
    return block;
}

bool timing_block_is_done(const struct timed_block *block)
{
    return block->is_done;
}

static void each_fifo(struct program *program, void (*visit)(struct fifo *fifo))
{
    visit(&program->entries);
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        visit(&program->pieces[pipe][false]);
        visit(&program->pieces[pipe][true]);
    }
}

void timing_close_block(struct timed_block *block)
{
    struct timed_launch *launch = block->launch;
    for (int place = 0; place < block_cores(launch->kind); place++) {
        struct program *program = &block->program[place];
        each_fifo(program, fifo_reset);
        program->has_ended = program->has_cache = false;
    }
    g_queue_unlink(&launch->open_blocks, &block->link);
    g_queue_push_head_link(&launch->timing->spare_blocks, &block->link);
}

void block_destroy(struct timed_block *block)
{
    for (struct program *program = block->program; program < block->program + MAX_CORES;
         program++) {
        each_fifo(program, fifo_clear);
        g_free(program->cached_lines);
    }
    g_free(block);
}

/* ---- Global memory ---- */

static uint8_t use_of(const struct access *access, const struct op *op)
{
    return (access->mode & ACCESS_READ ? L2_READS : 0) |
           (access->mode & ACCESS_WRITE ? L2_WRITES : 0) |
           (op && op->bypasses_l2 ? L2_BYPASSES : 0);
}

/* Returns whether there were any. */
static bool push_pieces(struct fifo *pieces, const struct record *record, const struct op *op)
{
    struct piece *piece = NULL;
    const struct access *end = record->accesses + record->access_count;
    for (const struct access *access = record->accesses; access < end; access++) {
        if (access->space != SPACE_GM)
            continue;
        piece = fifo_push(pieces, sizeof *piece);
        piece->allocation = access->allocation;
        piece->region = access->region;
        piece->use = use_of(access, op);
        piece->is_last = false;
        piece->in_background = op && op->work.pass[0].unit == UNIT_PREFETCH;
    }
    if (piece)
        piece->is_last = true;
    return piece;
}

static bool locates_global_memory(const struct op *op)
{
    for (int view = 0; op->locate && view < op->view_count; view++)
        if (op->view[view].space == SPACE_GM)
            return true;
    return false;
}

static bool reaches_global_memory(const struct record *record)
{
    bool reaches = false;
    for (int i = 0; i < record->access_count; i++)
        reaches |= record->accesses[i].space == SPACE_GM;
    return reaches;
}

__attribute__((noinline)) static enum piece_source
issue_pieces(struct program *program, const struct record *record, const struct op *op)
{
    struct fifo *pieces = &program->pieces[lane_pipe(record->lane)][false];
    return push_pieces(pieces, record, op) ? PIECES_ISSUED : PIECES_NONE;
}

void timing_locate(struct timed_block *block, const struct record *record)
{
    if (!locates_global_memory(record->op))
        return;
    struct fifo *pieces =
        &block->program[lane_core(record->lane)].pieces[lane_pipe(record->lane)][true];
    if (!push_pieces(pieces, record, record->op))
        *(struct piece *)fifo_push(pieces, sizeof(struct piece)) = (struct piece){.is_last = true};
}

/* ---- The scalar cache ---- */

/* It is direct-mapped. Returns whether it held the line; from now on it does. */
static bool scalar_cache_holds(struct program *program, const struct device *device,
                               uint64_t address)
{
    uint64_t line_bytes = (uint64_t)device->sync.scalar_cache_line_bytes;
    uint64_t places = MAX(1, (uint64_t)device->figures.scalar.cache_bytes / line_bytes);
    if (!program->has_cache) {
        program->cached_lines = g_renew(uint64_t, program->cached_lines, places);
        memset(program->cached_lines, 0, places * sizeof *program->cached_lines);
        program->has_cache = true;
    }
    uint64_t line = address / line_bytes + 1, *place = &program->cached_lines[line % places];
    bool holds = *place == line;
    *place = line;
    return holds;
}

__attribute__((noinline)) static void enter_scalar_access(struct timed_block *block,
                                                          struct program *program,
                                                          const struct record *record,
                                                          struct entry *entry)
{
    const struct scalar_figures *scalar = &block->device->figures.scalar;
    if (record->kind == RECORD_FLUSH) {
        entry->cost = (struct cost){(float)in_ticks(scalar->flush_cycles)};
        program->has_cache = false;
        return;
    }
    entry->cost = (struct cost){(float)in_ticks(scalar->access_cycles)};
    if (!reaches_global_memory(record) ||
        (record->kind == RECORD_SCALAR &&
         scalar_cache_holds(program, block->device, record->accesses->region.start)))
        return;
    entry->cost.latency_cycles = (float)in_ticks(scalar->miss_cycles);
    entry->pieces = issue_pieces(program, record, NULL);
}

/* ---- Issue ---- */

static enum issue_cost sync_issue_cost(enum sync_origin origin)
{
    return origin == SYNC_MAILBOX || origin == SYNC_UNIT_FLAG ? ISSUE_FREE : ISSUE_SYNC;
}

void timing_issue(struct timed_block *block, const struct record *record)
{
    struct program *program = &block->program[lane_core(record->lane)];
    struct entry *entry = fifo_push(&program->entries, sizeof *entry);
    entry->site = record->site;
    entry->kind = (uint8_t)record->kind;
    entry->pipe = (uint8_t)lane_pipe(record->lane);
    entry->origin = (uint8_t)record->origin;
    entry->pieces = PIECES_NONE;
    entry->kept_from = 0;
    if (record->kind == RECORD_WORK) {
        entry->issue = ISSUE_INSTRUCTION;
        entry->cost = *record->cost;
        if (G_UNLIKELY(locates_global_memory(record->op)))
            entry->pieces = PIECES_LOCATED;
        else if (reaches_global_memory(record))
            entry->pieces = issue_pieces(program, record, record->op);
    } else if (is_instruction(record->kind)) {
        entry->issue = ISSUE_FREE;
        enter_scalar_access(block, program, record, entry);
    } else {
        entry->issue = sync_issue_cost(record->origin);
        if (record->kind == RECORD_WAIT_EVENT)
            entry->event = record->event;
        else
            entry->signal = record->signal;
    }
}

void timing_keep_from(struct timed_block *block, int core, unsigned observers)
{
    ((struct entry *)block->program[core].entries.end)[-1].kept_from = (uint8_t)observers;
}

void timing_end_core(struct timed_block *block, int core)
{
    block->program[core].has_ended = true;
}

static size_t items_in(const struct fifo *fifo, size_t item_bytes)
{
    return (size_t)(fifo->end - fifo->first) / item_bytes;
}

size_t timing_backlog(const struct timed_block *block)
{
    size_t records = 0;
    for (int place = 0; place < block_cores(block->launch->kind); place++) {
        const struct program *program = &block->program[place];
        const struct timed_core *core = block->core[place];
        records += items_in(&program->entries, sizeof(struct entry));
        for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
            records += items_in(&program->pieces[pipe][true], sizeof(struct piece));
            records += core ? core->lane[pipe].at.issued - core->lane[pipe].at.left : 0;
        }
    }
    return records;
}
