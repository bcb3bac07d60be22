#include "sim/explain/needless.h"

#include "sim/explain/clocks.h"

/* On a tape with gaps, a line that is seen less often may order something that is in a gap. The
 * groups that are tried are bounded too, as each try is a pass over the tape. */
enum { LEAST_SIGHTINGS = 4, MAX_TRIES = 48 };

/* Lines whose sets and waits pair up, and so stay or go together. */
struct group {
    int leader; /* a line; the other fields count only in a leader's own group */
    int holds;
    bool must_stay;
    double held_cycles;
    bool stops_all;
};

static int leader_of(struct group *groups, int line)
{
    while (groups[line].leader != line)
        line = groups[line].leader = groups[groups[line].leader].leader;
    return line;
}

/* What the scalar pipe does for another pipe's instruction has no step of its own. */
static bool hides_scalar_work(const struct graph *graph)
{
    for (int i = 0; i < graph->count; i++)
        if (graph->steps[i].has_scalar_phase)
            return true;
    return false;
}

/* A flag that no instruction comes before, or none after, guards a turn of a loop that this run is
 * too short to reach. */
static bool is_put_to_use(const struct graph *graph, int wait)
{
    const struct step *step = &graph->steps[wait];
    int set = graph->links[wait].awaited;
    if (step->kind != RECORD_WAIT)
        return true;
    return set != NO_STEP && graph->links[set].position > 0 &&
           (step_pipe(step) == PIPE_S ||
            graph->links[wait].position < graph->instructions[step->lane]);
}

static void weigh_groups(const struct graph *graph, struct group *groups)
{
    bool keeps_scalar = hides_scalar_work(graph);
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        if (!step_is_written_sync(step))
            continue;
        struct group *group = &groups[leader_of(groups, graph->links[i].line)];
        group->must_stay |= keeps_scalar && step_pipe(step) == PIPE_S;
        if (step->kind == RECORD_SET)
            continue;
        group->holds += is_put_to_use(graph, i);
        group->held_cycles += step->stall_cycles;
        group->stops_all |= step->kind == RECORD_BARRIER_ALL;
    }
}

static struct group *group_lines(const struct graph *graph)
{
    struct group *groups = g_new(struct group, graph->line_count);
    for (int line = 0; line < graph->line_count; line++)
        groups[line] = (struct group){line};
    for (int i = 0; i < graph->count; i++) {
        const struct links *links = &graph->links[i];
        if (graph->steps[i].kind == RECORD_WAIT && graph->steps[i].origin == SYNC_FLAG &&
            links->awaited != NO_STEP)
            groups[leader_of(groups, links->line)].leader =
                leader_of(groups, graph->links[links->awaited].line);
    }
    weigh_groups(graph, groups);
    return groups;
}

/* Where two do the same job, the one that holds back more is to go. */
static int costliest_first(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    if (a->stops_all != b->stops_all)
        return b->stops_all - a->stops_all;
    return (a->held_cycles < b->held_cycles) - (a->held_cycles > b->held_cycles);
}

static GArray *list_candidates(const struct graph *graph, const struct group *groups)
{
    GArray *candidates = g_array_new(false, false, sizeof(struct group));
    int least_holds = tape_is_whole(graph->tape) ? 1 : LEAST_SIGHTINGS;
    for (int line = 0; line < graph->line_count; line++)
        if (groups[line].holds >= least_holds && !groups[line].must_stay)
            g_array_append_val(candidates, groups[line]);
    g_array_sort(candidates, costliest_first);
    return candidates;
}

/* What ordered two steps that have a gap between them may be in the gap. */
static bool lacks_order(const struct graph *graph, int step, const struct after *known,
                        const struct after *needed)
{
    if (after_covers(known, needed))
        return false;
    for (int i = 0; i < AFTER_ENTRIES; i++)
        if (needed->entry[i] > known->entry[i] &&
            (graph->tape->stride == 1 ||
             step_after(graph, step, needed, i) / STRETCH_RECORDS == step / STRETCH_RECORDS))
            return true;
    return false;
}

static bool needs_are_met(struct clocks *clocks, const struct replay *replay,
                          const struct needs *needs, const bool *is_gone)
{
    const struct graph *graph = clocks->graph;
    for (int i = 0; i < replay->count; i++) {
        int step = replay->order[i];
        bool gone = is_gone[graph->links[step].line] && step_is_written_sync(&graph->steps[step]);
        if (lacks_order(graph, step, clocks_pass(clocks, step, gone), &needs->now[step]))
            return false;
    }
    return true;
}

static void mark_group(const struct graph *graph, struct group *groups, int leader, bool *is_gone,
                       bool gone)
{
    for (int line = 0; line < graph->line_count; line++)
        if (leader_of(groups, line) == leader)
            is_gone[line] = gone;
}

bool *find_needless(const struct graph *graph, const struct replay *replay,
                    const struct needs *needs)
{
    g_autofree struct group *groups = group_lines(graph);
    g_autoptr(GArray) candidates = list_candidates(graph, groups);
    bool *is_gone = g_new0(bool, graph->line_count);
    struct clocks clocks;
    clocks_init(&clocks, graph);
    for (guint i = 0; i < MIN(candidates->len, MAX_TRIES); i++) {
        int leader = g_array_index(candidates, struct group, i).leader;
        mark_group(graph, groups, leader, is_gone, true);
        if (!needs_are_met(&clocks, replay, needs, is_gone))
            mark_group(graph, groups, leader, is_gone, false);
    }
    clocks_clear(&clocks);
    return is_gone;
}
