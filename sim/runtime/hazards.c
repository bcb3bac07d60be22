#include "sim/runtime/hazards.h"

#include "sim/runtime/core.h"
#include "sim/runtime/queue.h"

#include <ptosim/sync.h>

/* A matmul waits until the flag of its bytes is down, and a store until it is up. With
 * PTO_PHASE_FINAL either then turns it over. */
enum __attribute__((packed)) unit_flag { UNIT_FORGOTTEN, UNIT_DOWN, UNIT_UP };

/* An earlier access that later ones may have to wait for. */
struct hazard {
    struct region region;
    enum space space;
    uint8_t mode;
    enum unit_flag leaves;
    pto_pipe pipe;
    uint32_t position; /* on PIPE_S it counts the scalar accesses noted here */
};

/* When a list is full, its oldest hazard joins one of its kind, whose span grows to hold it. That
 * can only add a wait, and for work that is long past. */
enum { ON_CHIP_HAZARDS = 96, GLOBAL_HAZARDS = 24 };

struct hazard_list {
    int count;
    struct hazard hazard[ON_CHIP_HAZARDS + 1];
};

struct hazards {
    struct hazard_list on_chip, global;
    uint32_t scalar_accesses;
    uint32_t waited[PIPE_ALL][PIPE_ALL]; /* the first pipe is held back for the second's work */
};

static struct hazard_list *list_for(struct hazards *hazards, enum space space)
{
    return space == SPACE_GM ? &hazards->global : &hazards->on_chip;
}

static void remove_hazard(struct hazard_list *list, int index)
{
    list->count--;
    memmove(&list->hazard[index], &list->hazard[index + 1],
            (size_t)(list->count - index) * sizeof(struct hazard));
}

static bool same_kind(const struct hazard *a, const struct hazard *b)
{
    return a->space == b->space && a->pipe == b->pipe && !((a->mode ^ b->mode) & ACCESS_WRITE);
}

static void merge_oldest_pair(struct hazard_list *list)
{
    for (int newer = 1; newer < list->count; newer++)
        for (int older = 0; older < newer; older++) {
            struct hazard *a = &list->hazard[older], *b = &list->hazard[newer];
            if (!same_kind(a, b))
                continue;
            uint64_t start = MIN(a->region.start, b->region.start);
            b->region =
                region_span(start, MAX(region_end(&a->region), region_end(&b->region)) - start);
            b->mode &= a->mode;
            b->leaves = UNIT_FORGOTTEN;
            remove_hazard(list, older);
            return;
        }
}

static void add_hazard(struct hazards *hazards, const struct hazard *new)
{
    struct hazard_list *list = list_for(hazards, new->space);
    for (int i = list->count - 1; i >= 0; i--) {
        const struct hazard *old = &list->hazard[i];
        if (same_kind(old, new) && region_covers(&new->region, &old->region))
            remove_hazard(list, i);
    }
    list->hazard[list->count++] = *new;
    if (list->count > (new->space == SPACE_GM ? GLOBAL_HAZARDS : ON_CHIP_HAZARDS))
        merge_oldest_pair(list);
}

static bool conflicts(const struct hazard *hazard, const struct access *access)
{
    return hazard->space == access->space && ((hazard->mode | access->mode) & ACCESS_WRITE) &&
           regions_meet(&hazard->region, &access->region);
}

/* Whether the hardware keeps the two in order by itself. */
static bool needs_no_wait(const struct core *core, const struct hazard *hazard, pto_pipe pipe,
                          const struct access *access)
{
    if (hazard->mode & access->mode & ACCESS_UNIT_FLAG && hazard->pipe != pipe)
        return true;
    return hazard->pipe == pipe && (core->machine->device->sync.order[pipe] == PIPE_ORDERED ||
                                    (access->mode & ACCESS_IN_ORDER));
}

void auto_sync_wait(struct core *core, pto_pipe pipe, const struct access *accesses, int count,
                    unsigned modes)
{
    struct hazards *hazards = core->auto_sync;
    uint32_t needed[PIPE_ALL];
    memcpy(needed, hazards->waited[pipe], sizeof needed);
    for (const struct access *access = accesses; access < accesses + count; access++) {
        const struct hazard_list *list = list_for(hazards, access->space);
        for (int i = 0; (access->mode & modes) == modes && i < list->count; i++) {
            const struct hazard *hazard = &list->hazard[i];
            if (hazard->position > needed[hazard->pipe] && conflicts(hazard, access) &&
                !needs_no_wait(core, hazard, pipe, access))
                needed[hazard->pipe] = hazard->position;
        }
    }
    for (pto_pipe other = PIPE_S; other < PIPE_ALL; other++) {
        if (needed[other] == hazards->waited[pipe][other])
            continue;
        hazards->waited[pipe][other] = other == PIPE_S ? hazards->scalar_accesses : needed[other];
        /* Scalar accesses have no events. */
        if (other == PIPE_S)
            queue_submit_implied_flag(core, PIPE_S, pipe);
        else
            queue_submit_event_wait(core, pipe,
                                    (pto_event){(uint32_t)core_lane(core, other), needed[other]},
                                    SYNC_IMPLIED);
    }
}

static struct hazard hazard_of(const struct access *access, pto_pipe pipe, uint32_t position)
{
    return (struct hazard){.region = access->region,
                           .space = access->space,
                           .mode = access->mode,
                           .pipe = pipe,
                           .position = position};
}

void auto_sync_note_scalar(struct core *core, const struct access *access)
{
    struct hazard hazard = hazard_of(access, PIPE_S, ++core->auto_sync->scalar_accesses);
    add_hazard(core->auto_sync, &hazard);
}

void auto_sync_order(struct core *core, const struct op *op, pto_event done)
{
    struct access accesses[MAX_ACCESSES + MAX_VIEWS];
    int count = op_list_accesses(op, accesses);
    auto_sync_wait(core, op->pipe, accesses, count, 0);
    for (int i = 0; i < count; i++) {
        struct hazard hazard = hazard_of(&accesses[i], op->pipe, done.position);
        if (op->pipe == PIPE_S || (accesses[i].mode & ACCESS_SCALAR))
            auto_sync_note_scalar(core, &accesses[i]);
        else
            add_hazard(core->auto_sync, &hazard);
    }
}

void pto_begin_auto_sync(const char *file, int line)
{
    struct core *core = core_enter("pto_auto_sync", file, line);
    if (!core || core->auto_sync)
        return;
    core->auto_sync = g_new0(struct hazards, 1);
    /* What came before was not noted. */
    if (core->records)
        queue_submit_plain(core, RECORD_BARRIER_ALL, PIPE_S, SYNC_IMPLIED);
    core_settle(core);
}

/* The latest access to these bytes of the accumulator by the matmul's or the store's counterpart.
 */
static const struct hazard *counterpart(const struct hazard_list *list, pto_pipe pipe,
                                        const struct access *access)
{
    for (int i = list->count - 1; i >= 0; i--)
        if (list->hazard[i].pipe != pipe && conflicts(&list->hazard[i], access))
            return &list->hazard[i];
    return NULL;
}

static void require_unit_flag(struct core *core, const struct hazard_list *list,
                              const struct access *access, enum unit_flag wanted)
{
    int i = list->count - 1;
    while (i >= 0 && !regions_meet(&list->hazard[i].region, &access->region))
        i--;
    enum unit_flag flag = i < 0 ? UNIT_DOWN : list->hazard[i].leaves;
    if (flag == wanted || flag == UNIT_FORGOTTEN)
        return;
    core_refuse(core, FAULT_DEADLOCK, "this waits on the unit flag, which %s",
                wanted == UNIT_DOWN ? "is still up: after a matmul with PTO_PHASE_FINAL, a store "
                                      "with PTO_PHASE_FINAL must come before the next matmul"
                : i >= 0 && list->hazard[i].pipe != PIPE_M
                    ? "an earlier store has lowered: all but the last store of a product need "
                      "PTO_PHASE_PARTIAL"
                    : "nothing raises: the last matmul into the accumulator needs PTO_PHASE_FINAL");
}

void unit_flag_wait(struct core *core, const struct op *op, pto_event done)
{
    if (!core->unit_flags)
        core->unit_flags = g_new0(struct hazards, 1);
    struct hazards *hazards = core->unit_flags;
    bool is_matmul = op->pipe == PIPE_M;
    for (const struct access *access = op->access; access < op->access + op->access_count;
         access++) {
        if (!(access->mode & ACCESS_UNIT_FLAG))
            continue;
        require_unit_flag(core, &hazards->on_chip, access, is_matmul ? UNIT_DOWN : UNIT_UP);
        const struct hazard *other = counterpart(&hazards->on_chip, op->pipe, access);
        if (other && other->position > hazards->waited[op->pipe][other->pipe]) {
            hazards->waited[op->pipe][other->pipe] = other->position;
            queue_submit_event_wait(
                core, op->pipe,
                (pto_event){(uint32_t)core_lane(core, other->pipe), other->position},
                SYNC_UNIT_FLAG);
        }
        struct hazard hazard = hazard_of(access, op->pipe, done.position);
        hazard.leaves =
            is_matmul == op_has(op, GROUP_PHASE, PTO_OPTION_PHASE_FINAL) ? UNIT_UP : UNIT_DOWN;
        add_hazard(hazards, &hazard);
    }
}
