/* A flag for the whole allocation, two bits for each line of 64 bytes, and a bit for each byte of a
 * line that is partly defined. Whole lines never touch those, so they cost no host memory. */
#include "memory/defined.h"

#include <glib.h>

enum { WORD_BITS = 64, LINE_BYTES = WORD_BITS };

/* A bit for each of 64 lines: all of it is defined; some of it is. */
struct lines {
    uint64_t full, begun;
};

struct notes {
    uint8_t *whole;
    struct lines *lines;
    uint64_t *bytes; /* a word for each line, which counts if it is begun and not full */
};

static uint64_t line_words(const struct allocation *allocation)
{
    return allocation->bytes / LINE_BYTES / WORD_BITS + 1;
}

static struct notes notes_of(const struct allocation *allocation)
{
    struct lines *start = allocation->notes[NOTES_DEFINED];
    return (struct notes){(uint8_t *)start, start + 1,
                          (uint64_t *)(start + 1 + line_words(allocation))};
}

void defined_track(struct allocation *allocation)
{
    uint64_t words = line_words(allocation);
    allocation_add_notes(allocation, NOTES_DEFINED,
                         (1 + words) * sizeof(struct lines) + words * WORD_BITS * sizeof(uint64_t));
}

/* Where the word that holds bit `at` ends, or `end` if that is sooner. */
static uint64_t word_end(uint64_t at, uint64_t end)
{
    return MIN((at / WORD_BITS + 1) * WORD_BITS, end);
}

/* The bits from `at` to `end`, which share a word. */
static uint64_t word_mask(uint64_t at, uint64_t end)
{
    return UINT64_MAX >> (WORD_BITS - (end - at)) << at % WORD_BITS;
}

static inline void put_mask(uint64_t *word, uint64_t mask, bool set)
{
    *word = set ? *word | mask : *word & ~mask;
}

static uint64_t bytes_of_line(const struct notes *notes, uint64_t line)
{
    uint64_t word = line / WORD_BITS, bit = UINT64_C(1) << line % WORD_BITS;
    return notes->lines[word].full & bit    ? UINT64_MAX
           : notes->lines[word].begun & bit ? notes->bytes[line]
                                            : 0;
}

/* These three return whether any of the bytes was defined before. */
static bool put_part_of_line(const struct notes *notes, uint64_t offset, uint64_t end, bool defined)
{
    uint64_t line = offset / LINE_BYTES, bit = UINT64_C(1) << line % WORD_BITS;
    uint64_t before = bytes_of_line(notes, line), after = before, mask = word_mask(offset, end);
    put_mask(&after, mask, defined);
    if (after != before) {
        notes->bytes[line] = after;
        put_mask(&notes->lines[line / WORD_BITS].full, bit, after == UINT64_MAX);
        put_mask(&notes->lines[line / WORD_BITS].begun, bit, after != 0);
    }
    return before & mask;
}

static inline bool put_lines(const struct notes *notes, uint64_t line, uint64_t end, bool defined)
{
    struct lines *word = &notes->lines[line / WORD_BITS],
                 *last = &notes->lines[(end - 1) / WORD_BITS];
    uint64_t before = 0;
    for (uint64_t mask = UINT64_MAX << line % WORD_BITS; word <= last; word++, mask = UINT64_MAX) {
        mask &= word == last ? UINT64_MAX >> -end % WORD_BITS : UINT64_MAX;
        before |= word->begun & mask;
        put_mask(&word->full, mask, defined);
        put_mask(&word->begun, mask, defined);
    }
    return before;
}

static inline bool put_run(const struct notes *notes, uint64_t offset, uint64_t end, bool defined)
{
    if ((offset | end) % LINE_BYTES == 0)
        return put_lines(notes, offset / LINE_BYTES, end / LINE_BYTES, defined);
    uint64_t head_end = MIN(offset + -offset % LINE_BYTES, end);
    uint64_t tail = MAX(end - end % LINE_BYTES, head_end);
    bool before =
        head_end < tail && put_lines(notes, head_end / LINE_BYTES, tail / LINE_BYTES, defined);
    if (offset < head_end)
        before |= put_part_of_line(notes, offset, head_end, defined);
    if (tail < end)
        before |= put_part_of_line(notes, tail, end, defined);
    return before;
}

bool defined_mark(struct allocation *allocation, const struct region *region)
{
    if (defined_wholly(allocation))
        return false;
    struct notes notes = notes_of(allocation);
    if (region_bytes(region) == allocation->bytes) {
        *notes.whole = true;
        return false;
    }
    struct region rest = *region;
    bool before = false;
    for (rest.start -= allocation->address; rest.runs; rest.runs--, rest.start += rest.pitch)
        before |= put_run(&notes, rest.start, rest.start + rest.run_bytes, true);
    return !before;
}

static void unmark_run(struct allocation *allocation, uint64_t offset, uint64_t end)
{
    struct notes notes = notes_of(allocation);
    if (*notes.whole)
        put_run(&notes, 0, allocation->bytes, true);
    *notes.whole = false;
    put_run(&notes, offset, end, false);
}

uint64_t defined_find(const struct allocation *allocation, uint64_t start, uint64_t end,
                      bool defined)
{
    if (defined_wholly(allocation))
        return defined ? MIN(start, end) : end;
    struct notes notes = notes_of(allocation);
    uint64_t last = end - allocation->address;
    for (uint64_t offset = start - allocation->address; offset < last;) {
        uint64_t line = offset / LINE_BYTES, word = line / WORD_BITS;
        uint64_t likely =
            (defined ? notes.lines[word].begun : ~notes.lines[word].full) >> line % WORD_BITS;
        if (!(likely & 1)) {
            line = likely ? line + (uint64_t)__builtin_ctzll(likely) : (word + 1) * WORD_BITS;
            offset = line * LINE_BYTES;
            continue;
        }
        uint64_t next = word_end(offset, last), bytes = bytes_of_line(&notes, line);
        uint64_t found = (defined ? bytes : ~bytes) & word_mask(offset, next);
        if (found)
            return allocation->address + line * LINE_BYTES + (uint64_t)__builtin_ctzll(found);
        offset = next;
    }
    return end;
}

bool defined_throughout(const struct allocation *allocation, const struct region *region)
{
    if (defined_wholly(allocation))
        return true;
    uint64_t start = region->start;
    for (uint64_t run = 0; run < region->runs; run++, start += region->pitch) {
        uint64_t end = start + region->run_bytes;
        if (defined_find(allocation, start, end, false) < end)
            return false;
    }
    return true;
}

struct hole {
    uint64_t offset, end;
};

void defined_copy(struct allocation *to, const struct region *to_region,
                  const struct allocation *from, const struct region *from_region)
{
    if (!to->notes[NOTES_DEFINED])
        return;

    /* All holes are found first, since the two regions may overlap. Either of them may have been
     * folded into one run. */
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(struct hole));
    uint64_t run_bytes = MIN(to_region->run_bytes, from_region->run_bytes);
    uint64_t runs = defined_wholly(from) ? 0 : MAX(to_region->runs, from_region->runs);
    for (uint64_t run = 0; run < runs; run++) {
        uint64_t start =
            from_region->start + run * (from_region->runs > 1 ? from_region->pitch : run_bytes);
        uint64_t target = to_region->start - to->address +
                          run * (to_region->runs > 1 ? to_region->pitch : run_bytes);
        uint64_t end = start + run_bytes;
        for (uint64_t at = start; (at = defined_find(from, at, end, false)) < end;) {
            struct hole hole = {.offset = target + (at - start)};
            at = defined_find(from, at, end, true);
            hole.end = target + (at - start);
            g_array_append_val(holes, hole);
        }
    }

    defined_mark(to, to_region);
    for (guint i = 0; i < holes->len; i++) {
        const struct hole *hole = &g_array_index(holes, struct hole, i);
        unmark_run(to, hole->offset, hole->end);
    }
}
