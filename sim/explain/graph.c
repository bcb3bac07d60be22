#include "sim/explain/graph.h"

G_STATIC_ASSERT(MAX_STRETCHES *STRETCH_RECORDS <= INT16_MAX);

static void link_in_order(struct graph *graph)
{
    int last_in_core[MAX_CORES], last_on_lane[LANE_COUNT];
    for (int core = 0; core < MAX_CORES; core++)
        graph->first_in_core[core] = last_in_core[core] = NO_STEP;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        graph->first_on_lane[lane] = last_on_lane[lane] = NO_STEP;

    for (int i = 0; i < graph->count; i++) {
        int lane = graph->steps[i].lane, core = lane_core(lane), last = last_on_lane[lane];
        graph->links[i] =
            (struct links){.next_in_core = NO_STEP,
                           .next_on_lane = NO_STEP,
                           .last_on_lane = (int16_t)last,
                           .last_scalar = (int16_t)last_on_lane[lane_of(core, PIPE_S)],
                           .awaited = NO_STEP,
                           .position = last == NO_STEP ? 0 : graph->links[last].position};
        graph->links[i].position += step_is_instruction(&graph->steps[i]);
        if (last == NO_STEP)
            graph->first_on_lane[lane] = i;
        else
            graph->links[last].next_on_lane = (int16_t)i;
        if (last_in_core[core] == NO_STEP)
            graph->first_in_core[core] = i;
        else
            graph->links[last_in_core[core]].next_in_core = (int16_t)i;
        last_in_core[core] = last_on_lane[lane] = i;
    }
}

static int find_sequence(const struct graph *graph, const int16_t *steps, int count,
                         uint32_t sequence)
{
    int low = 0;
    for (int high = count; low < high;) {
        int middle = (low + high) / 2;
        if (graph->steps[steps[middle]].sequence < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && graph->steps[steps[low]].sequence == sequence ? steps[low] : NO_STEP;
}

static void link_lanes(struct graph *graph)
{
    g_autofree int16_t *by_lane = g_new(int16_t, graph->count + 1);
    int first[LANE_COUNT + 1] = {0};
    for (int lane = 0, place = 0; lane < LANE_COUNT; first[++lane] = place) {
        for (int i = graph->first_on_lane[lane]; i != NO_STEP; i = graph->links[i].next_on_lane)
            by_lane[place++] = (int16_t)i;
        graph->instruction[lane] = g_new(int16_t, place - first[lane] + 1);
    }
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        int lane = step->awaited_lane;
        if (step_is_instruction(step))
            graph->instruction[step->lane][++graph->instructions[step->lane]] = (int16_t)i;
        else if (step->kind == RECORD_WAIT_EVENT ||
                 (step->kind == RECORD_WAIT && !step->is_foreign))
            graph->links[i].awaited =
                (int16_t)find_sequence(graph, by_lane + first[lane], first[lane + 1] - first[lane],
                                       step->awaited_sequence);
    }
}

static void list_lines(struct graph *graph)
{
    uint32_t most_index = 0;
    for (int i = 0; i < graph->count; i++)
        most_index = MAX(most_index, graph->steps[i].site->index);
    g_autofree int16_t *places = g_new0(int16_t, most_index + 1); /* from 1 */
    graph->lines = g_new(struct tape_line, MIN((int)most_index, graph->count) + 1);
    for (int i = 0; i < graph->count; i++) {
        int16_t *place = &places[graph->steps[i].site->index];
        if (!*place) {
            graph->lines[graph->line_count] = (struct tape_line){graph->steps[i].site, i};
            *place = (int16_t)++graph->line_count;
        }
        graph->links[i].line = (int16_t)(*place - 1);
        graph->lines[*place - 1].count++;
    }
}

void graph_init(struct graph *graph, const struct tape *tape, const struct device *device)
{
    *graph = (struct graph){.tape = tape,
                            .device = device,
                            .count = tape->count,
                            .steps = tape->steps,
                            .links = g_new(struct links, tape->count)};
    link_in_order(graph);
    link_lanes(graph);
    list_lines(graph);
}

void graph_clear(struct graph *graph)
{
    g_free(graph->links);
    g_free(graph->lines);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        g_free(graph->instruction[lane]);
}

int graph_worst_line(const struct graph *graph, const double *values)
{
    int worst = -1;
    for (int line = 0; line < graph->line_count; line++)
        if (values[line] > (worst < 0 ? 0 : values[worst]))
            worst = line;
    return worst;
}
