#include "memory/managed.h"

#include <xxhash.h>

struct page {
    bool held[SIDE_DEVICE + 1];
    bool sent_for; /* between managed_touch and managed_arrive */
    struct page_advice advice;
    double arrival_cycle;
    uint64_t digest; /* while both sides hold it: tells the program's writes from its reads */
};

struct page_table {
    uint64_t page_bytes;
    struct page pages[];
};

/* Goes through the pages that a region's runs reach into, each once. */
struct walk {
    struct allocation *allocation;
    const struct region *region;
    uint64_t next; /* the first address that is in no page visited so far */
    struct page *page;
    uint64_t start, bytes; /* of the page, cut to the allocation */
};

static bool walk_next(struct walk *walk)
{
    const struct region *region = walk->region;
    if (region_is_empty(region) || walk->next >= region_end(region))
        return false;
    uint64_t address = MAX(walk->next, region->start);
    uint64_t into_run = (address - region->start) % region->pitch;
    if (into_run >= region->run_bytes)
        address += region->pitch - into_run;

    struct page_table *table = walk->allocation->notes[NOTES_MANAGED];
    uint64_t index = (address - walk->allocation->address) / table->page_bytes;
    walk->page = &table->pages[index];
    walk->start = walk->allocation->address + index * table->page_bytes;
    walk->bytes = MIN(table->page_bytes, walk->allocation->bytes - index * table->page_bytes);
    walk->next = walk->start + table->page_bytes;
    return true;
}

static struct walk page_at(struct allocation *allocation, uint64_t address)
{
    struct region byte = region_span(address, 1);
    struct walk walk = {allocation, &byte};
    walk_next(&walk);
    walk.region = NULL;
    return walk;
}

static enum side other_side(enum side side)
{
    return side == SIDE_HOST ? SIDE_DEVICE : SIDE_HOST;
}

static uint64_t digest_of(const struct walk *walk)
{
    return XXH3_64bits(allocation_data(walk->allocation, walk->start), walk->bytes);
}

static bool is_away(const struct page *page, enum side side)
{
    return !page->held[side] && page->held[other_side(side)];
}

static bool is_used_from_afar(const struct page *page, enum side side)
{
    return is_away(page, side) && page->advice.accessed_by[side] &&
           page->advice.preferred == other_side(side) && !page->advice.read_mostly;
}

static void bring(const struct walk *walk, enum side side, bool writes)
{
    struct page *page = walk->page;
    if (writes || !page->advice.read_mostly)
        page->held[other_side(side)] = false;
    else if (is_away(page, side))
        page->digest = digest_of(walk);
    page->held[side] = true;
}

void managed_track(struct allocation *allocation, uint64_t page_bytes)
{
    uint64_t pages = allocation->bytes / page_bytes + 1;
    struct page_table *table = allocation_add_notes(allocation, NOTES_MANAGED,
                                                    sizeof *table + pages * sizeof *table->pages);
    table->page_bytes = page_bytes;
}

struct migration managed_touch(struct allocation *allocation, const struct region *region,
                               bool writes)
{
    struct migration migration = {0};
    for (struct walk walk = {allocation, region}; walk_next(&walk);) {
        struct page *page = walk.page;
        if (is_used_from_afar(page, SIDE_DEVICE)) {
            struct region whole = region_span(walk.start, walk.bytes);
            migration.bytes += regions_overlap(region, &whole).bytes;
            continue;
        }
        if (page->held[SIDE_DEVICE]) {
            migration.arrival_cycle = MAX(migration.arrival_cycle, page->arrival_cycle);
        } else {
            page->sent_for = true;
            migration.pages++;
            migration.bytes += page->held[SIDE_HOST] ? walk.bytes : 0;
        }
        bring(&walk, SIDE_DEVICE, writes);
    }
    return migration;
}

void managed_arrive(struct allocation *allocation, const struct region *region, double cycle)
{
    for (struct walk walk = {allocation, region}; walk_next(&walk);)
        if (walk.page->sent_for) {
            walk.page->sent_for = false;
            walk.page->arrival_cycle = cycle;
        }
}

struct page_advice *managed_advice(struct allocation *allocation, uint64_t address, uint64_t *next)
{
    struct walk walk = page_at(allocation, address);
    *next = walk.next;
    return &walk.page->advice;
}

void managed_host_touch(struct allocation *allocation, uint64_t address)
{
    struct walk walk = page_at(allocation, address);
    const struct page *page = walk.page;
    if (is_used_from_afar(page, SIDE_HOST))
        return;
    bool only_read =
        page->held[SIDE_HOST] && page->held[SIDE_DEVICE] && digest_of(&walk) == page->digest;
    bring(&walk, SIDE_HOST, !only_read);
}

uint64_t managed_bytes_away(struct allocation *allocation, const struct region *region,
                            enum side side)
{
    uint64_t bytes = 0;
    for (struct walk walk = {allocation, region}; walk_next(&walk);)
        bytes += is_away(walk.page, side) ? walk.bytes : 0;
    return bytes;
}

void managed_prefetch(struct allocation *allocation, const struct region *region, enum side side)
{
    for (struct walk walk = {allocation, region}; walk_next(&walk);)
        bring(&walk, side, false);
}

enum side managed_copy(struct allocation *allocation, const struct region *region, bool writes)
{
    enum side side = SIDE_DEVICE;
    for (struct walk walk = {allocation, region}; walk_next(&walk);)
        if (!walk.page->held[SIDE_DEVICE])
            side = SIDE_HOST;
    for (struct walk walk = {allocation, region}; walk_next(&walk);)
        bring(&walk, side, writes);
    return side;
}
