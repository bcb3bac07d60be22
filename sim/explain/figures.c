#include "sim/explain/figures.h"

#include "sim/timing/traffic.h"

/* A pipe counts as busy while its transfers wait for memory. So a channel that is this near to the
 * busiest such pipe is what holds that pipe up. */
#define NEAR_ENOUGH 0.75

struct balance balance_of(const struct ended_launch *launch, bool of_work)
{
    struct balance balance = {.cores = (int)launch->seats, .least_cycles = G_MAXDOUBLE};
    const GArray *cores = launch->profile->cores;
    /* A group of cores counts as the busiest of its three. */
    g_autofree double *seats = g_new0(double, launch->seats);
    for (guint i = 0; i < cores->len; i++) {
        const struct core_profile *core = &g_array_index(cores, struct core_profile, i);
        double cycles = of_work ? core->work_cycles : core->active_cycles;
        double *seat =
            &seats[launch->kind == PTO_MIXED && !core->is_cube ? core->index / 2 : core->index];
        *seat = MAX(MAX(*seat, cycles), G_MINDOUBLE);
    }
    for (const double *seat = seats; seat < seats + launch->seats; seat++) {
        if (*seat == 0)
            continue;
        balance.mean_cycles += (*seat - balance.mean_cycles) / ++balance.cores_used;
        balance.least_cycles = MIN(balance.least_cycles, *seat);
        balance.most_cycles = MAX(balance.most_cycles, *seat);
    }
    balance.least_cycles = MIN(balance.least_cycles, balance.most_cycles);
    return balance;
}

/* The run lasts as long as its busiest core, whatever the others do. */
static struct bound busiest_pipe(const struct profile *profile)
{
    struct bound bound = {0};
    for (guint i = 0; i < profile->cores->len; i++) {
        const struct core_profile *core = &g_array_index(profile->cores, struct core_profile, i);
        for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
            double share = core->busy_cycles[pipe] / MAX(1, profile->cycles);
            if (share > bound.most_share)
                bound =
                    (struct bound){.pipe = pipe, .share = profile->busy[pipe], .most_share = share};
        }
    }
    return bound;
}

static struct bound bound_of(const struct profile *profile)
{
    struct bound pipe = busiest_pipe(profile), memory = {.is_memory = true};
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++) {
        double share = MIN(1, profile->channel_cycles[channel] / MAX(1, profile->cycles));
        if (share > memory.share)
            memory = (struct bound){
                .is_memory = true, .channel = channel, .share = share, .most_share = share};
    }
    bool moves_data = pipe.pipe == PIPE_MTE2 || pipe.pipe == PIPE_MTE3 || pipe.pipe == PIPE_FIX;
    return memory.share > pipe.most_share * (moves_data ? NEAR_ENOUGH : 1) ? memory : pipe;
}

static struct roofline roofline_of(const struct profile *profile, const struct device *device,
                                   double vector_elements)
{
    bool on_cube = profile->macs && profile->busy[PIPE_M] >= profile->busy[PIPE_V];
    struct roofline roofline = {
        .pipe = on_cube ? PIPE_M : PIPE_V,
        .operations = on_cube ? 2 * (double)profile->macs : vector_elements,
        .bytes = (double)(profile->traffic.read_bytes + profile->traffic.written_bytes),
        .hbm_bytes = (double)profile->traffic.hbm_bytes,
        .l2_bytes_per_cycle = device->figures.l2.read_bytes_per_cycle,
        .hbm_bytes_per_cycle = 1 / cycles_at_rate(device, 1, device->figures.hbm.read_gb_per_s)};
    double busy_cycles = 0;
    for (guint i = 0; i < profile->cores->len; i++)
        busy_cycles +=
            g_array_index(profile->cores, struct core_profile, i).busy_cycles[roofline.pipe];
    double cores = (double)(on_cube ? device->cube_cores : device->vector_cores);
    if (busy_cycles > 0)
        roofline.peak_operations_per_cycle = roofline.operations / busy_cycles * cores;
    return roofline;
}

static double conflict_cycles_of(const struct profile *profile)
{
    double cycles = 0, cores = 0;
    for (guint i = 0; i < profile->lines->len; i++)
        cycles += g_array_index(profile->lines, struct line_profile, i).conflict_cycles;
    for (guint i = 0; i < profile->cores->len; i++)
        cores += !g_array_index(profile->cores, struct core_profile, i).is_cube;
    return cycles / MAX(1, cores);
}

void take_figures(struct explanation *explanation, const struct profile *profile,
                  const struct device *device, double vector_elements)
{
    double lines = (double)(profile->traffic.l2_hits + profile->traffic.l2_misses);
    explanation->cycles = profile->cycles;
    explanation->bound = bound_of(profile);
    explanation->roofline = roofline_of(profile, device, vector_elements);
    explanation->l2_hit_rate = (double)profile->traffic.l2_hits / MAX(1, lines);
    explanation->conflict_cycles = conflict_cycles_of(profile);
}
