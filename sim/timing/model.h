/* The timing model's own state.
 *
 * A lane's times follow from one another by sums and maxima, so a core runs ahead of the clock for
 * as long as they are known. Only what others can change goes on the clock's agenda: transfers,
 * the starts and ends of blocks, and a core that has run out of records. */
#ifndef SIM_TIMING_MODEL_H
#define SIM_TIMING_MODEL_H

#include "sim/timing/cycles.h"
#include "sim/timing/fifo.h"
#include "sim/timing/line_table.h"
#include "sim/timing/timing.h"
#include "sim/timing/traffic.h"

/* Where the pieces of an instruction's global memory are. */
enum piece_source { PIECES_NONE, PIECES_ISSUED, PIECES_LOCATED };

/* What issuing a record costs the scalar pipe. */
enum issue_cost { ISSUE_INSTRUCTION, ISSUE_SYNC, ISSUE_FREE, ISSUE_COSTS };

static inline bool is_instruction(enum record_kind kind)
{
    return kind == RECORD_WORK || kind >= RECORD_SCALAR;
}

/* What the model keeps of a record. */
struct entry {
    const struct site *site;
    uint8_t kind, pipe, origin, pieces, issue;
    uint8_t kept_from; /* observers */
    union {
        struct cost cost;
        struct signal *signal;
        pto_event event;
    };
};

/* An entry that the scalar pipe has handed to its lane. */
struct queued {
    struct entry entry;
    double issue_cycle, left_cycle;
    double stall_cycles; /* of the scalar pipe, before it */
    /* Of an event wait: when the event is complete, or NOT_YET. */
    double event_cycle;
    struct queued *next_watcher;
    uint32_t event_sequence, order;
    bool was_held; /* by a full queue */
};

#define NOT_YET (-1.0)

enum { COMPLETIONS_PER_PLACE = 4 };

/* One of a lane's latest instructions, for events. */
struct completion {
    double cycle;
    uint32_t sequence;
    struct queued *watchers; /* while `cycle` is NOT_YET */
};

/* How an instruction got onto its pipe. */
struct run {
    double ready_cycle; /* when the lane was free */
    double start_cycle;
    double early_cycles; /* how much of it a unit flag let run before that */
    double stall_cycles;
};

/* The part of a lane that starts afresh with each block. */
struct lane_progress {
    uint64_t issued, left; /* records that have entered and left the queue */
    uint32_t issued_works, ended_works;
    uint32_t last_work_sequence, last_hold_sequence;
    bool is_streaming;  /* the end of its last transfer is not known yet */
    bool is_waiting;    /* among a signal's waiters */
    double free_cycle;  /* when it can start another record */
    double done_cycle;  /* when all its instructions so far have their results */
    double early_cycle; /* free_cycle, if unit flags passed as soon as their first box does */
    double work_start_cycle, work_free_cycle; /* of its last instruction */
    double busy_cycles;
};

struct timed_lane {
    struct lane_progress at;
    uint64_t depth;
    uint32_t mask; /* of places in `queue`; `completions` has COMPLETIONS_PER_PLACE times more */
    pto_pipe pipe;
    struct queued *queue;
    struct completion *completions;
    struct timed_core *core;
    struct timed_lane *next_waiter;
    /* While it is streaming. */
    struct queued streaming;
    struct run run;
    struct transfer transfer;
};

/* One of the device's cores. */
struct timed_core {
    struct timing *timing;
    struct timed_block *block; /* NULL while the core is free */
    struct program *program;
    struct line_table *lines;
    int place; /* in the block */
    int id;    /* on the device: cube cores first */
    bool is_cube, is_ready, is_hungry, has_ended;
    unsigned observers; /* bit i is set if audience[i] is told of its records */
    unsigned awake_pipes;
    uint32_t issued;
    double work_cycles;
    double stall_cycles; /* of the scalar pipe since the last instruction */
    struct timed_core *next_ready;
    struct timed_lane lane[PIPE_ALL];
};

/* What one core of a block has issued. */
struct program {
    struct fifo entries;
    struct fifo pieces[PIPE_ALL][2]; /* issued and located */
    bool has_ended;
    bool has_cache;
    uint64_t *cached_lines; /* of the scalar cache */
};

struct timed_block {
    struct timed_launch *launch;
    const struct device *device;
    int64_t index;
    struct program program[MAX_CORES];
    struct timed_core *core[MAX_CORES]; /* while it runs */
    int running_cores;
    bool is_done;
    struct timed_span span;
    GList link;               /* among the launch's open blocks, or the spare ones */
    struct timed_block *next; /* among those that wait for a core */
};

struct timed_launch {
    struct timing *timing;
    uint64_t number;
    pto_kernel_kind kind;
    int64_t blocks, started_blocks, ended_blocks;
    struct callback done;
    GQueue open_blocks;
    struct timed_block *waiting, **waiting_end;
    GList link;
    bool is_ready; /* the cost of launching is paid */
    bool is_cut_short;
    double start_cycle, first_block_cycle, end_cycle;
    struct line_table lines;
    struct core_profile *cores; /* by id */
    double channel_cycles[CHANNEL_COUNT];
};

/* Those of one cycle happen in this order. */
enum event {
    EVENT_HUNGRY_CORE,
    EVENT_BLOCK_END,
    EVENT_LAUNCH_READY,
    EVENT_DISPATCH,
    EVENT_TRANSFER_START,
    EVENT_COPY_START,
    /* These call back. */
    EVENT_LAUNCH_END,
    EVENT_ERRAND_END
};

struct audience {
    struct timing_observer observer;
    double sample_cycle, sampled_busy_cycles[CHANNEL_COUNT];
};

struct timing {
    const struct device *device;
    double now;
    struct agenda agenda;
    uint64_t opened_launches, errands;
    /* The device's, in ticks. */
    struct flag_figures flags;
    double issue_cycles[ISSUE_COSTS];

    int core_count;
    struct timed_core **cores; /* by id; NULL until first used */
    struct timed_core *ready_cores;
    GQueue launches; /* those that are ready come first, in the order that they became so */
    GQueue spare_blocks, open_errands;
    bool will_dispatch;
    double next_block_cycle; /* blocks start one at a time */

    int audience_count;
    struct audience audience[MAX_OBSERVERS];
    struct traffic traffic;
};

enum { EVENT_SHIFT = 56 };

/* `rank` orders the events of one kind and cycle, so it must not depend on batching. */
static inline void schedule(struct timing *timing, double cycle, enum event event, uint64_t rank,
                            void *subject)
{
    agenda_add(&timing->agenda,
               (struct appointment){cycle, (uint64_t)event << EVENT_SHIFT | rank, subject});
}

static inline void schedule_transfer(struct timed_lane *lane, double cycle)
{
    schedule(lane->core->timing, cycle, EVENT_TRANSFER_START,
             (uint64_t)lane->core->id * PIPE_ALL + lane->pipe, lane);
}

/* Among the device's cores of its kind. */
static inline int core_index(const struct timed_core *core)
{
    return core->is_cube ? core->id : core->id - (int)core->timing->device->cube_cores;
}

/* Bit i is set if audience[i] is told of the record. */
static inline unsigned observers_told(const struct timed_lane *lane, const struct queued *queued)
{
    return lane->core->observers & ~(unsigned)queued->entry.kept_from;
}

static inline bool lane_is_idle(const struct timed_lane *lane)
{
    return lane->at.left == lane->at.issued && !lane->at.is_streaming;
}

static inline struct completion *lane_completion(const struct timed_lane *lane, uint32_t position)
{
    return &lane->completions[position & (COMPLETIONS_PER_PLACE * (lane->mask + 1) - 1)];
}

static inline struct record_id lane_record_id(const struct timed_lane *lane, uint64_t sequence)
{
    const struct timed_core *core = lane->core;
    return (struct record_id){(int32_t)core->block->index, lane_of(core->place, lane->pipe),
                              (uint32_t)sequence};
}

/* ---- core.c ---- */

struct timed_core *core_create(struct timing *timing, int id);
void core_destroy(struct timed_core *core);
void core_start(struct timed_core *core, struct timed_block *block, int place);
/* When its last result is there. */
double core_done_cycle(const struct timed_core *core);
/* Returns false, and does nothing, if the block has to locate the transfer's pieces first. */
bool lane_start_transfer(struct timed_lane *lane);

/* ---- lane.c ---- */

/* Times all that can be timed, beginning with this core. Returns false, and does nothing, if the
 * block has to issue more first. */
bool core_feed(struct timed_core *core);
void lane_end_transfer(struct timed_lane *lane);

/* ---- report.c: telling the observer ---- */

unsigned observers_of(const struct timed_block *block);
/* A set, a wait or a barrier that has just left its queue, and not yet moved the lane's times. */
void report_sync(const struct timed_lane *lane, const struct queued *queued, double end_cycle);
/* An instruction whose end the lane's times have just taken in. `transfer` may be NULL. */
void report_work(const struct timed_lane *lane, const struct queued *queued, const struct run *run,
                 const struct transfer *transfer, double memory_cycles);
void report_block(const struct timed_block *block);
void report_copy(const struct timing *timing, const struct copy *copy, struct timed_span span);
/* To the observers that are due one, or else to all that take them. */
void report_samples(struct timing *timing, bool if_due);

/* ---- block.c ---- */

void block_destroy(struct timed_block *block);

/* ---- launch.c ---- */

void launch_become_ready(struct timed_launch *launch);
/* Gives free cores to waiting blocks. Returns false if one of those is not open yet. */
bool launches_dispatch(struct timing *timing);
void block_core_ended(struct timed_core *core);
void block_end(struct timed_block *block);

/* ---- errand.c: callbacks and copies ---- */

struct errand;

void copy_start(struct timing *timing, struct errand *errand);
void copy_end_transfer(struct timing *timing, struct transfer *transfer);
/* Frees it, and returns what to call. */
struct callback errand_finish(struct timing *timing, struct errand *errand);

#endif
