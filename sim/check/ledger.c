#include "sim/check/ledger.h"

#include "memory/global.h"

enum { BYTES_PER_WAITING_TRAIL = 1024, MOST_WAITING_TRAILS = 1 << 16 };

uint32_t waiting_limit_for(const struct allocation *allocation)
{
    return (uint32_t)MIN(allocation->bytes / BYTES_PER_WAITING_TRAIL, MOST_WAITING_TRAILS);
}

void ledger_open(struct ledger *ledger, struct allocation *allocation)
{
    ledger->allocation = allocation;
    ledger->closed[0].waiting_limit = waiting_limit_for(allocation);
}

static void keep_for_merge(struct ledger *ledger, const struct entry *entry)
{
    if (!ledger->unmerged)
        ledger->unmerged = g_array_new(false, false, sizeof *entry);
    g_array_append_vals(ledger->unmerged, entry, 1);
    remote_hold(entry->remote);
}

static void close_entry(struct ledger *ledger, const struct entry *entry)
{
    const struct trail *trail = &entry->trail;
    trail_set_add(&ledger->closed[stamp_writes(&trail->stamp)], trail);
    if (ledger->allocation && entry->merged < trail->count)
        keep_for_merge(ledger, entry);
    remote_release(entry->remote);
}

static struct entry *find_open(struct ledger *ledger, const struct stamp *stamp)
{
    for (struct entry *entry = ledger->open; entry < ledger->open + ledger->open_count; entry++)
        if (entry->trail.stamp.site == stamp->site && entry->trail.stamp.kind == stamp->kind)
            return entry;
    return NULL;
}

static bool continue_entry(struct entry *entry, const struct region *region,
                           const struct stamp *stamp)
{
    struct trail *trail = &entry->trail;
    if (trail->count == 1 && region_equal(&trail->first, region) &&
        stamp->epoch >= trail->stamp.epoch) {
        trail->stamp = *stamp;
        entry->merged = 0;
        return true;
    }
    if (!trail_extend(trail, region, stamp))
        return false;
    entry->region = trail_region(trail);
    return true;
}

void ledger_record(struct ledger *ledger, const struct region *region, const struct stamp *stamp,
                   struct remote_clock *remote)
{
    struct entry *entry = find_open(ledger, stamp);
    if (entry && entry->remote == remote && continue_entry(entry, region, stamp))
        return;

    if (!entry && ledger->open_count == OPEN_TRAILS) {
        entry = &ledger->open[ledger->next_to_close];
        ledger->next_to_close = (ledger->next_to_close + 1) % OPEN_TRAILS;
    }
    if (entry)
        close_entry(ledger, entry);
    else
        entry = &ledger->open[ledger->open_count++];
    *entry = (struct entry){trail_of(region, stamp), *region, remote_hold(remote), 0};
    ledger->has_writes |= stamp_writes(stamp);
}

bool ledger_search(struct ledger *ledger, const struct region *region, bool reads_too,
                   trail_visitor *visit, void *context)
{
    for (struct entry *entry = ledger->open; entry < ledger->open + ledger->open_count; entry++)
        if ((reads_too || stamp_writes(&entry->trail.stamp)) &&
            regions_meet(&entry->region, region) && !visit(&entry->trail, context))
            return false;
    for (int writes = 1; writes >= !reads_too; writes--)
        if (!trail_set_is_empty(&ledger->closed[writes]) &&
            !trail_set_search(&ledger->closed[writes], region, visit, context))
            return false;
    return true;
}

static void drop_unmerged(struct ledger *ledger)
{
    if (!ledger->unmerged)
        return;
    for (guint i = 0; i < ledger->unmerged->len; i++)
        remote_release(g_array_index(ledger->unmerged, struct entry, i).remote);
    g_array_set_size(ledger->unmerged, 0);
}

void ledger_merge(struct ledger *ledger, void (*visit)(const struct entry *entry, void *context),
                  void *context)
{
    for (guint i = 0; ledger->unmerged && i < ledger->unmerged->len; i++)
        visit(&g_array_index(ledger->unmerged, struct entry, i), context);
    drop_unmerged(ledger);
    for (struct entry *entry = ledger->open; entry < ledger->open + ledger->open_count; entry++) {
        if (entry->merged < entry->trail.count)
            visit(entry, context);
        entry->merged = entry->trail.count;
    }
}

void ledger_clear(struct ledger *ledger)
{
    for (int i = 0; i < ledger->open_count; i++)
        remote_release(ledger->open[i].remote);
    drop_unmerged(ledger);
    g_clear_pointer(&ledger->unmerged, g_array_unref);
    trail_set_clear(&ledger->closed[0]);
    trail_set_clear(&ledger->closed[1]);
    ledger->allocation = NULL;
    ledger->has_writes = false;
    ledger->open_count = ledger->next_to_close = 0;
}
