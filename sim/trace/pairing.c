#include "sim/trace/pairing.h"

#include <inttypes.h>

/* What two lines may have in common, beside their instruction. */
enum {
    SAME_FILE = 1,
    SAME_NUMBER = 2,
    SAME_COUNT = 4,
    SAME_CYCLES = 8,
    SAME_STALLS = 16,
    SAME_BEFORE = 32,
    SAME_AFTER = 64,
    SAME_WORK = SAME_COUNT | SAME_CYCLES,
};

/* Each round pairs, in source order, the free lines that are alike in these ways. */
static const unsigned rounds[] = {
    SAME_FILE | SAME_WORK | SAME_STALLS | SAME_NUMBER | SAME_BEFORE | SAME_AFTER,
    SAME_FILE | SAME_WORK | SAME_STALLS | SAME_BEFORE | SAME_AFTER,
    SAME_WORK | SAME_STALLS,
    SAME_FILE | SAME_WORK | SAME_BEFORE | SAME_AFTER,
    SAME_FILE | SAME_BEFORE | SAME_AFTER,
    SAME_FILE | SAME_WORK,
    SAME_FILE | SAME_BEFORE,
    SAME_FILE | SAME_AFTER,
    SAME_FILE,
    0,
};

static const struct trace_line *line_at(const GArray *lines, guint index)
{
    return index < lines->len ? &g_array_index(lines, struct trace_line, index) : NULL;
}

static const char *instruction_at(const GArray *lines, guint index)
{
    return index < lines->len ? line_at(lines, index)->instruction : "";
}

static char *likeness(const GArray *lines, guint index, unsigned ways)
{
    const struct trace_line *line = line_at(lines, index);
    return g_strdup_printf("%s\n%s\n%s\n%s\n%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                           line->instruction, ways & SAME_FILE ? line->file : "",
                           ways & SAME_BEFORE ? instruction_at(lines, index - 1) : "",
                           ways & SAME_AFTER ? instruction_at(lines, index + 1) : "",
                           ways & SAME_NUMBER ? line->line : 0, ways & SAME_COUNT ? line->count : 0,
                           ways & SAME_CYCLES ? line->cycles : 0,
                           ways & SAME_STALLS ? line->stall_cycles : 0);
}

static void pair_round(const GArray *old, const GArray *new, struct line_pair *pairs, bool *taken,
                       unsigned ways)
{
    g_autoptr(GHashTable) free_lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < old->len; i++) {
        if (taken[i])
            continue;
        g_autofree char *key = likeness(old, i, ways);
        GQueue *queue = g_hash_table_lookup(free_lines, key);
        if (!queue)
            g_hash_table_insert(free_lines, g_steal_pointer(&key), queue = g_queue_new());
        g_queue_push_tail(queue, (void *)line_at(old, i));
    }
    for (guint i = 0; i < new->len; i++) {
        if (pairs[i].old)
            continue;
        g_autofree char *key = likeness(new, i, ways);
        GQueue *queue = g_hash_table_lookup(free_lines, key);
        pairs[i].old = queue ? g_queue_pop_head(queue) : NULL;
        if (pairs[i].old)
            taken[pairs[i].old - line_at(old, 0)] = true;
    }
}

GArray *pair_lines(const struct trace *old, const struct trace *new)
{
    GArray *pairs = g_array_new(false, false, sizeof(struct line_pair));
    for (guint i = 0; i < new->lines->len; i++)
        g_array_append_vals(pairs, &(struct line_pair){.new = line_at(new->lines, i)}, 1);
    g_autofree bool *taken = g_new0(bool, old->lines->len);
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++)
        pair_round(old->lines, new->lines, (void *)pairs->data, taken, rounds[i]);
    for (guint i = 0; i < old->lines->len; i++)
        if (!taken[i])
            g_array_append_vals(pairs, &(struct line_pair){.old = line_at(old->lines, i)}, 1);
    return pairs;
}
