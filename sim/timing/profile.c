#include "sim/timing/profile.h"

struct profile *profile_create(void)
{
    struct profile *profile = g_new0(struct profile, 1);
    profile->lines = g_array_new(false, false, sizeof(struct line_profile));
    profile->cores = g_array_new(false, false, sizeof(struct core_profile));
    return profile;
}

void profile_destroy(struct profile *profile)
{
    if (!profile)
        return;
    g_array_unref(profile->lines);
    g_array_unref(profile->cores);
    g_free(profile);
}

void traffic_counts_add(struct traffic_counts *total, const struct traffic_counts *more)
{
    total->read_bytes += more->read_bytes;
    total->written_bytes += more->written_bytes;
    total->l2_hits += more->l2_hits;
    total->l2_misses += more->l2_misses;
    total->hbm_bytes += more->hbm_bytes;
    total->split_bytes += more->split_bytes;
    total->migrated_bytes += more->migrated_bytes;
}

static void sum_lines(struct profile *profile)
{
    profile->instructions = profile->macs = 0;
    profile->traffic = (struct traffic_counts){0};
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct line_profile *line = &g_array_index(profile->lines, struct line_profile, i);
        profile->instructions += line->count;
        profile->macs += line->macs;
        traffic_counts_add(&profile->traffic, &line->traffic);
    }
}

static void share_out_pipes(struct profile *profile)
{
    double busy_cycles[PIPE_ALL] = {0}, cores[PIPE_ALL] = {0};
    for (guint i = 0; i < profile->cores->len; i++) {
        const struct core_profile *core = &g_array_index(profile->cores, struct core_profile, i);
        unsigned pipes = core->is_cube ? CUBE_PIPES : VECTOR_PIPES;
        profile->pipes |= pipes;
        for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
            busy_cycles[pipe] += core->busy_cycles[pipe];
            cores[pipe] += pipes >> pipe & 1;
        }
    }
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        double all_cycles = cores[pipe] * profile->cycles;
        profile->busy[pipe] = all_cycles > 0 ? busy_cycles[pipe] / all_cycles : 0;
    }
}

void profile_sum_up(struct profile *profile)
{
    sum_lines(profile);
    share_out_pipes(profile);
}

int line_profile_compare(const void *a, const void *b)
{
    const struct line_profile *x = a, *y = b;
    return x->site == y->site ? 0 : site_compare(x->site, y->site);
}

static void add_line(void *total, const void *more)
{
    struct line_profile *line = total;
    const struct line_profile *other = more;
    line->pipe = MIN(line->pipe, other->pipe);
    line->count += other->count;
    line->cycles += other->cycles;
    line->stall_cycles += other->stall_cycles;
    line->conflict_cycles += other->conflict_cycles;
    line->memory_cycles += other->memory_cycles;
    line->macs += other->macs;
    traffic_counts_add(&line->traffic, &other->traffic);
}

static int compare_cores(const void *a, const void *b)
{
    const struct core_profile *x = a, *y = b;
    return x->is_cube != y->is_cube ? y->is_cube - x->is_cube : x->index - y->index;
}

static void add_core(void *total, const void *more)
{
    struct core_profile *core = total;
    const struct core_profile *other = more;
    core->blocks += other->blocks;
    core->active_cycles += other->active_cycles;
    core->work_cycles += other->work_cycles;
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        core->busy_cycles[pipe] += other->busy_cycles[pipe];
}

/* Both are sorted. */
static void merge(GArray *total, GArray *more, GCompareFunc compare,
                  void (*add)(void *total, const void *more))
{
    size_t bytes = g_array_get_element_size(total);
    guint place = 0;
    for (guint i = 0; i < more->len; i++, place++) {
        const void *item = more->data + i * bytes;
        while (place < total->len && compare(total->data + place * bytes, item) < 0)
            place++;
        if (place < total->len && compare(total->data + place * bytes, item) == 0)
            add(total->data + place * bytes, item);
        else
            g_array_insert_vals(total, place, item, 1);
    }
}

static void widen_span(struct profile *total, const struct profile *launch)
{
    bool is_first = total->cores->len == 0 && total->end_cycle == 0;
    double first_block_cycle = launch->end_cycle - launch->cycles;
    if (!is_first)
        first_block_cycle = MIN(first_block_cycle, total->end_cycle - total->cycles);
    total->start_cycle =
        is_first ? launch->start_cycle : MIN(total->start_cycle, launch->start_cycle);
    total->end_cycle = MAX(total->end_cycle, launch->end_cycle);
    total->cycles = total->end_cycle - first_block_cycle;
}

void profile_add(struct profile *total, const struct profile *launch)
{
    widen_span(total, launch);
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++)
        total->channel_cycles[channel] += launch->channel_cycles[channel];
    merge(total->lines, launch->lines, line_profile_compare, add_line);
    merge(total->cores, launch->cores, compare_cores, add_core);
    profile_sum_up(total);
}
