/* One block's records with their times. A tape has a fixed size: of a long block it keeps evenly
 * spaced stretches, and drops every other one each time that it fills. */
#ifndef SIM_EXPLAIN_TAPE_H
#define SIM_EXPLAIN_TAPE_H

#include "sim/device/device.h"
#include "sim/timing/observer.h"

enum { STRETCH_RECORDS = 500, MAX_STRETCHES = 12, NO_STEP = -1 };

struct reach {
    struct region region;
    enum space space;
    uint8_t mode;
};

/* The largest access of an instruction; to global memory, if it has one. */
struct bulk {
    uint64_t address, bytes, row_bytes;
    bool is_global, is_write;
};

struct step {
    const struct site *site;
    uint32_t sequence; /* as in a record_id */
    uint8_t kind, lane, origin;
    bool is_crossing; /* a set or a wait between cores */
    bool is_foreign;  /* one between blocks */
    bool has_scalar_phase, is_located;
    enum unit unit; /* of an instruction's first pass */
    uint8_t reach_count;
    uint32_t first_reach;
    struct bulk bulk;
    float elements;

    /* With the chip to itself, as in a struct cost. */
    float least_busy_cycles, conflict_cycles;

    /* As it was timed. */
    uint8_t awaited_lane;
    uint32_t awaited_sequence;
    double start_cycle;
    float busy_cycles, latency_cycles, stall_cycles;
    float missed_share, split_bytes;
};

struct stretch {
    uint32_t first_reach;
    uint32_t first_sequence[LANE_COUNT], untimed[LANE_COUNT];
    uint16_t cursor[LANE_COUNT]; /* no untimed step of the lane is before it */
};

struct tape {
    int64_t block;
    uint64_t records;
    uint64_t stride; /* one stretch in so many is kept */
    uint32_t sequence[LANE_COUNT];
    int count;
    struct step *steps; /* in the order of issue */
    GArray *reaches;    /* of struct reach */
    struct stretch stretch[MAX_STRETCHES];
    GHashTable *conflicted_ops; /* by site: a copy of its first op with a bank conflict */
    GHashTable *tensors_read, *tensors_written; /* the bytes of each allocation, by its address */
    bool has_atomics;
    struct timed_span span; /* zeros until the block has ended */
};

struct tape *tape_create(int64_t block);
void tape_destroy(struct tape *tape);

/* Returns whether it keeps the record; only then does it need its times. */
bool tape_note_issued(struct tape *tape, const struct record *record);
void tape_note_timed(struct tape *tape, const struct timed_record *record);

static inline bool tape_is_whole(const struct tape *tape)
{
    return tape->records == (uint64_t)tape->count;
}

static inline const struct reach *step_reaches(const struct tape *tape, const struct step *step)
{
    return (const struct reach *)tape->reaches->data + step->first_reach;
}

static inline bool step_is_instruction(const struct step *step)
{
    return step->kind == RECORD_WORK || step->kind >= RECORD_SCALAR;
}

/* A flag, an event or a barrier that the kernel wrote, within one core. */
static inline bool step_is_written_sync(const struct step *step)
{
    return !step_is_instruction(step) &&
           (step->origin == SYNC_FLAG || step->origin == SYNC_WRITTEN);
}

static inline bool step_is_transfer(const struct step *step)
{
    return step->kind == RECORD_WORK && step->bulk.is_global && step->unit >= UNIT_FIRST_PATH &&
           step->unit < UNIT_MATMUL;
}

static inline pto_pipe step_pipe(const struct step *step)
{
    return lane_pipe(step->lane);
}

#endif
