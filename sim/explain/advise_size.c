/* Losses to instructions that are too small to repay starting them. */
#include "sim/explain/advise.h"

#include <math.h>

/* A line that runs this many times for each of the largest goes through a tile in pieces. */
enum { LEAST_PIECES = 4 };

/* One line's instructions, on average. */
struct size {
    double count, bytes;
    double payload_cycles;  /* what grows with the size */
    double overhead_cycles; /* what does not */
    bool is_transfer, is_tiny;
    bool is_irregular; /* its addresses follow data, so its instructions cannot be joined */
    double factor;     /* by which it could grow */
};

static double payload_cycles(const struct device *device, const struct step *step)
{
    if (!step_is_transfer(step))
        return step->busy_cycles;
    double hit_cycles =
        MAX(transfer_payload_cycles(device, step),
            step->least_busy_cycles - path_figures(&device->figures, step->unit)->start_cycles);
    if (step->bulk.row_bytes == step->bulk.bytes)
        hit_cycles = transfer_payload_cycles(device, step);
    return MIN(step->busy_cycles,
               transfer_alone_cycles(device, step, hit_cycles, step->missed_share));
}

/* It holds its pipe longer to start than to work; on a pipe that costs nothing to start, the scalar
 * pipe cannot issue it as fast as it runs. */
static bool is_tiny(const struct device *device, const struct step *step)
{
    if (step_is_transfer(step))
        return transfer_payload_cycles(device, step) <
               path_figures(&device->figures, step->unit)->start_cycles;
    return step->busy_cycles < step->latency_cycles / 2;
}

static void find_irregular(const struct graph *graph, struct size *sizes)
{
    struct stride {
        uint64_t address, bytes;
        int changes;
    } *strides = g_new0(struct stride, graph->line_count);
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        struct stride *stride = &strides[graph->links[i].line];
        if (!step_is_transfer(step))
            continue;
        uint64_t bytes = step->bulk.address - stride->address;
        *stride =
            (struct stride){step->bulk.address, bytes, stride->changes + (bytes != stride->bytes)};
    }
    /* The first two always differ, and each turn of an outer loop makes two changes. */
    for (int line = 0; line < graph->line_count; line++)
        sizes[line].is_irregular = strides[line].changes - 2 > graph->lines[line].count * 2 / 3;
    g_free(strides);
}

static struct size *measure_lines(const struct study *study)
{
    const struct graph *graph = &study->graph;
    struct size *sizes = g_new0(struct size, graph->line_count);
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        if (step->kind != RECORD_WORK)
            continue;
        struct size *size = &sizes[graph->links[i].line];
        double payload = payload_cycles(study->device, step), weight = 1 / ++size->count;
        double overhead = step->busy_cycles - payload + step->latency_cycles;
        size->is_tiny = (size->is_tiny || size->count == 1) && is_tiny(study->device, step);
        size->is_transfer = step_is_transfer(step);
        size->bytes += weight * ((double)step->bulk.bytes - size->bytes);
        size->payload_cycles += weight * (payload - size->payload_cycles);
        size->overhead_cycles += weight * (overhead - size->overhead_cycles);
    }
    find_irregular(graph, sizes);
    return sizes;
}

static int largest_line(const struct graph *graph, const struct size *sizes, bool of_transfers)
{
    g_autofree double *bytes = g_new(double, graph->line_count);
    for (int line = 0; line < graph->line_count; line++) {
        const struct size *size = &sizes[line];
        /* Of transfers, the one that moves the most in all. */
        bytes[line] = !of_transfers ? size->bytes : size->is_transfer * size->bytes * size->count;
    }
    return graph_worst_line(graph, bytes);
}

static double power_of_two_below(double value)
{
    return exp2(floor(log2(MAX(1, value))));
}

/* ---- Trying it ---- */

/* Each line's overhead is paid once for `factor` instructions, and so are the flags around it. */
static double try_growing(struct study *study, const struct size *sizes, double fill_cycles)
{
    const struct graph *graph = &study->graph;
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    float factors[MAX_CORES] = {1, 1, 1};
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        float *factor = &factors[lane_core(step->lane)], payload = 0;
        if (step->kind == RECORD_WORK) {
            *factor = (float)MAX(1, sizes[graph->links[i].line].factor);
            payload = (float)payload_cycles(study->device, step);
        } else if (step_is_instruction(step) || step->is_foreign) {
            continue;
        }
        struct duration *duration = &plan.durations[i];
        duration->issue_cycles /= *factor;
        duration->busy_cycles = payload + (duration->busy_cycles - payload) / *factor;
        duration->latency_cycles /= *factor;
    }
    struct side_effects effects = study_whole_lines(study);
    effects.fill_cycles = fill_cycles;
    return study_try(study, &plan, &effects);
}

/* Larger tiles take longer to fill the pipes, in the lines that others hide. Their latencies are
 * paid in full that once. */
static double longer_fill_cycles(const struct study *study, const struct size *sizes)
{
    double cycles = 0;
    for (int line = 0; line < study->graph.line_count; line++) {
        const struct size *size = &sizes[line];
        if (size->factor <= 1 || size->count == 0)
            continue;
        double exposed_cycles = study->path_cycles[line] / size->count;
        double each_cycles = size->payload_cycles + size->overhead_cycles;
        double hidden_cycles = MAX(0, size->payload_cycles - exposed_cycles);
        cycles += hidden_cycles * (size->factor - 1) +
                  MAX(0, each_cycles - exposed_cycles - hidden_cycles) * (1 - 1 / size->factor);
    }
    return cycles;
}

static char *describe_size(const struct site *site, const struct size *size)
{
    return g_strdup_printf("%s %s only %.0f bytes at a time: %.0f cycles of work for %.0f of "
                           "start-up and latency",
                           site->name, size->is_transfer ? "moves" : "works on", size->bytes,
                           ceil(size->payload_cycles), size->overhead_cycles);
}

/* ---- All the tiles are small ---- */

static void advise_larger_tiles(struct explanation *explanation, struct study *study,
                                struct size *sizes, bool is_overlapped)
{
    const struct graph *graph = &study->graph;
    int main_line = largest_line(graph, sizes, true);
    if (main_line < 0 || sizes[main_line].is_irregular ||
        !(sizes[main_line].is_tiny || is_overlapped))
        return;
    /* Beyond this, the overhead is a small part of the work. */
    const struct size *size = &sizes[main_line];
    double enough = 2 * size->overhead_cycles / MAX(1, size->payload_cycles);
    double count = size->count * (double)graph->tape->records / graph->count;
    double factor =
        power_of_two_below(MIN(MIN(enough, count), needs_room(&study->needs, study->device)));
    if (factor < 2)
        return;
    for (int line = 0; line < graph->line_count; line++)
        sizes[line].factor = MIN(factor, sizes[line].count);
    double cycles = try_growing(study, sizes, longer_fill_cycles(study, sizes));
    if (!(size->is_tiny ? is_worth_advice : is_worth_rework)(study, cycles))
        return;
    const struct site *site = graph->lines[main_line].site;
    offer(explanation, study,
          (struct advice){ADVICE_SMALL_TILES, site, describe_size(site, size),
                          g_strdup_printf("make the tiles %.0f times as large", factor)},
          cycles);
}

/* ---- A large tile is taken in pieces ---- */

static void advise_joining(struct explanation *explanation, struct study *study, struct size *sizes)
{
    const struct graph *graph = &study->graph;
    int largest = largest_line(graph, sizes, false);
    g_autofree double *lost_cycles = g_new0(double, graph->line_count);
    for (int line = 0; largest >= 0 && line < graph->line_count; line++) {
        struct size *size = &sizes[line];
        double pieces = MIN(size->count / sizes[largest].count, sizes[largest].bytes / size->bytes);
        bool can_join = size->is_tiny && !size->is_irregular && pieces >= LEAST_PIECES;
        size->factor = can_join ? pieces : 1;
        lost_cycles[line] = can_join ? study->path_cycles[line] : 0;
    }
    int worst = graph_worst_line(graph, lost_cycles);
    double cycles = worst < 0 ? INFINITY : try_growing(study, sizes, 0);
    if (!is_worth_advice(study, cycles))
        return;
    const struct site *site = graph->lines[worst].site;
    offer(explanation, study,
          (struct advice){ADVICE_SMALL_TILES, site, describe_size(site, &sizes[worst]),
                          g_strdup_printf("take the whole tile in one instruction, not in %.0f",
                                          sizes[worst].factor)},
          cycles);
}

void advise_on_tile_size(struct explanation *explanation, struct study *study, bool is_overlapped)
{
    g_autofree struct size *sizes = measure_lines(study);
    guint offered = explanation->advice->len;
    advise_joining(explanation, study, sizes);
    if (explanation->advice->len == offered)
        advise_larger_tiles(explanation, study, sizes, is_overlapped);
}
