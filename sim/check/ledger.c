#include "sim/check/ledger.h"

#include "memory/global.h"

/* Unsorted trails take at most about as much memory as the bytes that they describe. */
enum { BYTES_PER_WAITING_TRAIL = 128, MOST_WAITING_TILES = 1 << 20 };

void ledger_open(struct ledger *ledger, struct allocation *allocation, const bool *sealed)
{
    uint64_t limit = allocation ? allocation->bytes / BYTES_PER_WAITING_TRAIL : MOST_WAITING_TILES;
    ledger->allocation = allocation;
    ledger->start = allocation ? allocation->address : 0;
    ledger->end = allocation ? allocation->address + allocation->bytes : UINT64_MAX;
    ledger->shelves = 0;
    ledger->open_count = ledger->next_to_close = 0;
    memset(ledger->lanes, 0, sizeof ledger->lanes);
    for (int shelf = 0; shelf < SHELF_COUNT; shelf++) {
        ledger->closed[shelf].waiting_limit = (uint32_t)MIN(limit, MOST_WAITING_TILES);
        ledger->closed[shelf].sealed = sealed;
    }
}

void ledger_detach(struct ledger *ledger)
{
    ledger->allocation = NULL;
    for (int shelf = 0; shelf < SHELF_COUNT; shelf++)
        ledger->closed[shelf].sealed = NULL;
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
    enum shelf shelf = shelf_of(&trail->stamp);
    uint32_t lane = trail->stamp.lane, *last = &ledger->last_epoch[shelf][lane];
    *last = MAX(ledger->lanes[shelf] >> lane & 1 ? *last : 0, trail_last_epoch(trail));
    ledger->lanes[shelf] |= 1U << lane;
    trail_set_add(&ledger->closed[shelf], trail);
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
    return trail_extend(trail, region, stamp);
}

/* Makes room for a new entry, in place of `old` if that is not NULL. */
static struct entry *reopen(struct ledger *ledger, struct entry *old, const struct stamp *stamp)
{
    ledger->shelves |= FIRST_SHELF << shelf_of(stamp);
    if (!old && ledger->open_count < OPEN_TRAILS)
        return &ledger->open[ledger->open_count++];
    if (!old) {
        old = &ledger->open[ledger->next_to_close];
        ledger->next_to_close = (ledger->next_to_close + 1) % OPEN_TRAILS;
    }
    close_entry(ledger, old);
    return old;
}

void ledger_record(struct ledger *ledger, const struct region *region, const struct stamp *stamp,
                   struct remote_clock *remote)
{
    struct entry *entry = find_open(ledger, stamp);
    if (entry && entry->remote == remote && continue_entry(entry, region, stamp))
        return;
    entry = reopen(ledger, entry, stamp);
    trail_start(&entry->trail, region, stamp);
    entry->remote = remote ? remote_hold(remote) : NULL;
    entry->merged = 0;
}

/* Order settles every hazard but that between a written-back line and a store. */
static bool is_settled(enum shelf shelf, unsigned lane, uint32_t epoch, const struct stamp *later,
                       const struct epochs *done)
{
    return (lane == later->lane && stamp_is_scalar(later)) ||
           (epoch <= done->of[lane] && shelf != SHELF_LINES && later->use != USE_WRITE_BACK);
}

unsigned ledger_unsettled_shelves(const struct ledger *ledger, const struct stamp *stamp,
                                  const struct epochs *done)
{
    unsigned rivals = ledger->shelves & rival_shelves(stamp), unsettled = 0;
    for (unsigned left = rivals & CLOSED_SHELVES; left; left &= left - 1) {
        enum shelf shelf = __builtin_ctz(left);
        for (unsigned lanes = ledger->lanes[shelf]; lanes; lanes &= lanes - 1) {
            unsigned lane = __builtin_ctz(lanes);
            if (!is_settled(shelf, lane, ledger->last_epoch[shelf][lane], stamp, done))
                unsettled |= 1U << shelf;
        }
    }
    for (int i = 0; rivals && i < ledger->open_count; i++) {
        const struct trail *trail = &ledger->open[i].trail;
        enum shelf shelf = shelf_of(&trail->stamp);
        if (!is_settled(shelf, trail->stamp.lane, trail_last_epoch(trail), stamp, done))
            unsettled |= 1U << SHELF_COUNT << shelf;
    }
    return unsettled & rivals;
}

void ledger_adopt(struct ledger *ledger, const struct trail *trail, bool final)
{
    if (!final) {
        ledger->shelves |= FIRST_SHELF << shelf_of(&trail->stamp);
        trail_set_add(&ledger->closed[shelf_of(&trail->stamp)], trail);
        return;
    }
    struct entry *entry = find_open(ledger, &trail->stamp);
    if (!entry || !trail_add_block(&entry->trail, trail)) {
        entry = reopen(ledger, entry, &trail->stamp);
        *entry = (struct entry){.trail = *trail, .merged = trail->count};
    }
}

bool ledger_search(struct ledger *ledger, const struct region *region, unsigned shelves,
                   trail_visitor *visit, void *context)
{
    shelves &= ledger->shelves;
    for (struct entry *entry = ledger->open; entry < ledger->open + ledger->open_count; entry++)
        if ((shelves >> SHELF_COUNT >> shelf_of(&entry->trail.stamp) & 1) &&
            trail_meets(&entry->trail, region) && !visit(&entry->trail, context))
            return false;
    for (shelves &= CLOSED_SHELVES; shelves; shelves &= shelves - 1) {
        struct trail_set *set = &ledger->closed[__builtin_ctz(shelves)];
        if (!trail_set_is_empty(set) && !trail_set_search(set, region, visit, context))
            return false;
    }
    return true;
}

bool ledger_each(const struct ledger *ledger, trail_visitor *visit, void *context)
{
    for (int shelf = 0; shelf < SHELF_COUNT; shelf++)
        if (!trail_set_each(&ledger->closed[shelf], visit, context))
            return false;
    for (int i = 0; i < ledger->open_count; i++)
        if (!visit(&ledger->open[i].trail, context))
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

void ledger_close(struct ledger *ledger)
{
    for (int i = 0; i < ledger->open_count; i++)
        remote_release(ledger->open[i].remote);
    drop_unmerged(ledger);
    for (unsigned left = ledger->shelves & CLOSED_SHELVES; left; left &= left - 1)
        trail_set_clear(&ledger->closed[__builtin_ctz(left)]);
}

void ledger_free(struct ledger *ledger)
{
    g_clear_pointer(&ledger->unmerged, g_array_unref);
    for (int shelf = 0; shelf < SHELF_COUNT; shelf++)
        trail_set_free(&ledger->closed[shelf]);
}

struct ledger *ledgers_add(struct ledgers *ledgers, struct allocation *allocation,
                           const bool *sealed)
{
    if (ledgers->count == ledgers->room) {
        ledgers->of = g_renew(struct ledger *, ledgers->of, ++ledgers->room);
        ledgers->of[ledgers->count] = g_new0(struct ledger, 1);
    }
    struct ledger *ledger = ledgers->of[ledgers->count++];
    ledger_open(ledger, allocation, sealed);
    return ledger;
}

void ledgers_clear(struct ledgers *ledgers)
{
    while (ledgers->count)
        ledger_close(ledgers->of[--ledgers->count]);
}

void ledgers_free(struct ledgers *ledgers)
{
    ledgers_clear(ledgers);
    for (int i = 0; i < ledgers->room; i++) {
        ledger_free(ledgers->of[i]);
        g_free(ledgers->of[i]);
    }
    g_free(ledgers->of);
}
