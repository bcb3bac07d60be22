#include "sim/explain/needs.h"

#include "sim/explain/clocks.h"

#include <math.h>

/* How many instructions of each pipe are searched for a dependence, and the bits of a sketch. */
enum { LOOK_BACK = 32, GRANULES = 64 };

struct span {
    uint64_t start, end;
};

/* Where an instruction reads and writes, roughly: granules on chip, and spans of global memory. */
struct sketch {
    uint64_t reads, writes;
    struct span global_reads, global_writes;
};

struct finder {
    const struct graph *graph;
    struct needs *needs;
    struct sketch *sketches;
    int16_t *repeated;        /* the step that each one repeats at the same address, or NO_STEP */
    struct after *overwrites; /* the needs that a twin of the tile would lift */
    uint32_t doubled_spaces;
};

/* ---- The buffers ---- */

static uint64_t granules_of(const struct region *region, uint64_t whole_bytes)
{
    int shift = (int)g_bit_storage((whole_bytes - 1) / GRANULES);
    uint64_t first = MIN(region->start >> shift, GRANULES - 1);
    uint64_t last = MIN((region_end(region) - 1) >> shift, GRANULES - 1);
    return (UINT64_MAX << first) & (UINT64_MAX >> (GRANULES - 1 - last));
}

static uint64_t buffer_bytes(const struct device *device, enum space space)
{
    return (uint64_t)device->isa.buffer_bytes[space_buffer(space)];
}

/* Tiles that are placed by hand may leave gaps, which count as room. */
static void measure_buffers(const struct graph *graph, struct needs *needs, uint64_t *ends)
{
    uint64_t used[ON_CHIP_SPACES] = {0};
    const GArray *reaches = graph->tape->reaches;
    for (guint i = 0; i < reaches->len; i++) {
        const struct reach *reach = &g_array_index(reaches, struct reach, i);
        if (reach->space == SPACE_GM)
            continue;
        ends[reach->space] = MAX(ends[reach->space], region_end(&reach->region));
        used[reach->space] |=
            granules_of(&reach->region, buffer_bytes(graph->device, reach->space));
    }
    for (enum space space = 0; space < ON_CHIP_SPACES; space++) {
        int shift = (int)g_bit_storage((buffer_bytes(graph->device, space) - 1) / GRANULES);
        if (used[space])
            needs->used_bytes[space] =
                MIN(ends[space], (uint64_t)__builtin_popcountll(used[space]) << shift);
    }
}

double needs_room(const struct needs *needs, const struct device *device)
{
    double room = INFINITY;
    for (enum space space = 0; space < ON_CHIP_SPACES; space++)
        if (needs->used_bytes[space])
            room =
                MIN(room, (double)buffer_bytes(device, space) / (double)needs->used_bytes[space]);
    return room;
}

static void widen(struct span *span, const struct region *region)
{
    *span = (struct span){span->end ? MIN(span->start, region->start) : region->start,
                          MAX(span->end, region_end(region))};
}

static struct sketch sketch_of(const struct graph *graph, const struct step *step,
                               const uint64_t *ends)
{
    struct sketch sketch = {0};
    const struct reach *reaches = step_reaches(graph->tape, step);
    for (const struct reach *reach = reaches; reach < reaches + step->reach_count; reach++) {
        bool writes = reach->mode & ACCESS_WRITE;
        if (reach->space == SPACE_GM) {
            widen(writes ? &sketch.global_writes : &sketch.global_reads, &reach->region);
            continue;
        }
        uint64_t granules = granules_of(&reach->region, ends[reach->space]);
        sketch.reads |= reach->mode & ACCESS_READ ? granules : 0;
        sketch.writes |= writes ? granules : 0;
    }
    return sketch;
}

static bool spans_meet(struct span a, struct span b)
{
    return a.start < b.end && b.start < a.end;
}

/* `overwritten` masks the granules in which it matters that the later one writes. */
static bool may_depend(const struct sketch *later, const struct sketch *earlier,
                       uint64_t overwritten)
{
    return later->reads & earlier->writes ||
           later->writes & overwritten & (earlier->reads | earlier->writes) ||
           spans_meet(later->global_reads, earlier->global_writes) ||
           spans_meet(later->global_writes, earlier->global_reads) ||
           spans_meet(later->global_writes, earlier->global_writes);
}

static const struct reach *tile_written(const struct graph *graph, int index)
{
    const struct step *step = &graph->steps[index];
    for (int i = 0; i < step->reach_count; i++) {
        const struct reach *reach = &step_reaches(graph->tape, step)[i];
        if (reach->space != SPACE_GM && reach->mode & ACCESS_WRITE)
            return reach;
    }
    return NULL;
}

/* Also returns, in `is_at_once`, whether the line did nothing in between. */
static int find_repeated(const struct graph *graph, int index, bool *is_at_once)
{
    const struct step *step = &graph->steps[index];
    const struct reach *tile = tile_written(graph, index);
    int position = graph->links[index].position;
    *is_at_once = true;
    for (int back = position - 1; tile && back > MAX(0, position - 1 - LOOK_BACK); back--) {
        int other = graph->instruction[step->lane][back];
        if (graph->links[other].line != graph->links[index].line)
            continue;
        const struct reach *other_tile = tile_written(graph, other);
        if (other_tile && other_tile->region.start == tile->region.start)
            return other;
        *is_at_once = false;
    }
    return NO_STEP;
}

/* A full buffer can have twins if its tiles are halved. That makes sense only where they have none
 * yet, and never for an accumulator, whose size decides how often operands are loaded. */
static void choose_doubled_spaces(struct finder *finder)
{
    const struct graph *graph = finder->graph;
    for (int i = 0; i < graph->count; i++) {
        bool is_at_once;
        finder->repeated[i] = (int16_t)find_repeated(graph, i, &is_at_once);
        const struct step *step = &graph->steps[i];
        if (finder->repeated[i] != NO_STEP && is_at_once &&
            (step_pipe(step) == PIPE_MTE2 || step_pipe(step) == PIPE_MTE1))
            finder->doubled_spaces |= 1U << tile_written(graph, i)->space;
    }
    uint32_t roomy_spaces = 0;
    for (enum space space = 0; space < ON_CHIP_SPACES; space++)
        if (2 * finder->needs->used_bytes[space] <= buffer_bytes(graph->device, space))
            roomy_spaces |= 1U << space;
    finder->needs->twins_fit = !(finder->doubled_spaces & ~roomy_spaces);
    finder->doubled_spaces |= roomy_spaces;
}

/* ---- Dependences ---- */

enum dependence { INDEPENDENT, OVERWRITES, DEPENDS };

static enum dependence reach_dependence(const struct finder *finder, const struct reach *later,
                                        const struct reach *earlier, pto_pipe later_pipe,
                                        pto_pipe earlier_pipe)
{
    bool on_one_lane = later_pipe == earlier_pipe;
    bool hardware_orders = on_one_lane ? later->mode & ACCESS_IN_ORDER
                                       : later->mode & earlier->mode & ACCESS_UNIT_FLAG;
    if (later->space != earlier->space || !((later->mode | earlier->mode) & ACCESS_WRITE) ||
        hardware_orders || !regions_meet(&later->region, &earlier->region))
        return INDEPENDENT;
    bool takes_result = later->mode & ACCESS_READ && earlier->mode & ACCESS_WRITE;
    bool is_temporary = on_one_lane && (later_pipe == PIPE_V || later_pipe == PIPE_M);
    bool has_twin = finder->doubled_spaces >> later->space & 1;
    return has_twin && !takes_result && !is_temporary ? OVERWRITES : DEPENDS;
}

static enum dependence dependence_of(const struct finder *finder, int later, int earlier)
{
    const struct step *own = &finder->graph->steps[later], *other = &finder->graph->steps[earlier];
    const struct reach *own_reaches = step_reaches(finder->graph->tape, own);
    const struct reach *other_reaches = step_reaches(finder->graph->tape, other);
    enum dependence most = INDEPENDENT;
    for (int i = 0; i < own->reach_count; i++)
        for (int j = 0; j < other->reach_count; j++) {
            enum dependence found = reach_dependence(finder, &own_reaches[i], &other_reaches[j],
                                                     step_pipe(own), step_pipe(other));
            most = MAX(most, found);
        }
    return most;
}

/* Only what the kernel orders can be needed: anything else would be a race. What the lane's last
 * instruction needed is met already. */
static void search_pipe(const struct finder *finder, int step, pto_pipe pipe, int known, int met)
{
    const struct graph *graph = finder->graph;
    const int16_t *instructions =
        graph->instruction[lane_of(lane_core(graph->steps[step].lane), pipe)];
    uint16_t *overwrites = &finder->overwrites[step].entry[pipe];
    int position = known;
    for (; position > MAX(met, known - LOOK_BACK); position--) {
        /* The latest that it overwrites stands for all the earlier ones. */
        if (!may_depend(&finder->sketches[step], &finder->sketches[instructions[position]],
                        *overwrites ? 0 : UINT64_MAX))
            continue;
        enum dependence dependence = dependence_of(finder, step, instructions[position]);
        if (dependence == DEPENDS)
            break;
        if (dependence == OVERWRITES && !*overwrites)
            *overwrites = (uint16_t)position;
    }
    finder->needs->doubled[step].entry[pipe] = (uint16_t)position;
}

static bool needs_all_it_knows(const struct step *step)
{
    return step->is_crossing || step->kind == RECORD_FLUSH || step->kind == RECORD_POLL;
}

static void search_all_pipes(const struct finder *finder, int index, const struct after *known,
                             struct after *met)
{
    const struct step *step = &finder->graph->steps[index];
    struct after *firm = &finder->needs->doubled[index];
    *firm = *known;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL && !needs_all_it_knows(step); pipe++) {
        if (pipe == step_pipe(step) && finder->graph->device->sync.order[pipe] == PIPE_ORDERED)
            firm->entry[pipe] = 0;
        else if (known->entry[pipe])
            search_pipe(finder, index, pipe, known->entry[pipe], met->entry[pipe]);
    }
    *met = *firm;
}

/* With twins, an instruction overwrites what the one before last left. */
static void add_overwrites(const struct finder *finder, int step, struct after *lifted)
{
    struct needs *needs = finder->needs;
    int repeated = finder->repeated[step];
    needs->now[step] = needs->doubled[step];
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        uint16_t own = finder->overwrites[step].entry[pipe], before = 0;
        if (own && repeated != NO_STEP) {
            before = finder->overwrites[repeated].entry[pipe];
            before = before < own ? before : lifted[repeated].entry[pipe];
        }
        lifted[step].entry[pipe] = before;
        needs->now[step].entry[pipe] = MAX(needs->now[step].entry[pipe], own);
        needs->doubled[step].entry[pipe] = MAX(needs->doubled[step].entry[pipe], before);
        needs->can_double |= needs->doubled[step].entry[pipe] < own;
    }
}

static bool has_needs(const struct step *step)
{
    return step_is_instruction(step) || (step->is_crossing && step->kind == RECORD_SET);
}

static void find_needs(const struct finder *finder, const struct replay *replay)
{
    const struct graph *graph = finder->graph;
    g_autofree struct after *lifted = g_new(struct after, graph->count);
    struct after met[LANE_COUNT] = {0};
    struct clocks clocks;
    clocks_init(&clocks, graph);
    for (int i = 0; i < replay->count; i++) {
        int step = replay->order[i];
        const struct after *known = clocks_pass(&clocks, step, false);
        if (!has_needs(&graph->steps[step]))
            continue;
        search_all_pipes(finder, step, known, &met[graph->steps[step].lane]);
        add_overwrites(finder, step, lifted);
    }
    finder->needs->known = g_steal_pointer(&clocks.known);
    clocks_clear(&clocks);
}

void needs_init(struct needs *needs, const struct graph *graph, const struct replay *replay)
{
    *needs = (struct needs){g_new0(struct after, graph->count), g_new0(struct after, graph->count)};
    g_autofree struct sketch *sketches = g_new(struct sketch, graph->count);
    g_autofree int16_t *repeated = g_new(int16_t, graph->count);
    g_autofree struct after *overwrites = g_new0(struct after, graph->count);
    struct finder finder = {graph, needs, sketches, repeated, overwrites};

    uint64_t ends[ON_CHIP_SPACES] = {0};
    measure_buffers(graph, needs, ends);
    for (int i = 0; i < graph->count; i++)
        sketches[i] = sketch_of(graph, &graph->steps[i], ends);
    choose_doubled_spaces(&finder);
    find_needs(&finder, replay);
}

void needs_clear(struct needs *needs)
{
    g_free(needs->now);
    g_free(needs->doubled);
    g_free(needs->known);
}
