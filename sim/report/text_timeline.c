#include "sim/report/text_timeline.h"

#include "sim/report/overview.h"

#include <inttypes.h>

enum { COLUMNS = 70 };

struct text_timeline {
    const struct device *device;
    int64_t block;
    struct slicer *slicer;
    struct overview overview;
};

static void start(void *context)
{
    overview_reset(&((struct text_timeline *)context)->overview);
}

static bool is_drawn(void *context, uint64_t launch, int64_t block)
{
    return launch == 0 && block == ((struct text_timeline *)context)->block;
}

static void add_slice(void *context, const struct slice *slice)
{
    overview_add(&((struct text_timeline *)context)->overview, slice);
}

struct text_timeline *text_timeline_create(const struct device *device, int64_t block,
                                           struct probes *probes)
{
    struct text_timeline *timeline = g_new(struct text_timeline, 1);
    struct slice_sink sink = {start, add_slice, .context = timeline, .wants_block = is_drawn};
    *timeline = (struct text_timeline){device, block, slicer_create(device, &sink, probes)};
    overview_init(&timeline->overview, device);
    return timeline;
}

void text_timeline_free(struct text_timeline *timeline)
{
    if (!timeline)
        return;
    slicer_destroy(timeline->slicer);
    overview_clear(&timeline->overview);
    g_free(timeline);
}

/* No instruction is too short to show. */
static char letter_for(struct bin share)
{
    return share.busy >= 0.75 ? '#' : share.busy > 0 ? '+' : share.stalled >= 0.5 ? '.' : ' ';
}

static void print_core(const struct text_timeline *timeline, int core, FILE *stream)
{
    g_autofree char *title = core_title(timeline->device, core);
    for (int rank = 0; rank < PIPE_ALL; rank++) {
        int track = track_of(core, pipes_by_flow[rank]);
        if (!timeline->overview.tracks[track])
            continue;
        if (title)
            fprintf(stream, "  %s, block %" PRId64 "\n", title, timeline->block);
        g_clear_pointer(&title, g_free);
        fprintf(stream, "  %-5s|", pipe_name(pipes_by_flow[rank]));
        for (int column = 0; column < COLUMNS; column++)
            fputc(letter_for(overview_share(&timeline->overview, track, column, COLUMNS)), stream);
        fputs("|\n", stream);
    }
}

void text_timeline_print(const struct text_timeline *timeline, FILE *stream)
{
    const struct overview *overview = &timeline->overview;
    fputc('\n', stream);
    if (overview->bin_cycles == 0) {
        fprintf(stream, "  nothing of block %" PRId64 " was timed\n", timeline->block);
        return;
    }
    for (int core = 0; track_of(core, 0) < overview->track_count; core++)
        print_core(timeline, core, stream);
    fprintf(stream, "        # busy   + partly busy   . waiting%*.0f cycles\n", COLUMNS - 41,
            overview->span.end_cycle - overview->span.start_cycle);
}
