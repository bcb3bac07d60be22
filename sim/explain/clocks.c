#include "sim/explain/clocks.h"

static void join(struct after *into, const struct after *other)
{
    struct after joined;
    for (int i = 0; i < AFTER_ENTRIES; i++)
        joined.entry[i] = MAX(into->entry[i], other->entry[i]);
    *into = joined;
}

bool after_covers(const struct after *known, const struct after *needed)
{
    unsigned lacks = 0;
    for (int i = 0; i < AFTER_ENTRIES; i++)
        lacks |= needed->entry[i] > known->entry[i];
    return !lacks;
}

static void note_own(struct after *after, const struct graph *graph, int index)
{
    const struct step *step = &graph->steps[index];
    after->entry[step_pipe(step)] =
        MAX(after->entry[step_pipe(step)], graph->links[index].position);
}

static bool is_crossing_wait(const struct step *step)
{
    return step->is_crossing && step->kind == RECORD_WAIT;
}

void clocks_init(struct clocks *clocks, const struct graph *graph)
{
    *clocks = (struct clocks){graph, g_new(struct after, graph->count),
                              g_new(struct after, graph->count)};
    struct after issued[MAX_CORES] = {0};
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        struct after *own = &issued[lane_core(step->lane)];
        note_own(own, graph, i);
        if (is_crossing_wait(step))
            own->entry[AFTER_WAIT + step_pipe(step)] = (uint16_t)(i + 1);
        if (step->kind == RECORD_BARRIER_ALL)
            clocks->whole[i] = *own;
    }
}

void clocks_clear(struct clocks *clocks)
{
    g_free(clocks->known);
    g_free(clocks->whole);
}

static void learn(const struct clocks *clocks, int index, struct after *known)
{
    const struct graph *graph = clocks->graph;
    const struct step *step = &graph->steps[index];
    int awaited = graph->links[index].awaited;
    if (is_crossing_wait(step)) {
        known->entry[AFTER_WAIT + step_pipe(step)] = (uint16_t)(index + 1);
    } else if (step->kind == RECORD_BARRIER) {
        note_own(known, graph, index);
    } else if (step->kind == RECORD_BARRIER_ALL) {
        join(known, &clocks->whole[index]);
    } else if (awaited != NO_STEP && step->origin != SYNC_UNIT_FLAG) {
        join(known, &clocks->known[awaited]);
        note_own(known, graph, awaited);
    }
}

const struct after *clocks_pass(struct clocks *clocks, int step, bool is_gone)
{
    const struct links *links = &clocks->graph->links[step];
    struct after known = {0};
    if (links->last_on_lane != NO_STEP)
        known = clocks->known[links->last_on_lane];
    if (links->last_scalar != NO_STEP)
        join(&known, &clocks->known[links->last_scalar]);
    if (!is_gone)
        learn(clocks, step, &known);
    clocks->known[step] = known;
    return &clocks->known[step];
}

struct after *after_closure(const struct graph *graph, const struct replay *replay,
                            const struct after *after)
{
    struct after *closure = g_new0(struct after, graph->count);
    struct after lanes[LANE_COUNT] = {0};
    for (int i = 0; i < replay->count; i++) {
        int step = replay->order[i];
        struct after *own = &lanes[graph->steps[step].lane];
        join(own, &after[step]);
        for (int entry = 0; entry < AFTER_ENTRIES; entry++)
            if (after[step].entry[entry])
                join(own, &closure[step_after(graph, step, &after[step], entry)]);
        closure[step] = *own;
    }
    return closure;
}
