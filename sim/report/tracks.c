#include "sim/report/tracks.h"

#include "sim/report/overview.h"
#include "sim/trace/operands.h"
#include "sim/trace/put.h"

#include <math.h>

enum {
    ROW_ROOM_BYTES = 7 << 20,
    SHARED_OPERAND_BYTES = 1 << 20,
    OVERVIEW_ROOM_BYTES = 1 << 20,
    FOCUS_WEIGHT = 64,
    MAX_SAMPLES = 4096,
    ROW_BYTES = 512 + ESCAPE_BYTES * OPERANDS_BYTES,
    ROW_BLOCK = SLICE_BARRIER + 1
};

struct kept_core {
    GString *rows; /* each on a line, after a comma; NULL until it has any */
    bool in_focus, is_cut, lacks_start;
};

struct sample {
    struct timed_span span;
    double busy_cycles[CHANNEL_COUNT];
};

struct tracks {
    const struct device *device;
    int64_t focus_block;
    struct sites *sites;
    struct slicer *slicer;
    struct overview overview;
    int core_count;
    struct kept_core *cores;
    size_t row_bytes, quota_bytes;
    uint64_t slices;
    GHashTable *operands; /* texts that rows name by number */
    size_t operand_bytes;
    GArray *samples;
    double least_sample_cycles;
    GPtrArray *placements; /* for each launch, a GArray with the cores of each block */
};

/* ---- Rows ---- */

static size_t quota_of(const struct tracks *tracks, const struct kept_core *core)
{
    return core->in_focus ? tracks->quota_bytes : tracks->quota_bytes / FOCUS_WEIGHT;
}

static void cut_rows(struct tracks *tracks)
{
    tracks->quota_bytes -= tracks->quota_bytes / 8;
    for (struct kept_core *core = tracks->cores; core < tracks->cores + tracks->core_count;
         core++) {
        size_t quota = quota_of(tracks, core);
        if (!core->rows || core->rows->len <= quota)
            continue;
        const char *last = memrchr(core->rows->str, '\n', quota);
        GString *rows = g_string_new_len(core->rows->str, last ? last + 1 - core->rows->str : 0);
        tracks->row_bytes -= core->rows->len - rows->len;
        g_string_free(core->rows, true);
        core->rows = rows;
        core->is_cut = true;
    }
}

static void keep_row(struct tracks *tracks, struct kept_core *core, const char *row, char *end)
{
    end = put_text(end, "]\n");
    if (!core->rows)
        core->rows = g_string_new(NULL);
    g_string_append_len(core->rows, row, end - row);
    tracks->row_bytes += (size_t)(end - row);
    while (tracks->row_bytes > ROW_ROOM_BYTES)
        cut_rows(tracks);
}

static char *put_count(char *at, uint64_t count)
{
    return put_natural(put_text(at, ","), count);
}

/* To a tenth. */
static char *put_cycles(char *at, double cycles)
{
    return put_thousandths(put_text(at, ","), (thousandths_of(cycles) + 50) / 100 * 100);
}

static char *start_row(char *at, int kind, struct timed_span span, uint64_t launch, int64_t block)
{
    at = put_natural(put_text(at, ",["), (uint64_t)kind);
    at = put_cycles(put_cycles(at, span.start_cycle), span.end_cycle - span.start_cycle);
    return put_count(put_count(at, launch), (uint64_t)block);
}

static char *put_shared_operands(char *at, struct tracks *tracks, const char *text)
{
    guint from_one = GPOINTER_TO_UINT(g_hash_table_lookup(tracks->operands, text));
    if (!from_one) {
        char *end = put_text(put_escaped(put_text(at, ",\""), text), "\"");
        if (tracks->operand_bytes > SHARED_OPERAND_BYTES)
            return end;
        tracks->operand_bytes += (size_t)(end - at);
        from_one = g_hash_table_size(tracks->operands) + 1;
        g_hash_table_insert(tracks->operands, g_strdup(text), GUINT_TO_POINTER(from_one));
    }
    return put_count(at, from_one - 1);
}

/* If it gets there only after its rows were cut, they start afresh. */
static void bring_into_focus(struct tracks *tracks, struct kept_core *core)
{
    if (core->is_cut) {
        tracks->row_bytes -= core->rows->len;
        g_string_truncate(core->rows, 0);
    }
    *core = (struct kept_core){core->rows, .in_focus = true, .lacks_start = core->is_cut};
}

static void add_slice(void *context, const struct slice *slice)
{
    struct tracks *tracks = context;
    const struct timed_record *record = slice->record;
    struct kept_core *core = &tracks->cores[slice->core];
    tracks->slices++;
    overview_add(&tracks->overview, slice);
    if (record->launch == 0 && record->id.block == tracks->focus_block && !core->in_focus)
        bring_into_focus(tracks, core);
    if (core->is_cut)
        return;

    char row[ROW_BYTES];
    char *at = start_row(row, slice->kind, slice->span, record->launch, record->id.block);
    at = put_count(at, (uint64_t)record->id.lane);
    at = put_count(at, (uint64_t)site_number(tracks->sites, record->site));
    at = put_shared_operands(at, tracks, slice->operands);
    if (slice->kind == SLICE_WORK) {
        at = put_count(at, record->position);
        at = put_cycles(put_cycles(at, record->end_cycle - record->start_cycle),
                        record->stall_cycles);
    }
    for (int i = 0; i < slice->arrow_count; i++)
        at = put_cycles(put_count(at, (uint64_t)slice->arrows[i].track), slice->arrows[i].cycle);
    keep_row(tracks, core, row, at);
}

/* ---- Blocks ---- */

static void note_placement(struct tracks *tracks, const struct block_slice *block)
{
    while (tracks->placements->len <= block->launch)
        g_ptr_array_add(tracks->placements, g_array_new(false, true, sizeof(int)));
    GArray *cores = tracks->placements->pdata[block->launch];
    guint first = (guint)block->index * MAX_CORES;
    g_array_set_size(cores, MAX(cores->len, first + MAX_CORES));
    for (guint i = 0; i < MAX_CORES; i++)
        g_array_index(cores, int, first + i) = block->cores[i] + 1;
}

int tracks_find(const struct tracks *tracks, uint64_t launch, struct record_id id)
{
    const GArray *cores =
        launch < tracks->placements->len ? tracks->placements->pdata[launch] : NULL;
    guint index = (guint)(id.block * MAX_CORES + lane_core(id.lane));
    int from_one = cores && index < cores->len ? g_array_index(cores, int, index) : 0;
    return from_one ? track_of(from_one - 1, lane_pipe(id.lane)) : -1;
}

static void add_block(void *context, const struct block_slice *block)
{
    struct tracks *tracks = context;
    note_placement(tracks, block);
    for (int i = 0; i < MAX_CORES; i++) {
        char row[ROW_BYTES];
        if (block->cores[i] >= 0 && !tracks->cores[block->cores[i]].is_cut)
            keep_row(tracks, &tracks->cores[block->cores[i]], row,
                     start_row(row, ROW_BLOCK, block->span, block->launch, block->index));
    }
}

/* ---- Bandwidth ---- */

static void join_samples(struct sample *into, const struct sample *next)
{
    into->span.end_cycle = next->span.end_cycle;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        into->busy_cycles[channel] += next->busy_cycles[channel];
}

static void add_sample(void *context, struct timed_span span, const double load[CHANNEL_COUNT])
{
    struct tracks *tracks = context;
    struct sample sample = {span}, *samples = (struct sample *)tracks->samples->data;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        sample.busy_cycles[channel] = load[channel] * (span.end_cycle - span.start_cycle);
    guint count = tracks->samples->len;
    if (count &&
        span.end_cycle - samples[count - 1].span.start_cycle < tracks->least_sample_cycles) {
        join_samples(&samples[count - 1], &sample);
        return;
    }
    if (count == MAX_SAMPLES) {
        for (size_t i = 0; i < count / 2; i++) {
            samples[i] = samples[2 * i];
            join_samples(&samples[i], &samples[2 * i + 1]);
        }
        g_array_set_size(tracks->samples, count / 2);
        tracks->least_sample_cycles = 2 * span.end_cycle / MAX_SAMPLES;
    }
    g_array_append_val(tracks->samples, sample);
}

static json_t *samples_json(const GArray *samples)
{
    json_t *list = json_array();
    for (guint i = 0; i < samples->len; i++) {
        const struct sample *sample = &g_array_index(samples, struct sample, i);
        json_t *row = json_pack("[ff]", sample->span.start_cycle, sample->span.end_cycle);
        double cycles = sample->span.end_cycle - sample->span.start_cycle;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            json_array_append_new(
                row, json_integer(lround(100 * sample->busy_cycles[channel] / cycles)));
        json_array_append_new(list, row);
    }
    return list;
}

/* ---- The whole ---- */

static void start(void *context)
{
    struct tracks *tracks = context;
    for (int i = 0; i < tracks->core_count; i++) {
        if (tracks->cores[i].rows)
            g_string_free(tracks->cores[i].rows, true);
        tracks->cores[i] = (struct kept_core){0};
    }
    overview_reset(&tracks->overview);
    g_hash_table_remove_all(tracks->operands);
    g_array_set_size(tracks->samples, 0);
    g_ptr_array_set_size(tracks->placements, 0);
    tracks->row_bytes = tracks->operand_bytes = tracks->slices = 0;
    tracks->quota_bytes = (size_t)ROW_ROOM_BYTES * FOCUS_WEIGHT;
    tracks->least_sample_cycles = 0;
}

struct tracks *tracks_create(const struct device *device, int64_t focus_block, struct sites *sites,
                             struct probes *probes)
{
    struct tracks *tracks = g_new(struct tracks, 1);
    int cores = (int)(device->cube_cores + device->vector_cores);
    struct slice_sink sink = {start, add_slice, add_block, .sample = add_sample, .context = tracks};
    *tracks = (struct tracks){
        device,
        focus_block,
        sites,
        slicer_create(device, &sink, probes),
        .core_count = cores,
        .cores = g_new0(struct kept_core, cores),
        .operands = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .samples = g_array_new(false, false, sizeof(struct sample)),
        .placements = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    overview_init(&tracks->overview, device);
    return tracks;
}

void tracks_free(struct tracks *tracks)
{
    start(tracks);
    slicer_destroy(tracks->slicer);
    overview_clear(&tracks->overview);
    g_hash_table_unref(tracks->operands);
    g_array_unref(tracks->samples);
    g_ptr_array_unref(tracks->placements);
    g_free(tracks->cores);
    g_free(tracks);
}

/* Two letters for each part: its busy and its stalled share, from a for none to z for all. */
static json_t *overview_json(const struct overview *overview, int track, int parts)
{
    char letters[2 * OVERVIEW_BINS], *at = letters;
    for (int part = 0; part < parts; part++) {
        struct bin share = overview_share(overview, track, part, parts);
        *at++ = (char)('a' + MIN(lroundf(25 * share.busy), 25));
        *at++ = (char)('a' + MIN(lroundf(25 * share.stalled), 25));
    }
    return json_stringn(letters, (size_t)(at - letters));
}

static json_t *core_json(const struct tracks *tracks, int number)
{
    const struct overview *overview = &tracks->overview;
    int parts = CLAMP(OVERVIEW_ROOM_BYTES / 2 / overview->track_count, 1, OVERVIEW_BINS / 2);
    json_t *pipes = json_array();
    for (int rank = 0; rank < PIPE_ALL; rank++) {
        int track = track_of(number, pipes_by_flow[rank]);
        if (overview->tracks[track])
            json_array_append_new(
                pipes, json_pack("{ss si so}", "pipe", pipe_name(pipes_by_flow[rank]), "number",
                                 track, "overview", overview_json(overview, track, parts)));
    }
    const struct kept_core *core = &tracks->cores[number];
    g_autofree char *title = core_title(tracks->device, number);
    return json_pack("{ss sb sb so}", "title", title, "inFocus", core->in_focus, "isPartial",
                     core->is_cut || core->lacks_start, "tracks", pipes);
}

static json_t *operands_json(GHashTable *operands)
{
    json_t *list = json_array();
    for (guint i = 0; i < g_hash_table_size(operands); i++)
        json_array_append_new(list, json_null());
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, operands);
    for (void *text, *from_one; g_hash_table_iter_next(&entries, &text, &from_one);)
        json_array_set_new(list, GPOINTER_TO_UINT(from_one) - 1, json_text(text));
    return list;
}

json_t *tracks_json(const struct tracks *tracks)
{
    json_t *cores = json_array(), *channels = json_array(), *lanes = json_array();
    for (int i = 0; i < tracks->core_count; i++)
        if (tracks->cores[i].rows)
            json_array_append_new(cores, core_json(tracks, i));
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++)
        json_array_append_new(channels, json_string(channel_title(channel)));
    for (int lane = 0; lane < LANE_COUNT; lane++)
        json_array_append_new(lanes, json_string(pipe_name(MIN(lane_pipe(lane), PIPE_ALL))));
    const struct timed_span *span = &tracks->overview.span;
    return json_pack("{sf sf sI so so so so so}", "start", span->start_cycle, "end",
                     span->end_cycle, "slices", (json_int_t)tracks->slices, "cores", cores, "lanes",
                     lanes, "operands", operands_json(tracks->operands), "channels", channels,
                     "samples", samples_json(tracks->samples));
}

void tracks_append_rows(const struct tracks *tracks, GString *text)
{
    const char *separator = "";
    g_string_append_c(text, '[');
    for (int i = 0; i < tracks->core_count; i++) {
        const GString *rows = tracks->cores[i].rows;
        if (!rows)
            continue;
        g_string_append(g_string_append(text, separator), "[");
        g_string_append(g_string_append(text, rows->str + (rows->len > 0)), "]");
        separator = ",";
    }
    g_string_append_c(text, ']');
}
