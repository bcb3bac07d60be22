#include "sim/check/shadow.h"

#include "memory/view.h"

#include <glib.h>

enum { GRANULE_BYTES = 32 };
enum granule_state { UNDEFINED, DEFINED, MIXED };

#define FOR_EACH_RUN(at, region) \
    for (uint64_t at = (region)->start, left_ = (region)->runs; left_; \
         left_--, at += (region)->pitch)

static uint64_t granules_below(uint64_t address)
{
    return (address + GRANULE_BYTES - 1) / GRANULE_BYTES;
}

void shadow_init(struct shadow *shadow, uint64_t buffer_bytes)
{
    uint64_t granules = granules_below(buffer_bytes + ON_CHIP_SLACK_BYTES);
    *shadow = (struct shadow){.state = g_malloc0(granules),
                              .origin = g_malloc0(granules),
                              .marks = g_malloc0(granules * GRANULE_BYTES)};
}

void shadow_reset(struct shadow *shadow)
{
    if (!shadow->used_granules)
        return;
    memset(shadow->state, UNDEFINED, shadow->used_granules);
    memset(shadow->origin, NEVER_WRITTEN, shadow->used_granules);
    shadow->used_granules = 0;
}

void shadow_free(struct shadow *shadow)
{
    g_free(shadow->state);
    g_free(shadow->origin);
    g_free(shadow->marks);
}

static void note_use(struct shadow *shadow, const struct region *region)
{
    shadow->used_granules = MAX(shadow->used_granules, granules_below(region_end(region)));
}

static bool all_equal(const uint8_t *bytes, uint64_t count, uint8_t value)
{
    return !count || (bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static uint8_t mark_of(enum granule_state state)
{
    return state == DEFINED ? 0 : UINT8_MAX;
}

static void expand_granule(struct shadow *shadow, uint64_t granule)
{
    if (shadow->state[granule] != MIXED)
        memset(shadow->marks + granule * GRANULE_BYTES, mark_of(shadow->state[granule]),
               GRANULE_BYTES);
}

static void absorb_granule(struct shadow *shadow, uint64_t granule)
{
    uint64_t word[GRANULE_BYTES / 8], any = 0, all = UINT64_MAX;
    memcpy(word, shadow->marks + granule * GRANULE_BYTES, GRANULE_BYTES);
    for (size_t i = 0; i < G_N_ELEMENTS(word); i++) {
        any |= word[i];
        all &= word[i];
    }
    shadow->state[granule] = !any ? DEFINED : all == UINT64_MAX ? UNDEFINED : MIXED;
}

static void set_within_granule(struct shadow *shadow, uint64_t start, uint64_t end,
                               enum granule_state state)
{
    uint64_t granule = start / GRANULE_BYTES;
    if (start == end || shadow->state[granule] == state)
        return;
    expand_granule(shadow, granule);
    memset(shadow->marks + start, mark_of(state), end - start);
    absorb_granule(shadow, granule);
}

static void set_region(struct shadow *shadow, const struct region *region, enum granule_state state)
{
    note_use(shadow, region);
    FOR_EACH_RUN (start, region) {
        uint64_t end = start + region->run_bytes;
        uint64_t head_end = MIN(granules_below(start) * GRANULE_BYTES, end);
        uint64_t tail = MAX(end - end % GRANULE_BYTES, head_end);
        set_within_granule(shadow, start, head_end, state);
        memset(shadow->state + head_end / GRANULE_BYTES, state, (tail - head_end) / GRANULE_BYTES);
        set_within_granule(shadow, tail, end, state);
    }
}

void shadow_define(struct shadow *shadow, const struct region *region)
{
    set_region(shadow, region, DEFINED);
}

void shadow_undefine(struct shadow *shadow, const struct region *region, uint8_t origin)
{
    set_region(shadow, region, UNDEFINED);
    FOR_EACH_RUN (start, region) {
        uint64_t first = start / GRANULE_BYTES;
        memset(shadow->origin + first, origin, granules_below(start + region->run_bytes) - first);
    }
}

static bool granule_is_marked(const struct shadow *shadow, uint64_t granule, uint64_t start,
                              uint64_t end)
{
    if (shadow->state[granule] != MIXED)
        return shadow->state[granule] == UNDEFINED;
    start = MAX(start, granule * GRANULE_BYTES);
    end = MIN(end, (granule + 1) * GRANULE_BYTES);
    return !all_equal(shadow->marks + start, end - start, 0);
}

bool shadow_find(const struct shadow *shadow, const struct region *region, uint8_t *origin)
{
    FOR_EACH_RUN (start, region) {
        uint64_t end = start + region->run_bytes;
        for (uint64_t granule = start / GRANULE_BYTES; granule < granules_below(end); granule++)
            if (shadow->state[granule] != DEFINED &&
                granule_is_marked(shadow, granule, start, end)) {
                *origin = shadow->origin[granule];
                return true;
            }
    }
    return false;
}

void shadow_expand(struct shadow *shadow, const struct region *region)
{
    FOR_EACH_RUN (start, region)
        for (uint64_t granule = start / GRANULE_BYTES;
             granule < granules_below(start + region->run_bytes); granule++)
            expand_granule(shadow, granule);
}

void shadow_absorb(struct shadow *shadow, const struct region *region, uint8_t origin)
{
    note_use(shadow, region);
    FOR_EACH_RUN (start, region) {
        uint64_t end = start + region->run_bytes;
        for (uint64_t granule = start / GRANULE_BYTES; granule < granules_below(end); granule++) {
            absorb_granule(shadow, granule);
            if (origin != NEVER_WRITTEN && granule_is_marked(shadow, granule, start, end))
                shadow->origin[granule] = origin;
        }
    }
}

struct overlap marks_survey(const uint8_t *marks, uint64_t base, const struct region *region)
{
    struct overlap found = {0};
    FOR_EACH_RUN (start, region) {
        if (all_equal(marks + (start - base), region->run_bytes, 0))
            continue;
        for (uint64_t address = start; address < start + region->run_bytes; address++)
            if (marks[address - base]) {
                found.first = found.bytes++ ? found.first : address;
                found.last = address;
            }
    }
    return found;
}
