#include "tests/timing/rig.h"

enum { MOST_LAUNCHES = 4, MOST_BLOCKS = 16 };

struct step {
    struct record record;
    struct op op;
    struct cost cost;
    struct access access;
    uint32_t position;
    struct timed_record times;
};

struct script {
    GPtrArray *steps[MAX_CORES];
    guint issued[MAX_CORES];
    uint32_t positions[LANE_COUNT];
    struct timed_block *block;
};

struct rig_launch {
    pto_kernel_kind kind;
    int blocks, opened;
    struct timed_launch *timed;
    struct profile *profile;
    struct script script[MOST_BLOCKS];
};

static struct {
    struct device *device;
    struct timing *timing;
    struct global_memory *memory;
    struct signal_pool signals;
    GPtrArray *steps;
    int launch_count, block, core;
    struct rig_launch launch[MOST_LAUNCHES];
} rig;

void check_cycles(double actual, double expected, const char *file, int line)
{
    if (actual != expected) {
        print_error("%.4f cycles, not %.4f\n", actual, expected);
        _fail(file, line);
    }
}

static struct step *step_of(int record)
{
    return rig.steps->pdata[record];
}

__attribute__((destructor)) static void clear_rig(void)
{
    if (!rig.device)
        return;
    timing_destroy(rig.timing);
    for (struct rig_launch *launch = rig.launch; launch < rig.launch + rig.launch_count; launch++) {
        profile_destroy(launch->profile);
        for (int block = 0; block < launch->blocks; block++)
            for (int core = 0; core < MAX_CORES; core++)
                g_ptr_array_unref(launch->script[block].steps[core]);
    }
    g_ptr_array_unref(rig.steps);
    signal_pool_clear(&rig.signals);
    global_destroy(rig.memory);
    device_free(rig.device);
    memset(&rig, 0, sizeof rig);
}

static void note_times(void *context, const struct timed_record *record)
{
    (void)context;
    step_of(record->site->line - 1)->times = *record;
}

void start_rig(const char *const *settings)
{
    clear_rig();
    GError *error = NULL;
    rig.device = device_load("toy", settings, &error);
    if (!rig.device)
        fail_msg("%s", error->message);
    rig.timing = timing_create(rig.device);
    rig.memory = global_create((uint64_t)rig.device->memory_bytes);
    rig.steps = g_ptr_array_new_with_free_func(g_free);
    timing_observe(rig.timing, &(struct timing_observer){.record = note_times});
}

struct timing *rig_timing(void)
{
    return rig.timing;
}

const struct device *rig_device(void)
{
    return rig.device;
}

struct allocation *new_allocation(uint64_t bytes)
{
    return global_allocate(rig.memory, bytes, 0);
}

int new_launch(pto_kernel_kind kind, int blocks)
{
    g_assert(rig.launch_count < MOST_LAUNCHES && blocks <= MOST_BLOCKS);
    struct rig_launch *launch = &rig.launch[rig.launch_count];
    *launch = (struct rig_launch){.kind = kind, .blocks = blocks};
    for (int block = 0; block < blocks; block++)
        for (int core = 0; core < MAX_CORES; core++)
            launch->script[block].steps[core] = g_ptr_array_new();
    write_for(0, 0);
    return rig.launch_count++;
}

void write_for(int block, int core)
{
    rig.block = block;
    rig.core = core;
}

/* ---- Writing records ---- */

static int add_record(enum record_kind kind, pto_pipe pipe)
{
    struct script *script = &rig.launch[rig.launch_count - 1].script[rig.block];
    struct step *step = g_new0(struct step, 1);
    g_ptr_array_add(rig.steps, step);
    g_ptr_array_add(script->steps[rig.core], step);
    step->record = (struct record){.kind = kind,
                                   .lane = lane_of(rig.core, pipe),
                                   .site = site_intern("record", "rig", (int)rig.steps->len),
                                   .accesses = &step->access,
                                   .origin = SYNC_WRITTEN};
    if (kind == RECORD_WORK) {
        step->record.op = &step->op;
        step->record.cost = &step->cost;
        step->position = ++script->positions[step->record.lane];
    }
    return (int)rig.steps->len - 1;
}

int add_work(pto_pipe pipe, double busy_cycles, double latency_cycles)
{
    int record = add_record(RECORD_WORK, pipe);
    step_of(record)->cost = (struct cost){(float)busy_cycles, (float)latency_cycles};
    return record;
}

static int with_access(int record, struct allocation *allocation, struct region region,
                       unsigned mode)
{
    struct step *step = step_of(record);
    region.start += allocation ? allocation->address : 0;
    step->access = (struct access){region, allocation, allocation ? SPACE_GM : SPACE_VEC, mode};
    step->record.access_count = step->op.view_count = 1;
    step->op.view[0].space = step->access.space;
    return record;
}

int add_transfer(pto_pipe pipe, struct allocation *allocation, struct region region, unsigned mode)
{
    const struct path_figures *path = path_figures(&rig.device->figures, UNIT_GM_TO_VEC);
    double busy_cycles = (double)region_bytes(&region) / path->bytes_per_cycle;
    return with_access(add_work(pipe, busy_cycles, path->latency_cycles), allocation, region, mode);
}

int add_load(struct allocation *from, uint64_t offset, uint64_t bytes)
{
    return add_transfer(PIPE_MTE2, from, region_span(offset, bytes), ACCESS_READ);
}

int add_store(struct allocation *to, uint64_t offset, uint64_t bytes)
{
    return add_transfer(PIPE_MTE3, to, region_span(offset, bytes), ACCESS_WRITE);
}

int add_scalar(enum record_kind kind, struct allocation *allocation, uint64_t offset)
{
    return with_access(add_record(kind, PIPE_S), allocation, region_span(offset, 4), ACCESS_READ);
}

int add_barrier(pto_pipe pipe)
{
    return pipe == PIPE_ALL ? add_record(RECORD_BARRIER_ALL, PIPE_S)
                            : add_record(RECORD_BARRIER, pipe);
}

int add_event_wait(pto_pipe pipe, int work)
{
    int record = add_record(RECORD_WAIT_EVENT, pipe);
    step_of(record)->record.event =
        (pto_event){(uint32_t)step_of(work)->record.lane, step_of(work)->position};
    return record;
}

struct signal *new_signal(int sets, bool shared)
{
    return signal_new(&rig.signals, sets, shared);
}

static int with_signal(int record, struct signal *signal, enum sync_origin origin)
{
    step_of(record)->record.signal = signal;
    step_of(record)->record.origin = origin;
    signal->holders++;
    return record;
}

int add_set(pto_pipe pipe, struct signal *signal, enum sync_origin origin)
{
    return with_signal(add_record(RECORD_SET, pipe), signal, origin);
}

int add_wait(pto_pipe pipe, struct signal *signal, enum sync_origin origin)
{
    return with_signal(add_record(RECORD_WAIT, pipe), signal, origin);
}

int add_flag(pto_pipe from, pto_pipe to)
{
    struct signal *signal = new_signal(1, false);
    add_set(from, signal, SYNC_FLAG);
    return add_wait(to, signal, SYNC_FLAG);
}

struct op *op_of(int record)
{
    return &step_of(record)->op;
}

/* ---- Running ---- */

static void close_launch(void *context)
{
    struct rig_launch *launch = context;
    launch->profile = timing_close_launch(launch->timed);
}

static bool has_more(const struct rig_launch *launch, int block, int core)
{
    const struct script *script = &launch->script[block];
    return !launch->profile && script->issued[core] <= script->steps[core]->len;
}

/* The end of the core counts as one more record. */
static void feed(struct rig_launch *launch, int block, int core, int records)
{
    for (; launch->opened <= block; launch->opened++)
        launch->script[launch->opened].block = timing_open_block(launch->timed, launch->opened);
    struct script *script = &launch->script[block];
    for (; records > 0 && has_more(launch, block, core); records--, script->issued[core]++) {
        if (script->issued[core] == script->steps[core]->len) {
            timing_end_core(script->block, core);
            continue;
        }
        const struct step *step = script->steps[core]->pdata[script->issued[core]];
        timing_issue(script->block, &step->record);
        if (step->op.locate)
            timing_locate(script->block, &step->record);
    }
}

/* Feeds one core, drawn from all that have more to issue. Returns false if there is none. */
static bool feed_one(int records)
{
    struct rig_launch *chosen = NULL;
    int chosen_block = 0, chosen_core = 0, candidates = 0;
    for (struct rig_launch *launch = rig.launch; launch < rig.launch + rig.launch_count; launch++)
        for (int block = 0; block < launch->blocks; block++)
            for (int core = 0; core < block_cores(launch->kind); core++)
                if (has_more(launch, block, core) && random_between(0, candidates++) == 0)
                    chosen = launch, chosen_block = block, chosen_core = core;
    if (chosen)
        feed(chosen, chosen_block, chosen_core, records);
    return chosen;
}

void run_in_batches(int batch)
{
    for (struct rig_launch *launch = rig.launch; launch < rig.launch + rig.launch_count; launch++)
        if (!launch->timed)
            launch->timed = timing_open_launch(rig.timing, launch->kind, launch->blocks,
                                               (struct callback){close_launch, launch});
    while (batch == 0 && feed_one(INT_MAX))
        ;
    for (enum timing_state state; (state = timing_advance(rig.timing)) != TIMING_IDLE;)
        if (state == TIMING_STARVED)
            assert_true(feed_one(random_between(1, batch)));
}

void run_rig(void)
{
    run_in_batches(0);
}

const struct timed_record *times_of(int record)
{
    return &step_of(record)->times;
}

int record_count(void)
{
    return (int)rig.steps->len;
}

const struct profile *profile_of(int launch)
{
    return rig.launch[launch].profile;
}

const struct line_profile *line_of(int launch, int record)
{
    const GArray *lines = profile_of(launch)->lines;
    for (guint i = 0; i < lines->len; i++)
        if (g_array_index(lines, struct line_profile, i).site->line == record + 1)
            return &g_array_index(lines, struct line_profile, i);
    return NULL;
}
