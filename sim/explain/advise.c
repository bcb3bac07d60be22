#include "sim/explain/advise.h"

bool is_worth_advice(const struct study *study, double cycles)
{
    return cycles <= study->profile->cycles * (1 - LEAST_GAIN);
}

bool is_worth_rework(const struct study *study, double cycles)
{
    return cycles <= study->profile->cycles * (1 - LEAST_REWORK_GAIN);
}

void offer(struct explanation *explanation, const struct study *study, struct advice advice,
           double cycles)
{
    advice.gain_cycles = study->profile->cycles - cycles;
    g_array_append_val(explanation->advice, advice);
}

char *refer_to(const struct site *site, const struct site *from)
{
    if (strcmp(site->file, from->file) == 0)
        return g_strdup_printf("%s at line %d", site->name, site->line);
    g_autofree char *file = g_path_get_basename(site->file);
    return g_strdup_printf("%s at %s:%d", site->name, file, site->line);
}

double transfer_alone_cycles(const struct device *device, const struct step *step,
                             double hit_cycles, double missed_share)
{
    const struct hbm_figures *hbm = &device->figures.hbm;
    bool on_cube = step->unit != UNIT_GM_TO_VEC && step->unit != UNIT_VEC_TO_GM;
    double miss_cycles = (double)step->bulk.bytes /
                         (on_cube ? hbm->cube_bytes_per_cycle : hbm->vector_bytes_per_cycle);
    return MAX(hit_cycles, hit_cycles * (1 - missed_share) + miss_cycles * missed_share);
}

double transfer_payload_cycles(const struct device *device, const struct step *step)
{
    return (double)step->bulk.bytes / path_figures(&device->figures, step->unit)->bytes_per_cycle;
}
