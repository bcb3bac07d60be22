#include "sim/explain/explainer.h"

#include "sim/explain/advise.h"
#include "sim/explain/figures.h"
#include "sim/explain/path.h"
#include "sim/explain/tidy.h"
#include "sim/runtime/machine.h"

enum { TAPED_BLOCKS = 2 };

struct open_launch {
    struct ended_launch launch;
    struct tape *tapes[TAPED_BLOCKS]; /* the second is NULL if there is one block */
    bool has_company;                 /* it has shared the chip with another launch */
};

struct explainer {
    const struct device *device;
    struct probe probe;
    GPtrArray *open; /* of struct open_launch; it changes only between rounds */
    struct explanation *explanation;
    double launch_cycles, longest_cycles, vector_elements;
    double sync_cycles; /* that perfect synchronisation would save */
};

static void free_open_launch(void *data)
{
    struct open_launch *open = data;
    for (int i = 0; i < TAPED_BLOCKS; i++)
        tape_destroy(open->tapes[i]);
    g_free(open);
}

static void start_afresh(void *context)
{
    struct explainer *explainer = context;
    explanation_free(explainer->explanation);
    g_ptr_array_set_size(explainer->open, 0);
    *explainer = (struct explainer){explainer->device, explainer->probe, explainer->open,
                                    explanation_create()};
}

static struct open_launch *find_launch(const struct explainer *explainer, uint64_t number)
{
    struct open_launch **open = (struct open_launch **)explainer->open->pdata;
    while ((*open)->launch.number != number)
        open++;
    return *open;
}

static struct tape *find_tape(const struct explainer *explainer, uint64_t launch, int64_t block)
{
    const struct open_launch *open = find_launch(explainer, launch);
    return block == 0 ? open->tapes[0] : block == open->launch.blocks - 1 ? open->tapes[1] : NULL;
}

/* ---- While it runs ---- */

static void on_launch(void *context, const struct watched_launch *launch)
{
    struct explainer *explainer = context;
    struct open_launch *open = g_new(struct open_launch, 1);
    *open = (struct open_launch){
        {launch->number, launch->kind, launch->blocks, launch->seats},
        {tape_create(0), launch->blocks > 1 ? tape_create(launch->blocks - 1) : NULL}};
    g_ptr_array_add(explainer->open, open);
    for (guint i = 0; explainer->open->len > 1 && i < explainer->open->len; i++)
        ((struct open_launch *)explainer->open->pdata[i])->has_company = true;
}

static bool wants_block(void *context, uint64_t launch, int64_t block)
{
    return find_tape(context, launch, block);
}

static void on_issued(void *context, const struct watched_block *block, const struct record *record)
{
    if (!*block->notes)
        *block->notes = find_tape(context, block->launch, block->index);
    *block->skips_timing = !tape_note_issued(*block->notes, record);
}

static void on_timed(void *context, const struct timed_record *record)
{
    tape_note_timed(find_tape(context, record->launch, record->id.block), record);
}

static void on_block(void *context, uint64_t launch, int64_t block, int core,
                     struct timed_span span)
{
    (void)core;
    struct tape *tape = find_tape(context, launch, block);
    if (tape)
        tape->span = span;
}

/* ---- When a launch ends ---- */

static double tape_cycles(const struct tape *tape)
{
    return tape ? tape->span.end_cycle - tape->span.start_cycle : 0;
}

/* Each vector line's elements as the tape shows them, for all the times that it ran. */
static double count_vector_elements(const struct study *study)
{
    const struct graph *graph = &study->graph;
    g_autofree double *elements = g_new0(double, graph->line_count);
    for (int i = 0; i < graph->count; i++)
        if (step_pipe(&graph->steps[i]) == PIPE_V)
            elements[graph->links[i].line] += graph->steps[i].elements;
    double total = 0;
    for (int line = 0; line < graph->line_count; line++) {
        const struct line_profile key = {graph->lines[line].site};
        const GArray *lines = study->profile->lines;
        const struct line_profile *whole =
            elements[line]
                ? bsearch(&key, lines->data, lines->len, sizeof key, line_profile_compare)
                : NULL;
        if (whole)
            total += elements[line] * (double)whole->count / graph->lines[line].count;
    }
    return total;
}

/* Larger tiles and more of them mend the same loss, and larger is the simpler. */
static void advise_on_tiles(struct explanation *explanation, struct study *study, guint first)
{
    GArray *advice = explanation->advice;
    guint offered = advice->len;
    bool wants_more =
        offered > first && g_array_index(advice, struct advice, first).kind == ADVICE_MORE_BUFFERS;
    advise_on_tile_size(explanation, study, offered == first + wants_more);
    if (wants_more && advice->len > offered)
        g_array_remove_index(advice, first);
}

static void advise_on_kernel(struct explainer *explainer, struct study *study)
{
    struct explanation *explanation = explainer->explanation;
    guint first = explanation->advice->len;
    explainer->sync_cycles += study->profile->cycles - advise_on_order(explanation, study);
    advise_on_tiles(explanation, study, first);
    advise_on_queues(explanation, study);
    advise_on_banks(explanation, study);
    advise_on_scalar_loops(explanation, study);
    advise_on_rows(explanation, study);
    advise_on_reuse(explanation, study);
}

static void study_launch(struct explainer *explainer, const struct open_launch *open,
                         const struct tape *tape, bool is_right)
{
    struct study study;
    study_init(&study, tape, &open->launch, explainer->device);
    if (explainer->explanation->sample.launch == open->launch.number)
        explainer->explanation->sample.is_typical = study.is_typical;
    if (study.is_typical)
        add_critical_path(explainer->explanation, &study);
    else
        add_lines_as_path(explainer->explanation, study.profile);
    add_stalls(explainer->explanation, &study);
    explainer->vector_elements += count_vector_elements(&study);
    /* What a kernel with a race needs to wait for cannot be told from what it does wait for. */
    if (is_right && study.is_typical)
        advise_on_kernel(explainer, &study);
    if (is_right && !open->has_company)
        advise_on_cores(explainer->explanation, &study);
    study_clear(&study);
}

static void on_launch_end(void *context, uint64_t number, const struct launch_result *result)
{
    struct explainer *explainer = context;
    struct open_launch *open = find_launch(explainer, number);
    const struct tape *tape =
        open->tapes[tape_cycles(open->tapes[1]) > tape_cycles(open->tapes[0])];
    double cycles = result->profile->cycles;
    open->launch.profile = result->profile;
    explainer->launch_cycles += cycles;
    if (cycles > explainer->longest_cycles) {
        explainer->longest_cycles = cycles;
        explainer->explanation->balance = balance_of(&open->launch, false);
        explainer->explanation->sample =
            (struct sample){number, tape->block, tape->records, (uint64_t)tape->count};
    }
    if (!result->stopped)
        study_launch(explainer, open, tape, !diagnostics_first_error(&result->diagnostics));
    g_ptr_array_remove(explainer->open, open);
}

/* ---- The whole run ---- */

struct explainer *explainer_create(const struct device *device)
{
    struct explainer *explainer = g_new(struct explainer, 1);
    *explainer = (struct explainer){.device = device,
                                    .probe = {.start = start_afresh,
                                              .launch = on_launch,
                                              .launch_end = on_launch_end,
                                              .watch[WATCH_ISSUED] = on_issued,
                                              .context = explainer,
                                              .timing = {.record = on_timed,
                                                         .block = on_block,
                                                         .wants_block = wants_block,
                                                         .context = explainer}},
                                    .open = g_ptr_array_new_with_free_func(free_open_launch),
                                    .explanation = explanation_create()};
    return explainer;
}

void explainer_destroy(struct explainer *explainer)
{
    if (!explainer)
        return;
    explanation_free(explainer->explanation);
    g_ptr_array_unref(explainer->open);
    g_free(explainer);
}

const struct probe *explainer_probe(const struct explainer *explainer)
{
    return &explainer->probe;
}

struct explanation *explainer_finish(struct explainer *explainer, const struct profile *profile)
{
    struct explanation *explanation = g_steal_pointer(&explainer->explanation);
    take_figures(explanation, profile, explainer->device, explainer->vector_elements);
    /* Launches that overlap have more cycles between them than the run has. */
    double scale = MIN(1, profile->cycles / MAX(1, explainer->launch_cycles));
    explanation->perfect_sync_cycles = profile->cycles - scale * explainer->sync_cycles;
    tidy_lists(explanation, scale);
    start_afresh(explainer);
    return explanation;
}
