#include "sim/check/shadow.h"

#include "memory/view.h"

#include <glib.h>

enum { GRANULE_BYTES = 32 };
enum granule_state { UNDEFINED, DEFINED, MARKED };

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
                              .marks = g_malloc(granules * GRANULE_BYTES)};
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

/* They all have one state. */
static void expand_granules(struct shadow *shadow, uint64_t first, uint64_t count)
{
    if (shadow->state[first] == MARKED)
        return;
    memset(shadow->marks + first * GRANULE_BYTES, mark_of(shadow->state[first]),
           count * GRANULE_BYTES);
    memset(shadow->state + first, MARKED, count);
}

static void set_within_granule(struct shadow *shadow, uint64_t start, uint64_t end,
                               enum granule_state state)
{
    if (start == end || shadow->state[start / GRANULE_BYTES] == state)
        return;
    expand_granules(shadow, start / GRANULE_BYTES, 1);
    memset(shadow->marks + start, mark_of(state), end - start);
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
    shadow_blame(shadow, region, origin);
}

void shadow_blame(struct shadow *shadow, const struct region *region, uint8_t origin)
{
    FOR_EACH_RUN (start, region) {
        uint64_t first = start / GRANULE_BYTES;
        memset(shadow->origin + first, origin, granules_below(start + region->run_bytes) - first);
    }
}

/* Where the granules from `first` that share its state end, or `end` if that is sooner. */
static uint64_t state_end(const struct shadow *shadow, uint64_t first, uint64_t end)
{
    const uint8_t *state = shadow->state;
    if (all_equal(state + first, end - first, state[first]))
        return end;
    uint64_t next = first + 1;
    while (state[next] == state[first])
        next++;
    return next;
}

/* The first marked address, or `end`. */
static uint64_t find_mark(const uint8_t *marks, uint64_t start, uint64_t end)
{
    for (uint64_t words[8]; start + sizeof words <= end; start += sizeof words) {
        uint64_t any = 0;
        memcpy(words, marks + start, sizeof words);
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
            any |= words[i];
        if (any)
            break;
    }
    if (end - start < 64 && all_equal(marks + start, end - start, 0))
        return end;
    while (start < end && !marks[start])
        start++;
    return start;
}

bool shadow_find(const struct shadow *shadow, const struct region *region, uint64_t *address)
{
    FOR_EACH_RUN (start, region)
        for (uint64_t at = start, end = start + region->run_bytes, next; at < end; at = next) {
            uint64_t granule = at / GRANULE_BYTES;
            enum granule_state state = shadow->state[granule];
            next = MIN(state_end(shadow, granule, granules_below(end)) * GRANULE_BYTES, end);
            uint64_t found = state == MARKED      ? find_mark(shadow->marks, at, next)
                             : state == UNDEFINED ? at
                                                  : next;
            if (found < next) {
                *address = found;
                return true;
            }
        }
    return false;
}

uint8_t shadow_origin(const struct shadow *shadow, uint64_t address)
{
    return shadow->origin[address / GRANULE_BYTES];
}

void shadow_expand(struct shadow *shadow, const struct region *region)
{
    note_use(shadow, region);
    FOR_EACH_RUN (start, region) {
        uint64_t end = granules_below(start + region->run_bytes);
        for (uint64_t granule = start / GRANULE_BYTES, next; granule < end; granule = next) {
            next = state_end(shadow, granule, end);
            expand_granules(shadow, granule, next - granule);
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
