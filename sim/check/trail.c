#include "sim/check/trail.h"

enum {
    MOST_BY_CHANCE = 3,
    MOST_SCANNED = 24, /* a search sorts any more than these */
    FEW_WAITING = 64,
    LEAST_WAITING_LIMIT = 128,
    MOST_WAITING = 1 << 21,
    ELEMENT_BYTES = 8,
    /* Dropping a trail with other bytes only saves memory, so the search may give up. */
    MOST_WEIGHED = 64
};

static uint64_t distance_of(int64_t step)
{
    return (uint64_t)ABS(step);
}

/* Whether copies of a region that lie `distance` apart add up to one region. */
static bool copies_line_up(const struct region *region, uint64_t distance)
{
    return distance &&
           (region->runs == 1 || distance <= region->run_bytes ||
            (distance <= region->runs * region->pitch && distance % region->pitch == 0));
}

static bool same_shape(const struct region *a, const struct region *b)
{
    return a->run_bytes == b->run_bytes && a->runs == b->runs && a->pitch == b->pitch;
}

/* All of `count` copies that line up. */
static struct region spread(struct region region, int64_t step, uint32_t count)
{
    if (count == 1 || step == 0)
        return region;
    uint64_t distance = distance_of(step), reach = distance * (count - 1);
    uint64_t start = step > 0 ? region.start : region.start - reach;
    if (region.runs == 1)
        return region_make(start, region.run_bytes, count, distance);
    if (distance <= region.run_bytes)
        return region_make(start, region.run_bytes + reach, region.runs, region.pitch);
    return region_make(start, region.run_bytes, region.runs + reach / region.pitch, region.pitch);
}

bool trail_extend(struct trail *trail, const struct region *region, const struct stamp *stamp)
{
    const struct region *first = &trail->first;
    if (!same_shape(first, region))
        return false;

    int64_t moved = (int64_t)(region->start - first->start);
    uint32_t epochs = stamp->epoch - trail->stamp.epoch;
    uint32_t executions = stamp->execution - trail->stamp.execution;
    if (trail->count == 1) {
        if (!copies_line_up(first, distance_of(moved)) || stamp->epoch < trail->stamp.epoch)
            return false;
        trail->address_step = moved;
        trail->epoch_step = epochs;
        trail->execution_step = executions;
    } else if (moved != trail->address_step * trail->count ||
               epochs != trail->epoch_step * trail->count ||
               executions != trail->execution_step * trail->count) {
        return false;
    }
    trail->count++;
    return true;
}

static void narrow_to_part(struct trail *trail, uint32_t from, uint32_t count)
{
    trail->first.start += (uint64_t)(trail->address_step * from);
    trail->stamp.epoch += trail->epoch_step * from;
    trail->stamp.execution += trail->execution_step * from;
    trail->count = count;
}

struct trail trail_part(const struct trail *trail, uint32_t from, uint32_t count)
{
    struct trail part = *trail;
    narrow_to_part(&part, from, count);
    return part;
}

bool trail_add_block(struct trail *trail, const struct trail *next)
{
    if (next->stamp.block != trail->stamp.block + trail->blocks ||
        !same_shape(&trail->first, &next->first) || next->count != trail->count ||
        next->stamp.epoch != trail->stamp.epoch || next->epoch_step != trail->epoch_step ||
        next->stamp.execution != trail->stamp.execution ||
        next->execution_step != trail->execution_step || next->address_step != trail->address_step)
        return false;

    int64_t moved = (int64_t)(next->first.start - trail->first.start);
    if (trail->blocks == 1) {
        struct region region = trail_region(trail);
        if (moved && !copies_line_up(&region, distance_of(moved)))
            return false;
        trail->block_step = moved;
    } else if (moved != trail->block_step * trail->blocks) {
        return false;
    }
    trail->blocks++;
    return true;
}

static void narrow_to_blocks(struct trail *trail, uint32_t from, uint32_t blocks)
{
    trail->first.start += (uint64_t)(trail->block_step * from);
    trail->stamp.block += from;
    trail->blocks = blocks;
}

struct trail trail_blocks(const struct trail *trail, uint32_t from, uint32_t blocks)
{
    struct trail part = *trail;
    narrow_to_blocks(&part, from, blocks);
    return part;
}

struct region trail_region(const struct trail *trail)
{
    return spread(spread(trail->first, trail->address_step, trail->count), trail->block_step,
                  trail->blocks);
}

bool trail_meets(const struct trail *trail, const struct region *region)
{
    if (!trail->count)
        return false;
    struct region bytes = trail_region(trail);
    return regions_meet(&bytes, region);
}

struct trail trail_after(const struct trail *trail, uint32_t epoch)
{
    uint32_t known = epoch >= trail_last_epoch(trail) ? trail->count
                     : epoch < trail->stamp.epoch
                         ? 0
                         : (epoch - trail->stamp.epoch) / trail->epoch_step + 1;
    return trail_part(trail, known, trail->count - known);
}

struct trail trail_first_meeting(const struct trail *trail, const struct region *region)
{
    struct trail rest = *trail;
    while (rest.count > 1) {
        struct trail half = trail_part(&rest, 0, rest.count / 2);
        rest = trail_meets(&half, region) ? half
                                          : trail_part(&rest, half.count, rest.count - half.count);
    }
    return rest;
}

uint32_t trail_strands(const struct trail *trail)
{
    int64_t step = trail->blocks == 1 ? trail->address_step : trail->block_step;
    uint32_t parts = MAX(trail->count, trail->blocks);
    return MIN(trail->count, trail->blocks) > 1 || parts > MOST_BY_CHANCE ||
                   trail->first.runs > 1 || distance_of(step) <= trail->first.run_bytes
               ? 1
               : parts;
}

void trail_take_strand(struct trail *strand, const struct trail *trail, uint32_t number)
{
    *strand = *trail;
    if (trail_strands(trail) == 1)
        return;
    if (trail->blocks == 1)
        narrow_to_part(strand, number, 1);
    else
        narrow_to_blocks(strand, number, 1);
}

/* ---- Sets ---- */

struct indexed_trail {
    struct region_node node;
    struct trail trail;
    struct indexed_trail *next_stale;
};

struct insertion {
    const struct trail_set *set;
    const struct trail *trail;
    struct region region;
    struct indexed_trail *stale;
    int weighed;
    bool adds_nothing;
};

static bool same_source(const struct stamp *a, const struct stamp *b)
{
    return a->kind == b->kind && a->site == b->site;
}

/* Whether, on the bytes that both touch, the new trail stands for the old one. */
static bool succeeds(const struct trail *new, const struct trail *old)
{
    if (!same_source(&new->stamp, &old->stamp) || new->stamp.block != old->stamp.block ||
        new->blocks > 1 || old->blocks > 1)
        return false;
    bool grew = region_equal(&old->first, &new->first) && old->stamp.epoch == new->stamp.epoch &&
                old->count <= new->count;
    return grew || trail_last_epoch(old) <= new->stamp.epoch;
}

/* Whatever is a hazard to the new trail is one to a sealed block's too. */
static bool is_outdone_by(const struct insertion *insertion, const struct trail *old)
{
    const struct stamp *new = &insertion->trail->stamp;
    const bool *sealed = insertion->set->sealed;
    if (!sealed || !sealed[old->stamp.block] || !same_source(new, &old->stamp))
        return false;
    struct trail first = trail_blocks(old, 0, 1);
    struct region bytes = trail_region(&first);
    return old->stamp.block != new->block &&region_covers(&bytes, &insertion->region);
}

static bool weigh_against(struct region_node *node, void *context)
{
    struct insertion *insertion = context;
    struct indexed_trail *old = (struct indexed_trail *)node;
    if (succeeds(insertion->trail, &old->trail) &&
        region_covers(&insertion->region, &node->region)) {
        old->next_stale = insertion->stale;
        insertion->stale = old;
    }
    insertion->adds_nothing = is_outdone_by(insertion, &old->trail);
    return !insertion->adds_nothing && ++insertion->weighed < MOST_WEIGHED;
}

static uint64_t tag_of(const struct stamp *stamp)
{
    uint32_t line = stamp->site ? (uint32_t)stamp->site->line : 0;
    return (uint64_t)stamp->block << 32 | (stamp->kind ^ line * UINT32_C(0x9e3779b9));
}

static void index_trail(struct trail_set *set, const struct trail *trail)
{
    struct insertion insertion = {set, trail, trail_region(trail)};
    uint64_t tag = tag_of(&trail->stamp);
    bool searched_all =
        region_index_search(&set->index, &insertion.region, weigh_against, &insertion);
    if (insertion.adds_nothing)
        return;
    struct indexed_trail *twin =
        searched_all && !insertion.stale
            ? NULL
            : (struct indexed_trail *)region_index_find(&set->index, &insertion.region, tag);
    if (twin && succeeds(trail, &twin->trail)) {
        twin->trail = *trail;
        return;
    }

    for (struct indexed_trail *stale = insertion.stale, *next; stale; stale = next) {
        next = stale->next_stale;
        region_index_remove(&set->index, &stale->node);
        g_free(stale);
    }
    struct indexed_trail *added = g_new(struct indexed_trail, 1);
    *added = (struct indexed_trail){{insertion.region, tag}, *trail};
    region_index_add(&set->index, &added->node);
}

static void index_waiting(struct trail_set *set)
{
    for (uint32_t i = 0; i < set->waiting_count; i++)
        index_trail(set, &set->waiting[i]);
    set->waiting_count = set->waiting_tiles = set->next_thinning = 0;
}

/* Whether it starts as the old one does and goes at least as far. */
static bool retraces(const struct trail *new, const struct trail *old)
{
    return region_equal(&new->first, &old->first) && new->count >= old->count &&
           (old->count == 1 || new->address_step == old->address_step) && succeeds(new, old);
}

static uint64_t hash_of(const struct trail *trail)
{
    uint64_t key = trail->first.start + (region_bytes(&trail->first) << 24) + tag_of(&trail->stamp);
    return key * UINT64_C(0x9e3779b97f4a7c15);
}

static bool is_tile(const struct trail *trail)
{
    return region_bytes(&trail->first) > ELEMENT_BYTES;
}

/* Drops the waiting trails that later ones retrace. A table that is made for one pass stays in the
 * host's cache, where one for each set would not. Its entries are a trail's place, from 1, below
 * some bits of its hash. */
static void drop_retraced(struct trail_set *set)
{
    enum { PLACES = 2 * MOST_WAITING, AHEAD = 8 };
    unsigned bits = g_bit_storage(set->waiting_count) + 1;
    g_autofree uint32_t *table = g_new0(uint32_t, 1U << bits);
    struct trail *waiting = set->waiting;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->waiting_count; i++) {
        if (i + AHEAD < set->waiting_count)
            __builtin_prefetch(&table[hash_of(&waiting[i + AHEAD]) >> (64 - bits)]);
        uint64_t hash = hash_of(&waiting[i]), at = hash >> (64 - bits);
        uint32_t mark = (uint32_t)(hash >> 32) * PLACES;
        while (table[at] && (table[at] - mark >= PLACES ||
                             !retraces(&waiting[i], &waiting[table[at] - mark - 1])))
            at = (at + 1) % (1U << bits);
        if (table[at])
            set->waiting_tiles -= is_tile(&waiting[i]);
        else
            table[at] = mark + ++kept;
        if (table[at] - mark - 1 != i)
            waiting[table[at] - mark - 1] = waiting[i];
    }
    set->next_thinning = (8 * kept > 7 * set->waiting_count ? 4 : 2) * kept;
    set->waiting_count = kept;
}

static struct trail *make_waiting_room(struct trail_set *set)
{
    if (set->waiting_count >= MAX(FEW_WAITING, set->next_thinning))
        drop_retraced(set);
    if (set->waiting_tiles >= LEAST_WAITING_LIMIT + set->waiting_limit ||
        set->waiting_count == MOST_WAITING)
        index_waiting(set);
    if (set->waiting_count == set->waiting_room) {
        set->waiting_room = MAX(2 * set->waiting_room, 8);
        set->waiting = g_renew(struct trail, set->waiting, set->waiting_room);
    }
    return &set->waiting[set->waiting_count++];
}

void trail_set_add(struct trail_set *set, const struct trail *trail)
{
    for (uint32_t i = 0, strands = trail_strands(trail); i < strands; i++) {
        trail_take_strand(make_waiting_room(set), trail, i);
        set->waiting_tiles += is_tile(trail);
    }
}

struct visit {
    trail_visitor *visit;
    void *context;
};

static bool visit_node(struct region_node *node, void *context)
{
    const struct visit *visit = context;
    return visit->visit(&((struct indexed_trail *)node)->trail, visit->context);
}

bool trail_set_search(struct trail_set *set, const struct region *region, trail_visitor *visit,
                      void *context)
{
    if (set->index.root || set->waiting_count > MOST_SCANNED)
        index_waiting(set);
    for (uint32_t i = 0; i < set->waiting_count; i++)
        if (trail_meets(&set->waiting[i], region) && !visit(&set->waiting[i], context))
            return false;
    return region_index_search(&set->index, region, visit_node, &(struct visit){visit, context});
}

bool trail_set_each(const struct trail_set *set, trail_visitor *visit, void *context)
{
    if (!region_index_each(&set->index, visit_node, &(struct visit){visit, context}))
        return false;
    for (uint32_t i = 0; i < set->waiting_count; i++)
        if (!visit(&set->waiting[i], context))
            return false;
    return true;
}

static bool free_node(struct region_node *node, void *unused)
{
    (void)unused;
    g_free(node);
    return true;
}

void trail_set_clear(struct trail_set *set)
{
    region_index_each(&set->index, free_node, NULL);
    if (set->waiting_room > 2 * FEW_WAITING)
        trail_set_free(set);
    *set = (struct trail_set){.waiting = set->waiting, .waiting_room = set->waiting_room};
}

void trail_set_free(struct trail_set *set)
{
    g_clear_pointer(&set->waiting, g_free);
    set->waiting_room = 0;
}
