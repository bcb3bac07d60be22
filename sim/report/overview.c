#include "sim/report/overview.h"

#define FIRST_BIN_CYCLES 0.125

void overview_init(struct overview *overview, const struct device *device)
{
    int tracks = track_of((int)(device->cube_cores + device->vector_cores), 0);
    *overview = (struct overview){.track_count = tracks, .tracks = g_new0(struct bin *, tracks)};
}

void overview_reset(struct overview *overview)
{
    for (int track = 0; track < overview->track_count; track++)
        g_clear_pointer(&overview->tracks[track], g_free);
    overview->span = (struct timed_span){0};
    overview->bin_cycles = 0;
}

void overview_clear(struct overview *overview)
{
    overview_reset(overview);
    g_free(overview->tracks);
}

static void widen_bins(struct overview *overview)
{
    overview->bin_cycles *= 2;
    for (int track = 0; track < overview->track_count; track++) {
        struct bin *bins = overview->tracks[track];
        if (!bins)
            continue;
        for (size_t i = 0; i < OVERVIEW_BINS / 2; i++)
            bins[i] = (struct bin){bins[2 * i].busy + bins[2 * i + 1].busy,
                                   bins[2 * i].stalled + bins[2 * i + 1].stalled};
        memset(bins + OVERVIEW_BINS / 2, 0, OVERVIEW_BINS / 2 * sizeof *bins);
    }
}

/* Counted in bins. */
static double place_of(const struct overview *overview, double cycle)
{
    return MAX(cycle - overview->span.start_cycle, 0) / overview->bin_cycles;
}

static double part_in_bin(int bin, double from, double to)
{
    return MIN(to, bin + 1) - MAX(from, bin);
}

void overview_add(struct overview *overview, const struct slice *slice)
{
    if (overview->bin_cycles == 0) {
        overview->span.start_cycle = MIN(slice->record->issue_cycle, slice->span.start_cycle);
        overview->bin_cycles = FIRST_BIN_CYCLES;
    }
    overview->span.end_cycle = MAX(overview->span.end_cycle, slice->span.end_cycle);
    while (place_of(overview, slice->span.end_cycle) >= OVERVIEW_BINS)
        widen_bins(overview);
    struct bin **bins = &overview->tracks[track_of(slice->core, slice->pipe)];
    if (!*bins)
        *bins = g_new0(struct bin, OVERVIEW_BINS);

    double from = place_of(overview, slice->span.start_cycle);
    double to = place_of(overview, slice->span.end_cycle);
    for (int i = (int)from; i < to; i++)
        *(slice->kind == SLICE_WORK ? &(*bins)[i].busy : &(*bins)[i].stalled) +=
            (float)(part_in_bin(i, from, to) * overview->bin_cycles);
}

struct bin overview_share(const struct overview *overview, int track, int part, int parts)
{
    double end = place_of(overview, overview->span.end_cycle), width = end / parts;
    double from = part * width, to = MIN(from + width, end);
    struct bin share = {0};
    for (int i = (int)from; i < to; i++) {
        /* The last bin is filled only as far as the span goes. */
        double weight =
            part_in_bin(i, from, to) / part_in_bin(i, 0, end) / (width * overview->bin_cycles);
        share.busy += (float)(overview->tracks[track][i].busy * weight);
        share.stalled += (float)(overview->tracks[track][i].stalled * weight);
    }
    return share;
}
