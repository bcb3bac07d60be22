#include "memory/l2.h"

#include <glib.h>

/* Hits leave old generations thin but alive, so more of them are kept apart than fill the cache. */
enum { KEPT_GENERATIONS = 4 * L2_GENERATIONS };

/* A line's stamp is twice the generation of its last use, plus one if it is dirty. */
enum { DIRTY = 1 };

struct generation {
    uint64_t lines, dirty_lines;
};

struct l2 {
    int line_shift;
    uint64_t capacity_lines, held_lines;
    double unpaid_lines; /* evicted while dirty, and not yet charged to a touch */
    /* Those from `oldest` to `newest` are held. Those up to `merged` are counted as one. */
    uint32_t oldest, merged, newest;
    struct generation generation[KEPT_GENERATIONS];
};

struct l2 *l2_create(uint64_t capacity_bytes, uint64_t line_bytes)
{
    struct l2 *l2 = g_new0(struct l2, 1);
    l2->line_shift = __builtin_ctzll(line_bytes);
    l2->capacity_lines = capacity_bytes >> l2->line_shift;
    l2->oldest = l2->merged = l2->newest = 1;
    return l2;
}

void l2_destroy(struct l2 *l2)
{
    g_free(l2);
}

static struct generation *generation_of(struct l2 *l2, uint32_t number)
{
    return &l2->generation[MAX(number, l2->merged) % KEPT_GENERATIONS];
}

static bool is_held(const struct l2 *l2, uint32_t stamp)
{
    return stamp / 2 >= l2->oldest;
}

static void add_lines(struct l2 *l2, uint32_t stamp, int64_t lines)
{
    struct generation *generation = generation_of(l2, stamp / 2);
    generation->lines += (uint64_t)lines;
    generation->dirty_lines += stamp & DIRTY ? (uint64_t)lines : 0;
    l2->held_lines += (uint64_t)lines;
}

static struct generation take_oldest(struct l2 *l2)
{
    struct generation *oldest = generation_of(l2, l2->merged);
    l2->merged++;
    struct generation taken = *oldest;
    *oldest = (struct generation){0};
    return taken;
}

static void start_generation(struct l2 *l2)
{
    if (++l2->newest - l2->merged < KEPT_GENERATIONS)
        return;
    struct generation taken = take_oldest(l2);
    generation_of(l2, l2->merged)->lines += taken.lines;
    generation_of(l2, l2->merged)->dirty_lines += taken.dirty_lines;
}

/* Returns the write-backs that `arrivals` new lines pay for. They share out those of the last
 * eviction, so that no one transfer pays for a whole generation. */
static double make_room(struct l2 *l2, uint64_t arrivals)
{
    if (generation_of(l2, l2->newest)->lines > l2->capacity_lines / L2_GENERATIONS)
        start_generation(l2);
    while (l2->held_lines > l2->capacity_lines && l2->merged < l2->newest) {
        struct generation evicted = take_oldest(l2);
        l2->oldest = l2->merged;
        l2->held_lines -= evicted.lines;
        l2->unpaid_lines += (double)evicted.dirty_lines;
    }
    if (l2->unpaid_lines == 0 || arrivals == 0)
        return 0;
    uint64_t room = l2->capacity_lines - MIN(l2->held_lines, l2->capacity_lines);
    double paid = l2->unpaid_lines * ((double)arrivals / (double)(arrivals + room));
    l2->unpaid_lines -= paid;
    return paid;
}

/* A walk over the lines of a region. Neighbours mostly have one stamp, so they are counted as a
 * streak, and the generations change only where it ends. */
struct walk {
    struct l2 *l2;
    unsigned use;
    uint32_t old_stamp, new_stamp;
    uint64_t streak;
    uint64_t misses, arrivals;
};

static void end_streak(struct walk *walk)
{
    int64_t lines = (int64_t)walk->streak;
    if (is_held(walk->l2, walk->old_stamp)) {
        add_lines(walk->l2, walk->old_stamp, -lines);
    } else {
        walk->misses += walk->streak;
        walk->arrivals += walk->new_stamp ? walk->streak : 0;
    }
    if (walk->new_stamp)
        add_lines(walk->l2, walk->new_stamp, lines);
    walk->streak = 0;
}

static void start_streak(struct walk *walk, uint32_t stamp)
{
    bool held = is_held(walk->l2, stamp);
    bool kept = walk->use && (held || !(walk->use & L2_BYPASSES));
    bool dirty = (walk->use & L2_WRITES) || (held && (stamp & DIRTY));
    walk->old_stamp = stamp;
    walk->new_stamp = kept ? 2 * walk->l2->newest + dirty : 0;
}

static inline void walk_lines(struct walk *walk, uint32_t *stamp, uint64_t count, uint64_t step)
{
    while (count > 0) {
        if (G_UNLIKELY(*stamp != walk->old_stamp)) {
            end_streak(walk);
            start_streak(walk, *stamp);
        }
        uint32_t old_stamp = walk->old_stamp, new_stamp = walk->new_stamp;
        uint64_t left = count;
        do {
            *stamp = new_stamp;
        } while (--left > 0 && *(stamp += step) == old_stamp);
        walk->streak += count - left;
        count = left;
    }
}

/* Returns how many lines the runs reach. A `use` of 0 drops them. */
static uint64_t walk_runs(struct walk *walk, uint32_t *stamps, struct region runs)
{
    int shift = walk->l2->line_shift;
    uint64_t first = runs.start >> shift, step = runs.pitch >> shift;
    uint64_t width = ((runs.start + runs.run_bytes - 1) >> shift) + 1 - first, lines = 0;
    start_streak(walk, stamps[first]);
    /* The order makes no difference, so a tall grid of lines is walked by its columns. */
    if (step << shift == runs.pitch && width <= step && width < runs.runs) {
        for (uint64_t column = 0; column < width; column++)
            walk_lines(walk, stamps + first + column, runs.runs, step);
        lines = width * runs.runs;
        runs.runs = 0;
    }
    for (uint64_t unseen = 0; runs.runs > 0; runs.runs--, runs.start += runs.pitch) {
        uint64_t end = ((runs.start + runs.run_bytes - 1) >> shift) + 1;
        uint64_t start = MAX(runs.start >> shift, unseen);
        lines += end - (runs.start >> shift);
        walk_lines(walk, stamps + start, end - start, 1);
        unseen = end;
    }
    end_streak(walk);
    return lines;
}

static void touch_part(struct l2 *l2, uint32_t *stamps, struct region part, unsigned use,
                       struct l2_outcome *outcome)
{
    struct walk walk = {.l2 = l2, .use = use};
    outcome->lines += walk_runs(&walk, stamps, part);
    outcome->misses += walk.misses;
    outcome->write_backs += make_room(l2, walk.arrivals);
}

/* A region larger than a generation goes in parts, so that its end can evict its start. */
static void touch_in_parts(struct l2 *l2, uint32_t *stamps, struct region region, unsigned use,
                           struct l2_outcome *outcome)
{
    uint64_t part_bytes = (l2->capacity_lines / L2_GENERATIONS + 1) << l2->line_shift;
    if (region.runs > 1 && region_bytes(&region) > part_bytes) {
        struct region rest = region;
        region.runs /= 2;
        rest.runs -= region.runs;
        rest.start += region.runs * region.pitch;
        touch_in_parts(l2, stamps, region, use, outcome);
        touch_in_parts(l2, stamps, rest, use, outcome);
    } else if (region.run_bytes > part_bytes) {
        for (uint64_t start = region.start, end = region_end(&region), next; start < end;
             start = next) {
            next = MIN(end, start - start % part_bytes + part_bytes);
            touch_part(l2, stamps, region_span(start, next - start), use, outcome);
        }
    } else {
        touch_part(l2, stamps, region, use, outcome);
    }
}

struct l2_outcome l2_touch(struct l2 *l2, struct allocation *allocation,
                           const struct region *region, unsigned use)
{
    struct l2_outcome outcome = {0};
    if (allocation->freed || region_is_empty(region))
        return outcome;
    uint32_t *stamps = allocation->notes[NOTES_L2];
    if (!stamps)
        stamps = allocation_add_notes(allocation, NOTES_L2,
                                      ((allocation->bytes >> l2->line_shift) + 1) * sizeof *stamps);
    struct region inside = *region;
    inside.start -= allocation->address;
    touch_in_parts(l2, stamps, inside, use, &outcome);
    return outcome;
}

void l2_forget(struct l2 *l2, struct allocation *allocation, const struct region *region)
{
    if (allocation->notes[NOTES_L2])
        l2_touch(l2, allocation, region, 0);
}
