#include "memory/region.h"

#include <glib.h>

/* How many bytes of the region lie below `address`. */
static uint64_t bytes_below(const struct region *region, uint64_t address)
{
    if (address <= region->start)
        return 0;
    uint64_t distance = address - region->start;
    uint64_t whole_runs = distance / region->pitch;
    if (whole_runs >= region->runs)
        return region_bytes(region);
    return whole_runs * region->run_bytes + MIN(distance % region->pitch, region->run_bytes);
}

static uint64_t nth_byte(const struct region *region, uint64_t n)
{
    return region->start + n / region->run_bytes * region->pitch + n % region->run_bytes;
}

static bool spans_meet(const struct region *a, const struct region *b)
{
    return !region_is_empty(a) && !region_is_empty(b) && a->start < region_end(b) &&
           b->start < region_end(a);
}

/* Walks the runs of the region with fewer, skipping those outside the other's span. */
static struct overlap walk_overlap(const struct region *a, const struct region *b, bool first_only)
{
    const struct region *few = a->runs <= b->runs ? a : b;
    const struct region *many = few == a ? b : a;
    uint64_t end = MIN(region_end(few), region_end(many));
    uint64_t skipped = many->start > few->start ? (many->start - few->start) / few->pitch : 0;
    struct overlap found = {0};

    for (uint64_t start = few->start + skipped * few->pitch; start < end; start += few->pitch) {
        uint64_t before = bytes_below(many, start);
        uint64_t through = bytes_below(many, start + few->run_bytes);
        if (through == before)
            continue;
        if (found.bytes == 0)
            found.first = nth_byte(many, before);
        found.last = nth_byte(many, through - 1);
        found.bytes += through - before;
        if (first_only)
            break;
    }
    return found;
}

bool regions_meet(const struct region *a, const struct region *b)
{
    if (!spans_meet(a, b))
        return false;
    if (a->pitch != b->pitch)
        return walk_overlap(a, b, true).bytes != 0;

    /* Windows of one matrix: the later one's first run starts in a run or reaches the next. */
    const struct region *early = a->start <= b->start ? a : b;
    const struct region *late = early == a ? b : a;
    uint64_t column = (late->start - early->start) % early->pitch;
    return column < early->run_bytes || column + late->run_bytes > early->pitch;
}

struct overlap regions_overlap(const struct region *a, const struct region *b)
{
    return spans_meet(a, b) ? walk_overlap(a, b, false) : (struct overlap){0};
}

bool region_covers(const struct region *outer, const struct region *inner)
{
    if (region_is_empty(inner))
        return true;
    if (region_is_empty(outer) || inner->start < outer->start ||
        region_end(inner) > region_end(outer))
        return false;
    if (outer->runs == 1)
        return true;
    if (inner->runs == 1 || inner->pitch == outer->pitch)
        return (inner->start - outer->start) % outer->pitch + inner->run_bytes <= outer->run_bytes;
    return regions_overlap(outer, inner).bytes == region_bytes(inner);
}

struct region region_around(const struct region *a, const struct region *b,
                            const struct region *room)
{
    const struct region *early = a->start <= b->start ? a : b, *late = early == a ? b : a;
    uint64_t end = MAX(region_end(a), region_end(b)), pitch = a->runs > 1 ? a->pitch : b->pitch;
    struct region span = region_span(early->start, end - early->start);
    if (MAX(a->runs, b->runs) == 1 || (b->runs > 1 && b->pitch != pitch))
        return span;

    /* The later one lies to the right, or to the left and a row further down. */
    uint64_t row = (late->start - early->start) / pitch,
             right = (late->start - early->start) % pitch;
    uint64_t left = pitch - right, width_right = MAX(early->run_bytes, right + late->run_bytes);
    uint64_t width_left = MAX(left + early->run_bytes, late->run_bytes);
    struct region window =
        width_right <= width_left
            ? region_make(early->start, width_right, MAX(early->runs, row + late->runs), pitch)
            : region_make(early->start - left, width_left, MAX(early->runs, row + 1 + late->runs),
                          pitch);
    return window.runs > 1 && window.start < end && region_covers(room, &window) ? window : span;
}
