#include "sim/check/slots.h"

/* A reshaped tile, a subview and a slice all lie inside their parent's room. */
static bool tiles_straddle(const struct slot *a, const struct slot *b)
{
    return a->tile_start != b->tile_start && a->tile_end != b->tile_end &&
           (a->tile_start < b->tile_start) == (a->tile_end < b->tile_end);
}

static void add_neighbour(struct slot *slot, struct slot *neighbour)
{
    if (slot->neighbour_count == slot->neighbour_room) {
        slot->neighbour_room = MAX(2 * slot->neighbour_room, 4);
        slot->neighbours = g_renew(struct slot *, slot->neighbours, slot->neighbour_room);
    }
    slot->neighbours[slot->neighbour_count++] = neighbour;
    slot->straddles |= tiles_straddle(slot, neighbour);
}

static bool introduce(struct region_node *node, void *context)
{
    add_neighbour(slot_of_node(node), context);
    add_neighbour(context, slot_of_node(node));
    return true;
}

static void free_stamps(struct slot *slot)
{
    if (slot->stamps != slot->inline_stamps)
        g_free(slot->stamps);
}

static struct slot *new_slot(void)
{
    struct slot *slot = g_new0(struct slot, 1);
    slot->stamp_room = INLINE_STAMPS;
    slot->stamps = slot->inline_stamps;
    return slot;
}

static struct slot *add_slot(struct slots *slots, const struct access *access,
                             const struct view *tile)
{
    struct slot *slot = slots->spare ? slots->spare : new_slot();
    slots->spare = slot->next;
    slot->next = slots->live;
    slots->live = slot;
    slots->count++;

    struct region room = view_capacity_region(tile);
    slot->node.region = access->region;
    slot->space = access->space;
    slot->tile_start = room.start;
    slot->tile_end = region_end(&room);
    slot->defined = slot->straddles = false;
    slot->written_at = slot->stamp_count = slot->neighbour_count = 0;
    region_index_search(&slots->index[slot->space], &access->region, introduce, slot);
    region_index_add(&slots->index[slot->space], &slot->node);
    return slot;
}

struct slot *slots_find_or_add(struct slots *slots, const struct access *access,
                               const struct view *tile)
{
    struct region_node *node = region_index_find(&slots->index[access->space], &access->region, 0);
    struct slot *slot = node ? slot_of_node(node) : add_slot(slots, access, tile);
    *slots_cache_entry(slots, access->space, &access->region) = slot;
    return slot;
}

uint32_t slot_stamp_place(struct slot *slot, uint32_t kind)
{
    for (uint32_t place = 0; place < slot->stamp_count; place++)
        if (slot->stamps[place].kind == kind)
            return place;
    if (slot->stamp_count == slot->stamp_room) {
        slot->stamp_room *= 2;
        struct stamp *stamps = g_new(struct stamp, slot->stamp_room);
        memcpy(stamps, slot->stamps, slot->stamp_count * sizeof *stamps);
        free_stamps(slot);
        slot->stamps = stamps;
    }
    slot->stamps[slot->stamp_count] = (struct stamp){.kind = kind};
    return slot->stamp_count++;
}

const struct stamp *slot_writer(const struct slot *slot)
{
    for (uint32_t i = 0; slot->written_at && i < slot->stamp_count; i++)
        if (slot->stamps[i].kind == slot->writer_kind)
            return &slot->stamps[i];
    return NULL;
}

static void drop_stamps_covered_by(struct slot *slot, const struct slot *outer)
{
    for (uint32_t i = 0; i < outer->stamp_count; i++)
        for (uint32_t j = 0; j < slot->stamp_count; j++)
            if (slot->stamps[j].kind == outer->stamps[i].kind &&
                slot->stamps[j].epoch <= outer->stamps[i].epoch)
                slot->stamps[j] = slot->stamps[--slot->stamp_count];
}

static void drop_empty_neighbours(struct slot *slot)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        if (slot->neighbours[i]->stamp_count)
            slot->neighbours[kept++] = slot->neighbours[i];
    slot->neighbour_count = kept;
}

static void retire(struct slots *slots, struct slot **link)
{
    struct slot *slot = *link;
    *slots_cache_entry(slots, slot->space, &slot->node.region) = NULL;
    *link = slot->next;
    slot->next = slots->spare;
    slots->spare = slot;
    slots->count--;
}

void slots_sweep(struct slots *slots)
{
    for (struct slot *slot = slots->live; slot; slot = slot->next)
        for (uint32_t i = 0; i < slot->neighbour_count && slot->stamp_count; i++)
            if (region_covers(&slot->neighbours[i]->node.region, &slot->node.region))
                drop_stamps_covered_by(slot, slot->neighbours[i]);

    for (struct slot **link = &slots->live; *link;) {
        if ((*link)->stamp_count) {
            drop_empty_neighbours(*link);
            link = &(*link)->next;
        } else {
            region_index_remove(&slots->index[(*link)->space], &(*link)->node);
            retire(slots, link);
        }
    }
    slots->count_after_sweep = slots->count;
    slots->sweeps++;
}

/* Whether the slot's own tile was written where the intruder lies before it came, and not since. */
static bool is_spoiled_by(const struct slot *slot, const struct slot *intruder)
{
    bool filled = false;
    for (uint32_t i = 0; i <= slot->neighbour_count; i++) {
        const struct slot *part = i ? slot->neighbours[i - 1] : slot;
        if (!part->written_at || tiles_straddle(slot, part) ||
            !regions_meet(&part->node.region, &intruder->node.region))
            continue;
        if (part->written_at > intruder->written_at)
            return false;
        filled |= part->tile_start == slot->tile_start && part->tile_end == slot->tile_end;
    }
    return filled;
}

const struct slot *slot_overwritten_by(const struct slot *slot)
{
    const struct slot *latest = NULL;
    for (uint32_t i = 0; i < slot->neighbour_count; i++) {
        const struct slot *other = slot->neighbours[i];
        if (other->written_at > (latest ? latest : slot)->written_at && tiles_straddle(slot, other))
            latest = other;
    }
    /* Bytes that were clobbered as scratch are reported as undefined, if they matter. */
    const struct stamp *writer = latest ? slot_writer(latest) : NULL;
    return writer && !(writer->mode & ACCESS_CLOBBER) && is_spoiled_by(slot, latest) ? latest
                                                                                     : NULL;
}

void slots_reset(struct slots *slots)
{
    while (slots->live)
        retire(slots, &slots->live);
    memset(slots->index, 0, sizeof slots->index);
    slots->writes = slots->count_after_sweep = 0;
}

void slots_free(struct slots *slots)
{
    slots_reset(slots);
    for (struct slot *slot = slots->spare, *next; slot; slot = next) {
        next = slot->next;
        free_stamps(slot);
        g_free(slot->neighbours);
        g_free(slot);
    }
}
