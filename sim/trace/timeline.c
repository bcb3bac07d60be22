#include "sim/trace/timeline.h"

#include "sim/files/output.h"
#include "sim/record/source.h"
#include "sim/trace/operands.h"
#include "sim/trace/put.h"
#include "sim/trace/slicer.h"

#include <math.h>

enum { BUFFER_BYTES = 256 << 10, EVENT_BYTES = 1024 + ESCAPE_BYTES * OPERANDS_BYTES };
/* A core is a process, whose threads are its blocks and its pipes. */
enum { STREAMS_PID = 1, MEMORY_PID, FIRST_CORE_PID };
enum { THREADS_PER_CORE = PIPE_ALL + 1, FIRST_STREAM_TID = 1 << 20 };

struct timeline {
    struct output *output;
    struct slicer *slicer;
    const struct device *device;
    char *folder;
    double ns_per_cycle;
    int pipe_rank[PIPE_ALL];

    GHashTable *named_streams;
    uint8_t *named_threads; /* a bit for each, by core */
    GPtrArray *openings;    /* of GString, for each site's index and kind of record */
    uint64_t arrows;
    int percent[CHANNEL_COUNT];
    double sampled_cycle;

    char *at;
    char buffer[BUFFER_BYTES];
};

/* ---- Text ---- */

static void flush(struct timeline *timeline)
{
    if (timeline->output)
        fwrite(timeline->buffer, 1, (size_t)(timeline->at - timeline->buffer),
               output_stream(timeline->output));
    timeline->at = timeline->buffer;
}

/* Where the next event starts. */
static char *make_room(struct timeline *timeline)
{
    if (timeline->at + EVENT_BYTES > timeline->buffer + BUFFER_BYTES)
        flush(timeline);
    return timeline->at;
}

static void write_text(struct timeline *timeline, const char *text, size_t bytes)
{
    for (size_t part; bytes; text += part, bytes -= part) {
        part = MIN(bytes, EVENT_BYTES);
        timeline->at = mempcpy(make_room(timeline), text, part);
    }
}

static G_GNUC_PRINTF(2, 3) void write_format(struct timeline *timeline, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_text(timeline, text, strlen(text));
}

/* Free it with g_free. */
static char *escaped(const char *bytes)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    char *text = g_malloc(ESCAPE_BYTES * strlen(valid) + 1);
    *put_escaped(text, valid) = '\0';
    return text;
}

/* Perfetto counts whole nanoseconds. Rounding both ends alike keeps neighbours from overlapping. */
static uint64_t ns_of(const struct timeline *timeline, double cycle)
{
    return (uint64_t)(cycle * timeline->ns_per_cycle + 0.5);
}

static char *put_moment(char *at, int pid, int tid, uint64_t ns)
{
    at = put_natural(put_text(at, ",\"pid\":"), (uint64_t)pid);
    at = put_natural(put_text(at, ",\"tid\":"), (uint64_t)tid);
    return put_thousandths(put_text(at, ",\"ts\":"), ns);
}

/* Closes the arguments, and the event. */
static void end_slice(struct timeline *timeline, int pid, int tid, struct timed_span span)
{
    uint64_t start = ns_of(timeline, span.start_cycle);
    char *at = put_moment(put_text(make_room(timeline), "}"), pid, tid, start);
    at = put_thousandths(put_text(at, ",\"dur\":"), ns_of(timeline, span.end_cycle) - start);
    timeline->at = put_text(at, "}");
}

/* ---- Tracks ---- */

/* `what` is "process" or "thread". */
static void name_track(struct timeline *timeline, const char *what, int pid, int tid,
                       const char *name)
{
    write_format(timeline,
                 ",\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%d,\"tid\":%d,"
                 "\"args\":{\"name\":\"%s\"}}"
                 ",\n{\"ph\":\"M\",\"name\":\"%s_sort_index\",\"pid\":%d,\"tid\":%d,"
                 "\"args\":{\"sort_index\":%d}}",
                 what, pid, tid, name, what, pid, tid, tid ?: pid);
}

static int thread_id(int core, int thread)
{
    return 1 + core * THREADS_PER_CORE + thread;
}

/* Thread 0 has the blocks. Returns its id. */
static int use_thread(struct timeline *timeline, int core, int thread)
{
    uint8_t *named = &timeline->named_threads[core];
    if (!*named) {
        g_autofree char *title = core_title(timeline->device, core);
        name_track(timeline, "process", FIRST_CORE_PID + core, 0, title);
    }
    if (!(*named >> thread & 1))
        name_track(timeline, "thread", FIRST_CORE_PID + core, thread_id(core, thread),
                   thread ? pipe_name(pipes_by_flow[thread - 1]) : "Blocks");
    *named |= 1U << thread;
    return thread_id(core, thread);
}

static int use_stream(struct timeline *timeline, int stream)
{
    int tid = FIRST_STREAM_TID + stream - HOST_STREAM;
    if (g_hash_table_add(timeline->named_streams, GINT_TO_POINTER(tid))) {
        g_autofree char *name =
            stream == HOST_STREAM ? g_strdup("Host") : g_strdup_printf("Stream %d", stream);
        name_track(timeline, "thread", STREAMS_PID, tid, name);
    }
    return tid;
}

/* ---- Events ---- */

static void free_opening(void *opening)
{
    if (opening)
        g_string_free(opening, true);
}

/* What all of a site's slices start with, up to the middle of their arguments. */
static const GString *opening_of(struct timeline *timeline, const struct site *site,
                                 const char *name, const char *category, enum record_kind kind)
{
    guint index = site->index * (RECORD_FLUSH + 1) + kind;
    if (index >= timeline->openings->len)
        g_ptr_array_set_size(timeline->openings, (gint)index + 1);
    GString **opening = (GString **)&timeline->openings->pdata[index];
    if (*opening)
        return *opening;
    g_autofree char *text = escaped(name);
    g_autofree char *path = source_name(site->file, timeline->folder), *file = escaped(path);
    *opening = g_string_new(NULL);
    g_string_printf(*opening, ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s", category, text);
    if (*file)
        g_string_append_printf(*opening, " %s:%d", file, site->line);
    g_string_append_printf(*opening, "\",\"args\":{\"file\":\"%s\",\"line\":%d", file, site->line);
    return *opening;
}

static void write_arrow(struct timeline *timeline, const struct slice *wait, int tid,
                        struct arrow from)
{
    int core = from.track / PIPE_ALL, thread = timeline->pipe_rank[from.track % PIPE_ALL];
    char *at = make_room(timeline);
    at = put_text(at, ",\n{\"ph\":\"s\",\"cat\":\"sync\",\"name\":\"flag\",\"id\":");
    at = put_moment(put_natural(at, ++timeline->arrows), FIRST_CORE_PID + core,
                    thread_id(core, thread), ns_of(timeline, from.cycle));
    at = put_text(at, "},\n{\"ph\":\"f\",\"bp\":\"e\",\"cat\":\"sync\",\"name\":\"flag\",\"id\":");
    at = put_moment(put_natural(at, timeline->arrows), FIRST_CORE_PID + wait->core, tid,
                    ns_of(timeline, wait->span.end_cycle));
    timeline->at = put_text(at, "}");
}

static void write_slice(void *context, const struct slice *slice)
{
    struct timeline *timeline = context;
    const struct timed_record *record = slice->record;
    bool is_work = slice->kind == SLICE_WORK;
    int tid = use_thread(timeline, slice->core, timeline->pipe_rank[slice->pipe]);
    const GString *opening = opening_of(timeline, record->site, slice->name,
                                        is_work ? "instruction" : "sync", record->kind);
    write_text(timeline, opening->str, opening->len);
    char *at = put_text(make_room(timeline), ",\"operands\":\"");
    at = put_text(put_escaped(at, slice->operands), "\"");
    if (is_work)
        at = put_thousandths(put_text(at, ",\"cycles\":"),
                             thousandths_of(record->end_cycle - record->start_cycle));
    if (record->stall_cycles > 0)
        at = put_thousandths(put_text(at, ",\"stall_cycles\":"),
                             thousandths_of(record->stall_cycles));
    timeline->at = at;
    end_slice(timeline, FIRST_CORE_PID + slice->core, tid, slice->span);
    for (int i = 0; i < slice->arrow_count; i++)
        write_arrow(timeline, slice, tid, slice->arrows[i]);
}

static void write_block(void *context, const struct block_slice *block)
{
    struct timeline *timeline = context;
    for (int i = 0; i < MAX_CORES; i++) {
        if (block->cores[i] < 0)
            continue;
        int tid = use_thread(timeline, block->cores[i], 0);
        char *at = put_text(make_room(timeline), ",\n{\"ph\":\"X\",\"cat\":\"block\",\"name\":\"");
        at = put_natural(put_text(at, "block "), (uint64_t)block->index);
        timeline->at = put_natural(put_text(at, "\",\"args\":{\"launch\":"), block->launch);
        end_slice(timeline, FIRST_CORE_PID + block->cores[i], tid, block->span);
    }
}

static void write_task(void *context, const struct logged_task *task)
{
    struct timeline *timeline = context;
    int tid = use_stream(timeline, task->stream);
    const GString *opening = opening_of(timeline, task->site, task->site->name,
                                        task->blocks ? "launch" : "copy", RECORD_WORK);
    write_text(timeline, opening->str, opening->len);
    char *at = put_text(make_room(timeline), task->blocks ? ",\"blocks\":" : ",\"bytes\":");
    timeline->at = put_natural(at, task->blocks ? (uint64_t)task->blocks : task->bytes);
    end_slice(timeline, STREAMS_PID, tid, (struct timed_span){task->start_cycle, task->end_cycle});
}

static void write_counter(struct timeline *timeline, enum channel_kind channel, double cycle,
                          int percent)
{
    if (timeline->percent[channel] == percent)
        return;
    timeline->percent[channel] = percent;
    char *at = put_text(make_room(timeline), ",\n{\"ph\":\"C\",\"name\":\"");
    at = put_text(put_text(at, channel_title(channel)), "\",\"args\":{\"% of peak\":");
    at = put_text(put_natural(at, (uint64_t)percent), "}");
    timeline->at = put_text(put_moment(at, MEMORY_PID, 0, ns_of(timeline, cycle)), "}");
}

static void write_sample(void *context, struct timed_span span, const double load[CHANNEL_COUNT])
{
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++)
        write_counter(context, channel, span.start_cycle, (int)lround(100 * load[channel]));
    ((struct timeline *)context)->sampled_cycle = span.end_cycle;
}

/* ---- The file ---- */

static void start(void *context)
{
    struct timeline *timeline = context;
    const struct device *device = timeline->device;
    output_restart(timeline->output);
    timeline->at = timeline->buffer;
    timeline->arrows = 0;
    memset(timeline->percent, 0, sizeof timeline->percent);
    memset(timeline->named_threads, 0, (size_t)(device->cube_cores + device->vector_cores));
    g_hash_table_remove_all(timeline->named_streams);

    g_autofree char *name = escaped(device->name);
    char clock[G_ASCII_DTOSTR_BUF_SIZE];
    write_format(timeline,
                 "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"device\":\"%s\",\"clock_mhz\":%s},"
                 "\"traceEvents\":[\n"
                 "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"tid\":0,"
                 "\"args\":{\"name\":\"Streams\"}}",
                 name, g_ascii_dtostr(clock, sizeof clock, device->clock_mhz), STREAMS_PID);
    name_track(timeline, "process", MEMORY_PID, 0, "Bandwidth");
}

struct timeline *timeline_open(const char *path, const struct device *device, const char *folder,
                               struct probes *probes, GError **error)
{
    struct output *output = output_open_restartable(path, error);
    if (!output)
        return NULL;
    struct timeline *timeline = g_new0(struct timeline, 1);
    timeline->output = output;
    timeline->device = device;
    timeline->folder = g_strdup(folder);
    timeline->ns_per_cycle = 1000 / device->clock_mhz;
    for (int rank = 0; rank < PIPE_ALL; rank++)
        timeline->pipe_rank[pipes_by_flow[rank]] = 1 + rank;
    timeline->named_streams = g_hash_table_new(NULL, NULL);
    timeline->named_threads = g_malloc0((gsize)(device->cube_cores + device->vector_cores));
    timeline->openings = g_ptr_array_new_with_free_func(free_opening);
    timeline->slicer = slicer_create(
        device,
        &(struct slice_sink){start, write_slice, write_block, write_task, write_sample, timeline},
        probes);
    return timeline;
}

bool timeline_commit(struct timeline *timeline, GError **error)
{
    if (!timeline || !timeline->output)
        return true;
    for (enum channel_kind channel = 0; channel < CHANNEL_COUNT; channel++)
        write_counter(timeline, channel, timeline->sampled_cycle, 0);
    write_format(timeline, "\n]}\n");
    flush(timeline);
    return output_commit(g_steal_pointer(&timeline->output), error);
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    output_abandon(timeline->output);
    slicer_destroy(timeline->slicer);
    g_hash_table_unref(timeline->named_streams);
    g_ptr_array_unref(timeline->openings);
    g_free(timeline->named_threads);
    g_free(timeline->folder);
    g_free(timeline);
}
