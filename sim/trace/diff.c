#include "sim/trace/pairing.h"

#include <inttypes.h>

enum { MAX_SHOWN_LINES = 12, MAX_SHOWN_TASKS = 5 };

static void diff_text(GString *text, const char *label, const char *old, const char *new)
{
    if (!g_str_equal(old, new))
        g_string_append_printf(text, "%s: %s -> %s\n", label, *old ? old : "none",
                               *new ? new : "none");
}

static void diff_number(GString *text, const char *label, int64_t old, int64_t new)
{
    if (old == new)
        return;
    g_string_append_printf(text, "%s: %" PRId64 " -> %" PRId64 " (%+" PRId64, label, old, new,
                           new - old);
    if (old)
        g_string_append_printf(text, ", %+.1f%%", 100.0 * (double)(new - old) / (double)old);
    g_string_append(text, ")\n");
}

static char *describe_device(const struct trace *trace)
{
    GString *text = g_string_new(trace->device);
    for (guint i = 0; i < trace->settings->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : " with ",
                               (char *)trace->settings->pdata[i]);
    return g_string_free(text, false);
}

static void diff_output(GString *text, const struct trace_output *old,
                        const struct trace_output *new)
{
    g_autofree char *label = g_strconcat("output ", (new ? new : old)->name, NULL);
    g_autofree char *was = old ? shape_describe(&old->shape) : g_strdup("");
    g_autofree char *is = new ? shape_describe(&new->shape) : g_strdup("");
    diff_text(text, label, was, is);
    if (g_str_equal(was, is) && old->digest != new->digest)
        g_string_append_printf(text,
                               "%s: the values differ (digest %016" PRIx64 " -> %016" PRIx64 ")\n",
                               label, old->digest, new->digest);
}

static void diff_outputs(GString *text, const GArray *old, const GArray *new)
{
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    struct trace_output *olds = (void *)old->data, *news = (void *)new->data;
    for (guint i = 0; i < old->len; i++)
        g_hash_table_insert(unmatched, (char *)olds[i].name, &olds[i]);
    for (guint i = 0; i < new->len; i++) {
        diff_output(text, g_hash_table_lookup(unmatched, news[i].name), &news[i]);
        g_hash_table_remove(unmatched, news[i].name);
    }
    for (guint i = 0; i < old->len; i++)
        if (g_hash_table_contains(unmatched, olds[i].name))
            diff_output(text, &olds[i], NULL);
}

static void diff_pipes(GString *text, const struct trace *old, const struct trace *new)
{
    const char *before = "busy: ";
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++) {
        int64_t was = MAX(old->busy_permille[pipe], 0), is = MAX(new->busy_permille[pipe], 0);
        if (was == is)
            continue;
        g_string_append_printf(text, "%s%s %.1f%% -> %.1f%%", before, pipe_name(pipe),
                               (double)was / 10, (double)is / 10);
        before = ", ";
    }
    g_string_append(text, *before == ',' ? "\n" : "");
}

static char *describe_task(const struct trace_task *task)
{
    g_autofree char *stream = task->stream == HOST_STREAM
                                  ? g_strdup("the host")
                                  : g_strdup_printf("stream %" PRId64, task->stream);
    return g_strdup_printf("%s of %" PRId64 " %s on %s", task->name, task->amount,
                           task->is_launch ? "blocks" : "bytes", stream);
}

/* A task that starts at another time only because an earlier one changed is not shown. */
static void diff_task(GString *text, guint index, const struct trace_task *old,
                      const struct trace_task *new, bool first_change)
{
    g_autofree char *was = describe_task(old), *is = describe_task(new);
    g_autofree char *label = g_strdup_printf("task %u", index + 1);
    g_autofree char *length = g_strdup_printf("%s, %s, cycles", label, new->name);
    g_autofree char *start = g_strdup_printf("%s, %s, start", label, new->name);
    int64_t old_cycles = old->end_cycle - old->start_cycle;
    int64_t new_cycles = new->end_cycle - new->start_cycle;
    if (!g_str_equal(was, is))
        diff_text(text, label, was, is);
    else if (ABS(new_cycles - old_cycles) > (first_change ? 0 : 1))
        diff_number(text, length, old_cycles, new_cycles);
    else if (first_change)
        diff_number(text, start, old->start_cycle, new->start_cycle);
}

static void diff_tasks(GString *text, const struct trace *old, const struct trace *new)
{
    diff_number(text, "tasks", old->tasks->len + old->unlisted_tasks,
                new->tasks->len + new->unlisted_tasks);
    int changed = 0;
    for (guint i = 0; i < MIN(old->tasks->len, new->tasks->len); i++) {
        size_t before = text->len;
        diff_task(text, i, &g_array_index(old->tasks, struct trace_task, i),
                  &g_array_index(new->tasks, struct trace_task, i), !changed);
        if (text->len > before && ++changed > MAX_SHOWN_TASKS)
            g_string_truncate(text, before);
    }
    if (changed > MAX_SHOWN_TASKS)
        g_string_append_printf(text, "and %d more tasks\n", changed - MAX_SHOWN_TASKS);
}

/* The new figures less the old. */
static struct trace_line change_of(const struct line_pair *pair)
{
    static const struct trace_line none;
    const struct trace_line *old = pair->old ?: &none, *new = pair->new ?: &none;
    struct trace_line change = *(pair->new ?: pair->old);
    change.count = new->count - old->count;
    change.cycles = new->cycles - old->cycles;
    change.stall_cycles = new->stall_cycles - old->stall_cycles;
    return change;
}

/* A line that runs as often as before stalls because of other lines, so causes come first. */
static int64_t weight(const struct trace_line *change)
{
    return ABS(change->cycles) + (change->count ? ABS(change->stall_cycles) : 0);
}

static int compare_changes(const void *first, const void *second)
{
    struct trace_line a = change_of(first), b = change_of(second);
    int64_t order = weight(&b) - weight(&a) ?: ABS(b.stall_cycles) - ABS(a.stall_cycles);
    return (order > 0) - (order < 0);
}

static bool has_moved(const struct line_pair *pair)
{
    return pair->old->line != pair->new->line || !g_str_equal(pair->old->file, pair->new->file);
}

static void append_change(GString *text, const struct line_pair *pair)
{
    struct trace_line change = change_of(pair);
    const int64_t figures[] = {change.cycles, change.stall_cycles, change.count};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        g_string_append_printf(text, figures[i] ? " %+11" PRId64 : " %11" PRId64, figures[i]);
    g_string_append_printf(text, "  %s:%" PRId64 " %s", change.file, change.line,
                           change.instruction);
    if (!pair->old || !pair->new)
        g_string_append(text, pair->new ? " (added)" : " (removed)");
    else if (has_moved(pair))
        g_string_append_printf(text, " (was %s:%" PRId64 ")", pair->old->file, pair->old->line);
    g_string_append_c(text, '\n');
}

/* Returns how many lines only moved. */
static guint diff_lines(GString *text, const struct trace *old, const struct trace *new)
{
    g_autoptr(GArray) pairs = pair_lines(old, new);
    g_autoptr(GArray) changed = g_array_new(false, false, sizeof(struct line_pair));
    guint moved = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const struct line_pair *pair = &g_array_index(pairs, struct line_pair, i);
        struct trace_line change = change_of(pair);
        if (!pair->old || !pair->new || change.count || change.cycles || change.stall_cycles)
            g_array_append_vals(changed, pair, 1);
        else
            moved += has_moved(pair);
    }
    g_array_sort(changed, compare_changes);
    if (changed->len)
        g_string_append_printf(text, "lines, by the size of their change:\n %11s %11s %11s\n",
                               "cycles", "stalls", "count");
    for (guint i = 0; i < MIN(changed->len, MAX_SHOWN_LINES); i++)
        append_change(text, &g_array_index(changed, struct line_pair, i));
    if (changed->len > MAX_SHOWN_LINES)
        g_string_append_printf(text, "and %u more lines\n", changed->len - MAX_SHOWN_LINES);
    return moved;
}

bool trace_diff(GString *text, const struct trace *old, const struct trace *new)
{
    size_t start = text->len;
    g_autofree char *old_device = describe_device(old), *new_device = describe_device(new);
    if (g_ascii_strcasecmp(old_device, new_device))
        diff_text(text, "device", old_device, new_device);
    diff_text(text, "kernel", old->kernel, new->kernel);
    size_t before_outputs = text->len;
    diff_outputs(text, old->outputs, new->outputs);
    bool same_outputs = new->outputs->len && text->len == before_outputs;
    diff_number(text, "cycles", old->cycles, new->cycles);
    diff_number(text, "instructions", old->instructions, new->instructions);
    diff_pipes(text, old, new);
    diff_tasks(text, old, new);
    guint moved = diff_lines(text, old, new);

    bool differ = text->len > start;
    if (differ && same_outputs)
        g_string_insert(text, (gssize)before_outputs, "outputs: the same\n");
    if (moved)
        g_string_append_printf(text, "%u %s only moved in the source\n", moved,
                               moved == 1 ? "line" : "lines");
    return differ;
}
