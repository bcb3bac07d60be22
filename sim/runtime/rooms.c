#include "sim/runtime/rooms.h"

#include "isa/operand.h"
#include "memory/units.h"

#include <inttypes.h>

enum { MAP_ROWS = 24 };

void rooms_clear(struct rooms *rooms)
{
    for (int buffer = 0; buffer < PTO_BUFFER_COUNT; buffer++)
        g_clear_pointer(&rooms->taken[buffer], g_array_unref);
}

uint32_t rooms_name(struct rooms *rooms, const struct site *site)
{
    rooms->named += rooms->named == UINT32_MAX ? 2 : 1;
    rooms->made_at[rooms->named % RECENT_ROOMS] = site;
    return rooms->named;
}

static GArray *taken_in(struct rooms *rooms, pto_buffer buffer)
{
    if (!rooms->taken[buffer])
        rooms->taken[buffer] = g_array_sized_new(false, false, sizeof(struct room), 8);
    return rooms->taken[buffer];
}

static struct room *room_at(const GArray *taken, guint index)
{
    return &g_array_index(taken, struct room, index);
}

static int64_t take_lowest_gap(GArray *taken, struct room room, const struct isa_rules *rules)
{
    int64_t bytes = tile_bytes(&room.tile), alignment = rules->alignment_bytes;
    guint index = 0;
    for (; index < taken->len && room_at(taken, index)->start < room.start + bytes; index++)
        room.start = in_whole_units(room_at(taken, index)->end, alignment);
    room.end = room.start + bytes;
    if (room.end > rules->buffer_bytes[room.tile.where])
        return -1;
    g_array_insert_val(taken, index, room);
    return room.start;
}

int64_t rooms_find(struct rooms *rooms, const pto_tile *tile, const struct isa_rules *rules,
                   const struct site *site)
{
    GArray *taken = taken_in(rooms, tile->where);
    unsigned recent = tile->room % RECENT_ROOMS;
    int64_t offset = -1;
    for (guint i = 0; i < taken->len && offset < 0; i++)
        if (room_at(taken, i)->name == tile->room)
            offset = room_at(taken, i)->start;
    if (offset < 0) {
        bool remembered = rooms->named - tile->room < RECENT_ROOMS && rooms->made_at[recent];
        struct room room = {
            .name = tile->room, .tile = *tile, .site = remembered ? rooms->made_at[recent] : site};
        offset = take_lowest_gap(taken, room, rules);
    }
    if (offset >= 0) {
        rooms->placed[recent].name = tile->room;
        rooms->placed[recent].offset = (int32_t)offset;
    }
    return offset;
}

static guint first_ending_after(const GArray *taken, int64_t offset)
{
    guint low = 0, high = taken->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (room_at(taken, middle)->end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct room *rooms_claim(struct rooms *rooms, const struct room *claim)
{
    GArray *taken = taken_in(rooms, claim->tile.where);
    guint first = first_ending_after(taken, claim->start), past = first;
    for (; past < taken->len && room_at(taken, past)->start < claim->end; past++)
        if (room_at(taken, past)->name)
            return room_at(taken, past);
    if (past == first) {
        g_array_insert_vals(taken, first, claim, 1);
        return NULL;
    }

    struct room *merged = room_at(taken, first);
    merged->several |= merged->start != claim->start || merged->end != claim->end;
    merged->start = MIN(merged->start, claim->start);
    merged->end = MAX(room_at(taken, past - 1)->end, claim->end);
    if (past > first + 1)
        g_array_remove_range(taken, first + 1, past - first - 1);
    return NULL;
}

static void append_span(GString *map, int64_t start, int64_t end)
{
    g_string_append_printf(map, "    0x%05" PRIx64 "..0x%05" PRIx64 " %7" PRId64 " bytes  ", start,
                           end - 1, end - start);
}

static void append_free(GString *map, int64_t start, int64_t end)
{
    if (start >= end)
        return;
    append_span(map, start, end);
    g_string_append(map, "free\n");
}

/* Tiles that a loop made stand in one row. Returns how many. */
static guint append_rooms(GString *map, const GArray *taken, guint first)
{
    const struct room *room = room_at(taken, first), *last = room;
    while (last + 1 < room_at(taken, taken->len) && last[1].site == room->site &&
           last[1].start == last->end && last[1].end - last[1].start == room->end - room->start)
        last++;
    append_span(map, room->start, last->end);
    if (last > room)
        g_string_append_printf(map, "%d tiles of ", (int)(last - room + 1));
    g_string_append_printf(map, "%s %dx%d%s, %s at %s:%d\n", dtype_name(room->tile.dtype),
                           room->tile.rows, room->tile.cols, room->several ? " and others" : "",
                           room->name ? "made" : "placed", room->site->file, room->site->line);
    return (guint)(last - room + 1);
}

char *rooms_map(const struct rooms *rooms, pto_buffer buffer, const struct isa_rules *rules)
{
    const GArray *taken = rooms->taken[buffer];
    guint count = taken ? taken->len : 0, next = 0;
    int64_t end = 0;
    GString *map = g_string_new(NULL);
    g_string_append_printf(map, "  %s of %s holds:\n", space_name((enum space)buffer),
                           rules->device_name);
    for (int row = 0; next < count && row < MAP_ROWS; row++) {
        append_free(map, end, room_at(taken, next)->start);
        next += append_rooms(map, taken, next);
        end = room_at(taken, next - 1)->end;
    }
    if (next < count) {
        append_span(map, end, room_at(taken, count - 1)->end);
        g_string_append_printf(map, "%u more tiles\n", count - next);
        end = room_at(taken, count - 1)->end;
    }
    append_free(map, end, rules->buffer_bytes[buffer]);
    return g_string_free(map, false);
}
