#include "sim/check/clock.h"

#include <glib.h>

/* Blocks that do the same work reach a barrier with the same epochs, and share a range. */
struct block_range {
    uint64_t first, end;
    struct epochs done;
};

struct remote_clock {
    gatomicrefcount holders;
    size_t count;
    struct block_range range[]; /* in order, and apart */
};

struct ranges {
    const struct block_range *next, *end;
};

struct remote_clock *remote_hold(struct remote_clock *remote)
{
    if (remote)
        g_atomic_ref_count_inc(&remote->holders);
    return remote;
}

void remote_release(struct remote_clock *remote)
{
    if (remote && g_atomic_ref_count_dec(&remote->holders))
        g_free(remote);
}

static struct ranges ranges_of(const struct remote_clock *remote)
{
    return remote ? (struct ranges){remote->range, remote->range + remote->count}
                  : (struct ranges){0};
}

static void append_range(struct remote_clock *remote, const struct block_range *range)
{
    struct block_range *last = remote->count ? &remote->range[remote->count - 1] : NULL;
    if (last && last->end == range->first &&
        memcmp(&last->done, &range->done, sizeof last->done) == 0)
        last->end = range->end;
    else
        remote->range[remote->count++] = *range;
}

/* Adds what `ranges` knows of the piece's first block, and ends the piece where that changes. */
static bool add_to_piece(struct block_range *piece, struct ranges *ranges)
{
    if (ranges->next != ranges->end && ranges->next->end <= piece->first)
        ranges->next++;
    if (ranges->next == ranges->end)
        return false;
    bool inside = ranges->next->first <= piece->first;
    if (inside)
        epochs_join(&piece->done, &ranges->next->done);
    piece->end = MIN(piece->end, inside ? ranges->next->end : ranges->next->first);
    return inside;
}

static struct remote_clock *merge(struct ranges a, struct ranges b)
{
    size_t most = 2 * (size_t)((a.end - a.next) + (b.end - b.next));
    struct remote_clock *merged = g_malloc(sizeof *merged + most * sizeof *merged->range);
    g_atomic_ref_count_init(&merged->holders);
    merged->count = 0;
    for (uint64_t block = 0; block != UINT64_MAX;) {
        struct block_range piece = {.first = block, .end = UINT64_MAX};
        bool in_a = add_to_piece(&piece, &a), in_b = add_to_piece(&piece, &b);
        if (in_a || in_b)
            append_range(merged, &piece);
        block = piece.end;
    }
    return g_realloc(merged, sizeof *merged + merged->count * sizeof *merged->range);
}

static bool knows_the_same(const struct remote_clock *a, const struct remote_clock *b)
{
    return a && a->count == b->count &&
           memcmp(a->range, b->range, a->count * sizeof *a->range) == 0;
}

static void replace(struct remote_clock **remote, struct remote_clock *held)
{
    remote_release(*remote);
    *remote = held;
}

/* It keeps to one of the two if it can, so that later joins see equal pointers. */
void remote_join(struct remote_clock **remote, struct remote_clock *other)
{
    if (!other || *remote == other)
        return;
    struct remote_clock *merged =
        *remote ? merge(ranges_of(*remote), ranges_of(other)) : remote_hold(other);
    if (knows_the_same(other, merged))
        replace(remote, remote_hold(other));
    else if (!knows_the_same(*remote, merged))
        replace(remote, remote_hold(merged));
    remote_release(merged);
}

void remote_learn(struct remote_clock **remote, uint64_t block, const struct epochs *done)
{
    struct block_range range = {block, block + 1, *done};
    replace(remote, merge(ranges_of(*remote), (struct ranges){&range, &range + 1}));
}

static int compare_to_range(const void *block, const void *element)
{
    const struct block_range *range = element;
    return *(const uint64_t *)block < range->first ? -1 : *(const uint64_t *)block >= range->end;
}

const struct epochs *remote_epochs(const struct remote_clock *remote, uint64_t block)
{
    static const struct epochs nothing;
    const struct block_range *range =
        remote ? bsearch(&block, remote->range, remote->count, sizeof *range, compare_to_range)
               : NULL;
    return range ? &range->done : &nothing;
}
