/* Losses to bank conflicts in the tile buffer. */
#include "isa/form.h"
#include "sim/explain/advise.h"
#include "sim/timing/cost.h"

struct move {
    int view;
    int64_t bytes;
    double conflict_cycles; /* that are left */
};

/* Operands that are one tile move together. */
static double conflict_after(const struct op *op, const struct device *device, struct move move)
{
    struct op moved = *op;
    for (int view = 0; view < op->view_count; view++)
        if (op->view[view].address == op->view[move.view].address)
            moved.view[view].address += (uint64_t)move.bytes;
    return cost_of(&moved, device).conflict_cycles;
}

static bool is_tile_operand(const struct op *op, int view)
{
    for (int i = 0; i < op->access_count; i++)
        if (op->access[i].view == view && view < op->form->count)
            return op->access[i].space != SPACE_GM;
    return false;
}

/* The shortest move of one operand that leaves the fewest conflicts: to another group of banks, or
 * to another bank of its group. Of equals it takes the last, which is the least in others' way. */
static struct move best_move(const struct op *op, const struct device *device)
{
    const struct bank_figures *banks = &device->figures.vector.banks;
    struct move best = {.conflict_cycles = cost_of(op, device).conflict_cycles};
    for (int64_t blocks = 1; blocks <= banks->groups && best.conflict_cycles > 0; blocks++) {
        for (int view = op->view_count - 1; view >= 0; view--) {
            struct move move = {view,
                                blocks < banks->groups ? blocks * BLOCK_BYTES : banks->span_bytes};
            if (!is_tile_operand(op, view))
                continue;
            move.conflict_cycles = conflict_after(op, device, move);
            best = move.conflict_cycles < best.conflict_cycles ? move : best;
        }
    }
    return best;
}

static char *describe_move(const struct op *op, const struct device *device, int other_lines)
{
    struct move move = best_move(op, device);
    GString *text = g_string_new(NULL);
    if (move.bytes)
        g_string_printf(text,
                        "place %s %" G_GINT64_FORMAT
                        " bytes further on, with TASSIGN or by padding "
                        "the tile before it",
                        op_operand_name(op, move.view), move.bytes);
    else
        g_string_assign(text, "move its tiles, or pad their rows, so that they lie in other banks");
    if (other_lines)
        g_string_append_printf(text, ", and likewise for %d more line%s", other_lines,
                               other_lines == 1 ? "" : "s");
    return g_string_free(text, false);
}

static struct advice bank_advice(const struct study *study, const double *conflict_cycles)
{
    const struct graph *graph = &study->graph;
    int worst = graph_worst_line(graph, conflict_cycles), lines = 0;
    for (int line = 0; line < graph->line_count; line++)
        lines += conflict_cycles[line] > 0;
    const struct site *site = graph->lines[worst].site;
    const struct op *op = g_hash_table_lookup(graph->tape->conflicted_ops, site);
    struct cost cost = cost_of(op, study->device);
    return (struct advice){
        ADVICE_BANK_CONFLICTS, site,
        g_strdup_printf("bank conflicts among its operands make %s take %.0f cycles, not %.0f",
                        site->name, cost.busy_cycles, cost.busy_cycles - cost.conflict_cycles),
        describe_move(op, study->device, lines - 1)};
}

/* Transfers that computing hides are slow when all the cores make them at once. Once they delay
 * their cores, those fall out of step, and only the memory's bandwidth limits them. */
static void uncrowd_hidden_transfers(const struct study *study, struct plan *plan)
{
    const struct graph *graph = &study->graph;
    const struct replay *replay = &study->timed;
    g_autofree bool *is_on_path = g_new0(bool, graph->count);
    for (int32_t moment = replay->end; moment != replay->start;
         moment = replay->moments[moment].cause)
        is_on_path[moment_step(moment)] |= moment_phase(moment) != PHASE_ISSUED;
    for (int i = 0; i < graph->count; i++) {
        const struct step *step = &graph->steps[i];
        if (step_is_transfer(step) && !is_on_path[i])
            plan->durations[i].busy_cycles =
                MIN(plan->durations[i].busy_cycles,
                    (float)transfer_alone_cycles(study->device, step, step->least_busy_cycles,
                                                 step->missed_share));
    }
}

void advise_on_banks(struct explanation *explanation, struct study *study)
{
    const struct graph *graph = &study->graph;
    if (g_hash_table_size(graph->tape->conflicted_ops) == 0)
        return;
    g_auto(replay_plan) plan = plan_copy(graph, &study->plan);
    g_autofree double *conflict_cycles = g_new0(double, graph->line_count);
    for (int i = 0; i < graph->count; i++) {
        plan.durations[i].busy_cycles -= graph->steps[i].conflict_cycles;
        conflict_cycles[graph->links[i].line] += graph->steps[i].conflict_cycles;
    }
    uncrowd_hidden_transfers(study, &plan);
    double cycles = study_try(study, &plan, &(struct side_effects){0});
    if (is_worth_advice(study, cycles))
        offer(explanation, study, bank_advice(study, conflict_cycles), cycles);
}
