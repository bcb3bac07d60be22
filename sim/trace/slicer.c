#include "sim/trace/slicer.h"

#include "sim/record/signal.h"
#include "sim/trace/operands.h"

enum { SAMPLE_CYCLES = 200 };

const pto_pipe pipes_by_flow[PIPE_ALL] = {PIPE_S,   PIPE_MTE2, PIPE_MTE1, PIPE_M,
                                          PIPE_FIX, PIPE_V,    PIPE_MTE3};

/* What only a record's issue shows, kept until it is timed. Its operands follow it. */
struct note {
    const struct signal *joint; /* if it takes a set from each of several cores of the block */
    size_t bytes;
};

struct notes {
    GString *queue;
    size_t taken_bytes;
};

struct joint_set {
    const struct signal *signal;
    struct arrow arrow;
};

struct open_block {
    uint64_t launch;
    int64_t index;
    int cores[MAX_CORES];
    struct notes lanes[LANE_COUNT];
    GArray *joint_sets;
};

struct core_state {
    double drawn_cycle[PIPE_ALL];
    /* The last block that made a set here which other blocks may wait for. */
    bool has_signalled;
    uint64_t launch;
    struct record_id signaller;
};

struct slicer {
    struct probe probe;
    struct slice_sink sink;
    int cube_cores, core_count;
    struct core_state *cores;
    GMutex lock; /* for adding to `blocks` */
    GHashTable *blocks;
    struct open_block *latest;
};

char *core_title(const struct device *device, int core)
{
    int cubes = (int)device->cube_cores;
    return core < cubes ? g_strdup_printf("Cube core %d", core)
                        : g_strdup_printf("Vector core %d", core - cubes);
}

const char *channel_title(enum channel_kind channel)
{
    static const char *const titles[] = {"L2 reads", "L2 writes", "HBM", "Link to device",
                                         "Link to host"};
    return titles[channel];
}

/* ---- Open blocks ---- */

static guint hash_block(const void *key)
{
    const struct open_block *block = key;
    return (guint)(block->launch * 1000003 + (uint64_t)block->index);
}

static gboolean same_block(const void *first, const void *second)
{
    const struct open_block *a = first, *b = second;
    return a->launch == b->launch && a->index == b->index;
}

static void free_block(void *data)
{
    struct open_block *block = data;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (block->lanes[lane].queue)
            g_string_free(block->lanes[lane].queue, true);
    g_array_unref(block->joint_sets);
    g_free(block);
}

static struct open_block *open_block(struct slicer *slicer, const struct watched_block *watched)
{
    struct open_block *block = g_new(struct open_block, 1);
    *block = (struct open_block){watched->launch,
                                 watched->index,
                                 {-1, -1, -1},
                                 .joint_sets = g_array_new(false, false, sizeof(struct joint_set))};
    g_mutex_lock(&slicer->lock);
    g_hash_table_add(slicer->blocks, block);
    g_mutex_unlock(&slicer->lock);
    return block;
}

/* NULL if it issued nothing. */
static struct open_block *find_block(struct slicer *slicer, uint64_t launch, int64_t index)
{
    struct open_block *latest = slicer->latest;
    if (!latest || latest->launch != launch || latest->index != index)
        slicer->latest = g_hash_table_lookup(slicer->blocks, &(struct open_block){launch, index});
    return slicer->latest;
}

static void take_note(void *context, const struct watched_block *watched,
                      const struct record *record)
{
    if (!*watched->notes)
        *watched->notes = open_block(context, watched);
    struct notes *notes = &((struct open_block *)*watched->notes)->lanes[record->lane];
    if (!notes->queue)
        notes->queue = g_string_new(NULL);
    if (notes->taken_bytes > notes->queue->len / 2) {
        g_string_erase(notes->queue, 0, (gssize)notes->taken_bytes);
        notes->taken_bytes = 0;
    }

    const struct signal *signal = record->signal;
    char bytes[sizeof(struct note) + OPERANDS_BYTES];
    struct note note = {signal && signal->sets > 1 && !signal->shared ? signal : NULL,
                        (size_t)(put_operands(bytes + sizeof note, record) + 1 - bytes)};
    memcpy(bytes, &note, sizeof note);
    g_string_append_len(notes->queue, bytes, (gssize)note.bytes);
}

/* ---- Arrows ---- */

static void note_set(struct slicer *slicer, struct open_block *block, const struct slice *set,
                     const struct signal *joint)
{
    const struct timed_record *record = set->record;
    if (joint) {
        struct joint_set entry = {joint, {track_of(set->core, set->pipe), record->end_cycle}};
        g_array_append_val(block->joint_sets, entry);
    } else if (record->origin == SYNC_CROSS_FLAG || record->origin == SYNC_MAILBOX) {
        struct core_state *core = &slicer->cores[set->core];
        core->has_signalled = true;
        core->launch = record->launch;
        core->signaller = record->id;
    }
}

static void take_joint_sets(struct open_block *block, struct slice *wait,
                            const struct signal *joint)
{
    for (guint i = 0; i < block->joint_sets->len && wait->arrow_count < MAX_CORES;) {
        const struct joint_set *set = &g_array_index(block->joint_sets, struct joint_set, i);
        if (set->signal == joint) {
            wait->arrows[wait->arrow_count++] = set->arrow;
            g_array_remove_index(block->joint_sets, i);
        } else {
            i++;
        }
    }
}

/* -1 if a later block has signalled from it since. */
static int find_signaller(const struct slicer *slicer, uint64_t launch, struct record_id id)
{
    for (int number = 0; number < slicer->core_count; number++) {
        const struct core_state *core = &slicer->cores[number];
        if (core->has_signalled && core->launch == launch && core->signaller.block == id.block &&
            lane_core(core->signaller.lane) == lane_core(id.lane))
            return number;
    }
    return -1;
}

static void aim_arrows(const struct slicer *slicer, struct open_block *block, struct slice *wait,
                       const struct signal *joint)
{
    const struct timed_record *record = wait->record;
    struct record_id awaited = record->awaited;
    if (joint)
        take_joint_sets(block, wait, joint);
    if (wait->arrow_count || !awaited.sequence)
        return;
    int core = awaited.block == record->id.block ? block->cores[lane_core(awaited.lane)]
                                                 : find_signaller(slicer, record->launch, awaited);
    if (core >= 0)
        wait->arrows[wait->arrow_count++] =
            (struct arrow){track_of(core, lane_pipe(awaited.lane)), record->awaited_cycle};
}

/* ---- Slices ---- */

static void name_slice(struct slice *slice)
{
    static const struct {
        enum slice_kind kind;
        const char *name;
    } kinds[RECORD_FLUSH + 1] = {[RECORD_SET] = {SLICE_SET, "set_flag"},
                                 [RECORD_WAIT] = {SLICE_WAIT, "wait_flag"},
                                 [RECORD_WAIT_EVENT] = {SLICE_WAIT, "wait_event"},
                                 [RECORD_BARRIER] = {SLICE_BARRIER, "pipe_barrier"},
                                 [RECORD_BARRIER_ALL] = {SLICE_BARRIER, "pipe_barrier"}};
    slice->kind = kinds[slice->record->kind].kind;
    slice->name = kinds[slice->record->kind].name ?: slice->record->site->name;
}

static void place_slice(struct slice *slice, double *drawn_cycle)
{
    const struct timed_record *record = slice->record;
    double end = record->end_cycle;
    slice->span = (struct timed_span){end, end};
    /* What follows a wait for the unit flag starts before it passes. */
    if (slice->kind == SLICE_SET || (slice->kind == SLICE_WAIT && record->origin == SYNC_UNIT_FLAG))
        return;
    slice->span.start_cycle = MIN(MAX(record->start_cycle, *drawn_cycle), end);
    *drawn_cycle = MAX(*drawn_cycle, end);
}

static void slice_record(void *context, const struct timed_record *record)
{
    struct slicer *slicer = context;
    struct open_block *block = find_block(slicer, record->launch, record->id.block);
    struct notes *notes = &block->lanes[record->id.lane];
    const char *bytes = notes->queue->str + notes->taken_bytes;
    struct note note;
    memcpy(&note, bytes, sizeof note);
    notes->taken_bytes += note.bytes;

    struct slice slice = {.record = record,
                          .operands = bytes + sizeof note,
                          .core = record->core + (record->on_cube ? 0 : slicer->cube_cores),
                          .pipe = lane_pipe(record->id.lane)};
    block->cores[lane_core(record->id.lane)] = slice.core;
    name_slice(&slice);
    place_slice(&slice, &slicer->cores[slice.core].drawn_cycle[slice.pipe]);
    if (slice.kind == SLICE_SET)
        note_set(slicer, block, &slice, note.joint);
    else if (slice.kind == SLICE_WAIT)
        aim_arrows(slicer, block, &slice, note.joint);
    slicer->sink.slice(slicer->sink.context, &slice);
}

static void slice_block(void *context, uint64_t launch, int64_t index, int core,
                        struct timed_span span)
{
    (void)core;
    struct slicer *slicer = context;
    struct open_block *block = find_block(slicer, launch, index);
    if (!block)
        return;
    struct block_slice slice = {launch, index, .span = span};
    memcpy(slice.cores, block->cores, sizeof slice.cores);
    if (slicer->sink.block)
        slicer->sink.block(slicer->sink.context, &slice);
    g_hash_table_remove(slicer->blocks, block);
    slicer->latest = NULL;
}

static void pass_task(void *context, const struct logged_task *task)
{
    const struct slice_sink *sink = &((struct slicer *)context)->sink;
    if (sink->task)
        sink->task(sink->context, task);
}

static void pass_sample(void *context, struct timed_span span, const double load[CHANNEL_COUNT])
{
    const struct slice_sink *sink = &((struct slicer *)context)->sink;
    if (sink->sample)
        sink->sample(sink->context, span, load);
}

static bool pass_wants_block(void *context, uint64_t launch, int64_t block)
{
    const struct slice_sink *sink = &((struct slicer *)context)->sink;
    return !sink->wants_block || sink->wants_block(sink->context, launch, block);
}

static void start(void *context)
{
    struct slicer *slicer = context;
    g_hash_table_remove_all(slicer->blocks);
    slicer->latest = NULL;
    memset(slicer->cores, 0, (size_t)slicer->core_count * sizeof *slicer->cores);
    if (slicer->sink.start)
        slicer->sink.start(slicer->sink.context);
}

struct slicer *slicer_create(const struct device *device, const struct slice_sink *sink,
                             struct probes *probes)
{
    struct slicer *slicer = g_new(struct slicer, 1);
    int cores = (int)(device->cube_cores + device->vector_cores);
    *slicer =
        (struct slicer){.probe = {.start = start,
                                  .watch[WATCH_ISSUED] = take_note,
                                  .task = pass_task,
                                  .context = slicer,
                                  .timing = {.record = slice_record,
                                             .wants_block = pass_wants_block,
                                             .block = slice_block,
                                             .sample = pass_sample,
                                             .sample_cycles = SAMPLE_CYCLES,
                                             .context = slicer}},
                        .sink = *sink,
                        .cube_cores = (int)device->cube_cores,
                        .core_count = cores,
                        .cores = g_new0(struct core_state, cores),
                        .blocks = g_hash_table_new_full(hash_block, same_block, free_block, NULL)};
    g_mutex_init(&slicer->lock);
    probes_add(probes, &slicer->probe);
    return slicer;
}

void slicer_destroy(struct slicer *slicer)
{
    g_hash_table_unref(slicer->blocks);
    g_mutex_clear(&slicer->lock);
    g_free(slicer->cores);
    g_free(slicer);
}
